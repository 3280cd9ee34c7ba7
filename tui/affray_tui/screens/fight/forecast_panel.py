"""The forecast that `F` opens in a fight."""

from collections.abc import Callable
from typing import Literal

from msgspec.structs import replace

from affray.seats.protocol import Seat
from affray.views.chances import ForecastView
from affray_tui.drawing.row import Row
from affray_tui.drawing.theme import Theme
from affray_tui.panes.forecast import FIRST_POLL_SECONDS, POLL_SECONDS, forecast_line, forecast_rows
from affray_tui.widgets.menu_screen import MenuScreen

WHAT_IF = "what if "
_KEYS = (("1", "watch a loss"), ("2", "watch a win"), ("3", "what if"))


class ForecastPanel:
    """It opens as a full report. When play goes on, it collapses to one line, which stays up to date."""

    def __init__(
        self, seat: Seat, redraw_on_change: Callable[[float, Callable[[], bool]], object], close_key: str
    ) -> None:
        self._seat = seat
        self._redraw_on_change = redraw_on_change
        self._close_key = close_key
        self._mode: Literal["closed", "report", "line"] = "closed"
        self._what_if = ""

    @property
    def is_open(self) -> bool:
        return self._mode == "report"

    def latest(self) -> ForecastView:
        return self._seat.forecast(self._what_if, self.is_open)

    def compare_with(self, command: str) -> None:
        self._mode, self._what_if = "report", command

    def toggle(self) -> None:
        if self._mode == "report":
            self.close()
        else:
            self._mode = "report"

    def collapse(self) -> None:
        if self._mode == "report":
            self._mode, self._what_if = "line", ""

    def close(self) -> None:
        if self._mode != "closed":
            self._seat.drop_forecast()
        self._mode, self._what_if = "closed", ""

    def rows(self, width: int, max_rows: int, has_keys: bool) -> list[Row]:
        if self._mode == "closed":
            return []
        forecast = self.latest()
        if forecast.running:
            self._redraw_on_change(
                POLL_SECONDS if forecast.played else FIRST_POLL_SECONDS,
                lambda: self._mode == "closed" or self.latest() != forecast,
            )
        if self._mode == "line":
            return [forecast_line(forecast, width)][:max_rows]
        hint = f"{self._close_key} closes"
        rows, keys = forecast_rows(forecast, width, hint), Row(" ")
        for key, label in _KEYS if has_keys else ():
            keys.add(f"{key} ", "key").add(f"{label}  ")
        if len(rows) >= max_rows:
            # The chart of rounds is the first thing to be left out, since the verdict sums it up.
            rows = min(rows, forecast_rows(replace(forecast, tables=forecast.tables[:-1]), width, hint), key=len)
            keys.add(*(("4 ", "key") if has_keys else ("… a taller window shows ", "faint"))).add("the rest")
        return [*rows[: max_rows - 1], keys][:max_rows]


class WholeForecastScreen(MenuScreen):
    def __init__(self, theme: Theme, latest: Callable[[], ForecastView]) -> None:
        super().__init__(theme, "The forecast", lambda width: forecast_rows(latest(), width))

    def on_mount(self) -> None:
        self.set_interval(POLL_SECONDS, self.redraw_soon)
