"""The foes that a GM can pick from, and adding one to the GM's own bestiary."""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from msgspec import Struct

from affray.base import limits
from affray.base.errors import AffrayError, Overrulable
from affray.base.locks import changing_files
from affray.base.paths import bundled_bestiary, own_bestiary
from affray.base.text import begins, clean, fold, hint, is_plural_of, quote_value
from affray.declarations.combatants import converted, takes
from affray.encounter.disk_file import DiskFile
from affray.encounter.document import Document
from affray.encounter.file_names import BESTIARY, OWN_BESTIARY, is_file
from affray.encounter.large_files import large_file
from affray.encounter.reader import Reading, read_with_remarks, rules_named_in
from affray.fight.state import Combatant

_MOST_NEARBY_FILES = 100


class Pick(Struct, frozen=True):
    """A combatant, and the `from` and the `name` that would take them into an encounter."""

    source: str
    name: str
    combatant: Combatant


def picks_in(path: Path, source: str, rules: str) -> list[Pick]:
    """Return the foes of a file that `source` names. A file for other rules, or one that cannot be read, has none."""
    theirs = rules_named_in(path)
    return picks_of(quick_reading(path), source, rules) if theirs and takes(rules, theirs) else []


def picks_of(reading: Reading | None, source: str, rules: str) -> list[Pick]:
    if reading is None or reading.encounter is None or not takes(rules, theirs := reading.encounter.rules):
        return []
    groups = (
        one for one in reading.groups if one.combatants and (source == OWN_BESTIARY or not one.combatants[0].hero)
    )
    return [
        Pick(source, clean(str(one.entry.get("name"))), converted(one.combatants[0], theirs, rules)) for one in groups
    ]


def bundled_picks(rules: str) -> list[Pick]:
    """They are in order, from the weakest to the strongest."""
    path = bundled_bestiary(rules)
    return picks_in(path, BESTIARY, rules) if path else []


def sources_of_picks(rules: str, folder: Path, but: Path | None = None) -> dict[str, Path]:
    """Return the GM's own bestiary, the bundled one, and then the folder's files, by what a `from` would call them."""
    sources = {OWN_BESTIARY: own_bestiary(rules), BESTIARY: bundled_bestiary(rules)}
    sources |= {path.relative_to(folder).as_posix(): path for path in nearby_files(folder, but)}
    return {name: path for name, path in sources.items() if path}


def read_part(path: Path, name: str) -> Reading:
    """Read a file in order to take this combatant from it. Of a large one, only their part is read."""
    if not (large := large_file(path)):
        return read_with_remarks(path)
    names = large.names()
    meant = name if fold(name) in large.entries else next((one for one in names if is_plural_of(name, one)), "")
    if not meant and len(begun := [one for one in names if begins(one, name)]) == 1:
        (meant,) = begun
    if text := meant and large.with_only(meant):
        return read_with_remarks(path, unsaved={path: text})
    if path.stat().st_size > limits.ENCOUNTER_BYTES:
        raise AffrayError(f"Nobody in that file is called {quote_value(name)}; {hint(name, names)}")
    return read_with_remarks(path)


def nearby_files(folder: Path, but: Path | None = None) -> Iterator[Path]:
    paths = sorted(path for path in folder.glob("*.toml") if is_file(path))[:_MOST_NEARBY_FILES]
    return (path for path in paths if but is None or os.path.realpath(path) != os.path.realpath(but))


def quick_reading(path: Path) -> Reading | None:
    """Read a file for a list, without checking its effects' lines."""
    try:
        # A file may take from its neighbors, and the builder saves by replacing a file, which changes its folder.
        return _read(path.absolute(), path.stat().st_mtime_ns, path.parent.stat().st_mtime_ns)
    except (AffrayError, OSError):
        return None


@lru_cache(maxsize=2 * _MOST_NEARBY_FILES)
def _read(path: Path, *times_changed: int) -> Reading:
    return read_with_remarks(path, rehearse=False)


def keep(table: dict[str, Any], definitions: dict[str, Any], rules: str, replace: bool) -> str:
    """Write a combatant to the GM's own bestiary, with the conditions that they need. Return what to tell the GM."""
    with changing_files():
        disk = DiskFile(own_bestiary(rules), limits.BESTIARY_BYTES)
        document = _with_kept(disk, table, definitions, rules, replace)
        disk.write(document)
    said = f"{table['name']} is kept in your bestiary, `{OWN_BESTIARY}`"
    return f"{said}. {document.notice_of_escapes}" if document.notice_of_escapes else said


def keep_new(texts: Mapping[str, str], rules: str) -> int:
    """Add each combatant, given as TOML by name, whom the GM's own bestiary does not have. Return how many that was."""
    with changing_files():
        disk = DiskFile(own_bestiary(rules), limits.BESTIARY_BYTES)
        document = _opened(disk, rules)
        names = set(_names(document.get(("combatant",)) or ()))
        new = [text for name, text in texts.items() if fold(name) not in names]
        document = document.with_text(document.text.rstrip("\n") + "\n" + "".join(new))
        if new:
            disk.write(document)
    return len(new)


def _opened(disk: DiskFile, rules: str) -> Document:
    document = disk.document
    if not document.text:
        document = document.with_value(("title",), f"My bestiary for {rules}").with_value(("rules",), rules)
    if not document.is_toml:
        raise AffrayError(f"{clean(str(disk.path))} is not valid TOML; `affray edit` opens it to be fixed")
    return document


def _with_kept(
    disk: DiskFile, table: dict[str, Any], definitions: dict[str, Any], rules: str, replace: bool
) -> Document:
    name, document = table["name"], _opened(disk, rules)
    names = _names(document.get(("combatant",)) or ())
    if fold(name) in names and not replace:
        raise Overrulable(f"Your bestiary already has {quote_value(name)}; keep this one under another name")
    index = names.index(fold(name)) if fold(name) in names else len(names)
    document = document.with_value(("combatant", index), table)
    for condition, definition in definitions.items():
        if document.get(("condition", condition)) is None:
            document = document.with_value(("condition", condition), definition)
    return document


def _names(tables: Sequence[Any]) -> list[str]:
    return [fold(str(table.get("name", ""))) if isinstance(table, dict) else "" for table in tables]
