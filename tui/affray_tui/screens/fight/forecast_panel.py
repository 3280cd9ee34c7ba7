"""The forecast that `F` opens in a fight."""

from collections.abc import Callable
from typing import Literal

from msgspec.structs import replace

from affray.seats.protocol import Seat
from affray_tui.drawing.row import Row
from affray_tui.panes.forecast import FIRST_POLL_SECONDS, POLL_SECONDS, forecast_line, forecast_rows


class ForecastPanel:
    """It opens as a full report. When play goes on, it collapses to one line, which stays up to date."""

    def __init__(
        self, seat: Seat, redraw_on_change: Callable[[float, Callable[[], bool]], object], close_key: str
    ) -> None:
        self._seat = seat
        self._redraw_on_change = redraw_on_change
        self._close_key = close_key
        self._mode: Literal["closed", "report", "line"] = "closed"

    def toggle(self) -> None:
        if self._mode == "report":
            self.close()
        else:
            self._mode = "report"

    def collapse(self) -> None:
        if self._mode == "report":
            self._mode = "line"

    def close(self) -> None:
        if self._mode != "closed":
            self._seat.drop_forecast()
        self._mode = "closed"

    def rows(self, width: int, max_rows: int) -> list[Row]:
        if self._mode == "closed":
            return []
        forecast = self._seat.forecast()
        if forecast.running:
            self._redraw_on_change(
                POLL_SECONDS if forecast.played else FIRST_POLL_SECONDS,
                lambda: self._mode == "closed" or self._seat.forecast() != forecast,
            )
        if self._mode == "line":
            return [forecast_line(forecast, width)][:max_rows]
        hint = f"{self._close_key} closes"
        rows = forecast_rows(forecast, width, hint)
        if len(rows) <= max_rows:
            return rows
        # The chart of rounds is the first thing to be left out, since the verdict sums it up.
        shorter = forecast_rows(replace(forecast, tables=forecast.tables[:2]), width, hint)
        rows = shorter if len(shorter) < len(rows) else rows
        return [*rows[: max_rows - 1], Row(" … a taller window shows the rest", "faint")][:max_rows]
