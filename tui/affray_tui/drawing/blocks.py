"""The rows that many screens are built from: headings, paragraphs, lists and messages."""

from collections.abc import Iterable

from rich.cells import cell_len

from affray_tui.drawing.row import OnClick, Row
from affray_tui.drawing.text import clip


def title_bar(title: str) -> Row:
    return Row(f" {title}", "key", fill="bar")


def heading(title: str, width: int, aside: str = "", style: str = "strong") -> Row:
    """Draw `─ Title ───── aside ─`. The aside is left out if it does not fit."""
    row = Row("─ ", "frame").add(clip(title, width - 4), style).add(" ")
    end = Row()
    if aside and cell_len(aside) <= room_for_aside(title, width):
        end.add(f" {aside} ", "faint").add("─", "frame")
    return row.add("─" * (width - row.width - end.width), "frame").extend(end)


def room_for_aside(title: str, width: int) -> int:
    """Return the width of the longest aside that fits in a heading with this title."""
    return width - cell_len(clip(title, width - 4)) - 7


def title_fits(title: str, width: int) -> bool:
    """Return whether a heading can show this title whole."""
    return cell_len(title) + 4 <= width


def divider(height: int) -> list[Row]:
    """Draw the vertical line between two panes whose headings are on the same row."""
    return [Row("┬", "frame"), *[Row("│", "frame")] * (height - 1)]


def paragraph(text: str, width: int, style: str = "") -> list[Row]:
    """Wrap text exactly as it is written."""
    return [row for line in text.split("\n") for row in Row(f" {line}", style).wrapped(width - 1)]


def help_paragraph(text: str, width: int, style: str = "") -> list[Row]:
    """Wrap help text, in which `backquotes` mark the words to type. Those words are drawn in bold."""
    rows = []
    for line in text.split("\n"):
        row = Row(" ")
        for index, part in enumerate(line.split("`")):
            is_quoted = index % 2 == 1
            row.add(part, "strong" if is_quoted else style)
        rows += row.wrapped(width - 1)
    return rows


def message_rows(message: str, style: str, width: int, max_rows: int = 4) -> list[Row]:
    """Wrap a message. An empty message takes no rows, and a message that is too long ends in an ellipsis."""
    rows = paragraph(message, width, style) if message else []
    return rows if len(rows) <= max_rows else [*rows[: max_rows - 1], Row(" …", style)]


def list_row(is_marked: bool, on_click: OnClick) -> Row:
    """Start a row of a list. The marked row has an arrow and a highlight."""
    if is_marked:
        return Row(" ▸ ", "key", fill="highlight", on_click=on_click)
    return Row("   ", "key", on_click=on_click)


def flow(items: Iterable[Row], width: int) -> list[Row]:
    """Put items side by side, on as many rows as they need."""
    rows = [Row(" ")]
    for item in items:
        if rows[-1].width > 1 and rows[-1].width + 2 + item.width > width:
            rows.append(Row(" "))
        if rows[-1].width > 1:
            rows[-1].add("  ")
        rows[-1].extend(item)
    return rows
