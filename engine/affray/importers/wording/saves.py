"""Reads a saving throw, with who makes it and what follows."""

from affray.importers.wording.outcomes import Outcome
from affray.importers.wording.text import DAMAGE, FEET, IT, SIZE, STAT, WHO, Table, Text, harm_lines, listed

_HALF = r"half (?:as much(?: damage)?|the(?: \w+)? damage|damage(?: only)?)"
_SHAPE = (
    r"(?:(?P<size>[0-9]+) feet(?: long, (?P<width>[0-9]+) feet wide)? (?P<shape>cone|line|cube)"
    r"(?: that is (?P<wide>[0-9]+) feet wide| of [a-z ]+)?"
    r"|line(?: of \w+)?(?: that is)? (?P<long>[0-9]+) feet long and (?P<across>[0-9]+) feet wide)"
)
_THERE = r"\.? each creature in (?:that|the) (?:area|line|cone)"
_AREAS = (
    rf"(?:{IT} (?:exhales|spits|breathes)(?: [a-z -]+? in)?|[a-z ]+ forming) an? {_SHAPE}"
    rf"(?: blasts out [a-z ]+|(?P<free>, provided that it has no creature grappled))?{_THERE}",
    rf"each creature in an? {_SHAPE}(?: originating from {IT}(?= must))?",
)
_SPHERE = rf"{FEET} radius(?: sphere|, [0-9]+ feet high cylinder) centered on (?:a|that) point"
_SEES = rf"(?:that )?{IT} can see"


def read_ability(text: Text, reach: str = "", duration: str = "") -> Table | None:
    """Read who must save, and the save. `reach` and `duration` are a spell's."""
    if found := text.take(rf"({STAT}) saving throw: dc ([0-9]+),(?= )"):
        text.skip(" ")
        whom = _whom(text, reach)
        save = whom is not None and _results(text, f"{found[1][:3]} dc {found[2]}", duration)
    else:
        whom = _whom(text, reach)
        save = whom is not None and text.skip(" ") and read_save(text, duration)
    return merged(whom or {}, save) if save else None


def merged(one: Table, other: Table) -> Table:
    """Return the keys of both, with every `if`."""
    ifs = [*one.get("if", ()), *other.get("if", ())]
    return {key: value for key, value in {**one, **other, "if": ifs}.items() if value != []}


def _whom(text: Text, reach: str) -> Table | None:
    if found := next(filter(None, map(text.take, _AREAS)), None):
        width = next(filter(None, found.group("width", "wide", "across")), "5")
        area = f"{found['shape'] or 'line'} {found['size'] or found['long']} ft" + f" by {width} ft" * (width != "5")
        return {"area": area, "if": ["self is not holding"] * bool(found.groupdict().get("free"))}
    if found := text.take(rf"each (creature|enemy) in a {FEET} emanation originating from {IT}(?=\.)"):
        return _around(found[2], found[1] == "enemy")
    if found := text.take(
        rf"each creature (of {IT}'s choice that is )?within {FEET} of {IT}(?: and aware of it| that can (?:see|hear) "
        r"(?:it|the \w+))?(?: and that isn't an? (\w+))?(?= must)"
    ):
        return _around(found[2], bool(found[1])) | {"if": [f"target is not {found[3]}"] * bool(found[3])}
    if found := text.take(rf"{IT} targets one or more creatures it can see within {FEET} of it\. each target"):
        return _around(found[1], only_enemies=True)
    if found := text.take(
        rf"{IT} [a-z ]+ at a point it can see within {FEET} of it\. each creature within {FEET} of that point"
    ):
        return {"area": f"burst {found[2]} ft", "range": f"{found[1]} ft"}
    if (
        found := text.take(
            rf"each (?:creature|enemy) in a {_SPHERE}(?: within range| {_SEES} within {FEET}| within {FEET})?"
        )
    ) and (far := found[2] or found[3] or reach):
        only = {"targets": "enemies"} if found[0].startswith("each enemy") else {}
        return {"area": f"burst {found[1]} ft", "range": f"{far} ft", **only}
    if found := text.take(
        rf"(?:{IT} targets )?one (?:({SIZE}|\w+) )?creature(?: {_SEES})? within {FEET}(?: of it)?(?: {_SEES})?"
        r"(?: that has the (\w+) condition)?"
        rf"(?:\. (?:if the target can see {IT}, it|the target)(?= must))?"
    ):
        return {"range": f"{found[2]} ft", "if": [f"target is {one}" for one in found.group(1, 3) if one]}
    if text.take(rf"one creature grappled by {IT}(?= must|\.)"):
        return {"range": "30 ft", "if": ["target is held"]}
    return {"range": f"{reach} ft"} if reach and text.take(WHO) else None


def _around(feet: str, only_enemies: bool) -> Table:
    return {"area": f"burst {feet} ft", "range": 0, **({"targets": "enemies"} if only_enemies else {})}


def read_guard(text: Text) -> list[str]:
    """Read an opening such as `if the target is a large or smaller creature,`, and return its `if`."""
    found = text.take(
        rf"if the target is (?:an? )?(?:({SIZE})(?: creature)?|(humanoid)|creature(?: or a flammable object"
        r"| (?:other than|and (?:it )?isn't) ((?:an? )?\w+(?: or (?:an? )?\w+)*))?)"
        rf"(?: and {IT} moved ([0-9]+)\+ feet straight toward it immediately before the hit)?,(?= )"
    )
    if not found:
        return []
    text.skip(" ")
    others = [one.split()[-1] for one in listed(found[3])] if found[3] else []
    only_if = [*(f"target is {one}" for one in found.group(1, 2) if one), *(f"target is not {one}" for one in others)]
    return only_if + [f"moved {found[4]} ft", "first in turn"] * bool(found[4])


def read_save(text: Text, duration: str = "") -> Table | None:
    """Read from the `must` that follows whoever saves."""
    if found := text.take(rf"must succeed on a ({STAT}) contest against {IT}(?= or )"):
        return _results(text, f"{found[1][:3]} check vs self", duration)
    found = text.take(
        rf"must (?:then )?(?:make|succeed on) a dc ([0-9]+) ({STAT}(?: or {STAT})?) saving throw"
        r"(?: \(target's choice\))?(?: against (?:this magic|disease|being magically \w+))?"
    )
    return found and _results(text, f"{' or '.join(one[:3] for one in listed(found[2]))} dc {found[1]}", duration)


def _results(text: Text, resist: str, duration: str) -> Table | None:
    table: Table = {"resist": resist}
    if found := text.take(
        rf"(?:, taking|\. {WHO} takes) ({DAMAGE}) on a failed save,? or {_HALF} on a success(?:ful one)?"
    ):
        table |= {"do": harm_lines(found[1]), "else": ["half"]}
    elif text.skip(r" or |\. (?:on a fail(?:ed save|ure),|(?:first )?failure:) "):
        outcome = Outcome(resist, duration)
        table = merged(table | {"do": outcome.read(text)}, {"if": outcome.only_if})
        if text.take(rf"\. (?:on a successful save, {WHO} takes|success:) {_HALF}(?: and isn't (?:knocked )?\w+)?"):
            table["else"] = ["half"]
    if found := text.take(
        rf"\. (?:if a creature's saving throw is successful( or the effect ends for it)?,|on a successful saving throw,"
        rf"|success:) {WHO} is immune to [^.]* for (?:the next )?24 hours"
    ):
        table["immune_after"] = "once" if found[1] else "passing"
    harms = any(line.startswith("damage") for line in table.get("do", ()))
    return table if table.get("do") and (harms or "else" not in table) else None
