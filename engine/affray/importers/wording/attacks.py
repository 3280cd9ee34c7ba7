"""Reads an attack: its weapon, whom it may be used on, and what a hit sets off."""

from msgspec import Struct

from affray.importers.wording.outcomes import Outcome
from affray.importers.wording.saves import merged, read_guard, read_save
from affray.importers.wording.text import DAMAGE, FEET, IT, SIZE, WHO, Table, Text, compiled, damage_dice, harm_lines

TWO_HANDED, THROWN = "Two-handed", "Thrown"
_ROLL = (
    r"(?:melee or ranged|melee|ranged)(?: (?P<by>weapon|spell))? attack(?: roll)?: ?(?P<bonus>[+-] ?[0-9]+)"
    r"(?: to hit)?(?P<aside> \([^)]*\))?,? ?(?:reach (?P<reach>[0-9]+) feet[,.]? ?)?(?:(?:or|and) )?"
    r"(?:ranged? (?P<range>[0-9]+)(?: feet)?(?: ?/ ?(?P<long>[0-9]+))? feet[,.]? ?)?"
    rf"(?:(?P<whom>(?:one|a|up to) [^:]*?)\. ?)?(?:(?:hit: ?)?(?P<damage>{DAMAGE})|hit:(?= ))"
)
_WHOM = rf"one (?:(prone|{SIZE}) )?(?:target|creature)(?: in the swarm's space|( not grappled by {IT}))?|"


class Attack(Struct):
    weapons: list[Table]
    only_if: list[str]
    """Of whom the target must be."""
    specials: list[Table]
    is_whole: bool


def read_attack(name: str, printed: str) -> Attack | None:
    """If only the roll and its damage are understood, those are returned, and are not `is_whole`."""
    text = Text(printed)
    if not (found := text.take(_ROLL)):
        return None
    damage = damage_dice(found["damage"] or "")
    weapon: Table = {"name": name, "bonus": int(found["bonus"].replace(" ", ""))}
    specials: list[Table] = []
    if damage[1:] and text.take(" if the attack roll had advantage"):
        specials.append({"when": "hit", "if": ["advantage"], "do": [f"damage target {damage.pop()}"]})
    elif damage[1:] and compiled(" (?:if|while|when|against|on|to) ").match(printed, text.place):
        # The last part has a condition, which is the GM's to judge.
        damage.pop()
    weapon["damage"] = " + ".join(damage) or "0"
    if found["reach"] and (int(found["reach"]) > 5 or found["range"]):
        weapon["reach"] = f"{found['reach']} ft"
    if found["range"]:
        weapon["range"] = "/".join(filter(None, (found["range"], found["long"]))) + " ft"
    if found["by"] == "spell":
        weapon["magical"] = True
    weapons = _with_other_grips(weapon, text)
    if weaker := text.take(rf",? or ({DAMAGE}) if {IT} (?:has half of its hit points or fewer|is bloodied)"):
        specials.append({"when": "half", "damage": " + ".join(damage_dice(weaker[1]))})
    whom = compiled(_WHOM).fullmatch(found["whom"] or "")
    riders = read_riders(text)
    if not whom or found["aside"] or riders is None or not (damage or riders):
        return Attack(weapons, [], [], is_whole=False) if damage else None
    only_if = [f"target is {whom[1]}"] * bool(whom[1]) + ["target is not held"] * bool(whom[2])
    return Attack(weapons, only_if, specials + riders, is_whole=True)


def _with_other_grips(weapon: Table, text: Text) -> list[Table]:
    def other(word: str, without: str, damage: str) -> Table:
        kept = {key: value for key, value in weapon.items() if key != without}
        return kept | {"name": f"{word} {weapon['name']}".strip(), "damage": damage}

    if found := text.take(rf" in melee,? or ({DAMAGE}) at range"):
        return [other("", "range", weapon["damage"]), other(THROWN, "reach", " + ".join(damage_dice(found[1])))]
    if found := text.take(
        rf",? or ({DAMAGE}) if (?:used|wielded) with two hands(?: to make a melee attack)?(?:,? plus ({DAMAGE}))?"
    ):
        more = damage_dice(found[2] or "")
        lighter = weapon | {"damage": " + ".join((weapon["damage"], *more))}
        return [lighter, other(TWO_HANDED, "range", " + ".join((*damage_dice(found[1]), *more)))]
    return [weapon]


def read_riders(text: Text) -> list[Table] | None:
    """Read all that is left as what follows a hit."""
    riders: list[Table] = []
    while text:
        text.skip(r",? and |\. | ")
        if not (found := _rider(text)):
            return None
        riders += found
    return riders


def _rider(text: Text) -> list[Table] | None:
    if found := text.take(
        r"(?:if the (\w+) damage reduces the target to 0 hit points, the target|a creature reduced to 0 hit points by "
        r"[a-z ]+?) is stable but poisoned for [^,]*, even after regaining hit points, and (?:is )?paralyzed while "
        r"poisoned in this way"
    ):
        do = ["set target state down", "set target successes 3", "condition target poisoned and paralyzed"]
        return [{"when": "hit", "if": ["target is down", f"by {found[1]}" if found[1] else "harm over 0"], "do": do}]
    hit = {"when": "hit", "if": read_guard(text)}
    if text.skip(rf"{WHO} (?=must )"):
        return ((save := read_save(text)) and [merged(hit, save)]) or None
    outcome = Outcome()
    if not (lines := outcome.read(text)):
        return None
    found_now = [merged(hit, {"if": outcome.only_if, "do": lines})]
    if lines[-1].startswith("seize") and text.take(
        rf"\. until this grapple ends, {IT} can \w+ only the grappled creature "
        r"and has advantage on attack rolls to do so"
    ):
        lines[-1] = lines[-1].replace(" escaped", " limit 1 escaped")
        found_now.append({"when": "always", "if": ["target is held"], "modifiers": "adv melee"})
    return found_now


def read_charge(text: Text) -> tuple[str, list[Table], str] | None:
    """Return the weapon of a charge, what its hit sets off, and the weapon of any attack that follows on the prone."""
    found = text.take(
        rf"if {IT} moves at least {FEET} straight toward a (?:target|creature) and then hits it with (?:an?|its) "
        rf"([a-z ]+?)(?: attack)? on the same turn,(?: the target takes an extra ({DAMAGE}))?"
    )
    if not found:
        return None
    hit = {"when": "hit", "if": [f"moved {found[1]} ft", "first in turn"]}
    parts = [hit | {"do": harm_lines(found[3])}] if found[3] else []
    if text.skip(r"\.? (?:if the target is a creature, it|that target) "):
        if not (save := read_save(text)):
            return None
        parts.append(merged(hit, save))
    then = text.take(
        rf"\. if the target is prone, {IT} can make (?:one|another) (?:attack with its (\w+)|(\w+) attack) "
        "against it as a bonus action"
    )
    if then:
        parts.append(hit | {"do": ["condition self pouncing until end of turn"]})
    return found[2], parts, then[1] or then[2] if then else ""
