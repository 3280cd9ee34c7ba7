"""A user's TOML file that Affray reads, changes and writes back, without writing over another program's work."""

import os
from pathlib import Path

from affray.base import limits
from affray.base.errors import AffrayError
from affray.base.locks import changing_files
from affray.base.text import clean
from affray.encounter.document import Document, read_document
from affray.encounter.writer import write_file


class ChangedOnDisk(AffrayError):
    """Saving would replace something that has not been read."""


class DiskFile:
    def __init__(self, path: Path, limit: int = limits.ENCOUNTER_BYTES) -> None:
        self.path, self._limit = path, limit
        self.data = _read_bytes(path, limit)
        """What the file held when it was last read or written, or None if there was no file."""

    @property
    def document(self) -> Document:
        return read_document(self.data or b"")

    def has_changed(self) -> bool:
        try:
            return _read_bytes(self.path, self._limit) not in (self.data, None)
        except AffrayError:
            return True

    def write(self, document: Document, replace: bool = False, even_if_read_only: bool = False) -> None:
        data = document.as_bytes()
        if len(data) > self._limit:
            raise AffrayError(f"That does not fit: the file is limited to {self._limit // limits.MIB} MiB")
        with changing_files():
            if self.has_changed():
                if not replace:
                    name = clean(self.path.name)
                    raise ChangedOnDisk(f"{name} {'already exists' if self.data is None else 'has changed on disk'}")
            elif data == self.data and self.path.exists():
                return
            write_file(self.path, data, replace=True, even_if_read_only=even_if_read_only)
        self.data = data


def _read_bytes(path: Path, limit: int) -> bytes | None:
    if not os.path.lexists(path):
        return None
    if not path.is_file():
        raise AffrayError(f"{clean(str(path))} is not a file; give another name")
    try:
        with path.open("rb") as stream:
            data = limits.read_at_most(stream, limit + 1)
    except OSError as error:
        raise AffrayError(f"{clean(str(path))}: cannot be read: {error.strerror}") from None
    if len(data) > limit:
        raise AffrayError(
            f"{clean(str(path))}: this is limited to {limit // limits.MIB} MiB; split it, or use a text editor"
        )
    return data
