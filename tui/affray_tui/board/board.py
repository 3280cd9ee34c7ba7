"""The order, the sheets, the map and the log: all that a live fight and a replay have in common."""

from collections.abc import Callable, Mapping
from typing import Literal

from textual.geometry import Region, Size

from affray.fight.grid import Point
from affray.views.model import Handbook, View
from affray_tui.board.layout import arrange, has_one_column, is_wide
from affray_tui.board.log import LogPane
from affray_tui.board.map import MapPane
from affray_tui.board.order import OrderPane
from affray_tui.board.sheets import sheets_rows
from affray_tui.drawing.pane import Pane
from affray_tui.drawing.row import Row, divider
from affray_tui.fight.question import OpenQuestion
from affray_tui.help.screen import aside_rows

PANES = ("header", "order", "sheets", "divider", "log", "aside", "map", "bottom")
ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


class Board:
    def __init__(
        self,
        view: View,
        log: LogPane,
        handbook: Callable[[], Handbook],
        pick: Callable[[str], object],
        on_square: Callable[[Point, str | None], object],
        lay_out: Callable[[], object],
    ) -> None:
        """`lay_out` has the screen call `draw` now. Scrolling needs that, since it starts from what is in view."""
        self.log = log
        self._map = MapPane(on_square)
        self._lay_out = lay_out
        self._log_height = 0
        self._handbook = handbook
        self._order = OrderPane(pick)
        self._prefers_map: bool | None = None
        """None until the user has chosen between the map and what shares its place."""
        self._just_chose_map = self._browsing = False
        self.show(view)

    def show(self, view: View, keep_selection: bool = False) -> None:
        self.view = view
        if not (keep_selection and self._browsing):
            self.selected = view.waiting or view.turn
            self._browsing = False
        if not keep_selection:
            self._just_chose_map = False

    def select(self, name: str) -> None:
        self.selected, self._browsing, self._just_chose_map = name, True, False

    def select_by(self, by: int, wrap: bool = True) -> None:
        names = [one.name for one in self.view.combatants]
        place = names.index(self.selected) + by if self.selected in names else 0
        if names and (wrap or 0 <= place < len(names)):
            self.select(names[place % len(names)])

    def wheel(self, pane: str, by: int) -> None:
        """The screen has just been laid out, to find the pane."""
        if pane == "log":
            self.log.scroll(2 * by)
        elif pane == "map":
            self._map.pan(0, 2 * by)
        elif pane in ("order", "sheets"):
            self.select_by(by, wrap=False)

    def page_log(self, by: int) -> None:
        self._lay_out()
        self.log.scroll(by * max(self._log_height - 2, 1))

    def pan_map(self, by: Point) -> None:
        self._lay_out()
        self._map.pan(*by)

    def toggle_map(self, size: Size, asking: OpenQuestion | None = None) -> None:
        self._prefers_map = self._just_chose_map = self._map_is(size, asking) == "away"
        self._browsing = False

    def _map_is(self, size: Size, asking: OpenQuestion | None) -> Literal["away", "shown", "in use"]:
        """Where it shares a place with the sheet, the sheet wins while one is being read or a defense chosen."""
        if asking and asking.cursor:
            return "in use"
        wanted = not has_one_column(size) if self._prefers_map is None else self._prefers_map
        needs_sheet = self._browsing or (asking and asking.question.who != self.view.turn)
        return "shown" if self.view.map and wanted and (self._just_chose_map or not needs_sheet) else "away"

    def sheets_for_help(self) -> tuple[str, ...]:
        """A player gets their own sheets, and then any other that they have picked out."""
        own = self.view.own
        if self.selected is None or self.selected in own or (own and not self._browsing):
            return own
        return (*own, self.selected)

    def _sheet_to_show(self) -> str | None:
        """A player has no use for a foe's, which would say only how hurt they are."""
        readable = [one.name for one in self.view.combatants if one.sheet]
        if self._browsing or self.selected in readable:
            return self.selected
        return next(iter((*self.view.own, *readable)), self.selected)

    def draw(
        self, panes: Mapping[str, Pane], size: Size, header: Row, bottom: list[Row], asking: OpenQuestion | None = None
    ) -> None:
        view, width = self.view, size.width
        bottom = bottom[-max(size.height - 1, 1) :]
        at = arrange(size, len(bottom), len(view.combatants), len(view.map), self._map_is(size, asking))
        self._log_height = at.log.height
        if at.log.height <= 0:
            self.log.hide()
        zones = {square: option.zone for square, option in asking.squares.items()} if asking else {}
        cursor = asking.cursor if asking else None
        drawings: dict[str, tuple[Region, Callable[[], list[Row]]]] = {
            "header": (Region(0, 0, width, 1), lambda: [header]),
            "order": (at.order, lambda: self._order.rows(view, self.selected, *at.order.size)),
            "sheets": (at.sheets, lambda: sheets_rows(view, self._sheet_to_show(), *at.sheets.size, is_wide(size))),
            "divider": (at.divider, lambda: divider(at.divider.height)),
            "log": (at.log, lambda: self.log.rows(*at.log.size, steady=bool(asking) and not is_wide(size))),
            "aside": (at.aside, lambda: aside_rows(view, self.log, self._handbook(), at.aside.width)),
            "map": (at.map, lambda: self._map.rows(view, self.selected, zones, cursor, *at.map.size)),
            "bottom": (Region(0, size.height - len(bottom), width, len(bottom)), lambda: bottom),
        }
        for name, (area, rows) in drawings.items():
            panes[name].place(area, rows() if area.height > 0 else [])
