"""Picks where to go while the party explores: with the arrows, among the ways on, or by a square's name."""

from affray.battlefield import grid
from affray.battlefield.frontier import ways_on
from affray.battlefield.grid import Point
from affray.views.model import Shortcut, View
from affray_tui.drawing.blocks import flow, heading
from affray_tui.drawing.row import Row

_WAY_ON = "way on"


class SquarePicker:
    def __init__(self, shortcut: Shortcut, view: View, doer: str, prefix: str) -> None:
        """The cursor starts on the nearest door or opening that the party has not been through."""
        self.start_of_line = f"{prefix}{shortcut.verb} "
        self._title = "Where does the party march?" if shortcut.verb == "march" else f"Where does {doer} go?"
        self._ground = view.map
        here = grid.point(next((one.at for one in view.combatants if one.name == doer and one.at), "a1"))
        known = view.fog.party_map if view.fog and view.fog.party_map else view.map
        self._ways = ways_on(known, here) if grid.terrain(known, here) else []
        self._locked = {grid.point(one.at) for one in view.doors if one.locked}
        self._ways.sort(key=self._locked.__contains__)
        self.cursor = self._ways[0] if self._ways else here

    @property
    def zones(self) -> dict[Point, str]:
        return dict.fromkeys(self._ways, _WAY_ON)

    @property
    def line(self) -> str:
        return self.start_of_line + grid.square(self.cursor)

    def move(self, step: Point) -> None:
        square = self.cursor[0] + step[0], self.cursor[1] + step[1]
        if grid.terrain(self._ground, square):
            self.cursor = square

    def next_way(self, step: int) -> None:
        if ways := self._ways:
            self.cursor = ways[(ways.index(self.cursor) + step) % len(ways) if self.cursor in ways else 0]

    def rows(self, width: int) -> list[Row]:
        sign = grid.terrain(self._ground, self.cursor)
        what = next((name for name, one in grid.TERRAIN.items() if one == sign), "not seen")
        here = Row("▸ ", "key").add(grid.square(self.cursor), "strong")
        here.add(" locked door" if self.cursor in self._locked else "" if what == "open" else f" {what}")
        keys = [Row().add_key("←↑↓→", "pick"), Row("or type a square's name", "faint")]
        if self._ways[1:]:
            keys.insert(0, Row().add_key("Tab", "next way on"))
        return [heading(self._title, width, style="key"), *flow([here, *keys], width)]
