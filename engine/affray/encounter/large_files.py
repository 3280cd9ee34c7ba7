"""Finds the combatants of a large bestiary without parsing it, so that taking one of thousands is quick.

A pattern finds each combatant's heading, and the ordinary reader is given the file with everyone else blanked out. So
line numbers still hold, and there is no index to keep up to date.
"""

import contextlib
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from affray.base import limits
from affray.base.errors import AffrayError
from affray.base.text import clean, fold
from affray.encounter import toml_text
from affray.ruleset.registry import DEFAULT_RULES

_LARGE_BYTES = 128 * 1024
_HEADING = re.compile(
    r'''\n(?:[\w-]+ *= *("""(?:[^"\\]+|\\.|"(?!""))*+"""|\'\'\'.*?\'\'\')|(\[\[combatant\]\])|\[(?!\[?combatant\.))''',
    re.DOTALL,
)
"""A long text is matched too, so that no line of it is taken for a heading."""
_VALUE = r"""("(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[\w.]+)"""


class Entry(NamedTuple):
    start: int
    end: int


class LargeFile:
    def __init__(self, text: str) -> None:
        self._text = text = f"\n{text}"
        starts = [(one.start(), bool(one[2])) for one in _HEADING.finditer(text) if not one[1]]
        self._rest = [(0, starts[0][0] if starts else len(text))]
        """Where the file has anything but combatants."""
        self.rules = self.value(Entry(*self._rest[0]), "rules").lower() or DEFAULT_RULES
        self.entries: dict[str, Entry] = {}
        for (start, is_a_combatant), (end, _) in zip(starts, (*starts[1:], (len(text), False)), strict=False):
            if not is_a_combatant:
                self._rest.append((start, end))
                continue
            self.entries.setdefault(fold(self.value(Entry(start, end), "name")), Entry(start, end))

    def value(self, entry: Entry, key: str) -> str:
        """Return a key that is written plainly, above any special."""
        special = self._text.find("\n[[", entry.start + 1, entry.end)
        found = _pattern_of(key).search(self._text, entry.start, entry.end if special < 0 else special)
        return _value(found[1]) if found else ""

    def text_of(self, entry: Entry) -> str:
        return self._text[entry.start : entry.end]

    def with_only(self, name: str) -> str | None:
        """Return the file without those whom this combatant does not need. Each line that is left keeps its number."""
        spans = set(self._rest)
        while (entry := self.entries.get(fold(name))) and entry not in spans:
            spans.add(entry)
            name = self.value(entry, "like")
        if len(spans) == len(self._rest):
            return None
        pieces, place = list[str](), 0
        for start, end in sorted(spans):
            pieces += "\n" * self._text.count("\n", place, start), self._text[start:end]
            place = end
        return "".join(pieces)[1:]

    @property
    def has_only_foes(self) -> bool:
        is_a_fight = any(re.search(r"\n(?:map|include|then) *=", self._text[start:end]) for start, end in self._rest)
        return not is_a_fight and all(self.value(one, "hero") != "true" for one in self.entries.values())

    def names(self) -> list[str]:
        return [self.value(one, "name") for one in self.entries.values()]


@cache
def _pattern_of(key: str) -> re.Pattern[str]:
    return re.compile(rf"\n{key} *= *{_VALUE}")


def _value(written: str) -> str:
    if "\\" in written:
        with contextlib.suppress(toml_text.BadSyntax):
            return clean(str(toml_text.parse(f"value = {written}")["value"]))
    return clean(written[1:-1] if written[0] in "\"'" else written)


def large_file(path: Path) -> LargeFile | None:
    """Return None for a file that is small enough to be read whole, or whose combatants have no plain headings."""
    try:
        found = path.stat()
        is_large = _LARGE_BYTES < found.st_size <= limits.BESTIARY_BYTES
        large = _read(path.absolute(), found.st_mtime_ns, found.st_size) if is_large else None
    except (AffrayError, OSError):
        return None
    return large if large and large.entries else None


@lru_cache(maxsize=4)
def _read(path: Path, *state: int) -> LargeFile:
    return LargeFile(toml_text.decode(path.read_bytes()))
