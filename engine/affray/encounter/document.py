"""A GM's TOML, which can be changed one value at a time, and then written with no other byte changed.

An edit is made in plain TOML. It is carried back to the text, which may have prose, code fences and curly quotes, and
from there to the bytes, which have their own encoding and line ends.

Whatever reads a file in order to change it holds the lock in `affray.base.locks`.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from affray.base.errors import AffrayError
from affray.base.text import join_words, quote_value
from affray.base.values import KeyPath
from affray.encounter import toml_text
from affray.encounter.carry_over import carried_over, with_asides
from affray.encounter.file_bytes import Encoded, encoded
from affray.encounter.key_paths import value_at
from affray.encounter.sections import CANNOT_CHANGE, Sections


class Document:
    """Each change returns a new Document. A path may use a key's standard spelling, whatever the file's is."""

    def __init__(self, text: str, origin: bytes = b"") -> None:
        self.text = text
        self.origin = origin
        """The bytes that the text was read from, before any change."""

    # Reading

    @cached_property
    def _parts(self) -> tuple[dict[int, str], str, Sections]:
        """Return the lines that are no part of the TOML, by position; the other lines; and those as plain TOML."""
        prose, fixed = toml_text.prose_lines(self.text), toml_text.fix_pasted_text(self.text)
        if fixed == self.text:
            return {}, self.text, Sections(fixed)
        asides: dict[int, str] = {}
        written, plain, position = [], [], 0
        for index, (line, fixed_line) in enumerate(zip(_lines(self.text), _lines(fixed), strict=True)):
            if index in prose or (line != fixed_line and not fixed_line.strip()):
                asides[position] = asides.get(position, "") + line
            else:
                written.append(line)
                plain.append(fixed_line)
                position += len(line)
        return asides, "".join(written), Sections("".join(plain))

    @property
    def _plain(self) -> Sections:
        return self._parts[2]

    @property
    def is_toml(self) -> bool:
        return self._plain.tables is not None

    def get(self, path: KeyPath) -> Any:
        return value_at(self._plain.tables, path)

    def has_comment(self, path: KeyPath) -> bool:
        """Return whether a comment ends the key's line."""
        return self.is_toml and self._plain.has_comment(path)

    # Changing

    def with_text(self, text: str) -> "Document":
        return Document(text, self.origin)

    def with_value(self, path: KeyPath, value: object) -> "Document":
        """A value of None removes the key. An index past the end of a list adds to the list."""
        if not self.is_toml:
            raise AffrayError("The file is not valid TOML; fix its text first")
        return self._with_plain(self._plain.with_value(path, value))

    def swapped(self, one: KeyPath, other: KeyPath) -> "Document":
        """Exchange two neighbors in a list, with their comments."""
        return self._with_plain(self._plain.swapped(one, other))

    def _with_plain(self, edited: Sections) -> "Document":
        asides, written, plain = self._parts
        if edited.text == plain.text:
            return self
        for text in _ways_to_write(written, plain.text, edited.text):
            changed = self.with_text(with_asides(asides, written, text) if asides else text)
            if changed._plain.text == edited.text:
                # This saves parsing the same text twice.
                changed._parts = (*changed._parts[:2], edited)
            if repr(changed.get(())) == repr(edited.tables):
                return changed
        raise AffrayError(CANNOT_CHANGE)

    # Writing

    @cached_property
    def _encoded(self) -> Encoded:
        return encoded(self.text, self.origin)

    def as_bytes(self) -> bytes:
        data, escaped, text = self._encoded
        if escaped and self.is_toml and repr(Document(text).get(())) != repr(self.get(())):
            raise AffrayError(f"{self._lacking}, except between double quotes; put that text in double quotes")
        return data

    @property
    def notice_of_escapes(self) -> str:
        """What to tell the GM after writing, if anything."""
        if not self._encoded.escaped:
            return ""
        return f"{self._lacking}, so each is written as a \\u code, which Affray reads as the same letter"

    @property
    def _lacking(self) -> str:
        return f"This file's encoding cannot hold {join_words(map(quote_value, self._encoded.escaped), most=4)}"


def _ways_to_write(written: str, plain: str, edited: str) -> Iterator[str]:
    """Curly quotes cannot hold every text, so the second way straightens those of the lines that were edited."""
    yield edited if written == plain else carried_over(written, plain, edited)
    kept, pairs = set(_lines(edited)), zip(_lines(written), _lines(plain), strict=True)
    yield carried_over("".join(line if fixed in kept else fixed for line, fixed in pairs), plain, edited)


def _lines(text: str) -> list[str]:
    *whole, last = text.split("\n")
    return [*(f"{line}\n" for line in whole), last]


def read_document(data: bytes) -> Document:
    return Document(toml_text.decode(data), data)
