"""Finds the line number of each key in a valid TOML document, since the parser does not report them."""

import re
from typing import NamedTuple

import tomli

from affray.base.values import KeyPath
from affray.encounter.toml_text import LONG_STRING, SHORT_STRING

_TOKEN = re.compile(rf"{LONG_STRING}|{SHORT_STRING}|#[^\n]*|[\w-]+|[\[\]{{}}=,\n]", re.DOTALL)


class Header(NamedTuple):
    path: KeyPath
    line: int
    last_line: int
    """The line on which the last value below this header ends."""


class KeyLines:
    def __init__(self, text: str) -> None:
        self.headers = [Header((), 0, 0)]
        """Each `[header]` in order. The first stands for the top of the file."""
        self._lines: dict[KeyPath, int] = {}
        self._lengths: dict[KeyPath, int] = {}
        """How many tables each `[[array]]` has had so far."""
        self._scan(text)

    def of(self, path: KeyPath) -> int | None:
        """Return the line of the key, or else the line of the nearest table around it."""
        while path and path not in self._lines:
            path = path[:-1]
        return self._lines.get(path)

    def _scan(self, text: str) -> None:
        line, table = 1, KeyPath()
        keys: list[str] = []
        value: KeyPath | None = None  # Where the value being read belongs; None while a key is being read.
        nest: list[tuple[KeyPath, int | None]] = []  # Each open inline table, or array with its next index.
        brackets = 0
        for token in _TOKEN.findall(text):
            if token == "\n" and not nest:
                keys, value, brackets = [], None, 0
            elif token == "=":
                value, keys = (*(nest[-1][0] if nest else table), *keys), []
                self._mark(value, line)
            elif token == "[" and value is None:
                brackets += 1
            elif token in ("[", "{") and value is not None:
                self._mark(value, line)
                nest.append((value, 0 if token == "[" else None))
                value = (*value, 0) if token == "[" else None
            elif token == "," and nest:
                path, index = nest.pop()
                nest.append((path, None if index is None else index + 1))
                value = None if index is None else (*path, index + 1)
            elif token in ("]", "}") and nest:
                value = nest.pop()[0]
            elif token == "]" and keys:
                table, keys = self._header(keys, repeated=brackets == 2), []
                self._mark(table, line)
                self.headers.append(Header(table, line, line))
            elif value is not None and nest and token[0] in "\"'":
                self._mark(value, line)
            elif value is None and token[0] not in "#\n]":
                keys.append(tomli.loads(f"key = {token}")["key"] if token[0] in "\"'" else token)
            line += token.count("\n")
            if token[0] not in "#\n" and (value is not None or nest) and self.headers[-1].last_line != line:
                self.headers[-1] = self.headers[-1]._replace(last_line=line)

    def _header(self, keys: list[str], repeated: bool) -> KeyPath:
        """Return the path of a `[table]` header, or of an `[[array]]` header if `repeated` is true."""
        path = KeyPath()
        for place, key in enumerate(keys, 1):
            path = (*path, key)
            if repeated and place == len(keys):
                self._lengths[path] = self._lengths.get(path, 0) + 1
            if path in self._lengths:
                path = (*path, self._lengths[path] - 1)
        return path

    def _mark(self, path: KeyPath, line: int) -> None:
        for length in range(1, len(path) + 1):
            self._lines.setdefault(path[:length], line)
