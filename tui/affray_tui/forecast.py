"""A forecast, as a page or as one line."""

from itertools import zip_longest

from rich.cells import cell_len

from affray.views.model import ForecastView, Section
from affray_tui.drawing.row import Row, clipped, heading, plain_paragraph

POLL_SECONDS = 0.15


def _progress(forecast: ForecastView) -> str:
    if not forecast.fights:
        return ""
    return f"{forecast.played:,} of {forecast.fights:,} fights" if forecast.running else f"{forecast.played:,} fights"


def forecast_line(forecast: ForecastView, width: int) -> Row:
    said = clipped(forecast.headline + "…" * forecast.running, width - 12)
    return Row(" Forecast  ", "faint").add(said, "note")


def forecast_rows(forecast: ForecastView, width: int, closing: str = "") -> list[Row]:
    """The tables stand side by side while they fit."""
    rows = [heading("Forecast", width, " · ".join(filter(None, (_progress(forecast), closing))))]
    rows += plain_paragraph(forecast.verdict or forecast.headline, width, "strong")
    shelf: list[Section] = []
    for table in forecast.tables:
        if shelf and sum(map(_width, (*shelf, table))) > width + 1:
            rows += _side_by_side(shelf)
            shelf = []
        shelf.append(table)
    rows += _side_by_side(shelf)
    return rows + (plain_paragraph(f"Tactics: {forecast.tactics}", width, "faint") if forecast.tactics else [])


def _width(table: Section) -> int:
    return max(map(cell_len, (table.title, *table.lines))) + 2


def _side_by_side(tables: list[Section]) -> list[Row]:
    rows = []
    for place, cells in enumerate(zip_longest(*((table.title, *table.lines) for table in tables), fillvalue="")):
        row, column = Row(), 1
        for table, cell in zip(tables, cells, strict=True):
            row.pad_to(column).add(cell, "" if place else "key")
            column += _width(table)
        rows.append(row)
    return rows
