"""The one widget, which fills the screen and paints its panes through Textual's Line API.

With a widget for each pane, every question that opened would lay the screen out again and send all of it.
"""

from collections.abc import Iterable
from itertools import zip_longest

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from affray_tui.drawing.look import WITH_A_BACKGROUND, Look
from affray_tui.drawing.pane import Pane

Run = tuple[str, str]
"""Text, and the names of its style."""


class Canvas(Widget):
    ALLOW_SELECT = False

    def __init__(self, look: Look) -> None:
        super().__init__()
        self._look = look
        self._lines: list[list[Run]] = []

    def paint(self, panes: Iterable[Pane], size: Size) -> None:
        """Only the part of a line that changed is sent to the terminal."""
        placed = sorted((pane for pane in panes if pane.area.width > 0), key=lambda pane: pane.area.x)
        old, self._lines = self._lines, [_line(placed, y, size.width) for y in range(size.height)]
        if len(old) != len(self._lines):
            self.refresh()
            return
        pairs = enumerate(zip(old, self._lines, strict=True))
        if changed := [region for y, (was, now) in pairs if was != now and (region := _difference(was, now, y))]:
            self.refresh(*changed)

    def render_line(self, y: int) -> Strip:
        look = self._look
        runs = self._lines[y] if y < len(self._lines) else []
        strip = Strip([Segment(look.glyphs(text), look.style(style)) for text, style in runs])
        return strip.adjust_cell_length(self.size.width, look.style("")).simplify()


def _line(panes: list[Pane], y: int, width: int) -> list[Run]:
    runs: list[Run] = []
    column = 0
    for pane in panes:
        if (row := pane.row_at(y)) is None or pane.area.x < column:
            continue
        runs += [(" " * (pane.area.x - column), "")] * (pane.area.x > column)
        column, right = pane.area.x, min(pane.area.right, width)
        for piece in row.pieces:
            length = cell_len(piece.text)
            text = piece.text if column + length <= right else set_cell_size(piece.text, max(right - column, 0))
            runs += [(text, f"{row.fill} {piece.style}".strip())] * bool(text)
            column = min(column + length, right)
        runs += [(" " * (right - column), row.fill)] * (right > column)
        column = right
    return runs + [(" " * (width - column), "")] * (width > column)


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
