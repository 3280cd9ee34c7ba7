"""A forecast of how a fight will end, drawn as a full report or as one line."""

from itertools import zip_longest

from rich.cells import cell_len

from affray.views.chances import ForecastView, Section
from affray_tui.drawing.blocks import heading, paragraph
from affray_tui.drawing.row import Row
from affray_tui.drawing.text import clip

POLL_SECONDS = 0.1
"""A screen looks this often for news of a forecast that is running."""
FIRST_POLL_SECONDS = 0.025
"""The same, until it has a first figure."""


def forecast_line(forecast: ForecastView, width: int) -> Row:
    headline = f"{forecast.headline}…" if forecast.running else forecast.headline
    return Row(" Forecast  ", "faint").add(clip(headline, width - 12), "note")


def forecast_rows(forecast: ForecastView, width: int, hint: str = "") -> list[Row]:
    """Draw the full report, with as many tables side by side as fit. `hint` goes in the heading."""
    rows = [heading("Forecast", width, " · ".join(filter(None, (_progress(forecast), hint))))]
    rows += paragraph(forecast.verdict or forecast.headline, width, "strong")
    group: list[Section] = []
    for table in forecast.tables:
        if group and sum(map(_table_width, (*group, table))) > width + 1:
            rows += _side_by_side(group)
            group = []
        group.append(table)
    rows += _side_by_side(group)
    if forecast.tactics:
        rows += paragraph(f"Tactics: {forecast.tactics}", width, "faint")
    return rows


def _progress(forecast: ForecastView) -> str:
    if not forecast.fights:
        return ""
    if forecast.running and forecast.played < forecast.fights:
        return f"{forecast.played:,} of {forecast.fights:,} fights"
    return f"{forecast.played:,} fights{', and comparing' if forecast.running else ''}"


def _table_width(table: Section) -> int:
    return max(map(cell_len, (table.title, *table.lines))) + 2


def _side_by_side(tables: list[Section]) -> list[Row]:
    rows = []
    for index, cells in enumerate(zip_longest(*((table.title, *table.lines) for table in tables), fillvalue="")):
        row, column = Row(), 1
        for table, cell in zip(tables, cells, strict=True):
            row.pad_to(column).add(cell, "key" if index == 0 else "")
            column += _table_width(table)
        rows.append(row)
    return rows
