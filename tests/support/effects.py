"""Small encounters with effects, and random effects for any bundled fight."""

import random

import tomli_w

from affray import read_encounter
from affray.base.paths import bundled_encounters
from affray.encounter.writer import inline
from tests.support.brawlers import random_brawlers
from tests.support.fights import LISTED, Fight

FIELD = 'map = """\n' + "..........\n" * 5 + '"""\n'
SQUARES = {"Asha": "a1", "Bram": "b1", "Wolf 1": "e1", "Wolf 2": "f1", "Ogre": "e3"}


def scene(top="", asha="", ogre="", wolf="", ground=FIELD, rules="d20"):
    """Asha and Bram against two wolves and an ogre, in that order. `top` is more of the file, such as an event."""
    health = "hp = 20\n" if rules in ("d20", "5e", "bs") else "health = 20\n" if rules == "destiny" else ""

    def combatant(name, keys, at):
        return f'[[combatant]]\nname = "{name}"\n{health}' + (f"at = {at!r}\n" if ground else "") + f"{keys}\n"

    hero = "hero = true\nveteran = true\n"
    return (
        f'rules = "{rules}"\ninclude = ["conditions"]\n{ground}{LISTED}'
        + combatant("Asha", hero + asha, "a1")
        + combatant("Bram", hero, "b1")
        + combatant("Wolf", "count = 2\n" + wolf, ["e1", "f1"])
        + combatant("Ogre", ogre, "e3")
        + top
    )


def special(name="Trick", **keys):
    return "[[combatant.special]]\n" + _keys(name=name, **keys)


def event(when, name="Surprise", **keys):
    return "[[event]]\n" + _keys(name=name, when=when, **keys)


def _keys(**keys):
    return "".join(f"{key.rstrip('_')} = {inline(value)}\n" for key, value in keys.items())


def play(script="", **parts):
    options = {key: parts.pop(key) for key in ("save", "dice") if key in parts}
    return Fight(script, scene(**parts), **options)


def health(fight):
    return [one.get("hp", one.get("health")) for one in fight.state["combatants"]]


def conditions(fight, name):
    return [one["name"] for one in fight[name]["conditions"]]


CHECKS = {"grit": "deft", "destiny": "grace", "bs": "strength dc 3", "d20": "dex dc 12", "5e": "dex dc 12"}
WEAPONS = {
    "grit": {"name": "Fire", "energy": 2},
    "destiny": {"name": "Fire", "dice": 1},
    "bs": {"name": "Fire", "damage": "1d6"},
    "d20": {"name": "Fire", "bonus": 4, "damage": "1d6", "type": "fire"},
    "5e": {"name": "Fire", "bonus": 4, "damage": "1d6 fire + 1 cold"},
}
ON_A_TARGET = [
    "damage target 1",
    "damage target 1d2 fire",
    "heal target 1",
    "condition target poisoned for 2 rounds",
    "condition target stunned for 1 round",
    "condition target hexed",
    "secret condition target cursed damage 1 each turn for 1 round",
    "clear target",
    "target: roll 1d6",
    "surprise target",
    "flee target",
    "revive target",
    "hide target",
    "order target last",
]
ON_THE_BEARER = ["heal self 1", "damage self 1", "reveal self", "remove self", "damage enemies 1", "kill self"]
ON_NOBODY = ["say Boom", "remind Look", "add new Imp", "morale foes", "at round +1: say Later", "heal all 1"]


def with_random_effects(name, seed):
    """Return the text of a bundled encounter, with a further foe who has random specials, and random events."""
    rng, path = random.Random(seed), bundled_encounters()[name]
    encounter = read_encounter(path)

    def effect(has_bearer):
        lines = ON_A_TARGET * 2 + ON_NOBODY + (ON_THE_BEARER if has_bearer else [])
        keys = {"do": rng.sample(lines, rng.randint(1, 3)), "secret": rng.random() < 0.2}
        if test := rng.choice([None, "resist", "weapon"]):
            keys[test] = (CHECKS if test == "resist" else WEAPONS)[encounter.rules]
            keys["else"] = rng.sample(ON_A_TARGET, rng.randint(0, 1))
        if has_bearer:
            return keys | rng.choice([{}, {}, {"area": "burst 2"}, {"targets": rng.choice(["enemies", "allies"])}])
        return keys | {"targets": rng.choice(["party", "all"])}

    times = ["turn start", "turn end", "hit", "hurt", "falls"]
    specials = [
        {"name": f"Trick {n}", "when": rng.choice(times + ["use"] * 5), **effect(True)}
        | rng.choice([{}, {"uses": 2}, {"recharge": 4}])
        for n in range(4)
    ]
    foe = {"name": "Warlock", "attacks": rng.randint(1, 2), "special": specials}
    foe["items"] = [{"name": "Flask", "special": {"step": rng.choice(["free", "move", "prep"]), **effect(True)}}]
    foe |= rng.choice([{}, {}, {"arrives": 2}, {"immune": ["poisoned", "fire"]}, {"conditions": ["hexed"]}])
    whens = ["round 1", "round 2", "every round", "warlock falls", "half of party fall"]
    whens += ["enter d2-f4"] * bool(encounter.map)
    events = [{"name": f"Event {n}", "when": when, **effect(False)} for n, when in enumerate(rng.sample(whens, 2))]
    hexed = {"when": rng.choice(times), "ends": CHECKS[encounter.rules], **effect(True)}
    more = tomli_w.dumps({"condition": {"hexed": hexed}})
    tables = [("combatant", one) for one in (foe, *random_brawlers(encounter, rng))]
    tables += [("event", one) for one in events]
    return path.read_text(encoding="utf-8") + more + "".join(f"[[{kind}]]\n{_keys(**table)}" for kind, table in tables)


FIREBALL = special(
    "Fireball",
    area="burst 1",
    range=8,
    resist="dex dc 12",
    do="damage target 2d6 fire",
    else_="damage target half fire",
)
