"""`seat` and `unseat`: who may sit at the table when it is shared."""

import re
from collections.abc import Collection

from affray.base import posix
from affray.base.errors import Refused
from affray.base.text import hint, listing, shown
from affray.fight.state import Fight
from affray.history.records import Role, Seated
from affray.history.tree import History
from affray.ruleset.registry import read_only_play
from affray.ruleset.words import Words

GUEST = "guest "
"""Begins the name of someone with no account. No account's name has a space."""


def guest_name(typed: str) -> str:
    if not re.fullmatch("[a-z0-9][a-z0-9_.-]{0,31}", typed.lower()):
        raise Refused(f"{shown(typed)} will not do as a guest's name; use up to 32 letters, digits, dots and dashes")
    return GUEST + typed.lower()


def seat(history: History, words: Words) -> Seated:
    user = _user(words)
    if not user.startswith(GUEST):
        if posix.user_id(user) is None:
            raise Refused(f"This machine has no user {shown(user)}; for someone with no account, `seat guest NAME ...`")
        if user == posix.user_name():
            raise Refused(
                f"{user} hosts the table, and so is always its GM; `affray join --as NAME` takes a lesser seat"
            )
    fight = history.head.fight
    if not words:
        raise words.refusal("Say whom they play, or `spectator` or `gm`")
    # `GM Rat` is a combatant, and `gm` alone is the seat.
    is_a_role = words.peek() == words.peek_rest()
    role: Role = (words.take(("spectator", "gm")) if is_a_role else None) or "player"
    own = words.fighters(read_only_play(fight)) if role == "player" else []
    words.finish()
    if role == "gm" and user.startswith(GUEST):
        raise Refused("A guest runs under the host's account, and so cannot be a GM; make them a player or a spectator")
    return Seated(history.length + 1, user, role, tuple((one.id, fight.arrivals[one.id].name) for one in own))


def unseat(history: History, words: Words) -> Seated:
    user = _user(words)
    words.finish()
    if user not in history.seats:
        raise Refused(f"{shown(user)} has no seat; {hint(user, history.seats) if history.seats else 'nobody has'}")
    return Seated(history.length + 1, user)


def own_of(seat: Seated, fight: Fight) -> tuple[int, ...]:
    return tuple(who for who, name in seat.own if 0 <= who < len(fight.arrivals) and fight.arrivals[who].name == name)


def seat_text(seat: Seated, fight: Fight) -> str:
    names = [fight.combatants[who].name for who in own_of(seat, fight)]
    return {"gm": "GM", "spectator": "spectator"}.get(seat.role or "") or f"plays {listing(names, 'and') or 'nobody'}"


def players_of(history: History, name: str | None, here: Collection[str]) -> str:
    fight = history.head.fight
    seats = (
        seat
        for seat in history.seats.values()
        if any(fight.combatants[who].name == name for who in own_of(seat, fight))
    )
    return listing((seat.user + " (not here)" * (seat.user not in here) for seat in seats), "and")


def _user(words: Words) -> str:
    return guest_name(words.word("the guest's name")) if words.take(["guest"]) else words.word("which user")
