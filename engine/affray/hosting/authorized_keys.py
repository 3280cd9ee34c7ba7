"""OpenSSH's `authorized_keys` file: finding, adding and removing invitations without disturbing its other lines."""

import contextlib
import os
import re
import stat
import tempfile
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from affray.base import posix
from affray.base.errors import AffrayError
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
_GUEST_COMMAND = re.compile(r'command=".*affray join --guest ([A-Za-z0-9_.-]+)"')


class AuthorizedKey(Struct, frozen=True):
    key: PublicKey
    guest: str | None
    """The guest that the key joins as, such as `guest sam`. It is None if the line is not an invitation."""


def default_keys_file() -> Path:
    return Path.home() / ".ssh" / "authorized_keys"


def read_keys(path: Path) -> list[AuthorizedKey]:
    """Return the file's keys in order. A file that does not exist has none."""
    return [entry for entry in map(_parse, _read_lines(path)) if entry]


def invited_guests() -> list[str]:
    """Return the guests in the usual file, or none if it cannot be read."""
    try:
        return sorted({entry.guest for entry in read_keys(default_keys_file()) if entry.guest})
    except (AffrayError, RuntimeError):
        # Path.home raises RuntimeError for an account with no home.
        return []


def add_invitation(path: Path, line: str, key: PublicKey) -> None:
    """Add the line. It replaces any earlier invitation of the same key, which sshd would otherwise use instead."""
    kept = _lines_without(path, lambda entry: entry.guest is not None and entry.key.data == key.data)
    if kept and not kept[-1].endswith(b"\n"):
        kept.append(b"\n")
    _replace_contents(path, b"".join(kept) + os.fsencode(line) + b"\n")


def remove_invitations(path: Path, guest: str) -> None:
    _replace_contents(path, b"".join(_lines_without(path, lambda entry: entry.guest == guest)))


def lacks_last_newline(path: Path) -> bool:
    lines = _read_lines(path)
    return bool(lines) and not lines[-1].endswith(b"\n")


def _parse(line: bytes) -> AuthorizedKey | None:
    match = _KEY_LINE.match(line.decode(errors="replace"))
    if not match:
        return None
    command = _GUEST_COMMAND.search(match["options"] or "")
    return AuthorizedKey(PublicKey(match["kind"], match["data"]), GUEST + command[1].lower() if command else None)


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
        if target.exists() and not (target.is_file() and posix.owner_of(target) == posix.own_user()):
            raise AffrayError(clean(f"{path} is not a file of yours; run this as the user who hosts the table"))
        descriptor, temporary = tempfile.mkstemp(prefix=f".{target.name}-", dir=target.parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(contents)
                file.flush()
                posix.sync_file(descriptor)
            with contextlib.suppress(FileNotFoundError):
                Path(temporary).chmod(stat.S_IMODE(target.stat().st_mode) & ~WRITABLE_BY_OTHERS)
            Path(temporary).replace(target)
        finally:
            Path(temporary).unlink(missing_ok=True)
    except OSError as error:
        raise AffrayError(clean(f"{path} cannot be written: {error.strerror}")) from None
