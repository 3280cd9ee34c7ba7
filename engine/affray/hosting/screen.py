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
from affray.views.model import Entry, View
from affray.views.patches import patch_between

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
        self._on_the_page: object = None
        self._footing: object = None
        self._steady_since = 0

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
            if (footing := self._footing_in(view)) != self._footing or always:
                self._footing, self._steady_since = footing, self.number
            self._send(replace(view, number=self.number), latest)

    def may_act_on(self, seen: int) -> bool:
        """Return whether nothing that bears on this screen's command has changed since it showed that view."""
        return self._steady_since <= seen <= self.number

    def _footing_in(self, view: View) -> object:
        """Talk never changes it. Nor does another's answer change a question, or another's step the exploring."""
        history = self.seat.history
        if view.question:
            return (
                history,
                view.round,
                view.turn,
                view.question.title,
                view.question.options,
                self.seat.viewer.spot_of_the_question(),
            )
        if view.role == "player" and not view.has_turns:
            return history, view.in_camp, view.own
        unmoved = replace(view, log_length=0, undo=None, redo=None, just_hit=None, read_aloud=(), shortcuts=())
        unmoved = replace(unmoved, played_by="", asking=())
        return history, unmoved, history.head.fight if self.seat.viewer.visibility.gm else None

    def _send(self, view: View, latest: list[Entry]) -> None:
        if not self.who.in_a_browser:
            self.channel.send(messages.Update(view, latest))
            return
        captions = captions_of(view)
        whole, before = (
            {"view": view, "log": {one.number: one for one in latest}, "captions": captions},
            self._on_the_page,
        )
        self._on_the_page = whole
        self.channel.send(
            messages.Change(patch_between(before, whole)) if before else messages.Update(view, latest, captions)
        )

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
