"""Guests who have no seat yet, and noticing when the GM gives a seat to a name that no guest has."""

import asyncio
from collections.abc import Callable, Sequence

from affray.base.text import closest, join_words
from affray.table.seat_commands import GUEST

_SECONDS_UNTIL_GONE = 4
"""A waiting guest asks for a seat every second. One who has been silent for this long has left."""


class WaitingGuests:
    def __init__(self, changed: Callable[[], object]) -> None:
        """`changed` is called whenever a guest arrives or leaves."""
        self._changed = changed
        self._timers: dict[str, asyncio.TimerHandle] = {}

    @property
    def names(self) -> list[str]:
        return list(self._timers)

    def heard_from(self, guest: str) -> None:
        earlier = self._timers.get(guest)
        self._timers[guest] = asyncio.get_running_loop().call_later(_SECONDS_UNTIL_GONE, self._forget, guest)
        if earlier:
            earlier.cancel()
        else:
            self._changed()

    def _forget(self, guest: str) -> None:
        del self._timers[guest]
        self._changed()


def unknown_guest_warning(guest: str, waiting: Sequence[str], invited: Sequence[str]) -> str:
    """Return the warning for a seat given to a guest who is neither waiting nor invited, naming those who are."""
    name = guest.removeprefix(GUEST)
    waiting_names = [one.removeprefix(GUEST) for one in waiting]
    invited_names = [one.removeprefix(GUEST) for one in invited]
    warning = f"no guest called {name} is waiting or invited"
    if near := closest(name, waiting_names) or closest(name, invited_names):
        return f"{warning}; did you mean `{near}`?"
    if waiting:
        return f"{warning}. Waiting: {join_words(waiting_names, 'and')}"
    return f"{warning}. Invited: {join_words(invited_names, 'and')}"
