"""The GM's screen for a shared table. It shares the table, gives seats, and shows who is connected or waiting."""

from collections.abc import Callable
from functools import partial

from affray.base import system
from affray.base.errors import AffrayError
from affray.base.text import columns, count_of, quoted
from affray.seats.protocol import Seat
from affray.views.attendance import SeatHolder
from affray_tui.drawing.blocks import heading, help_paragraph, paragraph
from affray_tui.drawing.row import Row
from affray_tui.drawing.theme import Theme
from affray_tui.screens.fight.hero_choices import hero_choices
from affray_tui.widgets.menu_screen import MenuItem, MenuScreen

_NOT_SHARED_HELP = "Only you can see this fight. Once you open it to others, anyone with a seat can join."
_TERMINALS_HELP = (
    "A user of this machine takes their seat with `affray join`. "
    "For a friend with no account, `affray invite NAME KEY --add` lets their SSH key in. "
)
_SHARED_HELP = (
    f"Phones and televisions join by a QR code. {_TERMINALS_HELP if system.HOSTS_SSH else ''}"
    "`affray serve --stop` closes a table that you have left open."
)
_GUEST_PREFIX = "guest "
"""Commands and views name a user of this machine by their login, such as `sam`, and a guest as `guest sam`."""


class SeatsScreen(MenuScreen):
    def __init__(
        self,
        theme: Theme,
        seat: Seat,
        send: Callable[[str], str],
        share_table: Callable[[bool], object] | None,
        open_phones: Callable[[str], object],
        error: str,
    ) -> None:
        """`open_phones` shows a guest's link, or with no guest the table's code. `error` says why sharing failed."""
        super().__init__(theme, "The table", self._page_rows)
        self._seat = seat
        self._send = send
        self._share_table = share_table
        self._open_phones = open_phones
        self._show_main_menu()
        self.show_message(error, "error")

    def _show_main_menu(self) -> None:
        attendance = self._seat.attendance()
        is_shared = attendance.table is not None
        items = []
        if self._share_table and not is_shared:
            items.append(MenuItem("Open this fight to others", partial(self._share_table, False)))
        if system.HOSTS_SSH:
            items.append(MenuItem("Seat a user of this machine", self._ask_login))
        items.append(MenuItem("Seat a guest", self._ask_guest))
        holders = attendance.holders
        if is_shared:
            # Guests with no seat share one item, so that the menu's numbers do not shift when a guest arrives.
            items.append(MenuItem("Seat a guest who is waiting or invited", self._ask_which_guest))
            # The first holder is the GM who hosts the table, whose seat cannot be changed.
            holders = holders[1:]
        if self._share_table:
            phones = partial(self._show_phones, "") if is_shared else partial(self._share_table, True)
            items.append(MenuItem("Show the QR code" if attendance.web else "Let phones join", phones))
        for holder in holders:
            change = partial(self._ask_which_seat, holder.user, has_seat=True)
            items.append(MenuItem(f"Change or revoke: {holder.user}", change))
        self.show_menu("Seats", items)

    def _show_phones(self, guest: str) -> None:
        self.close()
        self._open_phones(guest)

    def _ask_login(self) -> None:
        self.ask_for_text("Their login:", self._ask_which_seat)

    def _ask_guest(self) -> None:
        self.ask_for_text("The guest's name:", lambda name: self._ask_which_seat(_GUEST_PREFIX + name))

    def _ask_which_guest(self) -> None:
        attendance = self._seat.attendance()
        items = [MenuItem(guest, partial(self._ask_which_seat, guest), "waiting") for guest in attendance.waiting]
        items += [MenuItem(guest, partial(self._ask_which_seat, guest), "invited") for guest in attendance.invited]
        if not items:
            raise AffrayError("No guest is waiting, and every invited guest has a seat")
        self.show_menu("Which guest?", items, self._show_main_menu)

    def _ask_which_seat(self, user: str, has_seat: bool = False) -> None:
        if len(user.removeprefix(_GUEST_PREFIX).split()) != 1:
            raise AffrayError("Give their name as one word")

        def give(seat: str) -> None:
            self._run_command(f"seat {user} {seat}")

        holders = self._seat.attendance().holders
        own = next((one.plays for one in holders if one.user == user.lower()), ())
        heroes = hero_choices(self._seat.view(), [one for one in holders if one.user != user.lower()])
        items = [MenuItem(hero.label, partial(give, quoted(hero.name))) for hero in heroes]
        items += [
            MenuItem("Plays several, or someone else", partial(self.ask_for_text, "Names, separated by commas:", give)),
            MenuItem("Spectator", partial(give, "spectator"), "for a screen that faces the table"),
        ]
        if not user.startswith(_GUEST_PREFIX):
            items.append(MenuItem("GM", partial(give, "gm"), "sees every secret"))
        if has_seat:
            items.append(MenuItem("Revoke their seat", partial(self._run_command, f"unseat {user}")))
        if user.startswith(_GUEST_PREFIX) and self._seat.attendance().web:
            items.append(MenuItem("Show their link", partial(self._show_phones, user), "for a browser"))
        self.show_menu(f"Which seat for {user}?", items, self._show_main_menu)
        # Enter never gives away a hero who is taken or dead. With no other hero, the mark is on Spectator.
        free = [place for place, hero in enumerate(heroes) if hero.is_free]
        self.wheel("bottom", min(free, key=lambda place: heroes[place].name not in own, default=len(heroes) + 1))

    def _run_command(self, line: str) -> None:
        reply = self._send(line)
        self._show_main_menu()
        self.show_message(reply)

    def _page_rows(self, width: int) -> list[Row]:
        attendance = self._seat.attendance()
        rows = [heading("Not shared" if attendance.table is None else f"Open, as {attendance.table}", width)]
        rows += paragraph(attendance.problem, width, "warning") if attendance.problem else []
        # Guests who are waiting come first, so that a long list of seats cannot push them off the screen.
        people = [((guest, "no seat", "waiting"), "note") for guest in attendance.waiting]
        for holder in attendance.holders:
            people.append(((holder.user, holder.seat, _presence(holder)), "good" if holder.screens else ""))
        people += [((guest, "no seat", "invited"), "faint") for guest in attendance.invited]
        for line, (_, style) in zip(columns(cells for cells, _ in people), people, strict=True):
            rows += paragraph(line, width, style)
        if people:
            rows.append(Row())
        return rows + help_paragraph(_NOT_SHARED_HELP if attendance.table is None else _SHARED_HELP, width, "faint")


def _presence(holder: SeatHolder) -> str:
    if holder.screens == 0:
        return "not here"
    if holder.screens == 1:
        return "connected"
    return f"connected, {count_of(holder.screens, 'screen')}"
