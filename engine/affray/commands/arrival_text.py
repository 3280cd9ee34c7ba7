"""What follows `add`, read once for all three sources: the fight, a roster file and a line of stats."""

import re
from collections.abc import Sequence
from typing import Any

import tomli
from msgspec import Struct

from affray.errors import Refused
from affray.fight.state import Combatant
from affray.text import begins, closest, fold, hint, listing, shown

_KEY = re.compile(r"(?:^|[ ,]+)([A-Za-z_.]+) ?= ?")
_FROM = re.compile(r"(?:^| )from ", re.IGNORECASE)
_FLAG = re.compile(r" (?:at (?P<at>[a-z]{1,2}[0-9]{1,3})|(?P<word>together|hidden))$", re.IGNORECASE)
_TIMES = re.compile(r"(?P<name>.+?) [x×] ?(?P<count>[0-9]{1,9})", re.IGNORECASE)
# `orc 3` and `3 orcs` both mean three more. One particular orc is named in quotes.
_BARE_COUNTS = (
    re.compile(r'(?P<name>[^\d"]+) (?P<count>[0-9]{1,9})'),
    re.compile(r'(?P<count>[0-9]{1,9}) (?P<name>[^\d"]+)'),
)


class Request(Struct, frozen=True):
    name: str
    count: int | None
    flags: dict[str, Any]
    """`at`, `together` and `hidden`, as a `[[combatant]]` has them."""
    stats: dict[str, Any] | None
    """Given for someone new."""
    file: str | None


def read_request(typed: str) -> Request:
    is_new = typed.lower().startswith("new ")
    head, flags = _without_flags(typed[4 * is_new :])
    stats: dict[str, Any] | None = {} if is_new else None
    file = None
    if key := _KEY.search(_outside_brackets(head)):
        head, stats = head[: key.start()], _stats(head[key.start() :])
    elif not is_new and (source := _FROM.search(_outside_brackets(head))):
        head, file = head[: source.start()], head[source.end() :].strip("\"'")
    head, earlier_flags = _without_flags(head)
    # A new name may end in a number of its own.
    forms = (_TIMES, *(_BARE_COUNTS if stats is None else ()))
    counted = next((found for form in forms if (found := form.fullmatch(head))), None)
    name, count = (counted["name"], int(counted["count"])) if counted else (head, None)
    if count == 0:
        raise Refused("Add 1 or more")
    if not name and file is None:
        raise Refused("Say a name before the stats, as in `add Ogre x2 hero=no`")
    return Request(name.strip('"“”'), count, earlier_flags | flags, stats, file)


def of_kind(typed: str, known: Sequence[Combatant], where: str, or_else: str = "") -> Combatant:
    """The first of a kind, named in the singular, the plural or by a beginning; or else one by their own name."""
    kinds = {one.kind: one for one in reversed(known)}
    for name, one in (*kinds.items(), *((one.name, one) for one in known)):
        if fold(typed) in (fold(name), f"{fold(name)}s"):
            return one
    fits = [kind for kind in kinds if begins(kind, typed)]
    if len(fits) == 1:
        return kinds[fits[0]]
    if fits:
        raise Refused(f"{shown(typed)} fits several; say {listing(fits)}")
    if " " in typed and (flag := closest(typed.rpartition(" ")[2], ("hidden", "together"))):
        raise Refused(f"There is no {shown(typed)} {where}; did you mean `{flag}` at the end?")
    mends = (hint(typed, kinds).rstrip("?" if or_else else "") if kinds else "", or_else)
    raise Refused(f"There is no {shown(typed)} {where}; {', or '.join(filter(None, mends))}")


def literal(typed: str) -> Any:
    """A table, a list or quoted text as TOML reads it. Anything else is the text itself."""
    if not typed.startswith(("{", "[", '"')):
        return typed
    try:
        return tomli.loads(f"value = {typed}")["value"]
    except (ValueError, RecursionError):
        example = '{ name = "Axe" }'
        raise Refused(f"{shown(typed)} is not a table or a list as TOML writes one, such as {example}") from None


def _without_flags(typed: str) -> tuple[str, dict[str, Any]]:
    flags: dict[str, Any] = {}
    while flag := _FLAG.search(typed):
        flags |= {"at": flag["at"].lower()} if flag["at"] else {flag["word"].lower(): True}
        typed = typed[: flag.start()]
    return typed, flags


def _stats(typed: str) -> dict[str, Any]:
    """A value runs up to the next `KEY=`."""
    keys = list(_KEY.finditer(_outside_brackets(typed)))
    ends = [*(key.start() for key in keys[1:]), len(typed)]
    return {key[1]: literal(typed[key.end() : end].strip()) for key, end in zip(keys, ends, strict=True)}


def _outside_brackets(typed: str) -> str:
    """The same length, with whatever is in brackets or quotes blotted out."""
    outside, depth = "", 0
    for piece in re.findall(r'"[^"]*"|.', typed):
        depth += (piece in "{[") - (piece in "}]")
        outside += piece if depth == 0 and len(piece) == 1 else "·" * len(piece)
    return outside
