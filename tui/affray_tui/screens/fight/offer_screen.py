"""A hero whom a player has made, for the GM to accept or decline."""

from collections.abc import Callable
from functools import partial

from affray.views.model import Offer
from affray_tui.drawing.blocks import paragraph
from affray_tui.drawing.row import Row
from affray_tui.drawing.theme import Theme
from affray_tui.panes.sheets import sheet_rows
from affray_tui.widgets.menu_screen import MenuItem, MenuScreen


class OfferScreen(MenuScreen):
    def __init__(self, theme: Theme, offer: Offer, send: Callable[[str], str]) -> None:
        super().__init__(theme, "A new hero", self._page_rows)
        self._offer = offer
        self._send = send
        items = [
            MenuItem("Accept", partial(self._answer, "accept")),
            MenuItem("Decline", partial(self._answer, "decline")),
        ]
        self.show_menu(f"{offer.user} would play {offer.hero.name}", items)

    def _answer(self, verb: str) -> None:
        self._send(f"{verb} {self._offer.user}")
        self.close()

    def _page_rows(self, width: int) -> list[Row]:
        warnings = (row for warning in self._offer.warnings for row in paragraph(f"! {warning}", width, "warning"))
        return [*sheet_rows(self._offer.hero, width), *warnings]
