"""Shows our own rows, such as a sheet or a map, among Textual's widgets."""

from collections.abc import Callable

from rich.text import Text
from textual.widgets import Static

from affray_tui.drawing.row import Row
from affray_tui.drawing.theme import Theme


def text_of(row: Row, theme: Theme) -> Text:
    """Return the row as text that is never read as markup. The widget's own background shows through."""
    text = Text(no_wrap=True, overflow="ellipsis", end="")
    for piece in row.pieces:
        text.append(piece.text, theme.style_over(f"{row.fill} {piece.style}"))
    return text


class RowsView(Static):
    DEFAULT_CSS = "RowsView { width: 1fr; text-wrap: nowrap; text-overflow: ellipsis; }"

    def __init__(self, theme: Theme, rows: Callable[[int], list[Row]], id: str | None = None) -> None:
        """`rows` draws them at a given width."""
        super().__init__(id=id)
        self._theme = theme
        self._rows = rows
        self._shown: tuple[int, Text] | None = None

    def on_resize(self) -> None:
        if self._shown is None or self._shown[0] != self.size.width:
            self.redraw()

    def redraw(self) -> None:
        if width := self.size.width:
            text = Text("\n").join(text_of(row.clipped(width), self._theme) for row in self._rows(width))
            if (width, text) != self._shown:
                self._shown = width, text
                self.update(text)
