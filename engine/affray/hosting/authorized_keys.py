"""OpenSSH's `authorized_keys` file: finding, adding and removing invitations without disturbing its other lines."""

import contextlib
import os
import re
import stat
import tempfile
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from affray.base import system
from affray.base.errors import AffrayError
from affray.base.locks import changing_files
from affray.base.paths import data_folder
from affray.base.text import clean
from affray.hosting.public_keys import PublicKey
from affray.table.seat_commands import GUEST

WRITABLE_BY_OTHERS = stat.S_IWGRP | stat.S_IWOTH

_KEY_LINE = re.compile(
    r"""\s*(?![#\s])
    (?:(?P<options>(?:[^\s"]|"(?:\\.|[^"\\])*")+)\s+)??
    (?P<kind>[\w@.-]+)\s+(?P<data>AAAA[\w+/=]+)""",
    re.VERBOSE,
)
_GUEST_COMMAND = re.compile(r"""command=".*affray join --guest '?([^\s"']+)'?\"""")
_SWITCHED_OFF = b"# Switched off by Affray, because the login shell failed its check: "


class AuthorizedKey(Struct, frozen=True):
    key: PublicKey
    guest: str | None
    """The guest that the key joins as, such as `guest sam`. It is None if the line is not an invitation."""
    is_on: bool = True


def default_keys_file() -> Path:
    return Path.home() / ".ssh" / "authorized_keys"


def note_keys_file(path: Path) -> None:
    """Remember a file that may hold invitations, so that they can be switched off."""
    if path.absolute() not in keys_files():
        try:
            _list_of_files().parent.mkdir(parents=True, exist_ok=True)
            with _list_of_files().open("ab") as listed:
                listed.write(os.fsencode(path.absolute()) + b"\n")
        except OSError as error:
            raise AffrayError(clean(f"{_list_of_files()} cannot be written: {error.strerror}")) from None


def keys_files() -> list[Path]:
    """Return the usual file, and each other one that an invitation was made for."""
    files = []
    # Path.home raises RuntimeError for an account with no home.
    with contextlib.suppress(RuntimeError):
        files.append(default_keys_file())
    with contextlib.suppress(OSError):
        files += [Path(os.fsdecode(line)) for line in _list_of_files().read_bytes().splitlines()]
    return files


def _list_of_files() -> Path:
    return data_folder() / "keys-files"


def read_keys(path: Path) -> list[AuthorizedKey]:
    """Return the file's keys in order. A file that does not exist has none."""
    return [entry for entry in map(_parse, _read_lines(path)) if entry]


def invitations() -> dict[Path, list[AuthorizedKey]]:
    """Return the invitations in each file that has any. A file that cannot be read is left out."""
    found = {}
    for path in keys_files():
        with contextlib.suppress(AffrayError):
            if entries := [entry for entry in read_keys(path) if entry.guest]:
                found[path] = entries
    return found


def invited_guests() -> list[str]:
    return sorted({entry.guest for entries in invitations().values() for entry in entries if entry.guest})


@changing_files()
def switch_invitations(path: Path, on: bool) -> None:
    """Make each invitation a comment, which sshd ignores, or a line of its own again."""

    def switched(line: bytes) -> bytes:
        entry = _parse(line)
        return (b"" if on else _SWITCHED_OFF) + line.removeprefix(_SWITCHED_OFF) if entry and entry.guest else line

    _replace_contents(path, b"".join(map(switched, _read_lines(path))))


@changing_files()
def add_invitation(path: Path, line: str, key: PublicKey) -> None:
    """Add the line. It replaces any earlier invitation of the same key, which sshd would otherwise use instead."""
    kept = _lines_without(path, lambda entry: entry.guest is not None and entry.key.data == key.data)
    if kept and not kept[-1].endswith(b"\n"):
        kept.append(b"\n")
    _replace_contents(path, b"".join(kept) + os.fsencode(line) + b"\n")


@changing_files()
def remove_invitations(path: Path, guest: str) -> None:
    _replace_contents(path, b"".join(_lines_without(path, lambda entry: entry.guest == guest)))


def lacks_last_newline(path: Path) -> bool:
    lines = _read_lines(path)
    return bool(lines) and not lines[-1].endswith(b"\n")


def _parse(line: bytes) -> AuthorizedKey | None:
    match = _KEY_LINE.match(line.removeprefix(_SWITCHED_OFF).decode(errors="replace"))
    if not match:
        return None
    command = _GUEST_COMMAND.search(match["options"] or "")
    guest = GUEST + command[1].lower() if command else None
    return AuthorizedKey(PublicKey(match["kind"], match["data"]), guest, not line.startswith(_SWITCHED_OFF))


def _lines_without(path: Path, is_unwanted: Callable[[AuthorizedKey], bool]) -> list[bytes]:
    return [line for line in _read_lines(path) if not ((entry := _parse(line)) and is_unwanted(entry))]


def _read_lines(path: Path) -> list[bytes]:
    try:
        with path.open("rb") as file:
            return file.readlines()
    except FileNotFoundError:
        return []
    except OSError as error:
        raise AffrayError(clean(f"{path} cannot be read: {error.strerror}")) from None


def _replace_contents(path: Path, contents: bytes) -> None:
    """Swap in a whole new file, so that a full disk or a crash cannot lock the owner out with half of one."""
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        # The file may be a link into a folder of dotfiles, and must stay one.
        target = path.resolve()
        if target.exists() and not (target.is_file() and system.owner_of(target) == system.own_user()):
            raise AffrayError(clean(f"{path} is not a file of yours; run this as the user who hosts the table"))
        descriptor, temporary = tempfile.mkstemp(prefix=f".{target.name}-", dir=target.parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(contents)
                file.flush()
                system.sync_file(descriptor)
            with contextlib.suppress(FileNotFoundError):
                Path(temporary).chmod(stat.S_IMODE(target.stat().st_mode) & ~WRITABLE_BY_OTHERS)
            Path(temporary).replace(target)
        finally:
            Path(temporary).unlink(missing_ok=True)
    except OSError as error:
        raise AffrayError(clean(f"{path} cannot be written: {error.strerror}")) from None
