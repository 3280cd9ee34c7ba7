"""The fight screen's state, and everything that changes it: sending a line, someone else's move, and selecting."""

import time
from collections.abc import Callable

from msgspec.structs import replace

from affray.base.errors import AffrayError, Overrulable
from affray.base.text import quoted
from affray.battlefield import grid
from affray.battlefield.grid import Point
from affray.frontend.picks import Pickable
from affray.seats.protocol import Seat
from affray.views.captions import kind_and_number
from affray.views.model import Completion, Shortcut, View
from affray_tui.panes.board import Board
from affray_tui.panes.log import LogPane
from affray_tui.panes.question import OpenQuestion
from affray_tui.screens.fight.foe_picker import IN_THIS_FIGHT, FoePicker
from affray_tui.screens.fight.forecast_panel import WHAT_IF, ForecastPanel
from affray_tui.screens.fight.name_picker import NamePicker
from affray_tui.screens.fight.options import AppActions, Preferences
from affray_tui.screens.fight.square_picker import SquarePicker
from affray_tui.widgets.line_editor import LineEditor
from affray_tui.widgets.pane_screen import PaneScreen

_DICE_MODE_MESSAGES = {
    "auto": "The app rolls every die",
    "typed": "The table rolls: type the faces, or press Enter to let the app roll once",
    "heroes": "Players roll for their heroes, and the app rolls for everyone else",
}
_NEVER_REPEATED = (
    *("undo", "redo", "cancel", "dismiss", "amend", "branch", "then", "previous"),
    *("accept", "propose", "allow", "deny"),
)
_REACTION_SECONDS = 0.4
"""A key that comes this soon after someone else has answered was meant for the previous question."""


class FightController:
    def __init__(self, screen: PaneScreen, seat: Seat, preferences: Preferences, actions: AppActions) -> None:
        self.screen = screen
        self.seat = seat
        self.preferences = preferences
        self.keymap = preferences.keymap
        self.actions = actions
        self.view = seat.view()
        self.question: OpenQuestion | None = None
        self.picker: NamePicker | None = None
        self.square_picker: SquarePicker | None = None
        self._foe_picker: FoePicker | None = None
        self.last_command = self._unfinished_command = ""
        self.command_line = LineEditor(self._complete)
        self.forecast = ForecastPanel(seat, screen.redraw_on_change, self.keymap.label("forecast"))
        log = LogPane(seat.log, self._marked_line_hint())
        self.board = Board(self.view, log, seat.handbook, self._click_combatant, self._click_square, screen.lay_out)
        self.refused_line: str | None = None
        """The line that a rule has just refused, which the next key may force."""
        self.has_unpainted_move = False
        """True if someone else has played since the screen was last painted."""
        self._connection_problem = ""
        self._reaction_deadline = 0.0
        self._must_select_target = False
        self._load_view()

    @property
    def is_gm(self) -> bool:
        return self.view.role == "gm"

    @property
    def someone_just_answered(self) -> bool:
        return time.monotonic() < self._reaction_deadline

    def _marked_line_hint(self) -> str:
        label = self.keymap.label
        hint = f"{label('help')} explains · {label('log')} leaves"
        return f"{label('amend')} amends · {hint}" if self.is_gm else hint

    def _load_view(self, after_own_move: bool = True) -> None:
        """After someone else's move, the user keeps their selection, their marks and their place in the log."""
        view = self.seat.view()
        if view.fight_number != self.view.fight_number:
            after_own_move, self.last_command, self._unfinished_command = True, "", ""
        self.view = view = replace(view, shortcuts=self.keymap.rebind(view.shortcuts))
        if view.question is None:
            self.question = None
        elif after_own_move or self.question is None or self.question.view != view.question:
            self.question = OpenQuestion(view.question, self.send, self.seat.advice)
        self.refused_line = None
        if after_own_move or view.question:
            self.picker = None
        if after_own_move or view.waiting or not view.exploring:
            self.square_picker = None
        self.board.show(view, keep_selection=not after_own_move)
        self.board.log.reload(view.log_length, keep_position=not after_own_move)
        self._must_select_target = True
        if after_own_move:
            self.forecast.collapse()

    # Sending lines

    def send(self, line: str) -> bool:
        """Send a line to the table, and show the reply or the refusal. Return whether the line was played."""
        try:
            self.send_or_raise(line)
        except AffrayError as error:
            self.screen.show_message(str(error), "error")
            return False
        return True

    def send_or_raise(self, line: str) -> str:
        """Send a line, and show and return the reply. Other screens use this, so that they can show a refusal."""
        before = self.view
        try:
            reply = self.seat.send(line, before.number)
        except Overrulable as refusal:
            self.refused_line = line
            key = "Ctrl-F" if self.command_line.is_open else self.keymap.label("force")
            raise AffrayError(f"{refusal.reason}. {key} overrules") from None
        except AffrayError:
            self.catch_up()
            raise
        self.command_line.close()
        self._note_for_repeat(line, before)
        self._load_view()
        if self._unfinished_command and not self.view.question:
            self.last_command, self._unfinished_command = self._unfinished_command, ""
        self._connection_problem = self.seat.connection_problem()
        if self.view.dice != before.dice:
            message = _DICE_MODE_MESSAGES[self.view.dice]
        else:
            message = reply.text or self._describe_history_change(line.strip().lower(), before)
        is_warning = reply.warnings or self._connection_problem
        # A request to take something back has a bar of its own.
        self.screen.show_message("" if message == self.view.take_back else message, "warning" if is_warning else "note")
        return message

    def _note_for_repeat(self, line: str, before: View) -> None:
        """A command counts once it is finished, so one that is canceled is not repeated."""
        verb = line.lower().removeprefix("force ").partition(" ")[0]
        if verb in _NEVER_REPEATED or (verb == "back" and not self.seat.view().waiting):
            self._unfinished_command = ""
        elif not before.question and verb not in ("back", "dice"):
            self._unfinished_command = line

    def _describe_history_change(self, command: str, before: View) -> str:
        if command == "undo":
            return f"Undone: {before.undo or 'the action'}"
        if command == "redo":
            return f"Redone: {before.redo}"
        if command == "cancel" and self.view.redo and self.view.redo == before.undo:
            return f"Canceled; {self.keymap.label('redo')} brings it back"
        return ""

    def repeat(self) -> None:
        if self.last_command:
            self.send(self.last_command)
        else:
            self.screen.show_message("There is no command to repeat yet", "faint")

    def accept_answer(self) -> None:
        """Give the marked answer to the open question."""
        question = self.question
        if question and question.answer:
            self.send(question.answer)
        elif question and question.cursor:
            message = "Out of reach"
            if self.is_gm and not question.view.area:
                cancel, command = self.keymap.label("cancel"), self.keymap.label("command")
                message += f". To overrule, press {cancel} and type {command}force move {grid.square(question.cursor)}"
            self.screen.show_message(message, "error")

    # A shared table

    def catch_up(self) -> None:
        """Show what has changed at the table: someone else may have played, or the connection may have changed."""
        before, problem = self.view, self.seat.connection_problem()
        if problem != self._connection_problem:
            self._connection_problem = problem
            self.screen.clear_message()
        if self.seat.view().number == before.number:
            return
        self._load_view(after_own_move=False)
        self.screen.clear_message()
        self.has_unpainted_move = True
        view = self.view
        if view.fight_number != before.fight_number:
            self.screen.show_message(f"The table is now at {view.title}")
        elif before.offers and not view.offers and not self.is_gm:
            hero = before.offers[0].hero.name
            self.screen.show_message(f"The GM has {'accepted' if hero in view.own else 'declined'} {hero}")
        if before.question and before.question != view.question:
            self._reaction_deadline = time.monotonic() + _REACTION_SECONDS
            if self.command_line.is_open and self.command_line.text.startswith("roll"):
                self.command_line.close()
                self.screen.show_message("Someone else has answered that question")
        if not before.is_up_to_them or (view.question, view.turn) != (before.question, before.turn):
            self.ring_if_awaited()

    def ring_if_awaited(self) -> None:
        """Ring the bell if the table is waiting for this player."""
        if self.view.is_up_to_them and self.preferences.bell:
            self.screen.app.bell()

    def can_restart_host(self) -> bool:
        return bool(self.actions.restart_host and self.seat.stopped_host_save())

    def restart_host(self) -> None:
        try:
            if self.actions.restart_host:
                self.actions.restart_host()
        except AffrayError as error:
            self.screen.show_message(str(error), "error")
        else:
            self.screen.show_message("The host has started. Reconnecting")

    # Marking and selecting

    def move_mark(self, step: int) -> None:
        """Move the mark in the log if a line is marked, or else among the answers, or else select a combatant."""
        log = self.board.log
        if self.picker:
            self.picker.move(step)
        elif log.marked:
            log.mark(log.position_after(log.marked, step))
        elif self.question and self.question.options:
            self.question.move_mark(step)
            self._must_select_target = True
        else:
            self.move_selection(step)

    def move_selection(self, step: int) -> None:
        self.select_marked_target()
        self.board.move_selection(step)

    def select_marked_target(self) -> None:
        """Select the combatant whom the marked answer is about.

        Finding the marked answer can need odds, so this is put off until something reads the selection.
        """
        # With no turns, the selection is whom the keys act for, so it does not follow their target.
        follows_target = self._must_select_target and self.view.has_turns
        if follows_target and self.question and (marked := self.question.marked) and marked.about:
            self.board.selected = marked.about
        elif self.picker:
            self.board.selected = self.picker.current
        self._must_select_target = False

    def pick_names(self, shortcut: Shortcut) -> None:
        picker = NamePicker(shortcut, self.view, self.board.likely_target, self._type_after_picking)
        if picker.is_empty:
            self.command_line.open(f"{shortcut.verb} ")
        else:
            self.picker = picker

    def _type_after_picking(self, text: str) -> None:
        self.picker = None
        self.command_line.open(text)

    def _complete(self, text: str) -> Completion:
        """While a foe is being picked, the list says what Enter would add, and the words are only a search."""
        if self.is_gm and text.lower().startswith(WHAT_IF):
            found = self.seat.complete(text[len(WHAT_IF) :])
            return replace(found, start=found.start + len(WHAT_IF), marked=None)
        found = self.seat.complete(text)
        return replace(found, reading="") if self.foe_picker else found

    def pick_a_foe(self, on_choose: Callable[[], object]) -> None:
        kinds = [word.strip('"') for word in self.seat.complete("add ").words if word != "new"]
        everyone = self.view.combatants
        first = {kind_and_number(one.name)[0]: [one] for one in reversed(everyone)}
        here = [Pickable(kind, IN_THIS_FIGHT, "", first.get(kind, []).copy) for kind in kinds]
        here.sort(key=lambda one: any(view.hero for view in one.combatants))
        self._foe_picker = FoePicker([*here, *self.actions.list_foes(self.view.rules)], on_choose)
        self.command_line.open("add ")

    @property
    def foe_picker(self) -> FoePicker | None:
        """The list of foes, while the line that it was opened for is being typed."""
        if not self.command_line.is_open:
            self._foe_picker = None
        return self._foe_picker if self._foe_picker and self._foe_picker.follow(self.command_line.text) else None

    def doer(self, able: tuple[str, ...] = ()) -> str | None:
        """Return whom a key acts for while there are no turns: the selected hero, or else the first who is `able`."""
        view = self.view
        able = able or (tuple(one.name for one in view.combatants) if self.is_gm else view.own)
        if view.exploring:
            up = [one.name for one in view.combatants if one.state == "up"]
            able = tuple(name for name in able if name in up) or able
        return self.board.selected if self.board.selected in able else next(iter(able), None)

    def selected_name(self, suffix: str) -> str:
        """Return the selected name, quoted for a command, plus `suffix`. The result is empty if nobody is selected."""
        self.select_marked_target()
        return quoted(self.board.selected) + suffix if self.board.selected else ""

    def _click_combatant(self, name: str) -> None:
        """Show the combatant's sheet. If the open question asks for a combatant, also answer it."""
        self.board.select(name)
        if self.picker:
            self.picker.toggle(name)
        elif self.question and (option := self.question.option_for_combatant(name)):
            self.send(option.answer)

    # The map

    def toggle_map(self) -> None:
        self.board.toggle_map(self.screen.app.size, self.question)
        if not self.view.map:
            message = "This fight has no map"
            if self.is_gm:
                message += f"; {self.keymap.label('paint')} makes one"
            self.screen.show_message(message)

    def toggle_as_players(self) -> None:
        self.board.shows_as_players = not self.board.shows_as_players and bool(self.view.map)

    def move_map_cursor(self, step: Point) -> None:
        if self.question and self.question.cursor:
            x, y = self.question.cursor
            square = (x + step[0], y + step[1])
            if grid.terrain(self.view.map, square):
                self.question.cursor = square

    def _click_square(self, square: Point, occupant: str | None) -> None:
        if self.question and self.question.cursor:
            # An area is shown before it is used, so a first click aims it, and a second on that square confirms.
            only_aims = self.question.view.area and self.question.cursor != square
            self.question.cursor = square
            if not only_aims:
                self.accept_answer()
        elif self.square_picker:
            self.square_picker.cursor = square
            self.send(self.square_picker.line)
        elif self.command_line.is_open:
            self.command_line.insert(grid.square(square))
        elif occupant:
            self._click_combatant(occupant)
        elif self.view.exploring and not self.view.waiting and (doer := self.doer()):
            # A player's click moves only their own hero.
            self.send(f"{quoted(doer)}: {'march' if self.is_gm else 'move'} {grid.square(square)}")
