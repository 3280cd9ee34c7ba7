"""Reads the text after `add`, whether the newcomers come from the fight, a roster file or a line of stats."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import tomli
from msgspec import Struct, field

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
from affray.base.values import BadValue, canonical_key
from affray.declarations.combatants import combatant_keys, read_count
from affray.fight.state import Combatant
from affray.language.amounts import NUMBER_WORDS
from affray.language.free_text import check_text, in_quotes
from affray.language.intent import Intent
from affray.language.name_text import read_only_name
from affray.language.scope import Scope
from affray.language.selectors import NOBODY, Selector
from affray.language.tokens import Tokens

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
_KEYWORDS: tuple[str, ...] = (
    "before",
    "after",
    "first",
    "last",
    "from",
    "near",
    "beside",
    "ally",
    "with",
    "party",
    "foes",
    "more",
)
_KEYWORDS += ("friendly", "allied", "hostile", "enemy", "behind", "round")
_COMMON_STATS = "hp|health|ac|armou?r|dmg|damage|atk|attack|cr|hd|str|dex|con|int|wis|cha"
"""People type these stats under any rule set."""


class Add(Intent, frozen=True):
    name: str = ""
    flags: dict[str, Any] = field(default_factory=dict)
    """The values of `count`, `at`, `together` and `hidden`, as a `[[combatant]]` table would give them."""
    where: str = ""
    """Their place in the order: `first`, `last`, or `before` or `after` the `neighbor`."""
    neighbor: Selector = NOBODY
    stats: dict[str, str] | None = None
    """The typed stats. This is None when the line only copies a combatant from the fight or a file."""
    file: str | None = None
    tables: str = ""
    """A list of complete `[[combatant]]` tables. A save holds these in place of the name of a roster file."""

    @property
    def place(self) -> str:
        return f"{self.where} {self.neighbor}".strip()

    @property
    def values(self) -> dict[str, Any]:
        return {key: literal(text) for key, text in (self.stats or {}).items()}

    def words(self) -> Iterable[object]:
        is_new = self.stats is not None and self.file is None
        flags = ({"count": f"x{value}", "at": f"at {value}"}.get(key, key) for key, value in sorted(self.flags.items()))
        stats = (f"{key}={text}" for key, text in (self.stats or {}).items())
        source = self.file is not None and f"from {self.file}"
        return "new" * is_new, self.tables or in_quotes(self.name, ""), source, *flags, self.place, *stats

    @classmethod
    def read(cls, words: Tokens, scope: Scope) -> "Add":
        if not words:
            raise words.refusal("Say whom to add")
        draft = _read(words.rest(unquote=False), scope)
        return cls(draft.name, draft.flags, draft.where, draft.neighbor, draft.stats, draft.file, draft.tables)


class _Draft(Struct):
    """An `Add` that is being read."""

    scope: Scope
    name: str = ""
    flags: dict[str, Any] = {}
    where: str = ""
    neighbor: Selector = NOBODY
    stats: dict[str, str] | None = None
    file: str | None = None
    tables: str = ""


def _read(typed: str, scope: Scope) -> _Draft:
    if request := _more_of_a_kind(typed, scope):
        return request
    request, is_new = _Draft(scope), typed.lower().startswith("new ")
    head = typed[4:] if is_new else typed
    if typed.startswith("[{"):
        request.tables = _without_options(typed, request)
        return request
    if key := _KEY.search(_outside_brackets(head)):
        head, request.stats = head[: key.start()], _stats(head[key.start() :], request)
    source = None if is_new else _FROM.search(_outside_brackets(head))
    # When stats are given, `from` may be part of a new name.
    if source and (request.stats is None or re.search(r"\.toml|bestiary", head, re.IGNORECASE)):
        head, request.file = head[: source.start()], _without_options(head[source.end() :], request).strip("\"'")
    if is_new and request.stats is None:
        request.stats = {}
    name = _without_count(_without_options(head, request), request)
    if not name and request.file is None:
        raise Refused("Say a name before the stats, as in `add Ogre x2 hero=no`")
    request.name = name.strip('"“”')
    for stat in map(canonical_key, request.stats or ()):
        if stat in ("name", *request.flags):
            scope.doubt(f"`{stat}` is given twice; keep one", stat)
    if request.stats is not None and request.file is None:
        _check_a_new_name(name.replace(" from ", " of ") if is_new else name, scope)
        if not (is_new or scope.in_effect) and any(fold(name) == fold(kind) for _, kind in scope.kind_by_name):
            doubt = (
                f"This {request.name} would be someone new, with only these stats; put `new` first if that is meant. "
            )
            doubt += f"`add {quoted(request.name)}` copies those in the fight, and `set` then changes the copy"
            scope.doubt(doubt, name, (typed, f"new {typed}"))
    return request


def _keywords_in(text: str, scope: Scope) -> set[str]:
    # A capital letter marks a word as part of a name, as in `Hidden One`.
    return {*combatant_keys(scope.rules), *_KEYWORDS} & set(re.findall(r"[\w.]+", text))


def _check_a_new_name(name: str, scope: Scope) -> None:
    """Refuse parts of a new name that look like a stat, a count or a list."""
    # A stat never starts the name, so `Guard 2` and `Level 3 Mage` are only names.
    stats = "|".join((*map(re.escape, combatant_keys(scope.rules)), _COMMON_STATS))
    phrases = {
        r"(?<=[ (])init(?:iative)?:? ?[+-]?[0-9]+": "Give a place as `first`, `last`, `before NAME` or `after NAME`",
        rf"(?<=[ (])(?:(?:{stats}):? ?[0-9]+|[0-9]+ ?(?:{stats}))\b": "Give a stat as `KEY=VALUE`",
        rf"\( ?x?[0-9]+x? ?\)|^(?-i:{'|'.join(NUMBER_WORDS)}|several|some|a few|a couple)(?= )": "Give a count as `x3`",
        r"(?:[,;]| and| &) (?!the |of |.* of )[^\W\d]+": "Give each kind an `add` of its own",
    }
    check_text(scope, name, "the name", keywords=_keywords_in(name, scope), phrases=phrases, names=False)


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


def _more_of_a_kind(typed: str, scope: Scope) -> _Draft | None:
    """Read a request for a kind that is in the fight. Its name may have keywords in it: `Thing From Beyond`."""
    kinds = set(map(fold, scope.kinds))
    for end in reversed([found.end() for found in re.finditer(r"\S+", typed)]):
        name, request = typed[:end], _Draft(scope)
        if fold(name) in kinds and _without_options(f"-{typed[end:]}", request) == "-":
            request.name = name.strip('"“”')
            return request
    return None


def _without_options(typed: str, request: _Draft, only_flags: bool = False) -> str:
    """Move the count, the flags and the place in the order from the end of the text into the request."""
    while True:
        outside = _outside_brackets(typed)
        found = None if only_flags else next(reversed(list(_BESIDE.finditer(outside))), None)
        # `after NAME` is tried first, since the name may end in something like a flag or a count.
        if found and (neighbor := _only_name(typed[found.end() :], request.scope)):
            _set_place(request, found["word"].lower(), neighbor)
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


def _without_count(name: str, request: _Draft) -> str:
    """Move the count in `3 orcs` or `orc 3` into the request. A number at the end of a new name stays in the name."""
    if request.stats is None and not any(begins(kind, name) for kind in request.scope.kinds):
        name = re.sub("^(?:one more|another|an?(?! pair| dozen)) |(?<= )more (?=.)", "", name)
    if first := _COUNT_FIRST.match(name):
        _set(request, "count", _count(first["count"] or first["times"]))
        return name[first.end() :]
    if request.stats is None and "count" not in request.flags and (last := _COUNT_LAST.fullmatch(name)):
        _set(request, "count", int(last["count"]))
        return last["name"]
    # A new name, or the name of a kind that is here, may start with a number in words: `Two Face`.
    is_a_name = request.stats is not None or request.file or any(begins(kind, name) for kind in request.scope.kinds)
    words = Tokens(name)
    if not is_a_name and (count := words.take(NUMBER_WORDS)) and words:
        _set(request, "count", NUMBER_WORDS[count])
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


def _only_name(typed: str, scope: Scope) -> Selector | None:
    try:
        return read_only_name(Tokens(typed), scope)
    except Refused:
        return None


def _set(request: _Draft, key: str, value: object) -> None:
    if key == "count" and value == 0:
        raise Refused("The count must be 1 or more")
    if request.flags.setdefault(key, value) != value:
        raise Refused(f"`{key}` is given twice; keep one")


def _set_place(request: _Draft, where: str, neighbor: Selector = NOBODY) -> None:
    if request.where:
        raise Refused("Two places in the order are given; keep one")
    request.where, request.neighbor = where, neighbor


def _stats(typed: str, request: _Draft) -> dict[str, str]:
    """Read `KEY=VALUE` pairs. Each value runs up to the next `KEY=`."""
    keys = list(_KEY.finditer(_outside_brackets(typed)))
    ends = [*(key.start() for key in keys[1:]), len(typed)]
    stats: dict[str, str] = {}
    for key, end in zip(keys, ends, strict=True):
        # Notes are prose, in which `after Bram` is not a place in the order.
        is_notes = key[1].lower().startswith("note")
        value = _without_options(typed[key.end() : end].strip(), request, only_flags=is_notes)
        if key[1] in stats:
            request.scope.doubt(f"`{key[1]}` is given twice; keep one", key[1])
        stats[key[1]] = value
        if not is_notes and literal(value) == value:
            later = value.partition(" ")[2]
            check_text(request.scope, later, f"`{key[1]}`", keywords=_keywords_in(later, request.scope), whole=value)
    return stats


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
