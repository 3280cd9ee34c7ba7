"""Forecasts for a screen, which wants a first figure at once, and a new forecast after each change.

A forecast starts in a thread, since workers take longer to start than a first figure may. The workers then take over,
and are kept for the next change.
"""

import contextlib
import sys
import threading
from collections.abc import Callable

from msgspec.structs import replace

from affray.base import system
from affray.base.errors import AffrayError, Refused, reason_of
from affray.forecast.report import forecast_view
from affray.forecast.simulation import Scenario, simulate
from affray.forecast.tally import Tally
from affray.forecast.workers import Forecast, Workers
from affray.views.chances import ForecastView

_SMALL_FIGHT = 40
"""A fight with more combatants than this can take so long that only killing its worker will stop it in time."""
_FIGHTS_IN_A_FIRST_LOOK = 12
_SWITCH_SECONDS = 0.0005
"""The longest that a key waits for the thread, each time that it needs the interpreter."""


class _FirstLook:
    """A thread that plays a few fights, and starts the workers after the first, since that takes every core."""

    def __init__(self, scenario: Scenario, workers: Workers) -> None:
        self.tally = Tally()
        self.is_wanted = True
        self.thread = threading.Thread(target=self._play, args=(scenario, workers), daemon=True)
        sys.setswitchinterval(_SWITCH_SECONDS)
        self.thread.start()

    def _play(self, scenario: Scenario, workers: Workers) -> None:
        # Whatever goes wrong here goes wrong again when the workers take over, and is reported then.
        with contextlib.suppress(Exception):
            for so_far in simulate(scenario, 0, range(_FIGHTS_IN_A_FIRST_LOOK)):
                copy = Tally()
                copy.add(so_far)
                self.tally = copy
                workers.start()
                if not self.is_wanted:
                    return


class Forecaster:
    """Runs one forecast at a time for a screen, which polls it."""

    def __init__(self) -> None:
        self._subject: object = None
        self._forecast: Forecast | None = None
        self._workers: Workers | None = None
        self._first_look: _FirstLook | None = None
        self._failure = ""
        self._refusal = ""
        """Why the GM's what-if is left out."""

    def of(
        self, subject: object, scenario: Callable[[], Scenario], versus: Callable[[], str] = str, explains: bool = False
    ) -> ForecastView:
        """Return the forecast so far. If `subject` has changed since the last call, start again from `scenario()`."""
        try:
            if subject != self._subject:
                self._drop_forecast()
                self._subject, self._refusal, line = subject, "", ""
                try:
                    line = versus()
                except Refused as refusal:
                    self._refusal = f"That cannot be tried: {reason_of(refusal)}. "
                self._start(scenario(), line, explains)
            if self._forecast:
                if not self._is_starting:
                    self._forecast.collect()
                tallies = self._forecast.tally, self._first_look.tally if self._first_look else Tally()
                view = forecast_view(self._forecast, max(tallies, key=lambda tally: tally.fights))
                return replace(view, verdict=self._refusal + view.verdict)
        except (AffrayError, OSError) as error:
            self.stop()
            self._subject, self._failure = subject, str(error)
        return ForecastView(0, 0, False, self._failure)

    @property
    def _is_starting(self) -> bool:
        look, workers = self._first_look, self._workers
        return bool(look and look.thread.is_alive() and workers and not workers.have_started)

    def _start(self, scenario: Scenario, versus: str, explains: bool) -> None:
        if len(scenario.fight.order) > _SMALL_FIGHT:
            self._forecast = Forecast(scenario, versus=versus)
            return
        self._workers = self._workers or Workers(system.cores())
        self._forecast = Forecast(scenario, workers=self._workers, versus=versus, explains=explains)
        self._first_look = None if self._workers.have_started else _FirstLook(scenario, self._workers)

    def _drop_forecast(self) -> None:
        if self._forecast:
            self._forecast.stop()
        if self._first_look:
            self._first_look.is_wanted = False
        self._subject = self._forecast = self._first_look = None

    def stop(self) -> None:
        self._drop_forecast()
        if self._workers:
            self._workers.stop()
        self._workers = None
