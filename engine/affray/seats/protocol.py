"""The interface between a screen and a table. Only text goes in, and only plain data comes out."""

from collections.abc import Callable, Sequence
from typing import Protocol

from affray.replay.source import ReplaySource
from affray.views.attendance import Attendance, Network
from affray.views.between_fights import Handover, Listing
from affray.views.chances import Advice, ForecastView
from affray.views.model import Completion, Entry, Handbook, Reply, View
from affray.views.past import Part, Preview, Retelling, Story


class Browsers(Protocol):
    """What the owner of a shared table can do about browsers. A `guest` is a name such as `guest sam`."""

    def networks(self) -> list[Network]: ...

    def open_web(self, host: str, public_url: str) -> None:
        """Start listening at one of the machine's addresses, or with no `host` on loopback."""

    def close_web(self) -> None:
        """Stop listening, and end the table's code. Seats and links last."""

    def link_for(self, guest: str) -> str:
        """Return the link that opens this guest's seat. It stays the same until it is revoked."""

    def revoke_link(self, guest: str) -> bool:
        """Return whether the guest had a link."""

    def let_in(self, number: int, seat: str) -> str:
        """Accept the request of that number. `seat` is what follows the name in a `seat` command."""

    def hand_over(self, number: int, guest: str) -> str:
        """Accept the request of that number by giving it the seat of one of its namesakes."""

    def turn_away(self, number: int) -> None: ...


class Seat(Protocol):
    def view(self) -> View:
        """Return the fight as this seat may see it now."""

    def log(self, start: int, stop: int) -> list[Entry]:
        """Return the log's entries from `start` up to `stop`. The view has the log's length."""

    def handbook(self) -> Handbook:
        """Return the commands, house rules and rulings, for the help screen."""

    def complete(self, text: str) -> Completion:
        """Return the ways to complete a half-typed line."""

    def advice(self, answers: Sequence[str]) -> Advice:
        """Return the best answer to the open question, and the odds of each of `answers`.

        If no question is open, `answers` are commands.
        """

    def send(self, line: str, seen: int) -> Reply:
        """Play a line, as `Table.do` does. It is refused if the view has changed since view number `seen`."""

    def retelling(self, for_players: bool, whole_campaign: bool) -> Retelling:
        """Return the short recap. Only a GM can have one that is not for players."""

    def previously(self) -> Story | None:
        """In a campaign, return the players' story of what was last played."""

    def source(self) -> ReplaySource:
        """Return this fight as a source for the replay screen."""

    def watch(self, changed: Callable[[], object]) -> None:
        """Have `changed` called, from any thread, when someone else changes the view or the connection changes."""

    def connection_problem(self) -> str:
        """Return why the table cannot be reached just now, or an empty string."""

    def notice(self) -> str:
        """Return any message that arrived after `send` had returned. The next command clears it."""

    def stopped_host_save(self) -> str | None:
        """Return the save's path if the table's host has stopped and this user can start it again."""

    def end_reason(self) -> str:
        """Return why the host has ended this seat for good, or an empty string."""

    def leave(self) -> None: ...

    def exit_message(self, affray: str) -> str:
        """Return what to print after leaving. `affray` is the name by which the user runs Affray."""

    # Only a GM's seat has the methods below.

    def forecast(self, what_if: str = "", explains: bool = False) -> ForecastView:
        """Return the forecast so far, compared with the fight after any command in `what_if`.

        It runs in the background, and starts again when the fight or the command has changed.
        """

    def drop_forecast(self) -> None:
        """Stop the forecast, if one is running."""

    def parts(self, action: int) -> list[Part]:
        """Return the parts of this action that an amend can change."""

    def preview(self, line: str) -> Preview:
        """Return what an `amend` line would change, without playing it."""

    def next_fights(self) -> list[Listing]:
        """List the encounters that this one names as its next."""

    def handover(self, file: str) -> Handover:
        """Return what `then FILE` would do, without doing it."""

    def attendance(self) -> Attendance:
        """Return who has a seat, and who is connected or waiting."""

    def browsers(self) -> Browsers: ...

    def offers_to_close(self) -> bool:
        """Return whether quitting should ask to close the table, which its owner may not know stays open."""

    def close_table(self) -> None:
        """End the host, and so every seat. The fight stays in its save."""
