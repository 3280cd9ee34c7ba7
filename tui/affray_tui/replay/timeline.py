"""A fight in one line: where its rounds begin, its key moments, and the moment on show."""

from collections.abc import Callable
from functools import partial

from affray.views.model import Timeline
from affray_tui.drawing.row import Row

_MARKS = {"critical": ("*", "warning"), "knockout": ("x", "error"), "death": ("X", "error")}
"""Where several share a cell, the later in this list is drawn."""
LEGEND = "* critical  x knockout  X death"


class TimelineBar:
    def __init__(self, timeline: Timeline, width: int, jump: Callable[[int], object]) -> None:
        self.timeline = timeline
        self.width = width
        self._jump = jump
        self._last_cell = max(width - 3, 1)
        self._cells = [("─", "frame")] * (self._last_cell + 1)
        self._entries: dict[int, int] = {}
        """Where a click on a marked cell goes."""
        self._numbers = Row()
        for entry, number in timeline.rounds:
            cell = self._cell(entry)
            if number and cell + 1 > self._numbers.width and cell + 1 + len(str(number)) <= width:
                self._cells[cell], self._entries[cell] = ("┼", "faint"), entry
                self._numbers.pad_to(cell + 1).add(str(number), "faint", partial(jump, entry))
        for kind, drawn in _MARKS.items():
            for mark in reversed(timeline.marks):
                if mark.kind == kind:
                    self._cells[self._cell(mark.entry)], self._entries[self._cell(mark.entry)] = drawn, mark.entry

    def rows(self, at: int) -> list[Row]:
        line, here = Row(" "), self._cell(at)
        for cell, (glyph, style) in enumerate(self._cells):
            entry = self._entries.get(cell, round(cell * (self.timeline.length - 1) / self._last_cell))
            if cell == here:
                glyph, style = "●" if glyph in "─┼" else glyph, "now"
            line.add(glyph, "key" if cell < here and style == "frame" else style, partial(self._jump, entry))
        return [self._numbers, line]

    def _cell(self, entry: int) -> int:
        return entry * self._last_cell // max(self.timeline.length - 1, 1)
