"""The shared table, for the GM: opening it, who has a seat, who is connected, and who is waiting."""

from collections.abc import Callable
from functools import partial

from affray.base.errors import AffrayError
from affray.base.text import columns, count_of, quoted
from affray.seats.protocol import Seat
from affray.views.model import Attendance, SeatHolder
from affray_tui.drawing.row import Row, heading, paragraph, plain_paragraph
from affray_tui.drawing.theme import Theme
from affray_tui.widgets.menu_screen import Item, MenuScreen

_CLOSED = "Only you can see this fight. Open it, and those whom you seat can join from their own terminals."
_OPEN = (
    "A user of this machine takes their seat with `affray join`. For a friend with no account, "
    "`affray invite NAME KEY --add` lets their SSH key in. The table stays open when you quit, "
    "until `affray serve --stop`."
)


class SeatsScreen(MenuScreen):
    def __init__(
        self, theme: Theme, seat: Seat, send: Callable[[str], str], share: Callable[[], object] | None, news: str
    ) -> None:
        super().__init__(theme, "The table", self._rows)
        self._seat = seat
        self._send = send
        self._share = share
        self._start()
        self.say(news, "error")

    def _start(self) -> None:
        attendance = self._seat.attendance()
        items = [Item("Open this fight to others", self._share)] if attendance.table is None and self._share else []
        items += [
            Item("Seat a user of this machine", partial(self.ask, "Their login:", self._choose_seat)),
            Item(
                "Seat a guest", partial(self.ask, "The guest's name:", lambda name: self._choose_seat(f"guest {name}"))
            ),
        ]
        if attendance.table is not None:
            # One fixed item, so that the menu's numbers do not shift when a guest arrives.
            items.append(Item("Seat a guest who is waiting or invited", self._choose_guest))
        others = attendance.holders[attendance.table is not None :]
        items += [Item(f"Change or revoke: {one.user}", partial(self._choose_seat, one.user, True)) for one in others]
        self.offer("Seats", items)

    def _choose_guest(self) -> None:
        guests = _unseated_guests(self._seat.attendance())
        if not guests:
            raise AffrayError("No guest is waiting, and no invited guest lacks a seat")
        items = [Item(guest, partial(self._choose_seat, guest), status) for guest, status in guests]
        self.offer("Which guest?", items, self._start)

    def _choose_seat(self, user: str, has_one: bool = False) -> None:
        if len(user.split()) != 1 + user.startswith("guest "):
            raise AffrayError("Give their name, as one word")

        def give(seat: str) -> None:
            self._do(f"seat {user} {seat}")

        everyone = self._seat.view().combatants
        items = [Item(f"Plays {one.name}", partial(give, quoted(one.name))) for one in everyone if one.hero]
        items += [
            Item("Plays several, or someone else", partial(self.ask, "Names, with commas:", give)),
            Item("Spectator", partial(give, "spectator"), "for a screen that faces the table"),
        ]
        items += [] if user.startswith("guest ") else [Item("GM", partial(give, "gm"), "sees every secret")]
        if has_one:
            items.append(Item("Revoke their seat", partial(self._do, f"unseat {user}")))
        self.offer(f"Which seat for {user}?", items, self._start)

    def _do(self, line: str) -> None:
        news = self._send(line)
        self._start()
        self.say(news)

    def _rows(self, width: int) -> list[Row]:
        attendance = self._seat.attendance()
        rows = [heading("Not shared" if attendance.table is None else f"Open, as {attendance.table}", width)]
        # Those who are waiting come first, so that a long list of seats cannot push them out of sight.
        people = [((guest, "no seat", "waiting"), "note") for guest in attendance.waiting]
        people += [((one.user, one.seat, _presence(one)), "good" if one.screens else "") for one in attendance.holders]
        people += [((guest, "no seat", "invited"), "faint") for guest in attendance.invited]
        for line, (_, style) in zip(columns(cells for cells, _ in people), people, strict=True):
            rows += plain_paragraph(line, width, style)
        if people:
            rows.append(Row())
        return [*rows, *paragraph(_CLOSED if attendance.table is None else _OPEN, width, "faint")]


def _unseated_guests(attendance: Attendance) -> list[tuple[str, str]]:
    return [(guest, "waiting") for guest in attendance.waiting] + [(guest, "invited") for guest in attendance.invited]


def _presence(holder: SeatHolder) -> str:
    return (
        "not here"
        if not holder.screens
        else "connected"
        if holder.screens == 1
        else f"connected, {count_of(holder.screens, 'screen')}"
    )
