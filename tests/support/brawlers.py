"""Random combatants who are large, who fly, push, leave zones and react."""

from affray.battlefield import grid
from affray.fight.places import free_near

_PUSHES = ["push target 2", "pull target 2", "condition target webbed speed 0 for 1 round", "damage target 1"]
_GUARDS = {"grit": "-3 defense", "destiny": "-2 attack", "bs": "+3 defense", "d20": "+5 ac", "5e": "+5 ac"}
_IFS = ["ally beside target", "target is grabbed", "self is hurt", "moved 2", "first in turn"]


def random_keys(rules, rng):
    """Return keys for any combatant, whatever their square."""
    guarded = "target" if rules == "destiny" else "self"
    guard = f"condition {guarded} warded {_GUARDS[rules]} for 1 round"
    zone = {"area": "burst 1", "range": 5, "lasts": rng.choice(["for 2 rounds", "for the fight"])}
    kinds = [
        {"when": "would be hit", "do": [rng.choice(["negate", guard, guard, *_PUSHES])]},
        {"when": "would be hurt", "do": [rng.choice(["negate", "halve", *_PUSHES])]},
        {"when": "would fail", "do": [rng.choice(["negate", "condition self lucky +1d4 for 1 round"])]},
        {"when": "enemy leaves", "do": [rng.choice(_PUSHES)], "range": rng.randint(1, 2)},
        {"when": "enemy comes", "do": [rng.choice([*_PUSHES, "attack target"])]},
        {"when": "after a turn", "step": "free", "cost": "1 legend", "do": [rng.choice(_PUSHES)], "range": 3},
        {"when": "hurt", "step": "reaction", "do": [rng.choice(_PUSHES)]},
        {"when": "hit", "if": rng.choice(_IFS), "do": [rng.choice(_PUSHES)]},
        {"when": "half", "do": ["set self size 2", "heal self 1"]},
        {"when": "falls", "uses": 1, "stopped_by": ["fire"], "do": ["revive self"]},
        {"when": "always", "if": rng.choice(_IFS), "modifiers": rng.choice(["+1 attack", "+1d4 attack"])},
        {"when": "always", "area": "burst 2", "targets": "enemies", "modifiers": rng.choice(["-1", "speed half"])},
        zone | {"do": [rng.choice(_PUSHES)], "sustained": rng.random() < 0.5, "cost": "1 slot"},
        zone | rng.choice([{"ground": "difficult"}, {"blocks_sight": True}]),
        {"sustained": True, "range": 6, "do": ["condition target hexed -1"], "step": "free"},
    ]
    specials = [{"name": f"Knack {n}", **one} for n, one in enumerate(rng.sample(kinds, 5))]
    for one in (one for one in specials if one.get("when", "").startswith(("would", "enemy"))):
        one |= rng.choice([{}, {}, {"step": "free"}, {"cost": "1 slot"}, {"secret": True}, {"offer": "always"}])
    specials.append({"name": "Swipe", "do": ["damage target 1", *rng.sample(_PUSHES, rng.randint(0, 1))]})
    keys = {"pools": {"slot": 3, "legend": {"most": 2, "renews": "turn"}}, "special": specials}
    more = [{"reach": 2}, {"fly_speed": 6}, {"routine": ["attack", "Swipe", "Swipe"]}, {"flies": True, "aloft": True}]
    return keys | rng.choice([*more, {}])


def random_brawlers(encounter, rng):
    """Return a foe and a hero, near the others on any map."""
    placed = [one for one in encounter.combatants if one.at]
    taken = {at for one in placed for at in grid.footprint(grid.point(one.at), one.size)}
    tables = [{"name": "Brawler"}, {"name": "Champion", "hero": True, "veteran": True}]
    for table in tables:
        table |= random_keys(encounter.rules, rng) | {"size": rng.choice([1, 1, 2])}
        if placed and (free := free_near(encounter.map, grid.point(rng.choice(placed).at), taken, table["size"])):
            table["at"] = grid.square(free[0])
            taken.update(grid.footprint(free[0], table["size"]))
    return tables
