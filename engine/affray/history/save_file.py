"""A save on disk. It is created whole or not at all, has one writer at a time, and is only ever added to."""

import contextlib
import os
import re
import stat
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO

from affray.base import limits, system
from affray.base.errors import SaveError
from affray.base.paths import SAVE_SUFFIX, free_path, saves_folder
from affray.base.text import clean
from affray.history.codec import looks_like_a_save
from affray.history.known_saves import remember


@contextlib.contextmanager
def _as_save_error(path: Path, failure: str, fix: str = "") -> Iterator[None]:
    """Turn an OSError within the block into a SaveError that names the file."""
    try:
        yield
    except OSError as error:
        raise SaveError(clean(f"{path}: {failure}: {error.strerror}{fix}")) from None


def is_save(path: Path) -> bool:
    # Looking into a pipe would use up its first bytes.
    if not path.is_file():
        return False
    with _as_save_error(path, "cannot be read"), path.open("rb") as stream:
        return looks_like_a_save(stream.read(256)) or path.suffix == SAVE_SUFFIX


def read_save(path: Path) -> bytes:
    """Return a save's bytes. This takes no lock, so it works on a save that is read-only or being played."""
    with _as_save_error(path, "cannot be read"), path.open("rb") as stream:
        return _read_within_limit(path, stream)


def _read_within_limit(path: Path, stream: BinaryIO) -> bytes:
    is_too_large = os.fstat(stream.fileno()).st_size > limits.SAVE_BYTES
    if is_too_large or len(data := limits.read_at_most(stream, limits.SAVE_BYTES + 1)) > limits.SAVE_BYTES:
        raise SaveError(clean(f"{path}: a save is limited to 256 MiB, and this file is larger"))
    return data


def recovered_path(path: Path) -> Path:
    """Return an unused name beside `path`, such as `fight-recovered.jsonl`."""
    stem = re.sub("-recovered(-[0-9]+)?$", "", path.stem)
    return free_path(path.with_stem(f"{stem}-recovered"))


class SaveFile:
    """An open save.

    Its lock stops only other copies of Affray. So the content is also kept in memory, and is written again if another
    program changes the file.
    """

    def __init__(self, path: Path, descriptor: int) -> None:
        self.path = path
        """The path as the user gave it, for messages."""
        self.notices: list[str] = []
        """Messages about where the save now is, which the GM has not yet been shown."""
        self.absolute_path = path.absolute()
        remember(self.absolute_path)
        self._descriptor = descriptor
        self._content = bytearray()
        self._as_found: bytes | None = None
        """The file's bytes while they differ from the content, as with a torn last line or an editor's line ends."""
        self._fingerprint: tuple[int, ...] = ()
        """The file's identity, size and times when it was last known to be intact."""

    @classmethod
    def create(cls, path: Path, content: bytes) -> "SaveFile":
        """Create a save. On POSIX only its owner can read it, since it holds the GM's secrets."""
        with _as_save_error(path, "the save cannot be made", "; give `--save` another place"):
            file = cls(path, _write_whole(path, content, _publish))
            file._content += content
            file._fingerprint = system.fingerprint(os.fstat(file._descriptor))
        return file

    @classmethod
    def lock(cls, path: Path) -> "SaveFile":
        """Open and lock an existing save. Call `read` and then `set_content` before appending."""
        with _as_save_error(
            path, "cannot be opened for play", "; `affray show` only reads, and `--save` plays on a copy"
        ):
            descriptor = system.open_locked(path)
        if descriptor is None:
            fix = "quit the `affray run` or other program that has it open, or use `affray join`"
            raise SaveError(clean(f"{path}: this save is in use; {fix}"))
        return cls(path, descriptor)

    def read(self) -> bytes:
        """Read through the descriptor that holds the lock, since an SMB mount refuses any other."""
        with _as_save_error(self.path, "cannot be read"), os.fdopen(self._descriptor, "rb", closefd=False) as stream:
            stream.seek(0)
            return _read_within_limit(self.path, stream)

    def set_content(self, content: bytes, as_found: bytes) -> None:
        """Set the content that `append` adds to. The file stays as it was found until there is something to add."""
        self._content = bytearray(content)
        self._as_found = None if as_found == content else as_found

    def append(self, lines: bytes) -> None:
        """Add the lines, and return once they are on disk. On failure the save is unchanged."""
        if not self._content.endswith(b"\n"):
            lines = b"\n" + lines
        size = len(self._content)
        if size + len(lines) > limits.SAVE_BYTES:
            raise SaveError("A save is limited to 256 MiB, and this one is full; start a new fight")
        self.check()
        try:
            self._write(lines)
        except OSError as error:
            self._fingerprint = ()
            cause = f"Not saved, so not played: {error.strerror}"
            raise SaveError(clean(f"{cause}. Make room for {self.path} and try again")) from None
        self._content += lines
        try:
            # Another program may have changed the file during the write.
            self.check()
        except SaveError:
            del self._content[size:]
            raise

    def check(self, every_byte: bool = False) -> None:
        """Make sure that `path` holds the whole fight, and write the fight out again if it does not."""
        with contextlib.suppress(OSError, SaveError):
            status = self.absolute_path.stat()
            if system.fingerprint(status) == self._fingerprint and not every_byte:
                return
            if self._is_intact(status):
                self._fingerprint = system.fingerprint(status)
                return
        if not self._follow_its_folder():
            self._write_again()

    def close(self) -> None:
        if self._descriptor >= 0:
            try:
                self.check(every_byte=True)
            finally:
                self.release()

    def release(self) -> None:
        """Close the file without checking it."""
        self._switch_to(-1)

    def _is_intact(self, status: os.stat_result) -> bool:
        if not stat.S_ISREG(status.st_mode) or not os.access(self.absolute_path, os.R_OK | os.W_OK):
            return False
        if self._descriptor < 0 or not system.is_same_file(status, os.fstat(self._descriptor)):
            # A sync tool may put an equal copy in the file's place, which is then the one to hold.
            self._switch_to(SaveFile.lock(self.absolute_path)._descriptor)
        return self.read() == (self._content if self._as_found is None else self._as_found)

    def _switch_to(self, descriptor: int) -> None:
        if self._descriptor >= 0:
            os.close(self._descriptor)
        self._descriptor = descriptor

    def _write(self, lines: bytes) -> None:
        if self._as_found is not None and not self._as_found.startswith(self._content):
            replace = partial(system.replace_file, release_target=self.release)
            self._switch_to(_write_whole(self.absolute_path.resolve(), self._content, replace))
        size = len(self._content)
        try:
            if self._as_found is not None:
                os.ftruncate(self._descriptor, size)
                self._as_found = None
            status = _write_at(self._descriptor, size, lines)
        except OSError:
            with contextlib.suppress(OSError):
                os.ftruncate(self._descriptor, size)
            raise
        self._fingerprint = system.fingerprint(status) if status.st_size == size + len(lines) else ()

    def _follow_its_folder(self) -> bool:
        """If a folder above the save has been renamed, or moved with the current folder in it, go on in that one."""
        with contextlib.suppress(OSError, SaveError):
            gone = [folder for folder in self.absolute_path.parents if not folder.exists()]
            if not gone:
                return False
            rest = self.absolute_path.relative_to(gone[-1])
            guesses = [other / rest for other in gone[-1].parent.iterdir()]
            guesses += [Path(*self.absolute_path.parts[-count:]).absolute() for count in range(1, len(rest.parts) + 1)]
            own = os.fstat(self._descriptor)
            for path in guesses:
                with contextlib.suppress(OSError):
                    if system.is_same_file(path.stat(), own) and self.read() == (self._as_found or self._content):
                        self.path = self.absolute_path = path
                        remember(path)
                        self.notices.append(clean(f"The save's folder was moved. This fight is now saved in {path}"))
                        return True
        return False

    def _write_again(self) -> None:
        """Write the whole fight to a new file. If another file now has the save's name, that file is left alone."""
        is_taken = os.path.lexists(self.absolute_path)
        try:
            new = SaveFile.create(
                recovered_path(self.absolute_path) if is_taken else self.absolute_path, bytes(self._content)
            )
        except SaveError:
            new = self._create_elsewhere()
        if is_taken:
            cause = f"Another program changed {self.path}, and what it wrote is still there"
        else:
            cause = f"{self.path} was moved or deleted"
        self._switch_to(new._descriptor)
        self.absolute_path, self._fingerprint, self._as_found = new.absolute_path, new._fingerprint, None
        beside = self.path.with_name(new.absolute_path.name)
        self.path = self.absolute_path
        # A relative path leads nowhere once the current folder has been deleted.
        with contextlib.suppress(OSError):
            if beside.absolute() == self.absolute_path:
                self.path = beside
        self.notices.append(clean(f"{cause}. This fight is now saved, whole, in {self.path}"))

    def _create_elsewhere(self) -> "SaveFile":
        """Create the save in another folder, because its own cannot be written, as when its drive is gone."""
        for folder in (saves_folder(), Path(tempfile.gettempdir())):
            with contextlib.suppress(SaveError):
                return SaveFile.create(free_path(folder / self.absolute_path.name), bytes(self._content))
        raise SaveError(clean(f"Not saved: {self.path} no longer holds this fight, and there is no room for a copy"))


def _write_at(descriptor: int, offset: int, data: bytes | bytearray) -> os.stat_result:
    """Write and sync the data. Returns the file's status as the write left it."""
    os.lseek(descriptor, offset, os.SEEK_SET)
    written = 0
    while written < len(data):
        written += os.write(descriptor, data[written:])
    # The system's own timestamps are coarse, and would hide another program's write in the same millisecond.
    with contextlib.suppress(OSError):
        if os.utime in os.supports_fd:
            os.utime(descriptor, ns=(time.time_ns(),) * 2)
    status = os.fstat(descriptor)
    system.sync_file(descriptor)
    return status


def _write_whole(path: Path, content: bytes | bytearray, publish: Callable[[Path, Path], object]) -> int:
    """Write a temporary file, and have `publish` move it to `path`. Return its descriptor, which holds the lock."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, temporary = system.new_locked_file(path.parent, ".affray-")
    try:
        _write_at(descriptor, 0, content)
        publish(temporary, path)
    except BaseException:
        os.close(descriptor)
        raise
    finally:
        temporary.unlink(missing_ok=True)
    system.sync_folder(path.parent)
    return system.hold(descriptor, path)


def _publish(temporary: Path, path: Path) -> None:
    """Give the finished temporary file its name, unless that name is taken."""
    try:
        system.rename_unless_taken(temporary, path)
    except FileExistsError:
        fix = "resume it with `affray run`, or give `--save` a new name"
        raise SaveError(clean(f"{path}: this file exists, and a save never overwrites one; {fix}")) from None
