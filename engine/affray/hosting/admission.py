"""Who a client is, and which seat that gives them."""

from msgspec import Struct
from msgspec.structs import replace

from affray.base import system
from affray.base.errors import Refused
from affray.base.text import join_words, quoted
from affray.history.links import heroes_in
from affray.history.records import Player
from affray.history.tree import History
from affray.network.messages import Hello
from affray.seats.local import LocalSeat
from affray.seats.player import PlayerSeat
from affray.table.seat_commands import GUEST, combatants_of, guest_name, seat_text
from affray.table.table import Table
from affray.views.viewer import visibility_of


class NoSeat(Refused):
    """The client has no seat at this table."""


class Identity(Struct, frozen=True):
    """Who a client is. A guest has the host's `uid`, and a `user` such as `guest sam`."""

    uid: int
    user: str
    as_: str | None
    in_a_browser: bool = False

    @property
    def is_guest(self) -> bool:
        return self.user.startswith(GUEST)

    @property
    def is_owner(self) -> bool:
        return self.uid == system.own_user() and not self.is_guest


def identify(uid: int, hello: Hello) -> Identity:
    if hello.guest is None:
        return Identity(uid, system.user_name(uid), hello.as_)
    if uid != system.own_user():
        raise NoSeat("A guest joins through the account of the user who hosts the table")
    return Identity(uid, guest_name(hello.guest), None)


def player_for(history: History, who: Identity) -> tuple[Player | None, str]:
    """Return the player whom this client plays as, or None for a GM, and a description of that seat."""
    seat, fight = history.seats.get(who.user), history.head.fight
    # Only an edited save can make a guest a GM.
    if (seat is None and not who.is_owner) or (seat and seat.role == "gm" and who.is_guest):
        raise NoSeat(f"{who.user} has no seat at this table; the GM gives one with `seat`")
    if seat and seat.role != "gm":
        if who.as_ is None:
            return Player(who.user, combatants_of(seat, fight)), seat_text(seat, fight)
        if who.as_ != "spectator":
            raise Refused("Only a GM can take someone else's seat")
    own = None if who.as_ is None else visibility_of(who.as_, fight).own
    if own is None:
        return None, "GM"
    names = join_words((fight.combatants[one].name for one in sorted(own)), "and")
    return Player(who.user, tuple(sorted(own))), f"plays {names}" if own else "spectator"


def following(who: Identity, player: Player | None, before: History, now: History) -> Identity:
    """Return who a client is in the next fight. One who joined `--as` a hero follows that hero, or else watches."""
    if who.as_ is None or player is None:
        return who
    was, fight = heroes_in(before), now.head.fight
    own = {was.get(one) for one in player.own}
    names = [quoted(fight.combatants[one].name) for one, known in heroes_in(now).items() if known in own]
    return replace(who, as_=",".join(names) or "spectator")


def seat_for(table: Table, who: Identity, player: Player | None) -> LocalSeat | PlayerSeat:
    return LocalSeat(table, allow_files=who.is_owner) if player is None else PlayerSeat(table, player)
