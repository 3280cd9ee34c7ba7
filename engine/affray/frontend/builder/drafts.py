"""The draft that keeps the builder's unsaved changes through a hang-up."""

import contextlib
import hashlib
import os
from pathlib import Path

import msgspec

from affray.base.paths import (
    bundled_bestiary,
    bundled_encounters,
    bundled_parties,
    data_folder,
    own_bestiary,
    relative_path,
)
from affray.encounter.file_names import BESTIARY, OWN_BESTIARY
from affray.encounter.source_files import real_path
from affray.encounter.writer import write_file


class Draft(msgspec.Struct, frozen=True):
    text: str
    file: str
    """The name that was typed for a file that has never been saved."""
    began_from: str
    """The digest of the file as it was when these changes began."""
    origin: bytes | None = None
    """The bytes that the text was read from, which may no longer be the file's."""


def digest(data: bytes | None) -> str:
    return hashlib.sha256(data or b"").hexdigest()


def _draft_path(of: Path) -> Path:
    return data_folder() / "drafts" / f"{digest(os.fsencode(real_path(of)))[:32]}.json"


def read_draft(of: Path) -> Draft | None:
    try:
        return msgspec.json.decode(_draft_path(of).read_bytes(), type=Draft)
    except (OSError, msgspec.DecodeError):
        return None


def write_draft(of: Path, draft: Draft) -> None:
    write_file(_draft_path(of), msgspec.json.encode(draft), replace=True)


def remove_draft(of: Path) -> None:
    with contextlib.suppress(OSError):
        _draft_path(of).unlink()


def name_from(encounter: Path, other: Path, rules: str) -> str:
    """Return the name by which one encounter refers to another file. A bundled file's name survives a new install."""
    named = {
        BESTIARY: bundled_bestiary(rules),
        OWN_BESTIARY: own_bestiary(rules),
        **bundled_encounters(),
        **bundled_parties(),
    }
    folder, real = real_path(encounter).parent, real_path(other)
    name = next((name for name, path in named.items() if path and real_path(path) == real), None)
    return name if name and real.parent != folder else relative_path(real, folder)
