"""Reads the text after `add`, whether the newcomers come from the fight, a roster file or a line of stats."""

import re
from collections.abc import Sequence
from typing import Any

import tomli
from msgspec import Struct

from affray.base.errors import Refused
from affray.base.text import (
    begins,
    begins_later_word,
    closest,
    fold,
    hint,
    is_plural_of,
    join_words,
    quote_value,
    quoted,
)
from affray.base.values import BadValue
from affray.declarations.combatants import read_count
from affray.fight.play import Play
from affray.fight.state import Combatant
from affray.language.words import Words

_KEY = re.compile(r"(?:^|[ ,]+)([A-Za-z_.]+) ?= ?")
_FROM = re.compile(r"(?:^| )from ", re.IGNORECASE)
_FLAG = re.compile(r",? (?:at (?P<at>[a-z]{1,2}[0-9]{1,3})|(?P<word>together|hidden))$", re.IGNORECASE)
_COUNT = r"(?:[0-9]{0,9}d[0-9]{1,9}(?: ?[+-] ?[0-9]{0,9}d?[0-9]{1,9}){0,9}|[0-9]{1,9})"
_TIMES = re.compile(rf" (?:[x×] ?(?P<count>{_COUNT})|(?P<count_first>[0-9]{{1,9}})x)$", re.IGNORECASE)
# This matches lower case only, since `Oswin Last` is a name.
_END_OF_THE_ORDER = re.compile(r"(?<! the) (?P<word>first|last)$")
_BESIDE = re.compile(" (?P<word>before|after) ", re.IGNORECASE)
_COUNT_FIRST = re.compile(
    rf"(?:(?=[0-9])(?P<count>{_COUNT})(?: ?[x×])?|[x×](?P<times>{_COUNT})) (?=[^\d])", re.IGNORECASE
)
_COUNT_LAST = re.compile(r'(?P<name>[^\d"]+|"[^"]+") \(?(?P<count>[0-9]{1,9})\)?')
COUNT_WORDS = {
    **{word: count for count, word in enumerate(("two", "three", "four", "five", "six", "seven", "eight", "nine"), 2)},
    **{"ten": 10, "twelve": 12, "a pair of": 2, "a dozen": 12},
}


class Request(Struct):
    name: str = ""
    flags: dict[str, Any] = {}
    """The values of `count`, `at`, `together` and `hidden`, as a `[[combatant]]` table would give them."""
    place: str = ""
    """The newcomers' place in the order, in the words that the `order` command takes."""
    stats: dict[str, Any] | None = None
    """The typed stats. This is None when the request only copies a combatant from the fight or a file."""
    file: str | None = None
    tables: list[dict[str, Any]] | None = None
    """Complete `[[combatant]]` tables. A save holds these in place of the name of a roster file."""
    free_text: dict[str, str] = {}
    """The parts of the line that accept any words, and so may need a warning. Each key says which part it is."""


def read_request(typed: str, play: Play[Any]) -> Request:
    if request := _more_of_a_kind(typed, play):
        return request
    request, is_new = Request(), typed.lower().startswith("new ")
    head = typed[4:] if is_new else typed
    if typed.startswith("[{"):
        request.tables = [_as_table(one) for one in literal(_without_options(typed, request, play))]
        return request
    if key := _KEY.search(_outside_brackets(head)):
        head, request.stats = head[: key.start()], _stats(head[key.start() :], request, play)
    source = None if is_new else _FROM.search(_outside_brackets(head))
    # When stats are given, `from` may be part of a new name.
    if source and (request.stats is None or ".toml" in head.lower()):
        head, request.file = head[: source.start()], _without_options(head[source.end() :], request, play).strip("\"'")
    if is_new and request.stats is None:
        request.stats = {}
    name = _without_count(_without_options(head, request, play), request, play)
    if not name and request.file is None:
        raise Refused("Say a name before the stats, as in `add Ogre x2 hero=no`")
    request.name, request.free_text["the name"] = name.strip('"“”'), name
    return request


def of_kind(typed: str, known: Sequence[Combatant], where: str, or_else: str = "") -> Combatant:
    """Return the combatant to copy. `typed` is a kind, its plural, a part of it, or one combatant's own name."""
    if exact := _exact_match(typed, known):
        return exact
    kinds = {one.kind: one for one in reversed(known)}
    fits = [kind for kind in kinds if begins(kind, typed)] or [kind for kind in kinds if begins_later_word(kind, typed)]
    if len(fits) == 1:
        return kinds[fits[0]]
    if fits:
        raise Refused(f"{quote_value(typed)} fits several; say {join_words(fits)}")
    if " " in typed and (flag := closest(typed.rpartition(" ")[2], ("hidden", "together"))):
        raise Refused(f"There is no {quote_value(typed)} {where}; did you mean `{flag}` at the end?")
    fixes = (hint(typed, kinds).rstrip("?" if or_else else "") if kinds else "", or_else)
    raise Refused(f"There is no {quote_value(typed)} {where}; {', or '.join(filter(None, fixes))}")


def literal(typed: str) -> Any:
    """Read a table, a list or quoted text as TOML. Return any other text unchanged."""
    if not typed.startswith(("{", "[", '"')):
        return typed
    try:
        return tomli.loads(f"value = {typed}")["value"]
    except (ValueError, RecursionError):
        example = '{ name = "Axe" }'
        raise Refused(f"{quote_value(typed)} is not a table or a list as TOML writes one, such as {example}") from None


def _exact_match(typed: str, known: Sequence[Combatant]) -> Combatant | None:
    named = [*((one.kind, one) for one in known), *((one.name, one) for one in known)]
    same = (one for name, one in named if fold(typed) == fold(name))
    plural = (one for name, one in named if is_plural_of(typed, name))
    return next(same, None) or next(plural, None)


def _more_of_a_kind(typed: str, play: Play[Any]) -> Request | None:
    """Read a request for a kind that is in the fight. Its name may have keywords in it: `Thing From Beyond`."""
    kinds = {fold(one.kind) for one in play.fight.arrivals}
    for end in reversed([found.end() for found in re.finditer(r"\S+", typed)]):
        name, request = typed[:end], Request()
        if fold(name) in kinds and _without_options(f"-{typed[end:]}", request, play) == "-":
            request.name = name.strip('"“”')
            return request
    return None


def _without_options(typed: str, request: Request, play: Play[Any], only_flags: bool = False) -> str:
    """Move the count, the flags and the place in the order from the end of the text into the request."""
    while True:
        outside = _outside_brackets(typed)
        found = None if only_flags else next(reversed(list(_BESIDE.finditer(outside))), None)
        # `after NAME` is tried first, since the name may end in something like a flag or a count.
        if found and (name := _combatant_name(typed[found.end() :], play)):
            _set_place(request, f"{found['word'].lower()} {quoted(name)}")
        elif found := _FLAG.search(outside):
            _set(request, "at" if found["at"] else found["word"].lower(), found["at"].lower() if found["at"] else True)
        elif only_flags:
            return typed
        elif found := _TIMES.search(outside):
            _set(request, "count", _count(found["count"] or found["count_first"]))
        elif found := _END_OF_THE_ORDER.search(outside):
            _set_place(request, found["word"])
        else:
            return typed
        typed = typed[: found.start()]


def _without_count(name: str, request: Request, play: Play[Any]) -> str:
    """Move the count in `3 orcs` or `orc 3` into the request. A number at the end of a new name stays in the name."""
    if first := _COUNT_FIRST.match(name):
        _set(request, "count", _count(first["count"] or first["times"]))
        return name[first.end() :]
    if request.stats is None and "count" not in request.flags and (last := _COUNT_LAST.fullmatch(name)):
        _set(request, "count", int(last["count"]))
        return last["name"]
    # A new name, or the name of a kind that is here, may start with a number in words: `Two Face`.
    is_a_name = request.stats is not None or request.file or any(begins(one.kind, name) for one in play.fight.arrivals)
    words = Words(name)
    if not is_a_name and (count := words.take(COUNT_WORDS)) and words:
        _set(request, "count", COUNT_WORDS[count])
        return words.rest()
    return name


def _count(typed: str) -> int | str:
    """Return the number, or the dice."""
    if typed.isdigit():
        return int(typed)
    try:
        return str(read_count(typed).dice)
    except BadValue as wrong:
        raise Refused(f"The count {wrong}") from None


def _combatant_name(typed: str, play: Play[Any]) -> str | None:
    try:
        return Words(typed).only_fighter(play).name
    except Refused:
        return None


def _set(request: Request, key: str, value: object) -> None:
    if key == "count" and value == 0:
        raise Refused("The count must be 1 or more")
    if request.flags.setdefault(key, value) != value:
        raise Refused(f"`{key}` is given twice; keep one")


def _set_place(request: Request, place: str) -> None:
    if request.place:
        raise Refused("Two places in the order are given; keep one")
    request.place = place


def _stats(typed: str, request: Request, play: Play[Any]) -> dict[str, Any]:
    """Read `KEY=VALUE` pairs. Each value runs up to the next `KEY=`."""
    keys = list(_KEY.finditer(_outside_brackets(typed)))
    ends = [*(key.start() for key in keys[1:]), len(typed)]
    stats: dict[str, Any] = {}
    for key, end in zip(keys, ends, strict=True):
        # Notes are prose, in which `after Bram` is not a place in the order.
        is_notes = key[1].lower().startswith("note")
        value = _without_options(typed[key.end() : end].strip(), request, play, only_flags=is_notes)
        if key[1] in stats:
            play.warn(f"`{key[1]}` is given twice, and only the last is used")
        stats[key[1]] = literal(value)
        if not is_notes and stats[key[1]] == value and " " in value:
            request.free_text[f"`{key[1]}`"] = value.partition(" ")[2]
    return stats


def _as_table(written: Any) -> dict[str, Any]:
    return written if isinstance(written, dict) else {"name": written}


def _outside_brackets(typed: str) -> str:
    """Return text of the same length, with a dot for each character that is in brackets or quotes."""
    outside, depth = "", 0
    for piece in re.findall(r'"(?:\\.|[^"\\])*"|.', typed):
        if piece in "{[":
            depth += 1
        elif piece in "}]":
            depth -= 1
        outside += piece if depth == 0 and len(piece) == 1 else "·" * len(piece)
    return outside
