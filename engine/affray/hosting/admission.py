"""Who a client is, which seat that gives them, and how much of the host's time they may take."""

import contextlib
import time
from collections.abc import Iterator

from msgspec import Struct

from affray.base import posix
from affray.base.errors import Refused
from affray.base.text import listing
from affray.history.records import Player
from affray.history.tree import History
from affray.network.messages import Hello
from affray.seats.local import LocalSeat
from affray.seats.player import PlayerSeat
from affray.table.seat_commands import GUEST, guest_name, own_of, seat_text
from affray.table.table import Table
from affray.views.viewer import visibility_of


class NoSeat(Refused):
    pass


class Identity(Struct, frozen=True):
    uid: int
    user: str
    as_: str | None

    @property
    def is_guest(self) -> bool:
        return self.user.startswith(GUEST)

    @property
    def is_owner(self) -> bool:
        return self.uid == posix.own_user() and not self.is_guest


def identify(uid: int, hello: Hello) -> Identity:
    if hello.guest is None:
        return Identity(uid, posix.user_name(uid), hello.as_)
    if uid != posix.own_user():
        raise NoSeat("A guest joins through the account of the user who hosts the table")
    return Identity(uid, guest_name(hello.guest), None)


def terms_for(history: History, who: Identity) -> tuple[Player | None, str]:
    """As whom they play, or None for a GM; and that in words."""
    seat, fight = history.seats.get(who.user), history.head.fight
    if seat is None and not who.is_owner:
        raise NoSeat(f"{who.user} has no seat at this table; the GM gives one with `seat`")
    if seat and seat.role != "gm":
        if who.as_ is None:
            return Player(who.user, own_of(seat, fight)), seat_text(seat, fight)
        if who.as_ != "spectator":
            raise Refused("Only a GM can take another's seat")
    own = None if who.as_ is None else visibility_of(who.as_, fight).own
    if own is None:
        return None, "GM"
    names = listing((fight.combatants[one].name for one in sorted(own)), "and")
    return Player(who.user, tuple(sorted(own))), f"plays {names}" if own else "spectator"


def seat_for(table: Table, who: Identity, terms: Player | None) -> LocalSeat | PlayerSeat:
    return LocalSeat(table, files=who.is_owner) if terms is None else PlayerSeat(table, terms)


class Allowance:
    """Seconds of the host's time. Each message costs what it took, or a little if it took less, and time earns more."""

    _LEAST, _EARNED, _MOST = 0.005, 0.25, 2.0

    def __init__(self, generous: bool) -> None:
        self._scale = 10 if generous else 1
        self._left, self._since = self._MOST * self._scale, time.monotonic()

    def is_left(self) -> bool:
        now = time.monotonic()
        self._left = min(self._left + (now - self._since) * self._EARNED * self._scale, self._MOST * self._scale)
        self._since = now
        return self._left > 0

    @contextlib.contextmanager
    def spending(self, writes: bool = False) -> Iterator[None]:
        """What `writes` to the save costs more, so that nobody can fill it in a sitting."""
        began = time.monotonic()
        try:
            yield
        finally:
            self._left -= max(time.monotonic() - began, self._LEAST * (10 if writes else 1))
