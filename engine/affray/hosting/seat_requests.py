"""Those who have given the table's code from a browser, and are waiting for the GM's answer."""

import asyncio
import itertools
import re
import unicodedata
from collections.abc import Callable, Collection

from msgspec import Struct

from affray.base.errors import Refused
from affray.base.text import clean
from affray.network.messages import PageHello
from affray.table.seat_commands import GUEST, is_in_a_word
from affray.views.attendance import SeatRequest
from affray.web.guest_list import new_token

_MOST_REQUESTS, _MOST_FROM_ONE_ADDRESS = 30, 10
_SECONDS_TO_WAIT = 30 * 60


class Request(Struct, frozen=True):
    number: int
    token: str
    """The page has this from the start, so that it is let in even if the phone is locked when the GM accepts."""
    name: str
    hero: str
    watches: bool
    peer: str

    @property
    def _plain_name(self) -> str:
        """The typed name as one word, such as `zoe-ann` for Zoë Ann, or `оля` for Оля. It may be empty."""
        # Only Latin letters lose their accents, since in other scripts a mark makes another letter.
        plain = re.sub("(?<=[a-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFD", self.name.lower()))
        words = "".join(one if is_in_a_word(one) else " " for one in unicodedata.normalize("NFC", plain)).split()
        return "-".join(word for word in words if word[0].isalnum())[:24].strip("-")

    def free_guest(self, taken: Collection[str]) -> str:
        """Typing another guest's name must not lead to that guest's seat."""
        guest = GUEST + (self._plain_name or ("screen" if self.watches else "player"))
        names = itertools.chain([guest], (f"{guest}{count}" for count in itertools.count(2)))
        return next(name for name in names if name not in taken)

    def for_the_gm(self, seats: Collection[str]) -> SeatRequest:
        name = self.name or ("A screen" if self.watches else "Someone")
        # Two players who gave no name are not namesakes, but a screen seldom gives one.
        known_as = self._plain_name or ("screen" if self.watches else "")
        namesakes = tuple(guest for guest in seats if known_as and re.fullmatch(f"{GUEST}{known_as}[0-9]*", guest))
        return SeatRequest(self.number, name, self.hero, self.watches, self.peer, namesakes)


class SeatRequests:
    def __init__(self, expired: Callable[[], object]) -> None:
        self.by_token: dict[str, Request] = {}
        self._expired = expired
        self._numbers = itertools.count(1)

    def add(self, hello: PageHello, peer: str) -> Request:
        from_there = sum(one.peer == peer for one in self.by_token.values())
        if len(self.by_token) >= _MOST_REQUESTS or from_there >= _MOST_FROM_ONE_ADDRESS:
            raise Refused("Too many are waiting for the GM; ask again when some have been let in")
        name, hero = clean(hello.name)[:32], clean(hello.hero)[:60]
        request = Request(next(self._numbers), new_token(), name, hero, hello.watches, peer)
        self.by_token[request.token] = request
        asyncio.get_running_loop().call_later(_SECONDS_TO_WAIT, self._expire, request.token)
        return request

    def numbered(self, number: int) -> Request:
        for request in self.by_token.values():
            if request.number == number:
                return request
        raise Refused("They are no longer asking")

    def _expire(self, token: str) -> None:
        if self.by_token.pop(token, None):
            self._expired()
