"""The seam between a screen and a table. Only text goes in, and only plain data comes out."""

from collections.abc import Callable, Sequence
from typing import Protocol

from affray.replay.source import ReplaySource
from affray.views.model import Advice, Attendance, Completion, Entry, ForecastView, Handbook, Part, Preview, View


class Seat(Protocol):
    def view(self) -> View: ...

    def log(self, start: int, stop: int) -> list[Entry]:
        """A part of the log, whose length is in the view."""

    def handbook(self) -> Handbook: ...

    def complete(self, text: str) -> Completion: ...

    def advice(self, answers: Sequence[str]) -> Advice:
        """The open question's best answer, and the odds of these answers. With no question, those of these commands."""

    def send(self, line: str, seen: int) -> str:
        """Play a line that was made against view number `seen`, as `Table.do` does."""

    def source(self) -> ReplaySource: ...

    def watch(self, changed: Callable[[], object]) -> None:
        """Have it called, from any thread, when someone else changes the view or the connection changes."""

    def trouble(self) -> str:
        """Why the table cannot be reached just now, or nothing."""

    def notice(self) -> str:
        """News that came after `send` had returned, or nothing. The next command clears it."""

    def stopped_host_save(self) -> str | None:
        """The path of the save, if the table's host has stopped and this user can start it again."""

    def dismissal(self) -> str:
        """Why the seat is gone for good, or nothing."""

    def leave(self) -> None: ...

    def parting(self, affray: str) -> str:
        """What to print on leaving, given the name of the command."""

    # The rest are the GM's.

    def forecast(self) -> ForecastView:
        """As much as is known so far. It runs in the background, and starts again when the fight has moved on."""

    def drop_forecast(self) -> None: ...

    def parts(self, action: int) -> list[Part]:
        """What an amend can change in it."""

    def preview(self, line: str) -> Preview:
        """What an `amend` line would change."""

    def attendance(self) -> Attendance: ...
