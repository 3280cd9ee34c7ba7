"""Finding the shared tables on this machine, and connecting to one."""

import contextlib
import socket
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path
from typing import BinaryIO

from msgspec import Struct

from affray.base import limits, system
from affray.base.errors import AffrayError
from affray.base.paths import path_from_text
from affray.base.text import clean, fold, join_words, quote_value
from affray.network import messages
from affray.network.sockets import host_info, known_sockets

REPLY_SECONDS = 5
"""How long a host gets to answer."""
LISTING_SECONDS: float = 2
"""How long a host gets to answer when tables are only being listed."""
NO_ANSWER = (TimeoutError, BlockingIOError)
"""What connecting to a suspended host raises: a timeout at first, and BlockingIOError once its queue is full."""


class HostRefused(AffrayError):
    """A running host refused this connection."""

    def __init__(self, goodbye: messages.Goodbye) -> None:
        super().__init__(clean(goodbye.reason)[:400])
        self.no_seat = goodbye.no_seat
        self.other_protocol = goodbye.other_protocol


class HostNotAnswering(AffrayError):
    """A host's process exists but does not answer. Only its owner is told the table's name and the process id."""

    def __init__(self, path: Path, owner: int, for_guest: bool = False) -> None:
        self.socket = path
        user, info = system.user_name(owner), None if for_guest else host_info(path)
        self.names = (f"{user}/{info.table}", info.table) if info else ()
        """The table's address and name, if the caller may know them."""
        if info:
            message = (
                f"{user}/{info.table} is not answering, though its host is still there as process {info.process_id}.\n"
                f"{system.how_to_end(info.process_id)}; the fight is saved, "
                "and `affray serve SAVE` hosts it again"
            )
        elif owner == system.own_user() and not for_guest:
            message = f"A table of yours is not answering, though its host is still there. {system.how_to_end(None)}"
        else:
            message = (
                f"A table of {user}'s is not answering, though its host is still there. "
                f"Ask {'the GM' if for_guest else user} to run `affray join --list`, which says how to wake it"
            )
        super().__init__(message)


Problem = HostRefused | HostNotAnswering


class Caller(Struct, frozen=True):
    """Who is connecting. The default is this process's user, in the seat that they were given."""

    guest: str | None = None
    as_: str | None = None
    """The value of `affray join --as`."""


class OpenTable(Struct, frozen=True):
    """A running table at which the caller has a seat."""

    socket: Path
    owner: int
    name: str
    title: str
    seat: str
    """The caller's seat in words, such as "plays Kira"."""
    save: Path | None = None
    """The save that is being played, if the table is this user's."""

    @property
    def address(self) -> str:
        return f"{system.user_name(self.owner)}/{self.name}"


class Connection:
    """An open connection to a host."""

    def __init__(self, path: Path, caller: Caller, want: messages.Want, owner: int | None = None) -> None:
        """Connect and say hello. Raises OSError if no host answers, or if the host's user is not `owner`."""
        self.socket, self.owner = system.connect_locally(
            path, LISTING_SECONDS if want in ("look", "wait") else REPLY_SECONDS
        )
        self._reader: BinaryIO = self.socket.makefile("rb")
        try:
            if owner not in (None, self.owner):
                raise PermissionError("another user hosts it")
            self.write(messages.Hello(messages.PROTOCOL, version("affray"), want, caller.guest, caller.as_))
            welcome = self.read(64 * 1024)
            if not isinstance(welcome, messages.Welcome):
                raise ConnectionError("the server is not an Affray host")
        except BaseException:
            self.close()
            raise
        name, title, seat = (clean(text)[:200] for text in (welcome.table, welcome.title, welcome.seat))
        save = path_from_text(welcome.save) if welcome.save and self.owner == system.own_user() else None
        self.table = OpenTable(path, self.owner, name, title, seat, save)

    def write(self, message: Struct) -> None:
        self.socket.sendall(messages.encode(message))

    def read(self, longest: int = limits.SAVE_BYTES) -> messages.FromHost:
        try:
            message = messages.read_from_host(self._reader.readline(longest))
        except messages.UNREADABLE:
            raise ConnectionError("the host has gone") from None
        if isinstance(message, messages.Goodbye):
            raise HostRefused(message)
        return message

    def hang_up(self) -> None:
        """End the connection. Any thread may call this, and it wakes a thread that is reading."""
        with contextlib.suppress(OSError):
            self.socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self._reader.close()
        self.socket.close()


def find_tables(
    caller: Caller, owner: int | None = None, want: messages.Want = "look"
) -> tuple[list[OpenTable], list[Problem]]:
    """Return the tables where the caller has a seat, and a problem for each host that refused or did not answer.

    With `owner`, only that user's tables count.
    """

    def ask(path: Path) -> OpenTable | Problem | None:
        try:
            connection = Connection(path, caller, want, owner)
        except HostRefused as refused:
            return None if refused.no_seat else refused
        except NO_ANSWER:
            with contextlib.suppress(OSError):
                if owner in (None, its_owner := system.owner_of(path.parent)):
                    return HostNotAnswering(path, its_owner, for_guest=caller.guest is not None)
            return None
        except OSError:
            return None
        connection.close()
        return connection.table

    # A host that hangs must not hold up the rest.
    with ThreadPoolExecutor(16) as pool:
        answers = list(pool.map(ask, known_sockets()))
    found = sorted((one for one in answers if isinstance(one, OpenTable)), key=lambda one: one.address)
    return found, [one for one in answers if isinstance(one, Problem)]


def close_table(table: OpenTable) -> None:
    """Stop the host of one of this user's tables, and wait until its save is free."""
    try:
        Connection(table.socket, Caller(), "stop", table.owner).close()
    except NO_ANSWER:
        raise HostNotAnswering(table.socket, table.owner) from None
    deadline = time.monotonic() + REPLY_SECONDS
    while table.socket.exists() and time.monotonic() < deadline:
        time.sleep(0.02)


def choose_table(found: list[OpenTable], typed: str, problems: Sequence[Problem] = ()) -> OpenTable:
    """Pick a table by its address or name, or else by a part of its address or title.

    If `typed` names a table whose host is not answering, that problem is raised, so that no other table is picked.
    """
    for problem in problems:
        if isinstance(problem, HostNotAnswering) and typed in problem.names:
            raise problem
    exact = [one for one in found if typed in (one.address, one.name)]
    fits = exact or [one for one in found if fold(typed) in fold(f"{one.address}|{one.title}")]
    if len(fits) == 1:
        return fits[0]
    choices = join_words(one.address for one in fits or found)
    raise AffrayError(
        f"{quote_value(typed)} matches {'several tables' if fits else 'none of your tables'}; say {choices}"
    )
