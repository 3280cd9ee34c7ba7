"""Writes a party to a file. Writing it there again changes only the values that differ, so the GM's comments last."""

import contextlib
from pathlib import Path
from typing import Any

from affray.base.errors import AffrayError
from affray.base.locks import changing_files
from affray.base.text import fold
from affray.encounter.disk_file import DiskFile
from affray.encounter.document import Document
from affray.encounter.group_edits import COMBATANT
from affray.encounter.key_paths import value_at
from affray.encounter.writer import write_file


def write_party_file(path: Path, text: str, replace: bool) -> None:
    """Leave the file with the values that `text` has, and no others."""
    with changing_files():
        content: str | bytes = text
        if replace and path.is_file():
            # A file that cannot be edited, such as one that is not TOML, is replaced whole, as the GM asked.
            with contextlib.suppress(AffrayError):
                content = _with_tables(DiskFile(path).document, Document(text).get(())).as_bytes()
        write_file(path, content, replace)


def _with_tables(document: Document, tables: dict[str, Any]) -> Document:
    """Each hero's table is first moved to its new place, so that it keeps its own comments."""
    wanted = _names(tables[COMBATANT])
    for index, name in reversed(list(enumerate(_names(document.get((COMBATANT,)))))):
        if name not in wanted:
            document = document.with_value((COMBATANT, index), None)
    for index, name in enumerate(wanted):
        names = _names(document.get((COMBATANT,)))
        if name not in names:
            document, names = document.with_value((COMBATANT, len(names)), tables[COMBATANT][index]), [*names, name]
        for place in range(names.index(name), index, -1):
            document = document.swapped((COMBATANT, place - 1), (COMBATANT, place))
    for key in (*(key for key in document.get(()) if value_at(tables, (key,)) is None), *tables):
        document = document.with_value((key,), tables.get(key))
    return document


def _names(tables: object) -> list[str]:
    return [fold(str(value_at(table, ("name",)))) for table in tables] if isinstance(tables, list) else []
