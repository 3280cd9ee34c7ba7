"""The file that the builder edits, and the draft that keeps its unsaved changes through a hang-up."""

import contextlib
import hashlib
import os
from pathlib import Path

import msgspec

from affray.base import limits
from affray.base.errors import AffrayError
from affray.base.paths import bundled_bestiary, bundled_encounters, bundled_parties, data_folder, own_bestiary
from affray.base.text import clean
from affray.encounter.document import read_document
from affray.encounter.file_names import BESTIARY, OWN_BESTIARY
from affray.encounter.source_files import real_path
from affray.encounter.writer import write_file


class ChangedOnDisk(AffrayError):
    """Saving would replace something that the builder has not seen."""


class Draft(msgspec.Struct, frozen=True):
    text: str
    file: str
    """The name that was typed for a file that has never been saved."""
    began_from: str
    """The digest of the file as it was when these changes began."""


class DiskFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.data = read_bytes(path)
        """What the file held when it was last read or written, or None if there was no file."""
        self.text = None if self.data is None else read_document(self.data).text

    def has_changed(self) -> bool:
        try:
            return read_bytes(self.path) not in (self.data, None)
        except AffrayError:
            return True

    def write(self, text: str, replace: bool) -> None:
        """A text that has not changed is written as the same bytes. A changed one keeps the file's line ends."""
        if not replace and self.has_changed():
            name = clean(self.path.name)
            raise ChangedOnDisk(f"{name} already exists" if self.data is None else f"{name} has changed on disk")
        if text == self.text and self.data is not None:
            data = self.data
        else:
            data = (text.replace("\n", "\r\n") if b"\r\n" in (self.data or b"") else text).encode(errors="replace")
        write_file(self.path, data, replace=True)
        self.data, self.text = data, text


def read_bytes(path: Path) -> bytes | None:
    if not os.path.lexists(path):
        return None
    if not path.is_file():
        raise AffrayError(f"{clean(str(path))} is not a file; give another name")
    try:
        with path.open("rb") as stream:
            data = stream.read(limits.ENCOUNTER_BYTES + 1)
    except OSError as error:
        raise AffrayError(f"{clean(str(path))}: cannot be read: {error.strerror}") from None
    if len(data) > limits.ENCOUNTER_BYTES:
        raise AffrayError(f"{clean(str(path))}: an encounter is limited to 1 MiB; split it")
    return data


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
    return name if name and real.parent != folder else os.path.relpath(real, folder)
