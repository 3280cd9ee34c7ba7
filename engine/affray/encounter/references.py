"""`from` and `like`: a combatant who is taken from another table, in this file or another, and then changed."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from affray.base import limits, values
from affray.base.text import closest, fold, join_words, quote_value
from affray.base.values import BadValue, KeyPath, canonical_key, read_table
from affray.declarations.combatants import reference_keys
from affray.encounter.file_names import BESTIARY, included_path, source_path
from affray.encounter.source_files import Place, SourceFile, SourceFiles, is_usable
from affray.ruleset.registry import load_rules

NOT_TAKEN = ("name", "count", "at", "arrives")
"""These keys say how someone stands in one fight, and not what they are."""


class Entry(Struct, frozen=True):
    """A `[[combatant]]` table, with the keys that it takes from others in place of its `from` and `like`."""

    place: Place
    table: dict[str, Any]
    places: dict[KeyPath, Place] = {}
    """Where each key and each special is written, if some are not in the table itself."""
    sources: tuple[SourceFile, ...] = ()
    """The files of the tables that it takes from, nearest first."""

    def place_of(self, keys: KeyPath) -> Place:
        for length in (2, 1):
            if keys[:length] in self.places:
                return self.places[keys[:length]].inside(keys[length:])
        return self.place.inside(keys)

    def spelling(self, key: str) -> str:
        return next((written for written in self.table if canonical_key(written) == key), key)

    def get(self, key: str) -> Any:
        return self.table.get(self.spelling(key))


class References:
    def __init__(self, files: SourceFiles, rules_name: str) -> None:
        self._files = files
        self._rules_name = rules_name
        self._keys = reference_keys(load_rules(rules_name))
        self._by_name: dict[SourceFile, dict[str, list[Entry]]] = {}

    def resolve(self, entry: Entry, chain: Sequence[Entry] = ()) -> Entry | None:
        """Return None if a reference is wrong. The mistake has then been recorded."""
        written = {key: value for key, value in entry.table.items() if canonical_key(key) in self._keys}
        if not written:
            return entry
        with self._files.collecting_mistakes(entry.place_of):
            given = read_table(written, self._keys)
            if "like" not in given and entry.get("name") is None:
                raise BadValue('this combatant has no name; add `name = "..."`')
            found = self._find(entry, given)
            if found and self._may_follow([*chain, entry], found) and (base := self.resolve(found, [*chain, entry])):
                own = {key: value for key, value in entry.table.items() if key not in written}
                return _merged(base, Entry(entry.place, own))
        return None

    def _find(self, entry: Entry, given: dict[str, str]) -> Entry | None:
        name = str(given.get("like", entry.get("name")))
        file = self._source(entry, given["from"], name) if "from" in given else entry.place.file
        if file is None:
            return None
        key = "like" if "like" in given else "name"
        known = self._entries_by_name(file)
        for wanted in (name, re.sub(" [0-9]+$", "", name)):
            if found := [one for one in known.get(fold(wanted), ()) if one.place != entry.place]:
                return found[0]
        names = [str(one.get("name")) for same in known.values() for one in same if one.place != entry.place]
        if near := closest(name, names):
            fix = f"did you mean `{near}`?"
        elif "from" not in given:
            fix = f'to look in another file, add a line such as `from = "{BESTIARY}"`'
        else:
            fix = (
                f"add `like` with one of {join_words(names, most=20)}" if key == "name" else f"use {join_words(names)}"
            )
            fix = fix if names else "it has nobody else in it"
        where = quote_value(given["from"]) if "from" in given else "this file"
        message = f"nobody else in {where}" if file is entry.place.file else f"nobody in {where}"
        self._files.add_mistake(
            entry.place_of((entry.spelling(key),)), f"{message} is called {quote_value(name)}; {fix}"
        )
        return None

    def _source(self, entry: Entry, name: str, wanted: str) -> SourceFile | None:
        with self._files.collecting_mistakes(entry.place_of((entry.spelling("from"),)).inside):
            file = self._files.open_for(source_path(name, entry.place.file.path, self._rules_name), wanted)
            if file and not is_usable(file, self._rules_name):
                rules = file.tables[file.written("rules")]
                uses = f"{quote_value(name)} uses {quote_value(rules)}, and this encounter uses `{self._rules_name}`"
                raise BadValue(f"{uses}; make them agree")
            return file
        return None

    def _may_follow(self, chain: Sequence[Entry], found: Entry) -> bool:
        places = [one.place for one in chain]
        if found.place in places:
            loop = [*chain[places.index(found.place) :], found]
            is_in_one_file = len({one.place.file for one in loop}) == 1
            steps = (
                quote_value(one.get("name")) + ("" if is_in_one_file else f" in {one.place.file.path.name}")
                for one in loop
            )
            message = f"this is a loop: {' is taken from '.join(steps)}; give one of them stats of their own instead"
        elif len(chain) > limits.INCLUDE_DEPTH:
            message = f"`from` and `like` are limited to {limits.INCLUDE_DEPTH} deep; name the first of them instead"
        else:
            return True
        last = chain[-1]
        self._files.add_mistake(last.place_of((last.spelling("from" if last.get("from") else "like"),)), message)
        return False

    def _entries_by_name(self, file: SourceFile) -> dict[str, list[Entry]]:
        if file not in self._by_name:
            known = self._by_name[file] = {}
            usable = (one for one in self.with_includes(file) if is_usable(one, self._rules_name))
            for entry in (entry for one in usable for entry in entries_in(one)):
                if isinstance(entry.get("name"), str | int):
                    known.setdefault(fold(str(entry.get("name"))), []).append(entry)
        return self._by_name[file]

    def with_includes(self, file: SourceFile) -> list[SourceFile]:
        """Return the file, and then those that it includes. A wrong `include` is left for that file's own check."""
        found = [file]
        for one in found:
            listed = one.tables.get(one.written("include"), [])
            for name in listed if isinstance(listed, list) else [listed]:
                with contextlib.suppress(BadValue):
                    other = self._files.open_named(included_path(values.text(name), one.path, self._rules_name))
                    found += [other] if other and other not in found else []
        return found


def entries_in(file: SourceFile) -> Iterator[Entry]:
    tables = file.tables.get(file.written("combatant"))
    for index, table in enumerate(tables if isinstance(tables, list) else ()):
        if isinstance(table, dict):
            yield Entry(file.place("combatant").inside((index,)), table)


def _merged(base: Entry, own: Entry) -> Entry:
    """An own key replaces the base's. Specials are the exception: they are added, and replace only a namesake."""
    left_out = {*NOT_TAKEN, *map(canonical_key, own.table)}
    table = {key: value for key, value in base.table.items() if canonical_key(key) not in left_out}
    places: dict[KeyPath, Place] = {(key,): base.place_of((key,)) for key in table}
    table = {"name": base.get("name")} | table if own.get("name") is None else table
    table |= own.table
    if base.get("special") and own.get("special") != []:
        key = own.spelling("special") if own.get("special") else base.spelling("special")
        specials = _specials(own)
        names = {_name_of(special) for special, _ in specials}
        specials = [one for one in _specials(base) if _name_of(one[0]) not in names] + specials
        table[key] = [special for special, _ in specials]
        places |= {(key, index): place for index, (_, place) in enumerate(specials)}
    return Entry(own.place, table, places, (base.place.file, *base.sources))


def _specials(entry: Entry) -> list[tuple[Any, Place]]:
    key, given = entry.spelling("special"), entry.get("special")
    if isinstance(given, list):
        return [(one, entry.place_of((key, index))) for index, one in enumerate(given)]
    return [] if given is None else [(given, entry.place_of((key,)))]


def _name_of(special: object) -> str:
    table = special if isinstance(special, dict) else {}
    return fold(str(next((value for key, value in table.items() if canonical_key(key) == "name"), "")))
