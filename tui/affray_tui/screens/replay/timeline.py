"""The timeline bar, which shows where each round begins, the key moments, and the replay's position."""

from collections.abc import Callable
from functools import partial

from affray.views.past import Timeline
from affray_tui.drawing.row import Row

_KEY_MOMENTS = {"critical": ("*", "warning"), "knockout": ("x", "error"), "death": ("X", "error")}
"""The symbol and the style of each kind. If several share a cell, the kind that is listed last is drawn."""
LEGEND = "* critical  x knockout  X death"


class TimelineBar:
    def __init__(self, timeline: Timeline, width: int, go_to: Callable[[int], object]) -> None:
        self.timeline = timeline
        self.width = width
        self._go_to = go_to
        self._last_cell = max(width - 3, 1)
        self._round_starts: set[int] = set()
        self._key_moments: dict[int, tuple[str, str]] = {}
        self._click_positions: dict[int, int] = {}
        """A click on the cell of a round or a key moment goes exactly to that position."""
        self._round_numbers = Row()
        for position, number in timeline.rounds:
            cell = self._cell_of(position)
            if number and cell + 1 > self._round_numbers.width and cell + 1 + len(str(number)) <= width:
                self._round_starts.add(cell)
                self._click_positions[cell] = position
                self._round_numbers.pad_to(cell + 1).add(str(number), "faint", partial(go_to, position))
        for kind, symbol_and_style in _KEY_MOMENTS.items():
            for mark in reversed(timeline.marks):
                if mark.kind == kind:
                    cell = self._cell_of(mark.entry)
                    self._key_moments[cell], self._click_positions[cell] = symbol_and_style, mark.entry

    def rows(self, position: int) -> list[Row]:
        bar, current_cell = Row(" "), self._cell_of(position)
        for cell in range(self._last_cell + 1):
            symbol, style = self._symbol_and_style(cell, current_cell)
            target = self._click_positions.get(cell, round(cell * (self.timeline.length - 1) / self._last_cell))
            bar.add(symbol, style, partial(self._go_to, target))
        return [self._round_numbers, bar]

    def _symbol_and_style(self, cell: int, current_cell: int) -> tuple[str, str]:
        if cell in self._key_moments:
            symbol, style = self._key_moments[cell]
            return symbol, "current" if cell == current_cell else style
        if cell == current_cell:
            return "●", "current"
        if cell in self._round_starts:
            return "┼", "faint"
        return "─", "key" if cell < current_cell else "frame"

    def _cell_of(self, position: int) -> int:
        return position * self._last_cell // max(self.timeline.length - 1, 1)
