"""Every call that only POSIX has."""

import contextlib
import errno
import fcntl
import os
import pwd
import select
import signal
import socket
import struct
from collections.abc import Callable
from pathlib import Path


def try_lock(descriptor: int) -> bool:
    """Take the file for this process. The system lets go when the process ends, however it ends."""
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def sync_file(descriptor: int) -> None:
    """Return once the file's bytes are on the drive. On macOS, `fsync` stops at the drive's cache."""
    if hasattr(fcntl, "F_FULLFSYNC"):
        # Some file systems, such as SMB, refuse it. `fsync` is the most that they offer.
        with contextlib.suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def sync_folder(folder: Path) -> None:
    """Make a new file's name survive a power cut, where the file system allows it."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync_file(descriptor)
        finally:
            os.close(descriptor)


def read_terminal(descriptor: int, timeout: float) -> bytes:
    """What was typed within `timeout` seconds. Raises EOFError once the terminal has hung up."""
    # macOS cannot poll() a terminal, so a hang-up is told by the read that follows select().
    if not select.select([descriptor], [], [], timeout)[0]:
        return b""
    try:
        typed = os.read(descriptor, 4096)
    except OSError as error:
        if error.errno == errno.EAGAIN:
            return b""
        raise EOFError from error
    if not typed:
        raise EOFError
    return typed


def on_terminate(callback: Callable[[], object]) -> None:
    # Importing asyncio costs a tenth of a headless command's time.
    from asyncio import get_running_loop

    get_running_loop().add_signal_handler(signal.SIGTERM, callback)


def cores() -> int:
    """Those that this process may use, where the system says."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def give_way() -> None:
    """Run after anything that a person is waiting on."""
    os.nice(10)


def user_name(uid: int | None = None) -> str:
    """By default, this process's user."""
    uid = os.geteuid() if uid is None else uid
    try:
        return pwd.getpwuid(uid).pw_name
    except KeyError:
        return str(uid)


def user_id(name: str) -> int | None:
    try:
        return pwd.getpwnam(name).pw_uid
    except (KeyError, ValueError):
        return None


def own_user() -> int:
    return os.geteuid()


def peer_user(connection: socket.socket) -> int:
    """Who is at the other end, by the system's word."""
    if hasattr(socket, "SO_PEERCRED"):
        _, uid, _ = struct.unpack("iII", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
    else:
        # LOCAL_PEERCRED of macOS and the BSDs, whose xucred begins with a version and the uid.
        _, uid = struct.unpack_from("II", connection.getsockopt(0, 1, 76))
    return int(uid)


def others_can_read(path: Path) -> bool:
    path = path.resolve()
    return bool(path.stat().st_mode & 0o044) and all(folder.stat().st_mode & 0o011 for folder in path.parents)


def detach() -> None:
    """Carry on in a child, so that whoever started this process has none to wait for."""
    if os.fork():
        os._exit(0)
