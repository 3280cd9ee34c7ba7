"""Shows a pasted stat block beside what was understood of it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from affray.base.errors import AffrayError
from affray_tui.drawing.blocks import heading, paragraph
from affray_tui.drawing.row import Row
from affray_tui.drawing.theme import Theme
from affray_tui.panes.sheets import sheet_rows
from affray_tui.panes.side_by_side import side_by_side
from affray_tui.widgets.menu_screen import MenuItem, MenuScreen
from affray_tui.widgets.pane_screen import PaneScreen

if TYPE_CHECKING:
    from affray.frontend.pasting import Pasted
    from affray_tui.widgets.widget_screen import WidgetScreen


class PasteScreen(MenuScreen):
    def __init__(self, theme: Theme, pasted: Pasted, add: Callable[[Pasted], object]) -> None:
        super().__init__(theme, "A pasted stat block", self._page_rows)
        self._pasted, self._add = pasted, add
        names = ", ".join(one.name for one in pasted.sheets)
        self.show_menu("PgDn shows more", [MenuItem(f"Add {names}", self._accept), MenuItem("Cancel", self.close)])

    def _accept(self) -> None:
        self._add(self._pasted)
        self.close()

    def _page_rows(self, width: int) -> list[Row]:
        pasted, half = self._pasted, max(width // 2 - 1, 8)
        understood = [row for one in pasted.sheets for row in sheet_rows(one, half)]
        original = [heading("As pasted", half), *paragraph(pasted.text, half, "faint")]
        warnings = [row for warning in pasted.warnings for row in paragraph(f"! {warning}", width, "warning")]
        return [*warnings, *side_by_side(understood, original, half)]


def offer(screen: PaneScreen | WidgetScreen, text: str, rules: str, add: Callable[[Pasted], object]) -> bool:
    """Open the screen if the text is a stat block. Return whether the paste has been dealt with."""
    if "\n" not in text.strip() and "\r" not in text.strip():
        return False
    # The readers are loaded only now, since most sessions paste nothing.
    from affray.frontend.pasting import read_paste

    try:
        if pasted := read_paste(text, rules):
            screen.app.push_screen(PasteScreen(screen.theme, pasted, add))
    except AffrayError as error:
        screen.show_message(str(error), "error")
        return True
    return pasted is not None
