"""The way to the next fight: pick it, see who goes on and what is left behind, and rest or not."""

from collections.abc import Callable, Sequence
from functools import partial

from affray.base.errors import AffrayError
from affray.base.text import columns, quoted
from affray.seats.protocol import Seat
from affray.views.between_fights import Handover, Listing
from affray.views.model import CombatantView
from affray_tui.drawing.blocks import heading, paragraph
from affray_tui.drawing.row import Row
from affray_tui.drawing.theme import Theme
from affray_tui.widgets.menu_screen import MenuItem, MenuScreen


class NextFightScreen(MenuScreen):
    def __init__(self, theme: Theme, seat: Seat, send: Callable[[str], str], files: Sequence[Listing]) -> None:
        """`files` are the other encounters that could follow. They are listed after the linked ones."""
        super().__init__(theme, "The next fight", self._page_rows)
        self._seat = seat
        self._send = send
        self._view = seat.view()
        linked = seat.next_fights()
        self._has_links = bool(linked)
        taken = {self._view.title, *(one.title for one in linked)}
        fights = (one for one in files if one.rules and one.kind in ("", "later"))
        self._fights = [*linked, *(one for one in fights if one.title not in taken)]
        self._handover: Handover | None = None
        self._ask_which()

    def _ask_which(self) -> None:
        self._handover = None
        items = [
            MenuItem(one.title, partial(self._ask_about_rest, one.path), "linked" if not one.rules else "")
            for one in self._fights
        ]
        items.append(MenuItem("Another file", partial(self.ask_for_text, "File:", self._ask_about_rest)))
        if self._view.fight_number > 1:
            items.append(MenuItem("Go back to the last fight", partial(self._play, "previous")))
        self.show_menu(
            "Which fight is next?" if self._has_links else "No fight is linked to this one. Which is next?", items
        )

    def _ask_about_rest(self, file: str) -> None:
        self._handover = handover = self._seat.handover(file)
        if handover.returns:
            self._play(f"then {file}")
            return
        names = ",".join(quoted(one.name) for one in handover.party)
        items = [
            MenuItem("Go on as they are", partial(self._play, f"then {file}")),
            MenuItem("Rest, and go on", partial(self._play, f"rest {names}", f"then {file}")),
        ]
        if not self._view.in_camp:
            items.append(MenuItem("Make camp first", partial(self._play, "camp"), "to loot, trade and tend wounds"))
        self.show_menu(f"On to {handover.title}?", items, self._ask_which)

    def _play(self, *lines: str) -> None:
        try:
            for line in lines:
                self._send(line)
                if self._seat.view().waiting:
                    break
        except AffrayError:
            # If the host has stopped, the fight's screen says so, and offers to start it again.
            if not self._seat.connection_problem():
                raise
        self.close()

    def _page_rows(self, width: int) -> list[Row]:
        handover = self._handover
        if handover is None:
            heroes = [one for one in self._view.combatants if one.hero]
            return [heading("The party", width), *_party_rows(heroes, width)]
        rows = [heading("Going on", width), *_party_rows(handover.party, width)]
        for warning in filter(None, (handover.left_behind, *handover.warnings)):
            rows += paragraph(warning, width, "warning")
        if handover.notes:
            rows += [Row(), heading(handover.title, width), *paragraph(handover.notes, width, "note")]
        return rows


def _party_rows(heroes: Sequence[CombatantView], width: int) -> list[Row]:
    def cells(one: CombatantView) -> tuple[str, ...]:
        health = f"{one.sheet.health}/{one.sheet.max_health}" if one.sheet and one.state != "dead" else ""
        return one.name, health, ", ".join((*one.remarks(), *one.items))

    return [row for line in columns(map(cells, heroes)) for row in Row(f" {line}").wrapped(width, 3)]
