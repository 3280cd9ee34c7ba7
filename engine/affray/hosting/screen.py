"""One connected screen, in a terminal or a browser, and what it is sent."""

import asyncio
import contextlib
import secrets
from collections.abc import Callable

from msgspec.structs import replace

from affray.history.records import Player
from affray.hosting.admission import Identity
from affray.network import messages
from affray.network.channel import Channel
from affray.seats.local import LocalSeat
from affray.seats.player import PlayerSeat
from affray.views.captions import captions_of
from affray.views.model import View

_LATEST_ENTRIES = 24


class Screen:
    """A screen is sent the latest view only when it can read one, so a stall builds up no queue."""

    def __init__(
        self,
        who: Identity,
        seat: LocalSeat | PlayerSeat,
        player: Player | None,
        channel: Channel,
        for_a_gm: Callable[[View, Identity], View],
    ) -> None:
        """`for_a_gm` adds to a GM's view what only the host knows."""
        self.who = who
        self.seat = seat
        self.player = player
        self.channel = channel
        self.stale = asyncio.Event()
        # The view's number counts only the changes that this screen is shown. A terminal keeps its number when it
        # reconnects, so a random start keeps a restarted host from repeating one. A page forgets its number.
        self.number = 0 if who.in_a_browser else secrets.randbits(48)
        self._for_a_gm = for_a_gm
        self._sent: object = None

    def update(self, always: bool = False) -> None:
        """Send the view if it has changed, or if `always` is true."""
        if self.channel.is_closing:
            return
        view = replace(self.seat.view(), number=0)
        if isinstance(self.seat, LocalSeat):
            view = self._for_a_gm(view, self.who)
        latest = self.seat.log(max(view.log_length - _LATEST_ENTRIES, 0), view.log_length)
        history, log = self.seat.history, self.seat.viewer.log
        now = history, view, latest, history.length if self.seat.viewer.visibility.gm else log.revision
        if always or now != self._sent:
            self._sent, self.number = now, self.number + 1
            captions = captions_of(view) if self.who.in_a_browser else None
            self.channel.send(messages.Update(replace(view, number=self.number), latest, captions))

    async def keep_up_to_date(self) -> None:
        with contextlib.suppress(OSError):
            while await self.stale.wait():
                await self.channel.drain()
                self.stale.clear()
                self.update()

    def dismiss(self, goodbye: messages.Goodbye) -> None:
        self.stop_forecast()
        self.channel.send(goodbye)
        self.channel.close()

    def stop_forecast(self) -> None:
        if isinstance(self.seat, LocalSeat):
            self.seat.drop_forecast()
