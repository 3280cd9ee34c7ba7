"""The one widget, which fills the screen and paints its panes through Textual's Line API.

With a widget for each pane, every question that opened would lay the screen out again and send all of it.
"""

from collections.abc import Iterable
from itertools import zip_longest

from rich.cells import cell_len
from rich.segment import Segment
from textual.geometry import Offset, Region, Size
from textual.strip import Strip
from textual.widget import Widget

from affray_tui.drawing.pane import Pane
from affray_tui.drawing.theme import WITH_A_BACKGROUND, Theme

Run = tuple[str, str]
"""Text, and the names of its style."""


class Canvas(Widget):
    ALLOW_SELECT = False

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._lines: list[list[Run]] = []
        self.cursor: Offset | None = None
        """Where the cell in the style `cursor` was painted, if there is one."""

    def paint(self, panes: Iterable[Pane], size: Size) -> None:
        """Only the part of a line that changed is sent to the terminal."""
        placed = sorted((pane for pane in panes if pane.area.width > 0), key=lambda pane: pane.area.x)
        old, self._lines = self._lines, [_line(placed, y, size.width) for y in range(size.height)]
        self.cursor = _cursor(self._lines)
        if len(old) != len(self._lines):
            self.refresh()
            return
        pairs = enumerate(zip(old, self._lines, strict=True))
        if changed := [region for y, (was, now) in pairs if was != now and (region := _difference(was, now, y))]:
            self.refresh(*changed)

    def render_line(self, y: int) -> Strip:
        theme = self._theme
        runs = self._lines[y] if y < len(self._lines) else []
        strip = Strip([Segment(theme.glyphs(text), theme.style(style)) for text, style in runs])
        return strip.adjust_cell_length(self.size.width, theme.style("")).simplify()


def _line(panes: list[Pane], y: int, width: int) -> list[Run]:
    runs: list[Run] = []
    column = 0
    for pane in panes:
        if (row := pane.row_at(y)) is None or pane.area.x < column:
            continue
        right = min(pane.area.right, width)
        if right <= pane.area.x:
            continue
        # Every row passes through here, so nothing can run off its pane without an ellipsis.
        row = row.fitted(right - pane.area.x)
        runs.append((" " * (pane.area.x - column), ""))
        runs += [(piece.text, f"{row.fill} {piece.style}".strip()) for piece in row.pieces]
        runs.append((" " * (right - pane.area.x - row.width), row.fill))
        column = right
    runs.append((" " * (width - column), ""))
    return [run for run in runs if run[0]]


def _cursor(lines: list[list[Run]]) -> Offset | None:
    for y, runs in enumerate(lines):
        for place, (_, style) in enumerate(runs):
            if style.endswith("cursor"):
                return Offset(sum(cell_len(text) for text, _ in runs[:place]), y)
    return None


def _difference(was: list[Run], now: list[Run], y: int) -> Region | None:
    """From the first cell that looks different to the last."""
    changed = [x for x, (one, other) in enumerate(zip_longest(_cells(was), _cells(now))) if one != other]
    return Region(changed[0], y, changed[-1] + 1 - changed[0], 1) if changed else None


def _cells(runs: list[Run]) -> list[tuple[object, str]]:
    cells: list[tuple[object, str]] = []
    for text, style in runs:
        if cell_len(text) == len(text) and max(text, default="") < "\u2e80":
            blank = (" ", " ".join(name for name in style.split() if name in WITH_A_BACKGROUND))
            cells += [blank if character == " " else (character, style) for character in text]
        else:
            # A wide character must not be cut in half, so such a run changes whole or not at all.
            cells += [((text, cell), style) for cell in range(cell_len(text))]
    return cells
