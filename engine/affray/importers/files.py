"""Finds which format a file is in, and turns it into the text of an encounter."""

from collections.abc import Callable
from typing import Any

import msgspec
import tomli_w

from affray.base import limits
from affray.base.errors import AffrayError
from affray.encounter.file_names import COMMON_CONDITIONS
from affray.encounter.toml_text import decode
from affray.encounter.writer import inline
from affray.importers import watabou

_ACCEPTED = "Affray imports the JSON export of Watabou's One Page Dungeon"
_SIGNATURES = {
    "a picture": (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF", b"<svg", b"<?xml"),
    "a PDF": (b"%PDF",),
    "a zip archive": (b"PK\x03\x04",),
}
_KEYS_OF_OTHER_FORMATS = {
    "a scene from Foundry": {"walls", "grid"},
    "an actor from Foundry": {"system", "items"},
    "a Universal VTT map": {"resolution", "line_of_sight"},
    "a save of Affray's": {"affray", "encounter"},
}


def imported(data: bytes, rules: str, warn: Callable[[str], object]) -> str:
    """Return an encounter for these rules. `warn` is told of whatever is left for the GM."""
    if len(data) > limits.IMPORT_BYTES:
        raise AffrayError(f"a file to import is limited to {limits.IMPORT_BYTES // 2**20} MiB")
    try:
        dungeon = msgspec.convert(_dungeons_json(data, warn), watabou.Dungeon, strict=False)
    except msgspec.ValidationError as error:
        raise AffrayError(f"this dungeon is damaged; export it again. {error}") from None
    tables, left = watabou.tables_of(dungeon)
    for sentence in left:
        warn(sentence)
    return _text_of({"rules": rules, "include": [COMMON_CONDITIONS], **tables})


def _dungeons_json(data: bytes, warn: Callable[[str], object]) -> object:
    for kind, signatures in _SIGNATURES.items():
        if data.lstrip().startswith(signatures):
            raise AffrayError(f"this is {kind}. {_ACCEPTED}")
    text = decode(data, warn).strip()
    if not text.startswith(("{", "[")):
        raise AffrayError(f"this is {'not JSON' if text else 'empty'}. {_ACCEPTED}")
    try:
        found = msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        raise AffrayError(f"this is not whole, valid JSON: {error}. {_ACCEPTED}") from None
    keys = set(found) if isinstance(found, dict) else set()
    if "rects" not in keys:
        kind = next((name for name, needed in _KEYS_OF_OTHER_FORMATS.items() if needed <= keys), "JSON of another kind")
        raise AffrayError(f"this is {kind}. {_ACCEPTED}")
    return found


def _text_of(tables: dict[str, Any]) -> str:
    def line(key: str, value: object) -> str:
        return tomli_w.dumps({key: value}, multiline_strings=True) if key == "map" else f"{key} = {inline(value)}\n"

    top = [line(key, tables[key]) for key in ("title", "rules", "include", "notes", "party_at", "map") if key in tables]
    blocks = [
        f"\n[[{heading}]]\n" + "".join(line(key, value) for key, value in table.items())
        for heading in ("door", "room")
        for table in tables.get(heading, ())
    ]
    return "".join((*top, *blocks))
