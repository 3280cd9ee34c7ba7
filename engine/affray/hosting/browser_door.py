"""Decides which browsers get in. Its public methods that `Browsers` names are the calls of the table's owner."""

import contextlib
import socket
from collections.abc import Collection
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

import msgspec
from msgspec.structs import replace

from affray.base.errors import AffrayError, Refused
from affray.history.tree import History
from affray.hosting.admission import NoSeat
from affray.hosting.seat_requests import Request, SeatRequests
from affray.network import messages
from affray.network.channel import Channel
from affray.table.seat_commands import GUEST, guest_name
from affray.views.attendance import Network, SeatRequest, WebTable
from affray.web.address import LOOPBACK, USUAL_PORT, Address, listen, networks, read_public_url
from affray.web.guest_list import GuestList

if TYPE_CHECKING:
    from affray.web.page_channel import PageChannel
    from affray.web.server import WebServer

_NO_SEAT = "This browser has no seat at the table; ask for one"


class DoorsHost(Protocol):
    """What the door needs of the host."""

    name: str

    @property
    def history(self) -> History: ...

    def terminal_guests(self) -> Collection[str]:
        """Return the guests who are waiting or invited over SSH."""

    def play_as_owner(self, line: str) -> str: ...

    def announce_attendance(self) -> None: ...

    def dismiss_pages(self, goodbye: messages.Goodbye, guest: str | None = None) -> None:
        """Close one guest's pages, or else everyone's."""

    async def attend_page(self, guest: str, channel: Channel) -> None: ...


class BrowserDoor:
    def __init__(self, host: DoorsHost) -> None:
        self._host = host
        self._server: WebServer | None = None
        self._requests = SeatRequests(self._call_in_the_waiting)
        self._waiting: dict[str, Channel] = {}
        """For each token that has no seat yet, the page that holds it."""

    @cached_property
    def _list(self) -> GuestList:
        # It is read late, so that a damaged list stops only what needs it.
        return GuestList.of_table(self._host.name, self._host.history.header)

    @property
    def guests(self) -> list[str]:
        """The guests who have a link."""
        try:
            return self._list.guests
        except AffrayError:
            return []

    @property
    def waiting_guests(self) -> list[str]:
        """The guests who have opened their link, and have no seat."""
        return [guest for token in self._waiting if (guest := self._list.holder_of(token))]

    @property
    def requests(self) -> tuple[SeatRequest, ...]:
        return tuple(one.for_the_gm(self._host.history.seats) for one in self._requests.by_token.values())

    def status(self) -> WebTable | None:
        if self._server is None:
            return None
        address, code = self._server.address, self._list.code
        return WebTable(address.url, code, address.is_on_loopback, self.requests, tuple(self.guests))

    # Listening

    def start(self, address: Address | None, as_before: bool) -> None:
        """Listen at `address`, or with `as_before` wherever the table's last host still did. Otherwise stay closed."""
        if as_before and self._list.was_open:
            address = self._list.last_address
        if address:
            self._serve(listen(address), address)
        else:
            with contextlib.suppress(AffrayError):
                self._list.note_closed()
                self.follow_the_seats()

    def stop(self) -> None:
        if self._server:
            self._server.close()
        self._server = None

    def networks(self) -> list[Network]:
        return networks()

    def open_web(self, host: str, public_url: str) -> None:
        if self._server:
            raise Refused("Browsers can already join")
        last = self._list.last_address
        # The last port comes first, because the phones know it.
        address = Address(host or LOOPBACK, last.port if last else USUAL_PORT, read_public_url(public_url))
        try:
            listener = listen(address)
        except Refused:
            listener = listen(replace(address, port=0))
        self._serve(listener, address)
        self._host.announce_attendance()

    def close_web(self) -> None:
        goodbye = messages.Goodbye("The GM has closed the table to browsers", may_reopen=True)
        self._host.dismiss_pages(goodbye)
        for channel in self._waiting.values():
            channel.send(goodbye)
            channel.close()
        self._requests.by_token.clear()
        self.stop()
        self._host.announce_attendance()
        self._list.note_closed()

    def _serve(self, listener: socket.socket, address: Address) -> None:
        # A table with no browsers does not wait for aiohttp to load.
        from affray.web.server import WebServer

        address = replace(address, port=listener.getsockname()[1])
        try:
            self._list.note_open(address)
            self.follow_the_seats()
        except AffrayError:
            listener.close()
            raise
        self._server = WebServer(listener, address, self._attend)

    # Links and requests

    def link_for(self, guest: str) -> str:
        if self._server is None:
            raise Refused("This table is closed to browsers; press T in the fight to open it, or serve it with --web")
        link = f"{self._server.address.url}#s={self._list.token_of(guest_name(guest.removeprefix(GUEST)))}"
        self.follow_the_seats()
        return link

    def revoke_link(self, guest: str) -> bool:
        if guest not in self.guests:
            return False
        self._host.dismiss_pages(messages.SEAT_TAKEN_AWAY, guest)
        try:
            return self._list.revoke(guest)
        finally:
            self._call_in_the_waiting()

    def let_in(self, number: int, seat: str) -> str:
        request = self._requests.numbered(number)
        guest = request.free_guest({*self._host.history.seats, *self.guests, *self._host.terminal_guests()})
        reply = self._host.play_as_owner(f"seat {guest} {seat}")
        self._give_token(guest, request)
        return reply

    def hand_over(self, number: int, guest: str) -> str:
        request = self._requests.numbered(number)
        if guest not in request.for_the_gm(self._host.history.seats).namesakes:
            raise Refused(f"{guest} has no seat to hand over")
        goodbye = messages.Goodbye("The GM has moved your seat to another browser", no_seat=True)
        self._host.dismiss_pages(goodbye, guest)
        self._give_token(guest, request)
        return f"{guest} has their seat again, and their old link has ended"

    def turn_away(self, number: int) -> None:
        token = self._requests.numbered(number).token
        del self._requests.by_token[token]
        if channel := self._waiting.get(token):
            channel.send(messages.Goodbye("The GM did not let you in", no_seat=True))
        self._call_in_the_waiting()

    def _give_token(self, guest: str, request: Request) -> None:
        del self._requests.by_token[request.token]
        self._list.give(guest, request.token)
        self.follow_the_seats()
        self._host.announce_attendance()

    def follow_the_seats(self) -> None:
        """The host calls this whenever the seats have changed."""
        if self.guests:
            self._list.follow(self._host.history.seats)
            self._call_in_the_waiting()

    def _call_in_the_waiting(self) -> None:
        """Hang up on each waiting page whose wait is over. It connects again at once, and learns how."""
        for token, channel in self._waiting.items():
            guest = self._list.holder_of(token)
            if token not in self._requests.by_token and (guest is None or guest in self._host.history.seats):
                channel.close()
        self._host.announce_attendance()

    # Pages

    async def _attend(self, channel: "PageChannel") -> None:
        try:
            hello = _read_hello(await channel.receive())
            if hello.which_table:
                channel.send(messages.TableId(self._list.table_id))
                hello = _read_hello(await channel.receive())
            token = self._token_in(hello, channel.peer)
            guest = self._list.holder_of(token)
            if guest is None and token not in self._requests.by_token:
                raise NoSeat(_NO_SEAT)
            channel.trust()
            if guest and guest in self._host.history.seats:
                await self._host.attend_page(guest, channel)
            else:
                await self._keep_waiting(token, channel)
        except Refused as refusal:
            channel.send(messages.Goodbye(str(refusal), no_seat=isinstance(refusal, NoSeat)))

    def _token_in(self, hello: messages.PageHello, peer: str) -> str:
        """Return the token that a page has, or a new one if it asks for a seat."""
        if not hello.code:
            return hello.token
        if not self._list.is_the_code(hello.code):
            raise NoSeat("That is not this table's code. The right one is beside the QR code, on the GM's screen")
        return self._requests.add(hello, peer).token

    async def _keep_waiting(self, token: str, channel: Channel) -> None:
        if earlier := self._waiting.get(token):
            earlier.send(messages.Goodbye("You are waiting in another window"))
            earlier.close()
        self._waiting[token] = channel
        self._host.announce_attendance()
        try:
            while True:
                channel.send(messages.Waiting(token))
                await channel.drain()
                if await channel.receive() == messages.WITHDRAWAL:
                    # A link still works, so its page keeps it.
                    refusal = NoSeat if self._requests.by_token.pop(token, None) else Refused
                    raise refusal("You have stopped waiting")
        finally:
            if self._waiting.get(token) is channel:
                del self._waiting[token]
                self._host.announce_attendance()


def _read_hello(message: bytes) -> messages.PageHello:
    try:
        return msgspec.json.decode(message, type=messages.PageHello)
    except messages.UNREADABLE:
        raise Refused("That message is malformed; load the page again") from None
