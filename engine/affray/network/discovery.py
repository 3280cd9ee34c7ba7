"""Which tables there are on this machine, and knocking at one."""

import contextlib
import socket
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path
from typing import BinaryIO

from msgspec import Struct

from affray.base import limits, posix
from affray.base.errors import AffrayError
from affray.base.text import clean, fold, listing, shown
from affray.network import messages
from affray.network.sockets import connect, known_sockets

PATIENCE = 5
"""Seconds that a host gets to answer."""


class HostRefused(AffrayError):
    """Away, by a host that is running."""

    def __init__(self, goodbye: messages.Goodbye) -> None:
        super().__init__(clean(goodbye.reason)[:400])
        self.no_seat = goodbye.no_seat


class Caller(Struct, frozen=True):
    guest: str | None = None
    as_: str | None = None


class Found(Struct, frozen=True):
    socket: Path
    owner: int
    name: str
    title: str
    seat: str

    @property
    def address(self) -> str:
        return f"{posix.user_name(self.owner)}/{self.name}"


class Line:
    """An open connection to a host."""

    def __init__(self, path: Path, caller: Caller, want: messages.Want, owner: int | None = None) -> None:
        """Raises OSError if no host of that `owner`'s answers."""
        self.socket, self.owner = connect(path, 2 if want in ("look", "wait") else PATIENCE)
        self._reader: BinaryIO = self.socket.makefile("rb")
        try:
            if owner not in (None, self.owner):
                raise PermissionError("another user hosts it")
            self.write(messages.Hello(messages.PROTOCOL, version("affray"), want, caller.guest, caller.as_))
            welcome = self.read(64 * 1024)
            if not isinstance(welcome, messages.Welcome):
                raise ConnectionError("it is no table")
        except BaseException:
            self.close()
            raise
        self.table = Found(
            path, self.owner, *(clean(said)[:200] for said in (welcome.table, welcome.title, welcome.seat))
        )

    def write(self, message: Struct) -> None:
        self.socket.sendall(messages.line_of(message))

    def read(self, most: int = limits.SAVE_BYTES) -> messages.FromHost:
        try:
            message = messages.read_from_host(self._reader.readline(most))
        except messages.UNREADABLE:
            raise ConnectionError("the host has gone") from None
        if isinstance(message, messages.Goodbye):
            raise HostRefused(message)
        return message

    def hang_up(self) -> None:
        """From any thread. It wakes one that is reading."""
        with contextlib.suppress(OSError):
            self.socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self._reader.close()
        self.socket.close()


def tables(caller: Caller, owner: int | None = None, want: messages.Want = "look") -> tuple[list[Found], list[str]]:
    """Those where the caller has a seat, and why any others would not say."""

    def look(path: Path) -> Found | str | None:
        try:
            line = Line(path, caller, want, owner)
        except HostRefused as refused:
            return None if refused.no_seat else str(refused)
        except OSError:
            return None
        line.close()
        return line.table

    # One that hangs must not hold up the rest.
    with ThreadPoolExecutor(16) as pool:
        looks = list(pool.map(look, known_sockets()))
    found = sorted((one for one in looks if isinstance(one, Found)), key=lambda one: one.address)
    return found, [one for one in looks if isinstance(one, str)]


def chosen(found: list[Found], typed: str) -> Found:
    """By its address, its name, or a part of either or of its title."""
    exact = [one for one in found if typed in (one.address, one.name)]
    fits = exact or [one for one in found if fold(typed) in fold(f"{one.address}|{one.title}")]
    if len(fits) == 1:
        return fits[0]
    choices = listing(one.address for one in fits or found)
    raise AffrayError(f"{shown(typed)} fits {'several tables' if fits else 'no table of yours'}; say {choices}")
