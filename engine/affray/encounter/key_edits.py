"""Changes the keys below one TOML header by cutting and splicing their text, so that all the rest stays as it was.

In a list, the comments directly above an item and the comment that ends its line are the item's. They move and go
with it. A key's comments stay when the key goes.
"""

import re
from difflib import SequenceMatcher
from typing import Any, NamedTuple

import tomli
import tomli_w

from affray.base.values import KeyPath
from affray.encounter.toml_text import LONG_STRING, SHORT_STRING
from affray.encounter.writer import inline, key_text

_TOKEN = re.compile(rf"{LONG_STRING}|{SHORT_STRING}|#[^\n]*|[\[\]{{}}=,\n]|[^\s\"'#\[\]{{}}=,]+", re.DOTALL)
_COMMA = re.compile(r"(?:\s|#[^\n]*)*+,")
_REST_OF_LINE = re.compile(r"(?:[ \t]*,)?(?P<comment>[ \t]*#[^\n]*)?")
_LINE_END = re.compile(r"[ \t]*\n")
_LONGEST_LINE = 100


class _Item(NamedTuple):
    """A key with its value, or one value of a list."""

    path: KeyPath
    holder: KeyPath
    """The list or the table in braces that it is written in. It is empty for a key on a line of its own."""
    start: int
    value_start: int
    end: int

    @property
    def is_in_a_list(self) -> bool:
        return isinstance(self.path[-1], int)


class Keys:
    """The valid TOML below one header, in whole lines. Each change returns new Keys."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._items: dict[KeyPath, _Item] = {}
        self._tokens = list(_TOKEN.finditer(text))
        self._scan(0, (), is_list=False)

    def _scan(self, at: int, holder: KeyPath, is_list: bool) -> int:
        """Record the items from this token on, and return the index of the bracket that closes their holder."""
        tokens, count = self._tokens, 0
        while at < len(tokens) and tokens[at][0] not in ("]", "}"):
            if tokens[at][0][0] not in ",#\n":
                start, path = tokens[at].start(), (*holder, count)
                if not is_list:
                    at = next(place for place in range(at, len(tokens)) if tokens[place][0] == "=") + 1
                    path = (*holder, *_path_in(tomli.loads(f"{self.text[start : tokens[at].start()]}0")))
                value_start = tokens[at].start()
                if tokens[at][0] in ("[", "{"):
                    at = self._scan(at + 1, path, is_list=tokens[at][0] == "[")
                while tokens[at + 1][0][0] not in ",]}#\n":
                    at += 1
                self._items[path], count = _Item(path, holder, start, value_start, tokens[at].end()), count + 1
            at += 1
        return at

    def has_comment(self, path: KeyPath) -> bool:
        return path in self._items and bool(self.text[self._comment_after(self._items[path])])

    def with_value(self, path: KeyPath, value: Any) -> "Keys":
        """A value of None removes the key. The table or the list around the key must exist."""
        old, item = self._value(path), self._items.get(path)
        if repr(old) == repr(value):
            return self
        if isinstance(old, dict) and (isinstance(value, dict) or item is None):
            keys, table = self, value if isinstance(value, dict) else {}
            for key in {**table, **old}:
                keys = keys.with_value((*path, key), table.get(key))
            return keys if keys._value(path) is not None else keys.with_value(path, value)
        if item is None:
            return self._adding(path, value)
        is_filled = old or "#" in self.text[item.value_start : item.end]
        if isinstance(old, list) and isinstance(value, list) and is_filled and value:
            return self._with_list(path, old, value)
        return self._without(item) if value is None else self._replacing(item, old, value)

    def swapped(self, one: KeyPath, other: KeyPath) -> "Keys":
        first, second = self._items[min(one, other)], self._items[max(one, other)]
        text = self.text
        for place, source in ((second, first), (first, second)):
            above, after = self._comments_above(place), self._comment_after(place)
            new_above, new_after = self.text[self._comments_above(source)], self.text[self._comment_after(source)]
            if new_above and not self._starts_a_line(place):
                new_above = f"\n{new_above}"
            if new_after and not _LINE_END.match(self.text, after.stop):
                is_shared = self.text[after.stop :].lstrip(" \t").startswith("#")
                new_after += "" if is_shared else "\n"
            middle = (
                text[above.stop : place.start],
                self.text[source.start : source.end],
                text[place.end : after.start],
            )
            text = "".join((text[: above.start], new_above, *middle, new_after, text[after.stop :]))
        return Keys(text)

    # Reading

    def _value(self, path: KeyPath) -> Any:
        if item := self._items.get(path):
            return tomli.loads(f"value = {self.text[item.value_start : item.end]}")["value"]
        dotted = dict.fromkeys(one[len(path)] for one in self._items if one[: len(path)] == path)
        return {key: self._value((*path, key)) for key in dotted} or None

    def _held_by(self, holder: KeyPath) -> list[_Item]:
        return [one for one in self._items.values() if one.holder == holder]

    def _line_start(self, position: int) -> int:
        return self.text.rfind("\n", 0, position) + 1

    def _before(self, item: _Item) -> str:
        return self.text[self._line_start(item.start) : item.start]

    def _starts_a_line(self, item: _Item) -> bool:
        return not self._before(item).strip()

    def _previous_end(self, item: _Item) -> int:
        return max((one.end for one in self._held_by(item.holder) if one.end <= item.start), default=0)

    def _comments_above(self, item: _Item) -> slice:
        if not self._starts_a_line(item):
            return slice(item.start, item.start)
        start = stop = self._line_start(item.start)
        while start and (above := self._line_start(start - 1)) >= self._previous_end(item):
            if not self.text[above:start].lstrip().startswith("#"):
                break
            start = above
        return slice(start, stop)

    def _comment_after(self, item: _Item) -> slice:
        """The slice is empty if there is none. A comment after several items on one line is none of theirs."""
        rest = _REST_OF_LINE.match(self.text, item.end)
        assert rest
        start = rest.start("comment") if rest["comment"] else rest.end()
        return slice(start, start if self._previous_end(item) > self._line_start(item.start) else rest.end())

    # Changing

    def _spliced(self, start: int, end: int, new: str = "") -> "Keys":
        return Keys(self.text[:start] + new + self.text[end:])

    def _with_list(self, path: KeyPath, old: list[Any], new: list[Any]) -> "Keys":
        """Items that stay keep their text and their comments, even if their order changes."""
        same = {place for place in range(len(old)) if len(old) == len(new) and old[place] == new[place]}
        keys, now, wanted = self, _identities(old, same), _identities(new, same)
        places = [place for place, one in enumerate(now) if one in wanted]
        for place, one in zip(places, sorted((now[place] for place in places), key=wanted.index), strict=True):
            if (other := now.index(one)) != place:
                keys, now[place], now[other] = keys.swapped((*path, place), (*path, other)), one, now[place]
        for kind, start, stop, new_start, new_stop in SequenceMatcher(None, now, wanted, False).get_opcodes()[::-1]:
            values = [] if kind == "equal" else new[new_start:new_stop]
            for place, value in enumerate(values, start):
                keys = keys.with_value((*path, place), value) if place < stop else keys._adding((*path, place), value)
            for place in () if kind == "equal" else reversed(range(start + len(values), stop)):
                keys = keys.with_value((*path, place), None)
        return keys

    def _replacing(self, item: _Item, old: Any, value: Any) -> "Keys":
        written = self.text[item.value_start : item.end]
        is_one_line = item.holder or (isinstance(old, str) and "\n" in old and "\n" not in written)
        new = _in_the_same_quotes(written, old, value) or (inline(value) if is_one_line else value_text(value))
        inside = (one[0] for one in self._tokens if item.value_start < one.start() < item.end)
        comments = "".join(f"{one}\n" for one in inside if one.startswith("#")) if self._starts_a_line(item) else ""
        line = self._line_start(item.start)
        return self._spliced(line, item.end, comments + self.text[line : item.value_start] + new)

    def _without(self, item: _Item) -> "Keys":
        text, others = self.text, [one for one in self._held_by(item.holder) if one is not item]
        comma = _COMMA.match(text, item.end) if item.holder else None
        after = self._comment_after(item)
        if comma and comma.end() > after.start:
            text = text[: comma.end() - 1] + text[comma.end() :]
        stop = after.stop if item.is_in_a_list else after.start
        spaces = len(text[stop:]) - len(text[stop:].lstrip(" \t"))
        if self._starts_a_line(item) and (line_end := _LINE_END.match(text, stop)):
            start = self._comments_above(item).start if item.is_in_a_list else self._line_start(item.start)
            text = text[:start] + text[line_end.end() :]
        elif self._starts_a_line(item) or (comma and text[stop + spaces] not in "#\n"):
            text = text[: item.start] + text[stop + spaces :]
        else:
            text = text[: item.start].rstrip(" \t") + text[stop:]
        if item.holder and others and not comma and (last := _COMMA.match(text, others[-1].end)):
            text = text[: last.end() - 1] + text[last.end() :]
        return Keys(text)

    def _adding(self, path: KeyPath, value: Any) -> "Keys":
        holder = next((path[:length] for length in range(len(path) - 1, 0, -1) if path[:length] in self._items), ())
        key = ".".join(key_text(one) for one in path[len(holder) :] if isinstance(one, str))
        new = (f"{key} = " if key else "") + (inline(value) if holder else value_text(value))
        others = self._held_by(holder)
        if not holder:
            return Keys(f"{self.text}{self._before(others[-1]) if others else ''}{new}\n")
        if not others:
            start, end = self._items[holder].value_start + 1, self._items[holder].end - 1
            return self._spliced(start, start, f" {new}{' ' if start == end else ''}" if key else new)
        if following := self._items.get(path):
            start = self._comments_above(following).start
            is_below = self._starts_a_line(following)
            return self._spliced(start, start, f"{self._before(following)}{new},\n" if is_below else f"{new}, ")
        last = others[-1]
        line_end = _LINE_END.match(self.text, self._comment_after(last).stop)
        if not line_end:
            return self._spliced(last.end, last.end, f", {new}")
        rest, indent = self.text[last.end : line_end.end()], re.sub(r"\S", " ", self._before(last))
        comma = _COMMA.match(self.text, last.end)
        is_trailing = comma and comma.end() < line_end.end()
        return self._spliced(
            last.end, line_end.end(), f"{rest}{indent}{new},\n" if is_trailing else f",{rest}{indent}{new}\n"
        )


def value_text(value: object) -> str:
    """Write a value for a key on a line of its own. A long value takes several lines."""
    if isinstance(value, str) and "\n" in value:
        return tomli_w.dumps({"value": value}, multiline_strings=True).removeprefix("value = ").rstrip("\n")
    if isinstance(value, list) and len(value) > 1 and len(inline(value)) > _LONGEST_LINE:
        return "[\n" + "".join(f"    {inline(item)},\n" for item in value) + "]"
    return inline(value)


def _in_the_same_quotes(written: str, old: Any, new: Any) -> str | None:
    """Return a new text between the quotes that the old one had, if it can stand there."""
    if not (isinstance(old, str) and isinstance(new, str) and old and old in written):
        return None
    # A letter that the file's encoding lacks is written as an escape, which single quotes would not read.
    if written.startswith("'") and not all(one.isascii() or one in old for one in new):
        return None
    before, _, after = written.rpartition(old)
    try:
        return before + new + after if tomli.loads(f"value = {before}{new}{after}") == {"value": new} else None
    except tomli.TOMLDecodeError:
        return None


def _identities(values: list[Any], same: set[int]) -> list[tuple[str, int]]:
    """Tell equal values apart: by their place if that is among `same`, and otherwise by how many came before."""
    texts = [f"at {place}" if place in same else repr(one) for place, one in enumerate(values)]
    return [(one, texts[:place].count(one)) for place, one in enumerate(texts)]


def _path_in(table: Any) -> KeyPath:
    """Return the path to the only value of a table."""
    return next(((key, *_path_in(inner)) for key, inner in table.items())) if isinstance(table, dict) else ()
