"""A save on disk: made whole or not at all, held by one writer, and only ever added to."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from affray import limits, posix
from affray.errors import SaveError
from affray.log.codec import looks_like_a_save
from affray.text import clean


@contextlib.contextmanager
def _explained(path: Path, failure: str, mend: str = "") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SaveError(clean(f"{path}: {failure}: {error.strerror}{mend}")) from None


def is_save(path: Path) -> bool:
    # Looking into a pipe would use up its first byte.
    if not path.is_file():
        return False
    with _explained(path, "cannot be read"), path.open("rb") as stream:
        return looks_like_a_save(stream.read(1))


def read_save(path: Path) -> bytes:
    """Takes no lock, so it works on a save that is read-only or in play."""
    with _explained(path, "cannot be read"), path.open("rb") as stream:
        data = b"" if os.fstat(stream.fileno()).st_size > limits.SAVE_BYTES else stream.read(limits.SAVE_BYTES + 1)
        if len(data) > limits.SAVE_BYTES or (not data and stream.read(1)):
            raise SaveError(clean(f"{path}: a save is limited to 256 MiB, and this file is larger"))
        return data


class SaveFile:
    def __init__(self, path: Path, descriptor: int) -> None:
        self.path = path
        self._descriptor = descriptor
        self._size = 0
        self._line_end = b""

    @classmethod
    def create(cls, path: Path, content: bytes) -> "SaveFile":
        """Only its owner can read it, since it holds the GM's secrets."""
        with _explained(path, "the save cannot be made", "; give `--save` another place"):
            path.parent.mkdir(parents=True, exist_ok=True)
            descriptor, draft = tempfile.mkstemp(prefix=".affray-", dir=path.parent)
            file = cls(path, descriptor)
            try:
                posix.try_lock(descriptor)
                file.append(content)
                _publish(Path(draft), path)
            except BaseException:
                file.close()
                raise
            finally:
                Path(draft).unlink(missing_ok=True)
        posix.sync_folder(path.parent)
        return file

    @classmethod
    def lock(cls, path: Path) -> "SaveFile":
        """Hold an existing save. Call `keep` before appending."""
        with _explained(path, "cannot be opened for play", "; `affray show` only reads, and `--save` plays on a copy"):
            file = cls(path, os.open(path, os.O_RDWR))
            if not posix.try_lock(file._descriptor):
                file.close()
                raise SaveError(
                    clean(f"{path}: this save is in use; quit the other `affray run`, or use `affray join`")
                )
        return file

    def keep(self, whole_lines: bytes) -> None:
        """Write on from these bytes. A torn line after them stays until there is something to write."""
        self._size = len(whole_lines)
        self._line_end = b"" if whole_lines.endswith(b"\n") else b"\n"

    def append(self, lines: bytes) -> None:
        """Returns once the lines are on disk. On failure the file is as it was."""
        data = self._line_end + lines
        if self._size + len(data) > limits.SAVE_BYTES:
            raise SaveError("A save is limited to 256 MiB, and this one is full; start a new fight")
        descriptor = self._descriptor
        try:
            status = os.fstat(descriptor)
            if status.st_nlink == 0:
                self._restore()
                descriptor = self._descriptor
            elif status.st_size > self._size:
                os.ftruncate(descriptor, self._size)
            os.lseek(descriptor, self._size, os.SEEK_SET)
            written = 0
            while written < len(data):
                written += os.write(descriptor, data[written:])
            posix.sync_file(descriptor)
        except OSError as error:
            with contextlib.suppress(OSError):
                os.ftruncate(descriptor, self._size)
            cause = f"Not saved, so not played: {error.strerror}"
            raise SaveError(clean(f"{cause}. Make room for {self.path} and try again")) from None
        self._size += len(data)
        self._line_end = b""

    def close(self) -> None:
        if self._descriptor >= 0:
            os.close(self._descriptor)
            self._descriptor = -1

    def _restore(self) -> None:
        """The file was deleted or replaced in mid-fight. Writing on would lose everything, so write it out anew."""
        os.lseek(self._descriptor, 0, os.SEEK_SET)
        with os.fdopen(self._descriptor, "rb", closefd=False) as stream:
            content = stream.read(self._size)
        path = self.path
        while os.path.lexists(path):
            path = path.with_stem(f"{path.stem}-recovered")
        restored = SaveFile.create(path, content)
        self.close()
        self.path, self._descriptor = path, restored._descriptor


def _publish(draft: Path, path: Path) -> None:
    """Give the finished draft its name, unless that name is taken."""
    try:
        try:
            os.link(draft, path)
        except FileExistsError:
            raise
        except OSError:
            # A FAT memory stick has no hard links: claim the name, then move the draft over the claim.
            path.touch(exist_ok=False)
            draft.replace(path)
    except FileExistsError:
        mend = "resume it with `affray run`, or give `--save` a new name"
        raise SaveError(clean(f"{path}: this file exists, and a save never overwrites one; {mend}")) from None
