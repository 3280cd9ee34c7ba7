"""Reads the printed sentences of attacks and saving throws, in the wordings of 2014 and 2024.

A reader returns None unless it understands every word, so that nothing is half converted.
"""

import re
from typing import Any

Table = dict[str, Any]
IT = r"(?:the(?: (?!(?:can|and|or|if|uses|then)\b)[\w'-]+){1,4}?|it)"
"""The monster, by any name. Its words may hide no other clause."""
FEET = r"([0-9]+) ?(?:ft\.?|feet|-?foot)"
DAMAGE = r"[0-9]+(?: ?\([0-9d +-]+\))? [a-z]+ damage(?:,? (?:plus|and) [0-9]+(?: ?\([0-9d +-]+\))? [a-z]+ damage)*"
_STAT = "(str|dex|con|int|wis|cha)[a-z]*"
_SAVE = rf"dc ([0-9]+) {_STAT} saving throw"
_CONDITIONS = "blinded|frightened|incapacitated|paralyzed|poisoned|prone|restrained|stunned"
_ATTACK = re.compile(
    r"(?P<how>melee or ranged|melee|ranged)(?: (?P<by>weapon|spell))? attack(?: roll)?: ?(?P<bonus>[+-] ?[0-9]+)"
    r"(?: to hit)?(?P<aside> \([^)]*\))?,? ?(?:reach (?P<reach>[0-9]+) ?(?:ft\.?|feet),? ?)?(?:(?:or|and) )?"
    r"(?:range[d]? (?P<range>[0-9]+)(?: ?ft\.?)?(?: ?/ ?(?P<long>[0-9]+))? ?(?:ft\.?|feet),? ?)?"
    rf"(?P<whom>(?:one|a|up to) [^:]*?\.)? ?(?:hit: ?)?(?P<damage>{DAMAGE})(?P<rest>.*)"
)
_TWO_HANDS = re.compile(
    rf",? or ({DAMAGE}) if (?:used|wielded) with two hands(?: to make a melee attack)?(?:,? plus ({DAMAGE}))?"
)
_AGAIN = (
    r"(?:\. (?:the|a|an) [a-z ]{0,30}? can repeat the saving throw at the end of each of its turns, "
    r"ending the (?:effect|poison) on itself on a success)"
)
_LASTS = r"(?: for ([0-9]+) (minute|hour)s?| until the (start|end) of (its|the [\w -]+'s) next turn)?"


def damage_dice(printed: str) -> list[str]:
    """Turn `7 (1d6 + 4) piercing damage plus 1 fire damage` into `1d6+4 piercing` and `1 fire`."""
    parts = re.findall(r"([0-9]+)(?: ?\(([0-9d +-]+)\))? ([a-z]+) damage", printed)
    return [f"{dice.replace(' ', '') or average} {kind}" for average, dice, kind in parts]


def read_attack(name: str, text: str) -> tuple[list[Table], list[Table] | None] | None:
    """Return its weapons, and the specials that a hit sets off. Those are None if the GM must play the rest."""
    if not (found := _ATTACK.fullmatch(text)):
        return None
    weapon: Table = {"name": name, "bonus": int(found["bonus"].replace(" ", ""))}
    damage, rest = damage_dice(found["damage"]), found["rest"]
    if damage[1:] and re.match(" (?:if|while|when|against|on|to) ", rest):
        # The last part has a condition, which is the GM's to judge.
        damage.pop()
    two_hands = _TWO_HANDS.match(rest)
    more = damage_dice(two_hands[2] or "") if two_hands else []
    weapon["damage"] = " + ".join((*damage, *more))
    if found["reach"] and (int(found["reach"]) > 5 or found["range"]):
        weapon["reach"] = f"{found['reach']} ft"
    melee = dict(weapon)
    if found["range"]:
        weapon["range"] = "/".join(filter(None, (found["range"], found["long"]))) + " ft"
    weapons = [weapon | {"magical": True} if found["by"] == "spell" else weapon]
    if two_hands:
        heavier = " + ".join((*damage_dice(two_hands[1]), *more))
        weapons.append(melee | {"name": f"{name}, two-handed", "damage": heavier})
        rest = rest[two_hands.end() :]
    is_plain = not found["aside"] and re.fullmatch(r"one (?:target|creature)\.|", found["whom"] or "")
    riders = _riders(rest.rstrip(" .")) if is_plain else None
    return weapons, riders and [
        {"name": f"{one['name']}'s hit", "when": "hit", "with": one["name"], **rider}
        for one in weapons
        for rider in riders
    ]


def _riders(text: str) -> list[Table] | None:
    if not text:
        return []
    opening = r"(?:, and |\. )(?:if the target is a creature, it|the target|it) "
    rider = (found := re.fullmatch(rf"{opening}(.*)", text)) and read_save(found[1])
    return [rider] if rider else None


def read_save(text: str) -> Table | None:
    """Read what follows whoever `must` make a save."""
    half = rf", taking ({DAMAGE}) on a failed save,? or half as much (?:damage )?on a success(?:ful one)?"
    if found := re.fullmatch(rf"must (?:then )?(?:make|succeed on) a {_SAVE}{half}", text):
        return {"resist": f"{found[2]} dc {found[1]}", "do": _harm(found[3]), "else": ["half"]}
    if not (found := re.fullmatch(rf"must (?:then )?succeed on a {_SAVE} or (.*)", text)):
        return None
    resist = f"{found[2]} dc {found[1]}"
    return ((lines := _failure(found[3], resist)) and {"resist": resist, "do": lines}) or None


def _harm(printed: str) -> list[str]:
    return [f"damage target {one}" for one in damage_dice(printed)]


def _failure(text: str, resist: str) -> list[str]:
    lines = []
    if found := re.match(rf"(?:takes? )?({DAMAGE})(?:,? and |$)", text):
        lines, text = _harm(found[1]), text[found.end() :]
    if not text:
        return lines
    becomes = r"(?:be(?:come)?(?: knocked)?|fall|the target has the)"
    found = re.fullmatch(rf"{becomes} ({_CONDITIONS})(?: condition)?{_LASTS}({_AGAIN})?", text)
    if not found:
        return []
    condition, count, unit, edge, whose, again = found.groups()
    lasts = f" for {10 * int(count)} rounds" if unit == "minute" else ""
    lasts += f" until {edge} of {'their' if whose == 'its' else 'self'} next turn" if edge else ""
    return [*lines, f"condition target {condition}" + f" ended by {resist}" * bool(again) + lasts]


def read_area(text: str) -> Table | None:
    """Read an ability that makes everyone in an area save."""
    shape = r"([0-9]+)-? ?(?:foot|ft\.?)(?:-long,? 5-foot-?wide)? (cone|line|cube)(?: that is 5 (?:feet|ft\.) wide)?"
    older = (
        rf"{IT} (?:exhales|spits|breathes) [a-z -]+? in an? {shape}\.? each creature in (?:that|the) (?:area|line) (.*)"
    )
    if (found := re.fullmatch(older, text)) and (save := read_save(found[3])):
        return {"area": f"{found[2]} {found[1]} ft", **save}
    newer = (
        rf"{_STAT} saving throw: dc ([0-9]+), each creature in an? {shape}\. failure: (.*?)(\. success: half damage)?"
    )
    if (found := re.fullmatch(newer, text)) and (lines := _failure(found[5], resist := f"{found[1]} dc {found[2]}")):
        half = {"else": ["half"]} if found[6] else {}
        return {"area": f"{found[4]} {found[3]} ft", "resist": resist, "do": lines, **half}
    around = rf"each creature (of {IT}'s choice that is )?within {FEET} of {IT}(?: and aware of it)? (must .*)"
    if (found := re.fullmatch(around, text)) and (save := read_save(found[3])):
        return {"area": f"burst {found[2]} ft", "range": 0, **({"targets": "enemies"} if found[1] else {}), **save}
    return None
