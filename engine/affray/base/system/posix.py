"""POSIX's side of `affray.base.system`."""

import contextlib
import errno
import fcntl
import locale
import os
import pwd
import select
import shlex
import signal
import socket
import struct
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import asyncio

HOSTS_SSH = True
"""Only where this is true are there `login_shell`, `path_of` and `run_on_terminal`."""
PIPE_ENCODING: str | None = None
"""The encoding of the standard streams, if it is not the locale's."""
MOST_WORKERS = 1024


def open_locked(path: Path) -> int | None:
    """Open the file to read and write, or return None if it is locked already."""
    descriptor = os.open(path, os.O_RDWR)
    try:
        if _try_lock(descriptor):
            return descriptor
    except OSError:
        os.close(descriptor)
        raise
    os.close(descriptor)
    return None


def new_locked_file(folder: Path, prefix: str) -> tuple[int, Path]:
    """Make a private file with a new name. It can be renamed while it is open."""
    descriptor, path = tempfile.mkstemp(prefix=prefix, dir=folder)
    try:
        _try_lock(descriptor)
    except OSError:
        os.close(descriptor)
        Path(path).unlink()
        raise
    return descriptor, Path(path)


def hold(descriptor: int, path: Path) -> int:
    """Return the descriptor to keep, once a new locked file has its lasting name."""
    return descriptor


def is_a_closed_pipe(error: OSError) -> bool:
    return isinstance(error, BrokenPipeError)


is_same_file = os.path.samestat


def fingerprint(status: os.stat_result) -> tuple[int, ...]:
    """Return a file's identity, size and times, which any change to it would alter."""
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def rename_unless_taken(source: Path, target: Path) -> None:
    """Raise FileExistsError if the name is taken. The source's name may be left, for the caller to remove."""
    try:
        os.link(source, target)
    except FileExistsError:
        raise
    except OSError:
        # A FAT memory stick has no hard links: claim the name, then move the file over the claim.
        target.touch(exist_ok=False)
        source.replace(target)


def replace_file(source: Path, target: Path, release_target: Callable[[], object] = lambda: None) -> None:
    """`release_target` closes the target, and is called only on a system that cannot replace an open file."""
    source.replace(target)


def terminal_encoding() -> str:
    return locale.getencoding()


def quote(word: str) -> str:
    """Quote a word for a command that the user may paste into a shell."""
    return shlex.quote(word)


def split_paths(typed: str) -> list[str]:
    """Read paths as a terminal types those that are dragged onto it. Raises ValueError for an open quote."""
    return shlex.split(typed)


def how_to_end(pid: int | None) -> str:
    """Say what to do about a process that does not answer."""
    if pid is None:
        return "Find the process with `ps x`, and wake it with `kill -CONT` or end it with `kill -KILL`"
    return f"If the host is suspended, `kill -CONT {pid}` wakes it. Otherwise `kill -KILL {pid}` ends it"


def _try_lock(descriptor: int) -> bool:
    """Lock the file, or return False if it is locked already. The system unlocks it however this process ends."""
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


@contextlib.contextmanager
def folder_lock(folder: Path) -> Iterator[bool]:
    """Lock a folder for the length of the block. Yields False if another process has the lock."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield _try_lock(descriptor)
    finally:
        os.close(descriptor)


def sync_file(descriptor: int) -> None:
    """Return once the file's bytes are on the drive. On macOS, `fsync` stops at the drive's cache."""
    if hasattr(fcntl, "F_FULLFSYNC"):
        # Some file systems, such as SMB, refuse this call. `fsync` is the most that they offer.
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
    """Return what is typed within `timeout` seconds. Raises EOFError once the terminal has hung up."""
    # macOS cannot poll() a terminal, so a hang-up is detected by the read that follows select().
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
    """Have the running event loop call `callback` on SIGTERM."""
    # asyncio is imported here because the import would take a tenth of a headless command's time.
    from asyncio import get_running_loop

    get_running_loop().add_signal_handler(signal.SIGTERM, callback)


def cores() -> int:
    """Return how many cores this process may use, or else how many the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def lower_priority(pid: int) -> None:
    """Let other processes, such as a screen that someone is waiting on, run before that one."""
    with contextlib.suppress(ProcessLookupError):
        os.setpriority(os.PRIO_PROCESS, pid, os.getpriority(os.PRIO_PROCESS, 0) + 10)


@contextlib.contextmanager
def interrupts_blocked() -> Iterator[None]:
    """Delay Ctrl-C until the block ends. A process that is started within the block never receives Ctrl-C."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def user_name(uid: int | None = None) -> str:
    """Return the name of the user with this id, or by default the name of this process's user."""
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
    """Return the id of this process's user."""
    return os.geteuid()


def owner_of(path: Path) -> int:
    """Return the id of the user who owns the file. A symbolic link is not followed."""
    return path.lstat().st_uid


def login_shell() -> str:
    """Return the shell that sshd would start for this user. It comes from the account, and not from $SHELL."""
    try:
        return pwd.getpwuid(os.geteuid()).pw_shell or "/bin/sh"
    except KeyError:
        return "/bin/sh"


def path_of(descriptor: int) -> Path:
    """Return the path of an open file. Raises OSError if the system cannot tell."""
    if sys.platform == "darwin":
        return Path(os.fsdecode(fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0")))
    return Path(f"/proc/self/fd/{descriptor}").readlink()


def tables_folder() -> Path:
    """It is not $TMPDIR, which can differ from user to user."""
    return Path("/tmp")


def listen_locally(address: Path) -> socket.socket:
    """Listen on a socket that only this machine can reach. Any user may connect."""
    listener = socket.socket(socket.AF_UNIX)
    try:
        # The socket is never renamed, because cleaners of /tmp recognize a live socket by its original path.
        listener.bind(str(address))
        listener.listen(128)
        address.chmod(0o666)
        address.parent.chmod(0o711)
    except OSError:
        listener.close()
        raise
    return listener


def connect_locally(address: Path, seconds: float) -> tuple[socket.socket, int]:
    """Return a connection, and the id of the user who listens. Raises ConnectionRefusedError if the host is dead."""
    connection = socket.socket(socket.AF_UNIX)
    try:
        connection.settimeout(seconds)
        connection.connect(str(address))
        owner = _peer_user(connection)
        if owner != owner_of(address.parent):
            raise PermissionError("the socket and its folder belong to different users")
    except OSError:
        connection.close()
        raise
    return connection, owner


async def serve_locally(
    listener: socket.socket,
    address: Path,
    connected: "Callable[[asyncio.StreamReader, asyncio.StreamWriter, int], Awaitable[None]]",
    longest_line: int,
) -> Callable[[], object]:
    """Return what stops the serving. `connected` is also given the id of the client's user."""
    from asyncio import start_unix_server

    async def admit(reader: "asyncio.StreamReader", writer: "asyncio.StreamWriter") -> None:
        try:
            user = _peer_user(writer.get_extra_info("socket"))
        except OSError:
            writer.close()
        else:
            await connected(reader, writer, user)

    return (await start_unix_server(admit, sock=listener, limit=longest_line)).close


def _peer_user(connection: socket.socket) -> int:
    """Ask the system for the id of the user at the other end of the connection."""
    if hasattr(socket, "SO_PEERCRED"):
        _, uid, _ = struct.unpack("iII", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
    else:
        # macOS and the BSDs have LOCAL_PEERCRED. It returns an xucred, which begins with a version and the uid.
        _, uid = struct.unpack_from("II", connection.getsockopt(0, 1, 76))
    return int(uid)


def is_interface_down(name: str) -> bool:
    """Return whether the system says that a network interface is switched off, or has no link."""
    get_flags, up_and_running = 0x8913 if sys.platform == "linux" else 0xC0206911, 0x41
    try:
        with socket.socket(type=socket.SOCK_DGRAM) as any_socket:
            answer = fcntl.ioctl(any_socket, get_flags, struct.pack("16s24x", os.fsencode(name)))
    except OSError:
        return False
    return bool(struct.unpack_from("H", answer, 16)[0] & up_and_running != up_and_running)


def others_can_read(path: Path) -> bool:
    path = path.resolve()
    return bool(path.stat().st_mode & 0o044) and all(folder.stat().st_mode & 0o011 for folder in path.parents)


def detach() -> None:
    """Continue in a child process and end the parent, so that whoever started the parent need not wait."""
    if os.fork():
        os._exit(0)


def start_detached(command: Sequence[str]) -> bytes:
    """Start a process that neither Ctrl-C nor a hang-up of this terminal reaches, and return its first line.

    The process must call `detach`.
    """
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True
    ) as starter:
        assert starter.stdout
        return starter.stdout.readline()


def run_on_terminal(
    command: Sequence[str], folder: Path, environment: Callable[[str], Mapping[str, str]], seconds: float
) -> tuple[int | None, bytes]:
    """Run a command on a new pseudo-terminal, at which nobody types. `environment` is given that terminal's path.

    Returns the exit status and the end of the output. The status is None if the command was killed for taking longer
    than `seconds`.
    """
    with contextlib.ExitStack() as stack:
        ours, theirs = os.openpty()
        stack.callback(os.close, ours)
        stack.callback(os.close, theirs)
        termios.tcsetwinsize(theirs, (24, 80))
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=environment(os.ttyname(theirs)),
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        output, deadline = b"", time.monotonic() + seconds
        try:
            while time.monotonic() < deadline:
                # The status is taken before the read, so that the last of the output is not missed.
                status = process.poll()
                try:
                    more = read_terminal(ours, 0.02)
                except EOFError:
                    more = b""
                output = (output + more)[-8192:]
                if status is not None and not more:
                    break
            return process.poll(), output
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()
