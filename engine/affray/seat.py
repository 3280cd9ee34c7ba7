"""The seam between a screen and a table. Only text goes in, and only plain data comes out."""

from collections.abc import Sequence
from functools import partial
from typing import Protocol

from affray.commands.complete import complete
from affray.errors import Refused
from affray.forecast.report import Forecaster
from affray.forecast.simulation import Scenario
from affray.log.acting import open_question
from affray.rules import glance
from affray.table import Table, history_of
from affray.views.handbook import handbook
from affray.views.model import Advice, Completion, Entry, ForecastView, Handbook, View
from affray.views.viewer import Viewer


class Seat(Protocol):
    def view(self) -> View: ...

    def log(self, start: int, stop: int) -> list[Entry]:
        """A part of the log, whose length is in the view."""

    def handbook(self) -> Handbook: ...

    def complete(self, text: str) -> Completion: ...

    def advice(self, answers: Sequence[str]) -> Advice:
        """The open question's best answer, and the odds of these."""

    def forecast(self) -> ForecastView:
        """As much as is known so far. It runs in the background, and starts again when the fight has moved on."""

    def drop_forecast(self) -> None: ...

    def send(self, line: str, seen: int) -> str:
        """Play a line that was made against view number `seen`, as `Table.do` does."""

    def leave(self) -> None: ...


class LocalSeat:
    """The GM's seat at a table in this process."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._history = history_of(table)
        self._viewer = Viewer(self._history)
        self._forecaster = Forecaster()

    def view(self) -> View:
        path = self._table.path
        return self._viewer.view(save=str(path) if path else None)

    def log(self, start: int, stop: int) -> list[Entry]:
        return self._viewer.log(start, stop)

    def handbook(self) -> Handbook:
        return handbook(self._viewer.rules, self._history.head.fight)

    def complete(self, text: str) -> Completion:
        head = self._history.head
        return complete(glance(head.fight), open_question(self._history, head), text)

    def advice(self, answers: Sequence[str]) -> Advice:
        return self._viewer.advice(answers)

    def forecast(self) -> ForecastView:
        head = self._history.head
        return self._forecaster.of(head, partial(Scenario.of_action, self._history, head))

    def drop_forecast(self) -> None:
        self._forecaster.stop()

    def send(self, line: str, seen: int) -> str:
        if seen != self._history.length:
            raise Refused("The fight has moved on since you saw it; look again, and resend")
        return self._table.do(line)

    def leave(self) -> None:
        self._forecaster.stop()
        self._table.close()
