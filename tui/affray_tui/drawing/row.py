"""One row of the screen. Text and style are kept apart, so no text is ever read as markup."""

from __future__ import annotations

import re
from collections.abc import Callable

from msgspec import Struct
from rich.cells import cell_len, chop_cells, set_cell_size

from affray_tui.drawing.text import printable

OnClick = Callable[[], object]


class Piece(Struct, frozen=True):
    """A stretch of a row that has one style."""

    text: str
    style: str
    on_click: OnClick | None = None


class Row:
    """The methods that add to a row also return it, so that calls can be chained."""

    def __init__(self, text: str = "", style: str = "", *, fill: str = "", on_click: OnClick | None = None) -> None:
        self.pieces: list[Piece] = []
        self.fill = fill
        """The style of the whole row, out to the edge of its pane. Each piece's own style is laid over it."""
        self.on_click = on_click
        self.width = 0
        self.add(text, style)

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    def add(self, text: str, style: str = "", on_click: OnClick | None = None) -> Row:
        if text := printable(text):
            self.pieces.append(Piece(text, style, on_click))
            self.width += cell_len(text)
        return self

    def add_key(self, key: str, label: str, on_click: OnClick | None = None) -> Row:
        """Add a key and what it does, such as `u undo`."""
        return self.add(key, "key", on_click).add(f" {label}", "", on_click)

    def extend(self, other: Row) -> Row:
        self.pieces += other.pieces
        self.width += other.width
        return self

    def pad_to(self, column: int) -> Row:
        return self.add(" " * (column - self.width))

    def click_handler_at(self, column: int) -> OnClick | None:
        for piece in self.pieces:
            column -= cell_len(piece.text)
            if column < 0:
                return piece.on_click or self.on_click
        return self.on_click

    def clipped(self, width: int) -> Row:
        """Return this row in at most `width` cells. It ends in an ellipsis if anything but spaces was cut off."""
        if self.width <= width:
            return self
        loses_text = cell_len(self.text.rstrip(" ")) > width
        room = width - 1 if loses_text else width
        row = Row(fill=self.fill, on_click=self.on_click)
        for piece in self.pieces:
            if row.width + cell_len(piece.text) > room:
                row.add(set_cell_size(piece.text, max(room - row.width, 0)), piece.style, piece.on_click)
                return row.add("…", piece.style, piece.on_click) if loses_text and width > 0 else row
            row.add(piece.text, piece.style, piece.on_click)
        return row

    def wrapped(self, width: int, indent: int = 1) -> list[Row]:
        """Break this row between words. The rows after the first are indented."""
        if self.width <= width or width < indent + 4:
            return [self]
        rows = [Row(fill=self.fill, on_click=self.on_click)]
        for piece in self.pieces:
            for word in re.findall(r"\S+|\s+", piece.text):
                for part in chop_cells(word, width - indent):
                    if rows[-1].width + cell_len(part) > width and not part.isspace():
                        rows.append(Row(" " * indent, fill=self.fill, on_click=self.on_click))
                    rows[-1].add(part, piece.style, piece.on_click)
        return rows
