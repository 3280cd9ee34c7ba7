"""Changes the values in plain TOML, and leaves the comments, the order and the spacing as they were.

The text is cut into a section for each header, which moves or goes whole. `key_edits.py` edits inside a section.
"""

from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from affray.base.errors import AffrayError
from affray.base.text import quote_value
from affray.base.values import KeyPath, canonical_key
from affray.encounter import toml_text
from affray.encounter.key_edits import Keys, value_text
from affray.encounter.key_paths import replaced, spelled, value_at
from affray.encounter.line_numbers import KeyLines
from affray.encounter.writer import key_text

CANNOT_CHANGE = "That key is written in a way that the builder cannot change; change it in the text"
_WITH_HEADERS = {
    ("combatant", int),
    ("combatant", int, "special", int),
    ("event", int),
    ("door", int),
    ("room", int),
    ("conditions", str),
    ("house_rules",),
}
"""New tables at these paths get a header. The others are written in braces."""


class _Section(NamedTuple):
    path: KeyPath
    head: str
    """The header, with the comments directly above it."""
    body: str
    tail: str
    """The comments directly below the last key."""
    gap: str = ""
    """The rest, from the first blank line on. It stays in its place when the section moves."""

    def is_in(self, path: KeyPath) -> bool:
        return self.path[: len(path)] == path


class Sections:
    """Each change returns new Sections. A path may use a key's standard spelling, whatever the file's is."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def tables(self) -> dict[str, Any] | None:
        """This is None if the text is not valid TOML."""
        try:
            return toml_text.parse(self.text) if self.text.strip() else {}
        except toml_text.BadSyntax:
            return None

    def _get(self, path: KeyPath) -> Any:
        return value_at(self.tables, path)

    def has_comment(self, path: KeyPath) -> bool:
        path = spelled(self.tables, path)
        section = self._sections[self._around(path)]
        return Keys(section.body).has_comment(path[len(section.path) :])

    def with_value(self, path: KeyPath, value: object) -> "Sections":
        path = spelled(self.tables, path)
        if self._get(path) == value and type(self._get(path)) is type(value):
            return self
        for length, key in enumerate(path):
            if not isinstance(self._get(path[:length]), (list if isinstance(key, int) else dict) | None):
                raise AffrayError(
                    f"{quote_value(path[length - 1])} is the wrong kind of value; fix it in the text first"
                )
        while len(path) > 1 and value is not None and self._get(path[:-1]) is None:
            path, value = path[:-1], [value] if isinstance(path[-1], int) else {path[-1]: value}
        value = _spelled_like(self._get(path), value)
        changed = self._without(path) if value is None else self._with(path, value)
        return changed._checked(replaced(self.tables, path, value))

    def swapped(self, one: KeyPath, other: KeyPath) -> "Sections":
        first, second = sorted(spelled(self.tables, path) for path in (one, other))
        wanted = replaced(replaced(self.tables, first, self._get(second)), second, self._get(first))
        sections = list(self._sections)
        firsts, seconds = ([n for n, section in enumerate(sections) if section.is_in(path)] for path in (first, second))
        if not firsts:
            place = self._around(first)
            outer = len(sections[place].path)
            body = Keys(sections[place].body).swapped(first[outer:], second[outer:]).text
            sections[place] = sections[place]._replace(body=body)
            return self._joined(sections)._checked(wanted)
        for end, other_end in ((firsts[-1], seconds[-1]), (seconds[-1], firsts[-1])):
            sections[end] = sections[end]._replace(gap=self._sections[other_end].gap)
        between = [n for n in range(firsts[0], seconds[-1]) if n not in (*firsts, *seconds)]
        moved = [sections[n] for n in (*seconds, *between, *firsts)]
        return self._joined([*sections[: firsts[0]], *moved, *sections[seconds[-1] + 1 :]])._checked(wanted)

    def _checked(self, wanted: Any) -> "Sections":
        if self.tables is None or _pruned(self.tables) != _pruned(wanted):
            raise AffrayError(CANNOT_CHANGE)
        return self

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
        sections = []
        for one, start, end in zip(headers, starts, [*starts[1:], len(lines)], strict=True):
            gap = next((n for n in range(one.last_line, end) if not lines[n].strip()), end)
            cuts = pairwise((start, one.line, one.last_line, gap, end))
            sections.append(_Section(one.path, *("".join(lines[first:last]) for first, last in cuts)))
        return sections

    def _joined(self, sections: list[_Section]) -> "Sections":
        """The text ends as it did, whether that is with blank lines or with no line end at all."""
        text = "".join("".join(section[1:]) for section in sections)
        ending = self.text[len(self.text.rstrip("\n")) :] if self.text.strip() else "\n"
        return Sections(text.rstrip("\n") + ending if text.strip() else text)

    def _has_sections(self, path: KeyPath) -> bool:
        return any(section.is_in(path) for section in self._sections)

    def _around(self, path: KeyPath) -> int:
        """Return the index of the section that a key is written in."""
        around = (n for n, section in enumerate(self._sections) if path[: len(section.path)] == section.path)
        return max(around, key=lambda n: len(self._sections[n].path))

    def _with(self, path: KeyPath, value: Any) -> "Sections":
        old = self._get(path)
        if isinstance(path[-1], int) and self._has_sections(path[:-1]) and not isinstance(value, dict):
            raise AffrayError(CANNOT_CHANGE)
        if self._has_sections(path):
            return self._with_parts(path, old, value)
        is_in_braces = self._get(path[:-1]) is not None and not self._has_sections(path[:-1])
        if old is None and not is_in_braces and (new := _new_sections(path, value)):
            return self._adding(path, new)
        if self._has_sections(path[:-1]) and not any(section.path == path[:-1] for section in self._sections):
            # The table around this key has no header of its own, only headers inside it.
            if isinstance(value, dict):
                return self._adding(path, [_section(path, value)])
            return self._adding(path, [_section(path[:-1], {path[-1]: value})])
        return self._editing_keys(path, value)

    def _with_parts(self, path: KeyPath, old: Any, value: Any) -> "Sections":
        """Change a table or a list that has headers. Only the parts that differ are touched."""
        changed = self
        if isinstance(old, dict) and isinstance(value, dict):
            for key in {**old, **value}:
                changed = changed.with_value((*path, key), value.get(key))
        elif isinstance(old, list) and isinstance(value, list) and all(isinstance(one, dict) for one in value):
            gone = sorted(range(len(old)), key=lambda index: old[index] not in value)[len(value) :]
            for index in sorted(gone, reverse=True):
                changed = changed.with_value((*path, index), None)
            for index, table in enumerate(value):
                changed = changed.with_value((*path, index), table)
        else:
            changed = self._without(path).with_value(path, value)
        return changed

    def _without(self, path: KeyPath) -> "Sections":
        if not self._has_sections(path):
            return self._editing_keys(path, None)
        kept: list[_Section] = []
        for section in self._sections:
            if not section.is_in(path):
                kept.append(section)
            elif "#" in section.tail + section.gap:
                rest = section.tail + section.gap
                kept[-1] = kept[-1]._replace(gap=kept[-1].gap + (rest.lstrip("\n") if kept[-1].gap else rest))
        return self._joined(kept)

    def _adding(self, path: KeyPath, new: list[_Section]) -> "Sections":
        """Put new sections after their nearest relatives. House rules and conditions start at the top."""
        sections = self._sections
        relatives = (
            n
            for length in range(len(path), 0, -1)
            for n in reversed(range(len(sections)))
            if sections[n].is_in(path[:length])
        )
        after = next(relatives, len(sections) - 1 if any(isinstance(key, int) for key in new[0].path) else 0)
        return self._joined([*sections[:after], _spaced(sections[after]), *new, *sections[after + 1 :]])

    def _editing_keys(self, path: KeyPath, value: Any) -> "Sections":
        sections, place = list(self._sections), self._around(path)
        section = sections[place]
        if not section.path and not section.body:
            # The first key goes below the comments at the top.
            section = _Section((), section.tail, "", "", section.gap or "\n")
        sections[place] = section._replace(body=Keys(section.body).with_value(path[len(section.path) :], value).text)
        return self._joined(sections)


def _spelled_like(old: Any, new: Any) -> Any:
    """Return the new value, with each key that the old one has too spelled as it is there."""
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(_spelled_like, old, new))
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    keys = {key: key if (written := spelled(old, (key,))[0]) in new else written for key in new}
    return {keys[key]: _spelled_like(old.get(keys[key]), item) for key, item in new.items()}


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
    body = "".join(f"{key_text(key)} = {value_text(item)}\n" for key, item in table.items())
    return _Section(path, f"[[{name}]]\n" if isinstance(path[-1], int) else f"[{name}]\n", body, "", "\n")


def _spaced(section: _Section) -> _Section:
    """Return the section with a blank line after it."""
    text = "".join(section[1:])
    return section if text.endswith("\n\n") or not text else section._replace(gap=section.gap + "\n")


def _pruned(value: Any) -> Any:
    """Leave out empty lists and tables, since one that had only headers goes with the last of them."""
    if isinstance(value, dict):
        return {key: inner for key, item in value.items() if (inner := _pruned(item)) not in ([], {})}
    if isinstance(value, list):
        return [_pruned(item) for item in value]
    # A float is compared as text, because `nan` does not equal itself.
    return repr(value) if isinstance(value, float) else value
