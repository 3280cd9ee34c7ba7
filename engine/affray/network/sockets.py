"""The sockets on which hosts listen.

Each host makes a folder with a random name, so no other user can take the name first. A client does not trust a
folder's name. It asks the system which user is at the other end, and identifies a table by that user and the table's
name.
"""

import contextlib
import os
import shutil
import socket
import tempfile
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import Struct

from affray.base import system
from affray.base.errors import AffrayError
from affray.base.text import clean

_PREFIX = "affray-table-"
_HOST_FILE = "host.json"


class HostInfo(Struct, frozen=True):
    """What a host writes beside its socket, so that its owner can identify it even when it does not answer."""

    process_id: int
    table: str


def tables_folder() -> Path:
    """Return the folder that holds every host's folder."""
    return Path(os.environ.get("AFFRAY_TABLES") or system.tables_folder())


@contextlib.contextmanager
def listening(table_name: str) -> Iterator[tuple[socket.socket, Path]]:
    """Listen on a new socket during the block. Yield it with its address. The host decides who gets a seat."""
    _remove_stale_folders()
    with contextlib.ExitStack() as stack:
        try:
            folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=tables_folder()))
            stack.callback(shutil.rmtree, folder, ignore_errors=True)
            # The lock tells systemd-tmpfiles, and a host that is removing stale folders, that the folder is in use.
            stack.enter_context(system.folder_lock(folder))
            (folder / _HOST_FILE).touch(mode=0o600)
            (folder / _HOST_FILE).write_bytes(msgspec.json.encode(HostInfo(os.getpid(), clean(table_name))))
            server = stack.enter_context(system.listen_locally(folder / "socket"))
        except OSError as error:
            cause = f"No socket can be made in {tables_folder()}: {error.strerror or error}"
            place = "a short path that every player can reach" if system.HOSTS_SSH else "a folder that is yours alone"
            raise AffrayError(clean(f"{cause}; set AFFRAY_TABLES to {place}")) from None
        yield server, folder / "socket"


def known_sockets() -> list[Path]:
    try:
        return sorted(folder / "socket" for folder in tables_folder().glob(f"{_PREFIX}*"))
    except OSError:
        return []


def host_info(path: Path) -> HostInfo | None:
    """Return what the host of this socket wrote about itself, or None if the host is not this user's."""
    with contextlib.suppress(OSError, msgspec.MsgspecError):
        if system.owner_of(path.parent) == system.own_user():
            return msgspec.json.decode(path.with_name(_HOST_FILE).read_bytes(), type=HostInfo)
    return None


def _remove_stale_folders() -> None:
    """Remove the folders that this user's hosts left behind when they were killed."""
    for path in known_sockets():
        with contextlib.suppress(OSError):
            if system.owner_of(path.parent) == system.own_user() and _refuses_connections(path):
                # A host that is starting also refuses connections for a moment, but it holds the lock.
                with system.folder_lock(path.parent) as is_unused:
                    pass
                if is_unused:
                    shutil.rmtree(path.parent, ignore_errors=True)


def _refuses_connections(path: Path) -> bool:
    try:
        system.connect_locally(path, 1)[0].close()
    except ConnectionRefusedError:
        return True
    return False
