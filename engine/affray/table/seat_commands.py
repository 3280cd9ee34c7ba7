"""`seat` and `unseat`, which decide who may join a shared table."""

import unicodedata
from collections.abc import Collection

from affray.base import system
from affray.base.errors import Refused
from affray.base.text import fold, hint, join_words, quote_value
from affray.fight.state import Fight
from affray.history.records import Role, Seated
from affray.history.tree import History
from affray.language.words import Words
from affray.ruleset.registry import read_only_play

GUEST = "guest "
"""The prefix of a guest's user name. It cannot clash with an account's name, which never has a space."""


def guest_name(typed: str) -> str:
    """Check a guest's name, and return it as a user name such as `guest sam`."""
    name = unicodedata.normalize("NFC", typed.lower())
    if not (name[:1].isalnum() and len(name) <= 32 and all(is_in_a_word(one) or one in "_.-" for one in name)):
        raise Refused(f"{quote_value(typed)} cannot be a guest's name; use up to 32 letters, digits, dots and dashes")
    return GUEST + name


def is_in_a_word(character: str) -> bool:
    """Return whether it is a letter or a digit of any script, or a mark on one, as the vowels of Hindi are."""
    return character.isalnum() or unicodedata.category(character) in ("Mn", "Mc")


def seat(history: History, words: Words) -> Seated:
    user = _user(words)
    if not user.startswith(GUEST):
        if system.user_id(user) is None:
            raise Refused(
                f"This machine has no user {quote_value(user)}; for someone with no account, `seat guest NAME ...`"
            )
        if user == system.user_name():
            raise Refused(f"{user} hosts the table, and so is always its GM; `affray join --as NAME` joins as a player")
    fight = history.head.fight
    if not words:
        raise words.refusal("Say whom they play, or `nobody`, `spectator` or `gm`")
    # `gm` alone is a role, but `GM Rat` is a combatant.
    is_a_role = words.peek() == words.peek_rest()
    role: Role = (words.take(("spectator", "gm")) if is_a_role else None) or "player"
    is_a_name = any(fold(one.name) == "nobody" for one in fight.combatants)
    has_no_hero = role != "player" or (is_a_role and not is_a_name and words.take(["nobody"]))
    own = [] if has_no_hero else words.fighters(read_only_play(fight))
    words.finish()
    if role == "gm" and user.startswith(GUEST):
        raise Refused("A guest runs under the host's account, and so cannot be a GM; make them a player or a spectator")
    return Seated(history.length + 1, user, role, tuple((one.id, fight.arrivals[one.id].name) for one in own))


def unseat(history: History, words: Words) -> Seated:
    user = _user(words)
    words.finish()
    if user not in history.seats:
        raise Refused(
            f"{quote_value(user)} has no seat; {hint(user, history.seats) if history.seats else 'nobody has'}"
        )
    return Seated(history.length + 1, user)


def combatants_of(seat: Seated, fight: Fight) -> tuple[int, ...]:
    """Return the ids of the combatants that this seat plays."""
    return tuple(who for who, name in seat.own if 0 <= who < len(fight.arrivals) and fight.arrivals[who].name == name)


def names_in(seat: Seated, fight: Fight) -> tuple[str, ...]:
    return tuple(fight.combatants[who].name for who in combatants_of(seat, fight))


def seat_text(seat: Seated, fight: Fight) -> str:
    """Describe a seat, as in "GM", "spectator" or "plays Kira and Pip"."""
    names = names_in(seat, fight)
    return {"gm": "GM", "spectator": "spectator"}.get(
        seat.role or ""
    ) or f"plays {join_words(names, 'and') or 'nobody'}"


def players_of(history: History, name: str | None, connected: Collection[str]) -> str:
    """List the users who play the named combatant, marking those who are not connected."""
    fight = history.head.fight
    seats = (
        seat
        for seat in history.seats.values()
        if any(fight.combatants[who].name == name for who in combatants_of(seat, fight))
    )
    return join_words((seat.user if seat.user in connected else f"{seat.user} (not here)" for seat in seats), "and")


def _user(words: Words) -> str:
    return guest_name(words.word("the guest's name")) if words.take(["guest"]) else words.word("which user")
