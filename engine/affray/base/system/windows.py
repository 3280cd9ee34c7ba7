"""Windows' side of `affray.base.system`. It has no seats for other accounts, so every user's id is that of this one."""

import _winapi
import contextlib
import ctypes
import errno
import getpass
import msvcrt
import os
import re
import secrets
import shlex
import signal
import socket
import stat
import subprocess
import sys
import threading
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import platformdirs

from affray.base.errors import Refused

if TYPE_CHECKING:
    import asyncio

assert sys.platform == "win32"

T = TypeVar("T")
HOSTS_SSH = False
PIPE_ENCODING = "utf-8"
MOST_WORKERS = 61

_SHARE_READ, _SHARE_DELETE, _CREATE_NEW, _OPEN_ALWAYS, _SHARING_VIOLATION = 0x1, 0x4, 1, 4, 32
_SET_INFORMATION, _BELOW_NORMAL = 0x200, 0x4000
_SECRET_BYTES, _HANDSHAKE_SECONDS = 32, 5
_TRIES = 10

# Files


def open_locked(path: Path, how: int = _winapi.OPEN_EXISTING, share: int = _SHARE_READ) -> int | None:
    """The lock is that only reading is shared. `os.open` would share writing too."""
    access = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE
    # `_winapi.CreateFile` takes only names in the local code page before Python 3.12.
    create = ctypes.WinDLL("kernel32", use_last_error=True).CreateFileW
    create.restype = ctypes.c_ssize_t
    handle = create(os.fspath(path), ctypes.c_uint32(access), share, None, how, 0, None)
    if handle != -1:
        return msvcrt.open_osfhandle(handle, os.O_NOINHERIT)
    if ctypes.get_last_error() == _SHARING_VIOLATION:
        return None
    raise ctypes.WinError(ctypes.get_last_error())


def new_locked_file(folder: Path, prefix: str) -> tuple[int, Path]:
    path = folder / f"{prefix}{secrets.token_hex(8)}"
    descriptor = open_locked(path, _CREATE_NEW, _SHARE_READ | _SHARE_DELETE)
    assert descriptor is not None
    return descriptor, path


def hold(descriptor: int, path: Path) -> int:
    """A file that is deleted while open may seem to be there until it is closed, so nobody may now delete it."""

    def open_again() -> int:
        if (held := open_locked(path)) is None:
            raise PermissionError(errno.EACCES, "another program has it open")
        return held

    os.close(descriptor)
    return _patiently(open_again)


def _patiently(do: Callable[[], T]) -> T:
    """A virus scanner or a sync tool may have a file open for a moment."""
    for _ in range(_TRIES - 1):
        with contextlib.suppress(PermissionError):
            return do()
        time.sleep(0.05)
    return do()


def is_a_closed_pipe(error: OSError) -> bool:
    return isinstance(error, BrokenPipeError) or error.errno == errno.EINVAL


def is_same_file(one: os.stat_result, other: os.stat_result, /) -> bool:
    """An open file and its path may give different devices, and different meanings to ctime."""
    return one.st_ino == other.st_ino


def fingerprint(status: os.stat_result) -> tuple[int, ...]:
    return status.st_ino, status.st_size, status.st_mtime_ns


def rename_unless_taken(source: Path, target: Path) -> None:
    _patiently(lambda: source.rename(target))


def replace_file(source: Path, target: Path, release_target: Callable[[], object] = lambda: None) -> None:
    """Windows replaces no file that is read-only or open, and deletes none that is read-only."""
    release_target()
    mode = source.stat().st_mode
    for path in (source, target):
        with contextlib.suppress(OSError):
            path.chmod(stat.S_IWRITE)
    try:
        _patiently(lambda: source.replace(target))
    finally:
        with contextlib.suppress(OSError):
            target.chmod(mode)


@contextlib.contextmanager
def folder_lock(folder: Path) -> Iterator[bool]:
    descriptor = open_locked(folder / "lock", _OPEN_ALWAYS)
    try:
        yield descriptor is not None
    finally:
        if descriptor is not None:
            os.close(descriptor)


def sync_file(descriptor: int) -> None:
    os.fsync(descriptor)


def sync_folder(folder: Path) -> None:
    """A folder cannot be opened, and NTFS keeps a journal of names."""


def others_can_read(path: Path) -> bool:
    return False


# Terminals and shells


def read_terminal(descriptor: int, timeout: float) -> bytes:
    time.sleep(timeout)
    return b""


def terminal_encoding() -> str:
    """Python writes Unicode to a console, whatever its code page."""
    return "utf-8"


def quote(word: str) -> str:
    """Double quotes serve cmd and PowerShell alike, but only PowerShell's single quotes keep a `$` as it is."""
    if re.fullmatch(r"[\w:./\\-]+", word):
        return word
    if re.search(r'[$`"“”„]|%\w+%', word):
        return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
    return f'"{word}"'


def split_paths(typed: str) -> list[str]:
    return [one.strip("\"'") for one in shlex.split(typed, posix=False)]


# Processes


def on_terminate(callback: Callable[[], object]) -> None:
    """Windows ends a process with no warning."""


def cores() -> int:
    return os.cpu_count() or 1


def lower_priority(pid: int) -> None:
    with contextlib.suppress(OSError):
        process = _winapi.OpenProcess(_SET_INFORMATION, False, pid)
        ctypes.WinDLL("kernel32").SetPriorityClass(ctypes.c_void_p(process), _BELOW_NORMAL)
        _winapi.CloseHandle(process)


@contextlib.contextmanager
def interrupts_blocked() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    heard = []
    before = signal.signal(signal.SIGINT, lambda *_: heard.append(True))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
        if heard:
            signal.raise_signal(signal.SIGINT)


def detach() -> None:
    """`start_detached` has done all that is needed."""


def start_detached(command: Sequence[str]) -> bytes:
    # It gets a hidden console of its own. With none, each of a forecast's workers would open a window.
    flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    started = subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, creationflags=flags
    )
    assert started.stdout
    with started.stdout:
        line = started.stdout.readline()
    threading.Thread(target=started.wait, daemon=True).start()
    return line


def how_to_end(pid: int | None) -> str:
    return f"`taskkill /F /PID {pid}` ends it" if pid else "Task Manager can end it"


# Users


def own_user() -> int:
    return 0


def owner_of(path: Path) -> int:
    return own_user()


def user_name(uid: int | None = None) -> str:
    return getpass.getuser()


def user_id(name: str) -> int | None:
    if name != user_name():
        raise Refused(
            "On Windows only guests can be seated; write `seat guest NAME ...`, or press T to let phones join"
        )
    return own_user()


# Sockets


def tables_folder() -> Path:
    """It is in the user's own profile, which other users cannot read. $TEMP may be a shared folder."""
    return platformdirs.user_data_path("affray", appauthor=False, ensure_exists=True)


def listen_locally(address: Path) -> socket.socket:
    """Any user can reach a loopback port. So the address is a private file, with the port and two secrets.

    A client shows the first secret to get in. The host shows the second, so that nobody can pose as a host that died.
    """
    listener = socket.socket()
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
        listener.bind(("127.0.0.1", 0))
        listener.listen(128)
        address.write_bytes(secrets.token_bytes(2 * _SECRET_BYTES) + b"%d" % listener.getsockname()[1])
    except OSError:
        listener.close()
        raise
    return listener


def _read_address(address: Path) -> tuple[bytes, bytes, int]:
    written = address.read_bytes()
    if not (port := written[2 * _SECRET_BYTES :]).isdigit():
        raise ConnectionRefusedError
    return written[:_SECRET_BYTES], written[_SECRET_BYTES : 2 * _SECRET_BYTES], int(port)


def connect_locally(address: Path, seconds: float) -> tuple[socket.socket, int]:
    clients_secret, hosts_secret, port = _read_address(address)
    # A port that nobody listens on takes seconds to refuse, so the host's lock says whether it is alive.
    with contextlib.suppress(PermissionError):
        address.with_name("lock").open("ab").close()
        raise ConnectionRefusedError
    connection = socket.create_connection(("127.0.0.1", port), seconds)
    try:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.sendall(clients_secret)
        shown = b""
        while len(shown) < _SECRET_BYTES and (more := connection.recv(_SECRET_BYTES - len(shown))):
            shown += more
        if not secrets.compare_digest(shown, hosts_secret):
            raise PermissionError("another program has taken the host's port")
    except OSError:
        connection.close()
        raise
    return connection, own_user()


async def serve_locally(
    listener: socket.socket,
    address: Path,
    connected: "Callable[[asyncio.StreamReader, asyncio.StreamWriter, int], Awaitable[None]]",
    longest_line: int,
) -> Callable[[], object]:
    """`start_server` would stop listening for good if one client hung up before it was accepted."""
    import asyncio

    clients_secret, hosts_secret, _ = _read_address(address)

    async def admit(connection: socket.socket) -> None:
        reader, writer = await asyncio.open_connection(sock=connection, limit=longest_line)
        with contextlib.suppress(OSError, EOFError, asyncio.CancelledError):
            shown = await asyncio.wait_for(reader.readexactly(_SECRET_BYTES), _HANDSHAKE_SECONDS)
            if secrets.compare_digest(shown, clients_secret):
                writer.write(hosts_secret)
                await connected(reader, writer, own_user())
        writer.close()

    async def accept() -> None:
        clients = set[asyncio.Task[None]]()
        while True:
            try:
                connection, _ = await asyncio.get_running_loop().sock_accept(listener)
            except OSError:
                await asyncio.sleep(0.05)
            else:
                clients.add(client := asyncio.create_task(admit(connection)))
                client.add_done_callback(clients.discard)

    listener.setblocking(False)
    return asyncio.create_task(accept()).cancel


def is_interface_down(name: str) -> bool:
    return False
