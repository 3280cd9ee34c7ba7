"""The one widget. It paints rows through Textual's Line API, so 500 combatants cost what the visible few do."""

from collections.abc import Callable
from itertools import zip_longest

from rich.segment import Segment
from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from affray_tui.drawing.look import Look
from affray_tui.drawing.row import Row


class Pane(Widget):
    ALLOW_SELECT = False

    def __init__(self, look: Look, name: str, on_wheel: Callable[[int], object] = lambda _: None) -> None:
        super().__init__(id=name)
        self._look = look
        self._on_wheel = on_wheel
        self._area: Region | None = None
        self._rows: list[Row] = []
        self._strips: list[Strip] = []

    def place(self, area: Region, rows: list[Row]) -> None:
        """Show these rows there. Only rows that changed are sent to the terminal."""
        self._rows = rows[: max(area.height, 0)]
        old, self._strips = self._strips, [self._strip(row, area.width) for row in self._rows]
        if area != self._area:
            self._area = area
            self.display = area.width > 0 and area.height > 0
            self.styles.offset = (area.x, area.y)
            self.styles.width, self.styles.height = max(area.width, 0), max(area.height, 0)
            self.refresh()
            return
        for y, (was, now) in enumerate(zip_longest(old, self._strips)):
            if was is None or now is None or list(was) != list(now):
                self.refresh(Region(0, y, area.width, 1))

    def render_line(self, y: int) -> Strip:
        base = self._look.style("")
        strip = self._strips[y] if y < len(self._strips) else Strip.blank(0)
        return strip.adjust_cell_length(self.size.width, base)

    def on_click(self, event: events.Click) -> None:
        if 0 <= event.y < len(self._rows) and (click := self._rows[event.y].click_at(event.x)):
            click()

    def on_mouse_scroll_up(self) -> None:
        self._on_wheel(-1)

    def on_mouse_scroll_down(self) -> None:
        self._on_wheel(1)

    def _strip(self, row: Row, width: int) -> Strip:
        look = self._look
        segments = [Segment(look.glyphs(piece.text), look.style(f"{row.fill} {piece.style}")) for piece in row.pieces]
        return Strip(segments).adjust_cell_length(max(width, 0), look.style(row.fill)).simplify()
