"""Changes the values in a GM's TOML, and leaves the comments, the order and the spacing as they were.

tomlkit edits the keys below one header at a time. Given a whole file, it would gather scattered `[[tables]]` together,
and take the comment above a header for a part of the table before it.
"""

import copy
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import tomli_w
import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Array, InlineTable

from affray.base.errors import AffrayError
from affray.base.values import KeyPath, canonical_key
from affray.encounter import toml_text
from affray.encounter.line_numbers import KeyLines
from affray.encounter.writer import inline, key_text

_WITH_HEADERS = {
    ("combatant", int),
    ("combatant", int, "special", int),
    ("event", int),
    ("conditions", str),
    ("house_rules",),
}
"""New tables at these paths get a header. The others are written in braces."""
_LONGEST_LINE = 100


class _Section(NamedTuple):
    path: KeyPath
    head: str
    """The header, with the comments directly above it."""
    body: str
    tail: str
    """The blank lines and comments after the last key."""

    def is_in(self, path: KeyPath) -> bool:
        return self.path[: len(path)] == path


class Document:
    """Each change returns a new Document. A path may use a key's standard spelling, whatever the file's is."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def _tables(self) -> dict[str, Any] | None:
        try:
            return toml_text.parse(self.text) if self.text.strip() else {}
        except toml_text.BadSyntax:
            return None

    @property
    def is_toml(self) -> bool:
        return self._tables is not None

    def get(self, path: KeyPath) -> Any:
        return value_at(self._tables, path)

    def with_value(self, path: KeyPath, value: object) -> "Document":
        """A value of None removes the key. An index past the end of a list adds to the list."""
        if self._tables is None:
            raise AffrayError("The file is not valid TOML; fix its text first")
        path = spelled(self._tables, path)
        if self.get(path) == value and type(self.get(path)) is type(value):
            return self
        while len(path) > 1 and value is not None and self.get(path[:-1]) is None:
            path, value = path[:-1], [value] if isinstance(path[-1], int) else {path[-1]: value}
        try:
            changed = self._without(path) if value is None else self._with(path, value)
        except TOMLKitError:
            changed = None
        if (
            changed is None
            or not changed.is_toml
            or _pruned(changed.get(())) != _pruned(replaced(self._tables, path, value))
        ):
            raise AffrayError("That key is written in a way that the builder cannot change; change it in the text")
        return changed

    def swapped(self, one: KeyPath, other: KeyPath) -> "Document":
        """Exchange two neighbors in a list, with their comments."""
        first, second = sorted(spelled(self._tables, path) for path in (one, other))
        sections = self._sections
        firsts, seconds = ([n for n, section in enumerate(sections) if section.is_in(path)] for path in (first, second))
        if not firsts:
            return self.with_value(first, self.get(second)).with_value(second, self.get(first))
        between = [n for n in range(firsts[0], seconds[-1]) if n not in (*firsts, *seconds)]
        moved = [sections[n] for n in (*seconds, *between, *firsts)]
        return _joined([*sections[: firsts[0]], *map(_spaced, moved), *sections[seconds[-1] + 1 :]], tidy_end=True)

    @cached_property
    def _sections(self) -> list[_Section]:
        lines = [f"{line}\n" for line in self.text.removesuffix("\n").split("\n")] if self.text else []
        headers, starts = KeyLines(self.text).headers, [0]
        for before, header in pairwise(headers):
            start = header.line - 1
            while start > before.last_line and lines[start - 1].lstrip().startswith("#"):
                start -= 1
            # Comments at the very top are about the file.
            starts.append(start or header.line - 1)
        return [
            _Section(
                one.path,
                *(
                    "".join(part)
                    for part in (lines[start : one.line], lines[one.line : one.last_line], lines[one.last_line : end])
                ),
            )
            for one, start, end in zip(headers, starts, [*starts[1:], len(lines)], strict=True)
        ]

    def _has_sections(self, path: KeyPath) -> bool:
        return any(section.is_in(path) for section in self._sections)

    def _with(self, path: KeyPath, value: Any) -> "Document":
        old, document = self.get(path), self
        if self._has_sections(path):
            if isinstance(old, dict) and isinstance(value, dict):
                for key in {**old, **value}:
                    document = document.with_value((*path, key), value.get(key))
                return document
            return self._without(path).with_value(path, value)
        is_in_braces = self.get(path[:-1]) is not None and not self._has_sections(path[:-1])
        if old is None and not is_in_braces and (new := _new_sections(path, value)):
            return self._adding(path, new)
        if self._has_sections(path[:-1]) and not any(section.path == path[:-1] for section in self._sections):
            # The table around this key has no header of its own, only headers inside it.
            if isinstance(value, dict):
                return self._adding(path, [_section(path, value)])
            return self._adding(path, [_section(path[:-1], {path[-1]: value})])
        return self._editing_keys(path, value)

    def _without(self, path: KeyPath) -> "Document":
        if not self._has_sections(path):
            return self._editing_keys(path, None)
        kept: list[_Section] = []
        for section in self._sections:
            if not section.is_in(path):
                kept.append(section)
            elif "#" in section.tail:
                kept[-1] = kept[-1]._replace(tail=kept[-1].tail.rstrip("\n") + section.tail)
        return _joined(kept, tidy_end=self._sections[-1].is_in(path))

    def _adding(self, path: KeyPath, new: list[_Section]) -> "Document":
        """Put new sections after their nearest relatives. House rules and conditions start at the top."""
        sections = self._sections
        relatives = (
            n
            for length in range(len(path), 0, -1)
            for n in reversed(range(len(sections)))
            if sections[n].is_in(path[:length])
        )
        after = next(relatives, len(sections) - 1 if any(isinstance(key, int) for key in new[0].path) else 0)
        start = [*sections[:after], _spaced(sections[after])]
        return _joined([*start, *new, *sections[after + 1 :]], tidy_end=after == len(sections) - 1)

    def _editing_keys(self, path: KeyPath, value: Any) -> "Document":
        sections = list(self._sections)
        around = (n for n, section in enumerate(sections) if path[: len(section.path)] == section.path)
        place = max(around, key=lambda n: len(sections[n].path))
        section = sections[place]
        if not section.path and not section.body:
            section = section._replace(head=section.tail.rstrip("\n") + "\n" if section.tail.strip() else "", tail="\n")
        keys = tomlkit.parse(section.body)
        _put(keys, path[len(section.path) :], value)
        sections[place] = section._replace(body=keys.as_string())
        return _joined(sections, tidy_end=sections[-1].tail != self._sections[-1].tail)


def _put(container: Any, path: KeyPath, value: Any) -> None:
    key, rest = path[0], path[1:]
    if rest:
        inner = container[key]
        if not isinstance(inner, Array | InlineTable) or "\n" in inner.as_string():
            _put(inner, rest, value)
            return
        # A value on one line has no comment inside it, and tomlkit would space its changes unevenly.
        value = replaced(inner.unwrap(), rest, value)
    if value is None:
        del container[key]
        return
    item = tomlkit.value(_value_text(value) if isinstance(container, tomlkit.TOMLDocument) else inline(value))
    if isinstance(key, int) and key >= len(container):
        container.append(item)
    else:
        container[key] = item


def _value_text(value: object) -> str:
    if isinstance(value, str) and "\n" in value:
        return tomli_w.dumps({"value": value}, multiline_strings=True).removeprefix("value = ").rstrip("\n")
    if isinstance(value, list) and len(value) > 1 and len(inline(value)) > _LONGEST_LINE:
        return "[\n" + "".join(f"    {inline(item)},\n" for item in value) + "]"
    return inline(value)


def _has_a_header(path: KeyPath) -> bool:
    shape = [int if isinstance(key, int) else canonical_key(key) for key in path]
    return tuple([shape[0], str] if shape[0] == "conditions" and len(shape) == 2 else shape) in _WITH_HEADERS


def _new_sections(path: KeyPath, value: Any) -> list[_Section]:
    """Return the sections for a new value, or none if it belongs on a line."""
    if _has_a_header(path) and isinstance(value, dict):
        inner = {key: found for key, item in value.items() if (found := _new_sections((*path, key), item))}
        own = _section(path, {key: item for key, item in value.items() if key not in inner})
        return [own, *(section for found in inner.values() for section in found)]
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    pairs = [((*path, key), item) for key, item in items]
    if all(_has_a_header(inner_path) and isinstance(item, dict) for inner_path, item in pairs):
        return [section for pair in pairs for section in _new_sections(*pair)]
    return []


def _section(path: KeyPath, table: dict[Any, Any]) -> _Section:
    name = ".".join(key_text(key) for key in path if isinstance(key, str))
    body = "".join(f"{key_text(key)} = {_value_text(item)}\n" for key, item in table.items())
    return _Section(path, f"[[{name}]]\n" if isinstance(path[-1], int) else f"[{name}]\n", body, "\n")


def _spaced(section: _Section) -> _Section:
    """Return the section with a blank line after it."""
    text = section.head + section.body + section.tail
    return section if text.endswith("\n\n") or not text else section._replace(tail=section.tail + "\n")


def _joined(sections: list[_Section], tidy_end: bool) -> Document:
    text = "".join(section.head + section.body + section.tail for section in sections)
    return Document(text.rstrip("\n") + "\n" if tidy_end else text)


def _pruned(value: Any) -> Any:
    """Leave out empty lists and tables, since one that had only headers goes with the last of them."""
    if isinstance(value, dict):
        return {key: inner for key, item in value.items() if (inner := _pruned(item)) not in ([], {})}
    if isinstance(value, list):
        return [_pruned(item) for item in value]
    # A float is compared as text, because `nan` does not equal itself.
    return repr(value) if isinstance(value, float) else value


def spelled(value: Any, path: KeyPath) -> KeyPath:
    """Return the path with each key as these tables spell it."""
    found: list[str | int] = []
    for key in path:
        if isinstance(value, dict) and isinstance(key, str):
            if key not in value:
                key = next((written for written in value if canonical_key(written) == canonical_key(key)), key)
            value = value.get(key)
        else:
            value = value[key] if isinstance(value, list) and isinstance(key, int) and key < len(value) else None
        found.append(key)
    return tuple(found)


def value_at(value: Any, path: KeyPath) -> Any:
    """Return None if there is no such value."""
    for key in spelled(value, path):
        is_in_list = isinstance(value, list) and isinstance(key, int) and key < len(value)
        value = value[key] if is_in_list else value.get(key) if isinstance(value, dict) else None
    return value


def replaced(whole: Any, path: KeyPath, value: Any) -> Any:
    """Return a copy of a table or a list, with one value inside it set, added, or with None removed."""
    whole, key = copy.copy(whole), spelled(whole, path)[0]
    if path[1:]:
        inner = value_at(whole, (key,))
        value = replaced(({} if isinstance(path[1], str) else []) if inner is None else inner, path[1:], value)
    if isinstance(key, int):
        whole[key : key + 1] = [] if value is None else [value]
    elif value is None:
        whole.pop(key, None)
    else:
        whole[key] = value
    return whole


def read_document(data: bytes) -> Document:
    return Document(toml_text.fix_pasted_text(toml_text.decode(data)))
