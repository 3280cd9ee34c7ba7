"""One line of the screen. Text and style are kept apart, so no text is ever read as markup."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from rich.cells import cell_len, chop_cells, set_cell_size

from affray_tui.drawing.theme import printable

Click = Callable[[], object]


class Piece(NamedTuple):
    text: str
    style: str
    click: Click | None = None


class Row:
    def __init__(self, text: str = "", style: str = "", *, fill: str = "", click: Click | None = None) -> None:
        self.pieces: list[Piece] = []
        self.fill = fill
        """A style under the whole width of the row."""
        self.click = click
        self.width = 0
        self.add(text, style)

    def add(self, text: str, style: str = "", click: Click | None = None) -> Row:
        if text := printable(text):
            self.pieces.append(Piece(text, style, click))
            self.width += cell_len(text)
        return self

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    def fitted(self, width: int) -> Row:
        """This row in at most `width` cells. It ends in an ellipsis if anything but blanks had to go."""
        if self.width <= width:
            return self
        loses_text = cell_len(self.text.rstrip(" ")) > width
        room = width - 1 if loses_text else width
        row = Row(fill=self.fill, click=self.click)
        for piece in self.pieces:
            if row.width + cell_len(piece.text) > room:
                row.add(set_cell_size(piece.text, max(room - row.width, 0)), piece.style, piece.click)
                return row.add("…", piece.style, piece.click) if loses_text and width > 0 else row
            row.add(*piece)
        return row

    def extend(self, other: Row) -> Row:
        self.pieces += other.pieces
        self.width += other.width
        return self

    def pad_to(self, column: int) -> Row:
        return self.add(" " * (column - self.width))

    def add_key(self, key: str, label: str, click: Click | None = None, *, faded: bool = False) -> Row:
        return self.add(key, "faint" if faded else "key", click).add(f" {label}", "faint" if faded else "", click)

    def click_at(self, column: int) -> Click | None:
        for piece in self.pieces:
            column -= cell_len(piece.text)
            if column < 0:
                return piece.click or self.click
        return self.click

    def wrapped(self, width: int, indent: int = 1) -> list[Row]:
        """Broken between words. The rows after the first are indented."""
        if self.width <= width or width < indent + 4:
            return [self]
        rows = [Row(fill=self.fill, click=self.click)]
        for piece in self.pieces:
            for word in re.findall(r"\S+|\s+", piece.text):
                for part in chop_cells(word, width - indent):
                    if rows[-1].width + cell_len(part) > width and not part.isspace():
                        rows.append(Row(" " * indent, fill=self.fill, click=self.click))
                    rows[-1].add(part, piece.style, piece.click)
        return rows


def clipped(text: str, width: int) -> str:
    text = printable(text)
    return text if cell_len(text) <= width else set_cell_size(text, max(width - 1, 0)) + "…"


def clipped_start(text: str, width: int) -> str:
    """Keeps the end of the text, which is where one types."""
    text = printable(text)
    if cell_len(text) <= width:
        return text
    text = text[-max(2 * width, 1) :]
    while text and cell_len(text) + 1 > width:
        text = text[1:]
    return f"…{text}"


def clipped_between(parts: Sequence[str], separator: str, width: int) -> str:
    """Joins as many whole parts as fit, since half of a figure would mislead. An ellipsis stands for the rest."""
    if cell_len(whole := separator.join(parts)) <= width:
        return whole
    for count in range(len(parts) - 1, 0, -1):
        if cell_len(text := separator.join(parts[:count]).rstrip() + " …") <= width:
            return text
    return "…" if width > 0 else ""


def clipped_name(name: str, width: int) -> str:
    """Keeps the number at the end, which is what tells one of a kind from another."""
    stem, _, number = name.rpartition(" ")
    if cell_len(name) <= width or not (stem and number.isdigit() and len(number) + 2 < width):
        return clipped(name, width)
    return clipped(f"{stem} ", width - len(number)) + number


def heading(title: str, width: int, aside: str = "", style: str = "strong") -> Row:
    """`─ Title ───── aside ─`"""
    row = Row("─ ", "frame").add(clipped(title, width - 4), style).add(" ")
    tail = Row(f" {aside} ", "faint").add("─", "frame") if aside and row.width + cell_len(aside) + 4 <= width else Row()
    return row.add("─" * (width - row.width - tail.width), "frame").extend(tail)


def divider(height: int) -> list[Row]:
    """Between two panes whose headings are level."""
    return [Row("┬", "frame"), *[Row("│", "frame")] * (height - 1)]


def paragraph(text: str, width: int, style: str = "") -> list[Row]:
    """Our own prose, in which `backquotes` mark what is typed."""
    rows = []
    for line in text.split("\n"):
        row = Row(" ")
        for place, part in enumerate(line.split("`")):
            row.add(part, "strong" if place % 2 else style)
        rows += row.wrapped(width - 1)
    return rows


def plain_paragraph(text: str, width: int, style: str = "") -> list[Row]:
    return [row for line in text.split("\n") for row in Row(f" {line}", style).wrapped(width - 1)]


def flowed(items: Iterable[Row], width: int) -> list[Row]:
    """Items side by side, on as many rows as they need."""
    rows = [Row(" ")]
    for item in items:
        if rows[-1].width > 1 and rows[-1].width + 2 + item.width > width:
            rows.append(Row(" "))
        rows[-1].add("  " if rows[-1].width > 1 else "").extend(item)
    return rows


def key_bar(keys: Sequence[tuple[str, str, str]], width: int, press: Callable[[str], object], kept: int = 2) -> Row:
    """Each is how it is shown, the key, and its label. Those that do not fit are left off before the last `kept`."""
    items = [Row().add_key(shown, label, partial(press, key)) for shown, key, label in keys]
    while len(items) > kept and len(flowed(items, width)) > 1:
        del items[-kept - 1]
    row = flowed(items, width)[0]
    row.fill = "bar"
    return row


def message_rows(message: str, style: str, width: int, most: int = 4) -> list[Row]:
    said = plain_paragraph(message, width, style) if message else []
    return said if len(said) <= most else [*said[: most - 1], Row(" …", style)]


def window(length: int, height: int, wanted: int, top: int) -> int:
    """The first of `height` items to show so that `wanted` is among them, moving from `top` as little as can be."""
    return max(0, min(max(top, wanted - height + 1), wanted, length - height))
