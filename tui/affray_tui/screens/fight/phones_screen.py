"""The GM's screen for browsers. It opens the table to them, shows the QR code, and answers their requests."""

from collections.abc import Callable
from functools import partial
from operator import itemgetter

from textual.geometry import Size

from affray.base.text import closest, quoted
from affray.seats.protocol import Seat
from affray.views.attendance import NOT_ENCRYPTED, SeatRequest, WebTable
from affray_tui.drawing.blocks import help_paragraph, paragraph
from affray_tui.drawing.qr_code import qr_rows
from affray_tui.drawing.row import Row
from affray_tui.drawing.theme import Theme
from affray_tui.screens.fight.hero_choices import hero_choices
from affray_tui.widgets.menu_screen import MenuItem, MenuScreen

_CLOSED_HELP = (
    "Players scan a code and ask for a seat. They see nothing until you let them in.\n\n"
    "For phones in this room, choose the network that they are on, such as your Wi-Fi."
)
_LOOPBACK_HELP = "Only this machine can connect, so a phone needs a tunnel or a proxy."
_TEXT_WIDTH = 36
"""The room that the text and the menu need beside the code."""


class PhonesScreen(MenuScreen):
    def __init__(self, theme: Theme, seat: Seat, guest: str) -> None:
        """With a `guest`, the screen shows that guest's own link in place of the table's code."""
        super().__init__(theme, f"The link of {guest}" if guest else "Phones", self._page_rows)
        self._seat = seat
        self._browsers = seat.browsers()
        self._own_link = self._browsers.link_for(guest) if guest else ""
        self._attendance = seat.attendance()
        self._is_at_main_menu = False
        self._code_fits = True
        if not guest:
            self._show_main_menu()

    @property
    def _web(self) -> WebTable | None:
        return self._attendance.web

    def draw(self, size: Size) -> None:
        before, self._attendance = self._web, self._seat.attendance()
        if self._is_at_main_menu and self._web != before:
            self._show_main_menu()
        super().draw(size)

    # Menus

    def _show_main_menu(self) -> None:
        self._attendance, self._is_at_main_menu = self._seat.attendance(), True
        if self._web is None:
            self.show_menu("Who may connect?", self._network_items())
            return
        items = [MenuItem(str(one), partial(self._ask_which_seat, one)) for one in self._web.requests]
        items += [
            MenuItem("Back to the fight", self.close),
            MenuItem("Close the table to browsers", self._ask_to_close),
        ]
        self.show_menu("Requests" if self._web.requests else "Nobody is asking", items)

    def _network_items(self) -> list[MenuItem]:
        def opener(host: str) -> Callable[[], None]:
            return partial(self._run, partial(self._browsers.open_web, host, ""))

        def open_behind(url: str) -> None:
            self._run(partial(self._browsers.open_web, "", url))

        items = [
            MenuItem(f"My network: {one.host} on {one.name}", opener(one.host), "not encrypted")
            for one in self._browsers.networks()
        ]
        ask_for_url = partial(self.ask_for_text, "The address that players use:", open_behind, "https://")
        # Loopback is first, so that a stray Enter never opens the table to a network.
        return [
            MenuItem("Only this machine", opener(""), "for a second screen, or an SSH tunnel"),
            *items,
            MenuItem("A reverse proxy on this machine", ask_for_url, "for remote friends, with TLS"),
        ]

    def _ask_to_close(self) -> None:
        items = [MenuItem("Keep it open", self._show_main_menu), MenuItem("Close it", self._close_web)]
        self._is_at_main_menu = False
        self.show_menu("Disconnect every browser?", items, self._show_main_menu)

    def _close_web(self) -> None:
        self._run(self._browsers.close_web)
        self.show_message("No browser can connect now. The code has ended, and the seats are kept")

    def _ask_which_seat(self, request: SeatRequest) -> None:
        def give(seat: str) -> None:
            self._run(partial(self._browsers.let_in, request.number, seat))

        holders = self._attendance.holders
        heroes = hero_choices(self._seat.view(), holders)
        wanted = _hero_meant(request, [one.name for one in heroes])
        # The lowest rank is the item that Enter takes. It is a free hero or a spectator's seat, so that a stray Enter
        # gives nobody another player's hero or whispers. Whoever wants a hero who is not free gets no other by it.
        is_wanted_free = any(one.name == wanted and one.is_free for one in heroes)
        has_a_hero_to_take = is_wanted_free if wanted else any(one.is_free for one in heroes)
        watching = 5 if has_a_hero_to_take and not request.watches else 0
        ranked = [(watching, MenuItem("Spectator", partial(give, "spectator")))]
        for hero in heroes:
            rank = (1 if hero.is_free else 3) if hero.name == wanted else 4 if hero.is_free else 7
            ranked.append((rank, MenuItem(hero.label, partial(give, quoted(hero.name)))))
        for one in (holder for holder in holders if holder.user in request.namesakes):
            is_likely = wanted in one.plays or (request.watches and not one.plays)
            hand_over = partial(self._run, partial(self._browsers.hand_over, request.number, one.user))
            label = f"Is {one.user}, who {one.seat if one.plays else 'watches'}"
            ranked.append((2 if is_likely else 6, MenuItem(label, hand_over)))
        items = [item for _, item in sorted(ranked, key=itemgetter(0))]
        items += [
            MenuItem("Makes a new hero", partial(give, "nobody")),
            MenuItem("Plays several, or someone else", partial(self.ask_for_text, "Names, with commas:", give)),
            MenuItem("Turn them away", partial(self._run, partial(self._browsers.turn_away, request.number))),
        ]
        self._is_at_main_menu = False
        self.show_menu(f"{request}, from {request.peer}", items, self._show_main_menu)

    def _run(self, call: Callable[[], str | None]) -> None:
        reply = call()
        self._show_main_menu()
        self.show_message(reply or "")

    # The code and the text

    def side_rows(self, room: Size) -> list[Row]:
        if self._web is None:
            return []
        link = self._own_link or self._web.join_link
        rows = qr_rows(link, Size(room.width - _TEXT_WIDTH - 2, room.height), self.theme.is_ascii)
        self._code_fits = bool(rows)
        margin = [Row()] if 0 < len(rows) < room.height else []
        return [*margin, *(Row(" ").extend(row) for row in rows)]

    def _page_rows(self, width: int) -> list[Row]:
        web = self._web
        if web is None:
            return [
                Row(),
                *help_paragraph(_CLOSED_HELP, width),
                Row(),
                *paragraph(f"{NOT_ENCRYPTED}.", width, "warning"),
            ]
        opening = "Scan the code, or open" if self._code_fits else "A larger window shows a QR code. Or open"
        rows = [Row(), *paragraph(opening, width), *paragraph(self._own_link or web.url, width, "strong")]
        if self._own_link:
            rows += paragraph("Whoever has this link has the seat.", width, "warning")
        else:
            rows.append(Row(" and type ").add(web.spaced_code, "key"))
        if not web.is_on_loopback:
            rows += paragraph(f"{NOT_ENCRYPTED}.", width, "warning")
        elif web.url.startswith("http://127."):
            rows += paragraph(_LOOPBACK_HELP, width, "faint")
        rows.append(Row())
        for holder in self._attendance.holders:
            if holder.user in web.guests:
                presence = "" if holder.screens else " (not here)"
                rows += paragraph(f"{holder.user}: {holder.seat}{presence}", width, "faint" if presence else "good")
        return rows


def _hero_meant(request: SeatRequest, heroes: list[str]) -> str | None:
    """A player may give one word of their hero's name, misspell it, or type it as their own."""
    by_name = {word: hero for hero in heroes for word in hero.split()} | {hero: hero for hero in heroes}
    return by_name.get(closest(request.hero or request.name, by_name) or "")
