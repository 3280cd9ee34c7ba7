"""The files that one reading of an encounter opens, and the mistakes and warnings that it finds in them."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from affray.base import limits
from affray.base.text import clean, fold, hint, quote_value
from affray.base.units import with_unit
from affray.base.values import BadValue, KeyPath, Mistakes, canonical_key
from affray.encounter import toml_text
from affray.encounter.large_files import large_file
from affray.encounter.line_numbers import KeyLines
from affray.ruleset.registry import load_rules

MOST_MISTAKES = 50


def top_level_key(written: str) -> str:
    key = canonical_key(written)
    return "condition" if key == "conditions" else key


def real_path(path: Path) -> Path:
    return Path(os.path.realpath(path))


class SourceFile:
    def __init__(self, path: Path, text: str, tables: dict[str, Any]) -> None:
        self.path = path
        self.text = text
        self.tables = tables

    @cached_property
    def lines(self) -> KeyLines:
        return KeyLines(self.text)

    def written(self, key: str) -> str:
        """Return a top-level key as this file spells it."""
        return next((written for written in self.tables if top_level_key(written) == key), key)

    def place(self, key: str) -> "Place":
        return Place(self, (self.written(key),))


class Place(NamedTuple):
    """A key or a table in a file."""

    file: SourceFile
    keys: KeyPath = ()

    def inside(self, keys: KeyPath) -> "Place":
        return Place(self.file, self.keys + keys)


class Remark(NamedTuple):
    """A mistake or a warning."""

    path: Path
    line: int | None
    message: str
    keys: KeyPath = ()
    is_mistake: bool = True

    def __str__(self) -> str:
        where = f"{self.path}:{self.line}" if self.line else self.path
        return clean(f"{where}: {'' if self.is_mistake else 'warning: '}{self.message}")


class SourceFiles:
    """Each file is read once, and all of them share one limit on their size."""

    def __init__(self, unsaved: Mapping[Path, str]) -> None:
        """`unsaved` has texts to use in place of what is on the disk."""
        self.mistakes: list[Remark] = []
        self.warnings: list[Remark] = []
        self._unsaved = {real_path(path): text for path, text in unsaved.items()}
        self._opened: dict[Path, SourceFile | None] = {}
        self._parts: dict[str, SourceFile | None] = {}
        self._bytes_left = limits.ENCOUNTER_BYTES

    def open(self, path: Path) -> SourceFile | None:
        """Return None if the file cannot be parsed. Its mistakes have then been recorded."""
        real = real_path(path)
        if real not in self._opened:
            text = self._text(path)
            self._opened[real] = None if text is None else self._parsed(path, text)
        return self._opened[real]

    def open_named(self, path: Path) -> SourceFile | None:
        """Open a file that a key names. If it cannot be read, that is a mistake in the key."""
        try:
            return self.open(path)
        except OSError as error:
            raise BadValue(f"{quote_value(path.name)} cannot be read: {error.strerror}") from None

    def open_for(self, path: Path, name: str) -> SourceFile | None:
        """Open a file to take this combatant from it. Of a large one, only their part is read."""
        if real_path(path) in self._unsaved or real_path(path) in self._opened or not (large := large_file(path)):
            return self.open_named(path)
        if text := large.with_only(name) or large.with_only(re.sub(" [0-9]+$", "", name)):
            if text not in self._parts:
                self._parts[text] = self._parsed(path, toml_text.fix_pasted_text(text))
            return self._parts[text]
        if path.stat().st_size > self._bytes_left:
            raise BadValue(
                f"nobody in {quote_value(path.name)} is called {quote_value(name)}; {hint(name, large.names())}"
            )
        return self.open_named(path)

    def _text(self, path: Path) -> str | None:
        text = self._unsaved.get(real_path(path))
        if text is None:
            with path.open("rb") as stream:
                data = limits.read_at_most(stream, self._bytes_left + 1)
        else:
            data = text.encode(errors="replace")
        self._bytes_left = max(self._bytes_left - len(data), -1)
        if self._bytes_left < 0:
            fix = "split it, or take combatants from it with `from`"
            self.mistakes.append(Remark(path, None, f"an encounter with its includes is limited to 1 MiB; {fix}"))
            return None
        if text is None:
            text = toml_text.decode(data, lambda notice: self.warnings.append(Remark(path, None, notice, (), False)))
        return toml_text.fix_pasted_text(text)

    def _parsed(self, path: Path, text: str | None) -> SourceFile | None:
        while text is not None and len(self.mistakes) < MOST_MISTAKES:
            try:
                return SourceFile(path, text, toml_text.parse(text))
            except toml_text.BadSyntax as error:
                self.mistakes.append(Remark(path, error.line, str(error)))
                text = error.fixed_text
        return None

    def add_mistake(self, place: Place, message: str) -> None:
        self._add(self.mistakes, Remark(place.file.path, place.file.lines.of(place.keys), message, place.keys))

    def warn(self, place: Place, message: str) -> None:
        self._add(self.warnings, Remark(place.file.path, place.file.lines.of(place.keys), message, place.keys, False))

    @staticmethod
    def _add(remarks: list[Remark], remark: Remark) -> None:
        # Several combatants may be taken from one table, whose mistake is still only one.
        if remark not in remarks:
            remarks.append(remark)

    @contextmanager
    def collecting_mistakes(self, place_of: Callable[[KeyPath], Place]) -> Iterator[None]:
        """Record any mistakes that the block raises, and keep reading. `place_of` finds a key of the block's table."""
        try:
            yield
        except BadValue as wrong:
            self.add_mistake(place_of(()), str(wrong))
        except Mistakes as mistakes:
            for keys, message in mistakes.found:
                self.add_mistake(place_of(keys), message)


def is_usable(file: SourceFile, rules_name: str) -> bool:
    """Return whether these rules can read the file. If it is for other rules, its distances are given their unit."""
    theirs = fold(str(file.tables.get(file.written("rules"), rules_name)))
    if theirs in load_rules(rules_name).also_takes:
        file.tables.update(with_unit(file.tables, "squares"))
        return True
    return theirs == fold(rules_name)
