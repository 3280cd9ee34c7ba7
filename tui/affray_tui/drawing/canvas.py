"""The app's only widget. It fills the screen, and paints the screen's panes through Textual's Line API.

If each pane were a widget, Textual would lay out and send the whole screen again whenever a question opened.
"""

from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, starmap
from operator import ne

from rich.cells import cell_len
from rich.segment import Segment
from textual.geometry import Offset, Region, Size
from textual.strip import Strip
from textual.widget import Widget

from affray_tui.drawing.pane import Pane
from affray_tui.drawing.theme import STYLES_VISIBLE_ON_SPACES, Theme

StyledText = tuple[str, str]
"""Some text, and the names of its styles."""

_FIRST_WIDE_BLOCK = "\u2e80"
"""The East Asian characters, which are two cells wide, start here."""


class Canvas(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = "Canvas { width: 100%; height: 100%; }"

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._lines: list[list[StyledText]] = []
        self._strip = lru_cache(maxsize=512)(self._make_strip)
        self.cursor: Offset | None = None
        """The position of the cell that was painted in the style `cursor`, if there is one."""

    def paint(self, panes: Iterable[Pane], size: Size) -> None:
        """Paint the panes. Only the part of each line that changed is sent to the terminal."""
        left_to_right = sorted((pane for pane in panes if pane.area.width > 0), key=lambda pane: pane.area.x)
        old_lines = self._lines
        self._lines = [_screen_line(left_to_right, y, size.width) for y in range(size.height)]
        self.cursor = _find_cursor(self._lines)
        if len(old_lines) != len(self._lines):
            self.refresh()
            return
        pairs = enumerate(zip(old_lines, self._lines, strict=True))
        if changed := [region for y, (old, new) in pairs if old != new and (region := _changed_region(old, new, y))]:
            self.refresh(*changed)

    def render_lines(self, crop: Region) -> list[Strip]:
        """Textual's own method looks for borders and padding on every line, and a canvas has none."""
        lines, width = self._lines, self.size.width
        strips = (self._strip(tuple(lines[y]) if y < len(lines) else (), width) for y in crop.line_range)
        return [strip.crop(crop.x, crop.right) for strip in strips]

    def _make_strip(self, line: tuple[StyledText, ...], width: int) -> Strip:
        theme = self._theme
        strip = Strip([Segment(theme.glyphs(text), theme.style(style)) for text, style in line])
        strip = strip.adjust_cell_length(width, theme.style("")).simplify()
        for one in self.get_line_filters():
            strip = strip.apply_filter(one, self.background_colors[1])
        return strip


def _screen_line(panes: list[Pane], y: int, width: int) -> list[StyledText]:
    line: list[StyledText] = []
    column = 0
    for pane in panes:
        if (row := pane.row_at(y)) is None or pane.area.x < column:
            continue
        right = min(pane.area.right, width)
        if right <= pane.area.x:
            continue
        # Every row is clipped here, so any row that is too wide for its pane ends in an ellipsis.
        row = row.clipped(right - pane.area.x)
        line.append((" " * (pane.area.x - column), ""))
        line += [(piece.text, f"{row.fill} {piece.style}".strip()) for piece in row.pieces]
        line.append((" " * (right - pane.area.x - row.width), row.fill))
        column = right
    line.append((" " * (width - column), ""))
    return [(text, style) for text, style in line if text]


def _find_cursor(lines: list[list[StyledText]]) -> Offset | None:
    for y, line in enumerate(lines):
        for index, (_, style) in enumerate(line):
            if "cursor" in style and "cursor" in style.split():
                return Offset(sum(cell_len(text) for text, _ in line[:index]), y)
    return None


def _changed_region(old: list[StyledText], new: list[StyledText], y: int) -> Region | None:
    """Return the stretch of the line from the first cell that looks different to the last."""
    before, after = _cells(old), _cells(new)
    differs = [*map(ne, before, after), *[True] * abs(len(before) - len(after))]
    if True not in differs:
        return None
    first = differs.index(True)
    return Region(first, y, len(differs) - differs[::-1].index(True) - first, 1)


def _cells(line: list[StyledText]) -> list[tuple[object, str]]:
    """Return one value for each cell. Two cells that have equal values look the same."""
    return [*chain.from_iterable(starmap(_cells_of, line))]


@lru_cache(maxsize=2048)
def _cells_of(text: str, style: str) -> list[tuple[object, str]]:
    if cell_len(text) == len(text) and max(text, default="") < _FIRST_WIDE_BLOCK:
        space = (" ", " ".join(name for name in style.split() if name in STYLES_VISIBLE_ON_SPACES))
        return [space if character == " " else (character, style) for character in text]
    # A wide character must not be cut in half, so text that contains one is sent whole or not at all.
    return [((text, cell), style) for cell in range(cell_len(text))]
