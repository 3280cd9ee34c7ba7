"""Where tables are found.

Each host makes a folder with a random name, so there is no name to squat on. A folder's name proves nothing: a client
asks the system which user is at the other end, and knows a table by that user and its name.
"""

import contextlib
import os
import shutil
import socket
import tempfile
from collections.abc import Iterator
from pathlib import Path

from affray import posix
from affray.errors import AffrayError
from affray.text import clean

_PREFIX = "affray-table-"


def tables_folder() -> Path:
    """Not $TMPDIR, which can differ from user to user."""
    return Path(os.environ.get("AFFRAY_TABLES") or "/tmp")


@contextlib.contextmanager
def listening() -> Iterator[socket.socket]:
    """Anyone may connect. Who gets a seat is decided by who the system says they are."""
    _clear_the_dead()
    with socket.socket(socket.AF_UNIX) as server, contextlib.ExitStack() as stack:
        try:
            folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=tables_folder()))
            stack.callback(shutil.rmtree, folder, ignore_errors=True)
            # It gets its name once it is listening, so that it is never taken for a dead one.
            server.bind(str(folder / "new"))
            server.listen(128)
            (folder / "new").chmod(0o666)
            (folder / "new").rename(folder / "socket")
            folder.chmod(0o711)
        except OSError as error:
            cause = f"No socket can be made in {tables_folder()}: {error.strerror or error}"
            raise AffrayError(
                clean(f"{cause}; set AFFRAY_TABLES to a short path that every player can reach")
            ) from None
        yield server


def known_sockets() -> list[Path]:
    try:
        return sorted(folder / "socket" for folder in tables_folder().glob(f"{_PREFIX}*"))
    except OSError:
        return []


def connect(path: Path, seconds: float) -> tuple[socket.socket, int]:
    """The connection, and the id of the user who hosts it."""
    connection = socket.socket(socket.AF_UNIX)
    try:
        connection.settimeout(seconds)
        connection.connect(str(path))
        owner = posix.peer_user(connection)
        if owner != path.parent.lstat().st_uid:
            raise PermissionError("the socket is not its folder's owner's")
    except OSError:
        connection.close()
        raise
    return connection, owner


def _clear_the_dead() -> None:
    """A host that was killed leaves its folder behind."""
    for path in known_sockets():
        try:
            if path.parent.lstat().st_uid == posix.own_user():
                connect(path, 1)[0].close()
        except ConnectionRefusedError:
            shutil.rmtree(path.parent, ignore_errors=True)
        except OSError:
            continue
