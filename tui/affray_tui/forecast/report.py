"""A forecast, as a page or as one line."""

from collections.abc import Callable
from itertools import zip_longest
from typing import Literal

from rich.cells import cell_len

from affray.seats.protocol import Seat
from affray.views.model import ForecastView, Section
from affray_tui.drawing.row import Row, clipped, heading, plain_paragraph

POLL_SECONDS = 0.15


def _progress(forecast: ForecastView) -> str:
    if not forecast.fights:
        return ""
    return f"{forecast.played:,} of {forecast.fights:,} fights" if forecast.running else f"{forecast.played:,} fights"


def _line(forecast: ForecastView, width: int) -> Row:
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


class ForecastPanel:
    """In a fight: a page, which playing on folds into a line that keeps up."""

    def __init__(self, seat: Seat, redraw_in: Callable[[float], object], key: str) -> None:
        self._seat = seat
        self._redraw_in = redraw_in
        self._key = key
        self._shown: Literal["", "page", "line"] = ""

    def toggle(self) -> None:
        if self._shown == "page":
            self.close()
        else:
            self._shown = "page"

    def fold(self) -> None:
        self._shown = self._shown and "line"

    def close(self) -> None:
        if self._shown:
            self._seat.drop_forecast()
        self._shown = ""

    def rows(self, width: int, room: int) -> list[Row]:
        if not self._shown:
            return []
        forecast = self._seat.forecast()
        if forecast.running:
            self._redraw_in(POLL_SECONDS)
        rows = (
            forecast_rows(forecast, width, f"{self._key} closes") if self._shown == "page" else [_line(forecast, width)]
        )
        return (
            rows if len(rows) <= room else [*rows[: room - 1], Row(" … a taller window shows the rest", "faint")][:room]
        )
