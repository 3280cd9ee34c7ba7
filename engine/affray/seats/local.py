"""Seats at a table in this process: a solo GM's seat, and the seats that a host keeps for its clients."""

import contextlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from affray.base.errors import Refused
from affray.base.paths import for_a_shell, path_as_text
from affray.commands.complete import complete
from affray.forecast.forecaster import Forecaster
from affray.forecast.simulation import Scenario
from affray.history.links import fights_up_to
from affray.history.run_action import everyone_asked
from affray.history.tree import action_at
from affray.replay.export import build_export
from affray.replay.retelling import retelling, story_of
from affray.replay.source import HistorySource, ReplaySource
from affray.ruleset.registry import read_only_play
from affray.seats.protocol import Browsers
from affray.table import take_backs
from affray.table.campaign import Mover
from affray.table.file_commands import file_completion
from affray.table.next_fight import fight_to_return_to, left_behind, linked_fights, next_encounter
from affray.table.proposals import read_hero
from affray.table.router import Router
from affray.table.seat_commands import names_in, seat_text
from affray.table.sitting import Sitting
from affray.table.table import (
    Table,
    check_save,
    checked_line,
    history_of,
    pending_notices,
    play_line,
    revision_of,
    take_notices,
)
from affray.views import amend
from affray.views.attendance import Attendance, SeatHolder
from affray.views.between_fights import Handover, Listing
from affray.views.branches import describe
from affray.views.chances import Advice, ForecastView
from affray.views.combatants import CombatantViews
from affray.views.help import handbook
from affray.views.model import Completion, Entry, Handbook, Offer, Reply, View
from affray.views.past import Part, Preview, Retelling, Story
from affray.views.shortcuts import for_those_awaited, gm_shortcuts
from affray.views.viewer import Viewer
from affray.views.visibility import GM, SPECTATOR, Visibility

STALE = "The fight has moved on since you saw it; look again"


class BaseSeat:
    """What the GM's seat and a player's seat share. `visibility` limits what the seat is shown."""

    def __init__(self, table: Table, visibility: Visibility) -> None:
        self.table = table
        self._sit(visibility)

    def _sit(self, visibility: Visibility) -> None:
        self.history = history_of(self.table)
        self.viewer = Viewer(self.history, visibility)
        self._source = HistorySource(self.history, visibility)

    def _offers(self, user: str | None = None) -> tuple[Offer, ...]:
        rules, fight, offers = self.viewer.rules, self.history.head.fight, []
        for one in self.history.proposals.values():
            # An offer may no longer be readable, as when its save was edited.
            with contextlib.suppress(Refused):
                hero = read_hero(one.hero, fight)
                warnings = tuple(rules.warnings(hero.sheet, True, fight.house_rules))
                view = CombatantViews(rules, self.viewer.visibility if user is None else SPECTATOR).alone(hero, fight)
                offers += [Offer(one.user, view, warnings)] if user in (None, one.user) else []
        return tuple(offers)

    def retelling(self, for_players: bool, whole_campaign: bool) -> Retelling:
        # A player is told what a spectator would be, so that they can pass it on to anyone.
        visibility, gaps = GM if self.viewer.visibility.gm and not for_players else SPECTATOR, list[str]()
        fights = (
            fights_up_to(self.history, self.table._absolute_path, gaps.append) if whole_campaign else [self.history]
        )
        return retelling([build_export(Viewer(one, visibility), waits=False) for one in fights], gaps)

    def previously(self) -> Story | None:
        fights = fights_up_to(self.history, self.table._absolute_path, lambda _: None, most=2)
        # A fight that has only just begun has no story yet.
        latest = next((one for one in reversed(fights) if one.head.fight.ended or one.head.fight.round > 1), fights[0])
        return story_of(build_export(Viewer(latest, SPECTATOR), waits=False), 3) if fights[1:] else None

    def log(self, start: int, stop: int) -> list[Entry]:
        return self.viewer.log.entries(start, stop)

    def advice(self, answers: Sequence[str]) -> Advice:
        return self.viewer.advice(answers)

    def source(self) -> ReplaySource:
        return self._source


class LocalSeat(BaseSeat):
    """A GM's seat. Unless `allow_files` is true, no command may read or write a file."""

    def __init__(self, table: Table, allow_files: bool = True) -> None:
        super().__init__(table, GM)
        self._allow_files = allow_files
        self._forecaster = Forecaster()

    def _follow_the_table(self) -> None:
        if self.history is not history_of(self.table):
            self._sit(GM)

    def view(self) -> View:
        self._follow_the_table()
        history, path = self.history, self.table._absolute_path
        head, take_back = history.head, take_backs.for_the_gm(history)
        return replace(
            self.viewer.view(),
            number=revision_of(self.table),
            saved=path is not None,
            save=path_as_text(path) if path else None,
            notice=". ".join(pending_notices(self.table)) if self._allow_files else "",
            shortcuts=(
                *for_those_awaited(everyone_asked(history, head), head.fight),
                *gm_shortcuts(head, self.viewer.question_to_answer(), is_asked=bool(take_back)),
            ),
            take_back=take_back,
            undo=self._describe_undo(),
            redo=self._describe_redo(),
            offers=self._offers(),
        )

    def _describe_undo(self) -> str | None:
        """Describe what undo would take back, or return None if there is nothing."""
        head = self.history.head
        if self.history.branched_from:
            return "the return to that branch"
        if head.amends and not head.number and head.fight.in_camp:
            return "making camp"
        if head.amend_to_undo:
            return "the amend"
        return describe(head) if head.parent or head.before_answer else None

    def _describe_redo(self) -> str | None:
        undone = self.history.undone
        if undone is None:
            return None
        return "the amend" if undone.action.amends is self.history.head else describe(undone.action)

    def handbook(self) -> Handbook:
        return handbook(self.viewer.rules, self.history.head.fight)

    def complete(self, text: str) -> Completion:
        fight = self.history.head.fight
        words = complete(read_only_play(fight), self.viewer.question_to_answer(), text)
        files = file_completion(text, fight) if self._allow_files else None
        return words if files is None else replace(files, usage=words.usage, reading=words.reading)

    def send(self, line: str, seen: int) -> Reply:
        if seen != revision_of(self.table):
            raise Refused(STALE)
        return self.play(line)

    def play(self, line: str) -> Reply:
        reply = play_line(self.table, line, self._allow_files)
        self._follow_the_table()
        return reply

    def next_fights(self) -> list[Listing]:
        self._require_files()
        return linked_fights(self.history)

    def handover(self, file: str) -> Handover:
        self._require_files()
        warnings: list[str] = []
        encounter, fight = next_encounter(self.history, file, warnings.append), self.history.head.fight
        views = CombatantViews(self.viewer.rules, GM)
        party = tuple(views.alone(one, fight) for one in encounter.combatants if one.identity)
        returns, went_on = fight_to_return_to(self.history, encounter) is not None, self.history.went_on
        if went_on and not returns:
            warnings.append(f"This starts afresh. What you played in {went_on[0].title} stays in its old save")
        return Handover(encounter.title, encounter.notes, party, left_behind(fight), tuple(warnings), returns)

    def _require_files(self) -> None:
        if not self._allow_files:
            raise Refused("Only the user who hosts the table can open another fight")
        check_save(self.table)

    def forecast(self, what_if: str = "", explains: bool = False) -> ForecastView:
        history, head = self.history, self.history.head
        router = Router(Sitting(history, None), Mover(), self._allow_files)
        versus = partial(router.what_if, checked_line(what_if), history.fight_without_open_action) if what_if else str
        return self._forecaster.of(
            (head, what_if, explains), partial(Scenario.of_action, history, head), versus, explains
        )

    def drop_forecast(self) -> None:
        self._forecaster.stop()

    def parts(self, action: int) -> list[Part]:
        return amend.parts(self.history, action_at(self.history.actions, action))

    def preview(self, line: str) -> Preview:
        amendment = Router(Sitting(self.history, None), Mover(), self._allow_files).amendment(
            checked_line(line).partition(" ")[2]
        )
        return amend.preview(self.history, amendment)

    def attendance(self) -> Attendance:
        seats, fight = self.history.seats, self.history.head.fight
        holders = (SeatHolder(user, seat_text(seat, fight), 0, names_in(seat, fight)) for user, seat in seats.items())
        return Attendance(None, tuple(holders))

    def browsers(self) -> Browsers:
        raise Refused("Open this fight to others first")

    def offers_to_close(self) -> bool:
        return False

    def close_table(self) -> None:
        """Do nothing, because this table ends when the seat is left."""

    def watch(self, changed: Callable[[], object]) -> None:
        """Do nothing, because nobody else can change this table."""

    def connection_problem(self) -> str:
        return ""

    def notice(self) -> str:
        return ""

    def stopped_host_save(self) -> str | None:
        return None

    def end_reason(self) -> str:
        return ""

    def exit_message(self, affray: str) -> str:
        command = f"{for_a_shell(affray)} run {for_a_shell(self.table.path or Path())}"
        return ". ".join((*take_notices(self.table), f"Your fight is saved. To continue: {command}"))

    def leave(self) -> None:
        self._forecaster.stop()
        self.table.close()
