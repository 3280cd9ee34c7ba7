"""The fight screen. It turns keys into commands for its seat, and lays out the view that comes back."""

import re
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace
from textual.geometry import Offset, Size

from affray.base.errors import AffrayError, Overrulable
from affray.base.text import quoted
from affray.fight import grid
from affray.fight.dice import DICE_MODES
from affray.fight.grid import Point
from affray.frontend.start import Replaying
from affray.seats.protocol import Seat
from affray_tui.board.board import ARROWS, PANES, Board
from affray_tui.board.header import header_row
from affray_tui.board.log import LogPane
from affray_tui.drawing.row import Row, clipped, message_rows
from affray_tui.drawing.theme import Theme
from affray_tui.fight.amend_screen import AmendScreen
from affray_tui.fight.footer import completion_row, cue_rows, duel_odds, keys_row, tip, turn_rows
from affray_tui.fight.keymap import KEYS, Keymap
from affray_tui.fight.palette_screen import PaletteScreen
from affray_tui.fight.question import OpenQuestion
from affray_tui.fight.seats_screen import SeatsScreen
from affray_tui.forecast.report import ForecastPanel
from affray_tui.help.screen import HelpScreen
from affray_tui.replay.screen import ReplayScreen
from affray_tui.widgets.line_editor import LineEditor
from affray_tui.widgets.pane_screen import PaneScreen

_DICE_NEWS = {
    "auto": "The app rolls every die",
    "typed": "The table rolls: type the faces, or press Enter to let the app roll that once",
    "heroes": "Players roll for their heroes, and the app for everyone else",
}
_GMS_JOBS = {key.id for key in KEYS if key.is_gms}
_PAGES = {
    "replay": "replay",
    "forecast": "forecast",
    "share": "table",
    "seats": "table",
    "branches": "branches",
    "help": "help",
    "quit": "quit",
}
"""Words for the command line that do what a key does, by that key's job."""
_AMEND = re.compile("amend(?: ([0-9]{1,9})(?: (.+))?)?", re.IGNORECASE)
_BLINK_SECONDS = 0.4
"""A key that comes this soon after someone else has answered was meant for the question before."""


class Preferences(NamedTuple):
    keymap: Keymap
    bell: bool = True
    tips: bool = False


class AppActions(NamedTuple):
    """What the app lets this screen open. A guest's has none of these."""

    play: Callable[[str], object] | None = None
    share: Callable[[], object] | None = None
    restart_host: Callable[[], object] | None = None


class FightScreen(PaneScreen):
    def __init__(
        self, theme: Theme, seat: Seat, notices: Sequence[str], preferences: Preferences, actions: AppActions
    ) -> None:
        super().__init__(theme, *PANES)
        self._seat = seat
        self._preferences, self._keymap, self._actions = preferences, preferences.keymap, actions
        self._editor = LineEditor(seat.complete)
        self._view = seat.view()
        amends = f"{self._keymap.name('amend')} corrects · " * (self._view.role == "gm")
        log = LogPane(seat.log, f"{amends}{self._keymap.name('help')} explains · {self._keymap.name('log')} leaves")
        self._board = Board(self._view, log, seat.handbook, self._pick, self._click_square, self.lay_out)
        self._forecast = ForecastPanel(seat, self.redraw_in, self._keymap.name("forecast"))
        self._asking: OpenQuestion | None = None
        self._deaf_until = 0.0
        self._trouble = ""
        self._has_unseen_move = False
        self._look_again()
        self._message = ("\n".join(notices), "warning")

    def on_mount(self) -> None:
        if self._view.is_up_to_them and self._preferences.bell:
            self.app.bell()

    def _look_again(self, by_another: bool = False) -> None:
        view = self._seat.view()
        self._view = view = replace(view, shortcuts=self._keymap.applied(view.shortcuts))
        if not (by_another and self._asking and self._asking.question == view.question):
            self._asking = OpenQuestion(view.question, self._send, self._seat.advice) if view.question else None
        self._refused: str | None = None
        self._duel_odds: str | None = None
        self._board.show(view, keep_selection=by_another)
        self._board.log.follow(view.log_length, keep_place=by_another)
        self._follow_mark = True
        if not by_another:
            self._forecast.fold()

    def hear(self) -> None:
        """Someone else has played, or the connection has changed."""
        before, trouble = self._view, self._seat.trouble()
        if trouble != self._trouble:
            self._trouble, self._message = trouble, ("", "")
        if self._seat.view().number == before.number:
            return
        self._look_again(by_another=True)
        view, self._message = self._view, ("", "")
        self._has_unseen_move = True
        if before.question and before.question != view.question:
            self._deaf_until = time.monotonic() + _BLINK_SECONDS
            if self._editor.active and self._editor.text.startswith("roll"):
                self._editor.close()
                self._message = ("Someone else has answered that", "note")
        is_news = not before.is_up_to_them or (view.question, view.turn) != (before.question, before.turn)
        if view.is_up_to_them and is_news and self._preferences.bell:
            self.app.bell()

    def _send(self, line: str) -> bool:
        before = self._view
        try:
            told = self._seat.send(line, before.number)
        except Overrulable as refusal:
            self._refused = line
            key = "Ctrl-F" if self._editor.active else self._keymap.name("force")
            self._message = (f"{refusal.reason}. {key} overrules", "error")
            return False
        except AffrayError as error:
            self.hear()
            self._message = (str(error), "error")
            return False
        self._editor.close()
        self._look_again()
        self._trouble = self._seat.trouble()
        kept = self._view.redo and self._view.redo == before.undo
        dropped = f"Dropped; {self._keymap.name('redo')} brings it back" if kept else ""
        said = {"undo": f"Undone: {before.undo or 'the action'}", "redo": f"Redone: {before.redo}", "cancel": dropped}
        style = "warning" if "Warning: " in told or self._trouble else "note"
        news = told or said.get(line.strip().lower(), "")
        self._message = (_DICE_NEWS[self._view.dice] if self._view.dice != before.dice else news, style)
        return True

    def _send_or_raise(self, line: str) -> str:
        """For the screens that open over this one, which show a refusal themselves."""
        if not self._send(line):
            message, self._message = self._message[0], ("", "")
            raise AffrayError(message)
        return self._message[0]

    def _can_restart_host(self) -> bool:
        return bool(self._actions.restart_host and self._seat.stopped_host_save())

    def _restart_host(self) -> None:
        try:
            if self._actions.restart_host:
                self._actions.restart_host()
        except AffrayError as error:
            self.say(str(error), "error")
        else:
            self.say("The host is started; reconnecting")

    # Keys and clicks

    def press(self, key: str) -> None:
        refused, self._refused, self._message = self._refused, None, ("", "")
        asking, job = self._asking, self._keymap.job(key)
        shortcut = next((one for one in self._view.shortcuts if one.key == key), None)
        if self._editor.active:
            self._edit(key)
        elif job == "accept" and self._can_restart_host():
            self._restart_host()
        elif time.monotonic() < self._deaf_until and (job in ("accept", "back", "cancel") or not job):
            self._message = ("Someone else answered just then; look again", "warning")
        elif asking and (option := asking.with_key(key)):
            self._send(option.answer)
        elif asking and asking.question.dice and key.isdigit():
            self._editor.open(f"roll {key}")
        elif asking and asking.cursor and key in ARROWS:
            self._move_cursor(asking, ARROWS[key])
        elif asking and job == "variations":
            asking.show_next_group()
        elif shortcut and shortcut.in_a_question:
            self._send(shortcut.line)
        elif asking and (shortcut or job == "out_of_turn"):
            self._message = (f"The question for {asking.question.who} comes first", "warning")
        elif key.removeprefix("shift+") in ARROWS and key.startswith("shift+"):
            self._board.pan_map(ARROWS[key.removeprefix("shift+")])
        elif shortcut and shortcut.prompts and shortcut.open:
            self._editor.open(f"{shortcut.verb} {self._selected(' ') if shortcut.prompts == 'target' else ''}")
        elif shortcut:
            self._send(shortcut.line or shortcut.verb)
        elif job == "force" and refused:
            self._send(f"force {refused}")
        elif job in _GMS_JOBS and self._view.role != "gm":
            self._message = ("That key is the GM's", "faint")
        elif handle := self._handlers().get(job):
            handle()
        elif key == "ctrl+c":
            # It leaves the command line, so one too many must not leave the fight.
            self._message = (f"{self._keymap.name('quit')} quits", "faint")
        elif len(key) == 1:
            waiting = "It is not up to you just now" * (self._view.role == "player" and not self._view.is_up_to_them)
            self._message = (waiting or f"{key} does nothing here; {self._keymap.name('help')} lists the keys", "faint")

    def _handlers(self) -> dict[str, Callable[[], object]]:
        asking, log = self._asking, self._board.log
        next_dice = DICE_MODES[(DICE_MODES.index(self._view.dice) + 1) % len(DICE_MODES)]
        handlers: dict[str, Callable[[], object]] = {
            "up": partial(self._move_mark, -1),
            "down": partial(self._move_mark, 1),
            "previous_sheet": partial(self._select_by, -1),
            "next_sheet": partial(self._select_by, 1),
            "undo": partial(self._send, "undo"),
            "redo": partial(self._send, "redo"),
            "amend": self._amend,
            "command": self._editor.open,
            "out_of_turn": lambda: self._editor.open(self._selected(": ")),
            "dice": partial(self._send, f"dice {next_dice}"),
            "log": lambda: log.mark(log.latest()),
            "page_up": partial(self._board.page_log, -1),
            "page_down": partial(self._board.page_log, 1),
            "help": self._help,
            "palette": self._palette,
            "map": self._toggle_map,
            "forecast": self._forecast.toggle,
            "replay": self._replay,
            "branches": partial(self._replay, branches=True),
            "table": self.open_seats,
            "quit": self.app.exit,
        }
        if asking:
            handlers["accept"] = partial(self._accept, asking)
            handlers["back"] = partial(self._send, "back")
            handlers["cancel"] = partial(self._send, "cancel")
        elif self._view.waiting and self._view.turn in self._view.own:
            handlers["cancel"] = partial(self._send, "cancel")
        if log.marked:
            handlers |= {"log": log.unmark, "cancel": log.unmark, "accept": self._help}
        return handlers

    def _edit(self, key: str) -> None:
        editor, text = self._editor, self._editor.text.strip()
        page = {"?": "help", "q": "quit"}.get(text.lower(), text.lower())
        if key not in ("enter", "ctrl+f"):
            editor.press(key)
        elif not text:
            editor.close()
        elif page in self._pages():
            editor.close()
            self._handlers()[_PAGES[page]]()
        elif key == "enter" and self._view.role == "gm" and (amend := _AMEND.fullmatch(text)):
            editor.remember()
            self._amend(int(amend[1]) if amend[1] else None, text if amend[2] else "")
        elif self._send(text if key == "enter" else f"force {text}"):
            editor.remember()

    def _click_key(self, key: str) -> None:
        self._editor.close()
        self.press(key)

    def click_at(self, at: Offset) -> None:
        if self._has_unseen_move or time.monotonic() < self._deaf_until:
            # The click was aimed at the screen as it was before, and something else may be there now.
            self.say("Someone else played just then; look again", "warning")
        else:
            super().click_at(at)

    def paste_line(self, line: str) -> None:
        if not self._editor.active:
            self._editor.open()
        self._editor.insert(line)

    def wheel(self, pane: str, by: int) -> None:
        if pane == "bottom" and self._asking:
            self._move_mark(by)
        else:
            self._board.wheel(pane, by)

    def _selected(self, then: str) -> str:
        self._show_marked_target()
        return quoted(self._board.selected) + then if self._board.selected else ""

    def _begin(self, usage: str) -> None:
        verb = usage.split()[0]
        self._editor.open(self._selected(": ") if verb.endswith(":") else f"{verb} ")

    def _accept(self, asking: OpenQuestion) -> None:
        if asking.answer:
            self._send(asking.answer)
        elif asking.cursor:
            mend = f". To overrule: x, then :force move {grid.square(asking.cursor)}" * (self._view.role == "gm")
            self._message = (f"Out of reach{mend}", "error")

    def _move_cursor(self, asking: OpenQuestion, by: Point) -> None:
        x, y = asking.cursor or (0, 0)
        if grid.terrain(self._view.map, (x + by[0], y + by[1])):
            asking.cursor = (x + by[0], y + by[1])

    def _click_square(self, at: Point, name: str | None) -> None:
        if self._asking and self._asking.cursor:
            self._asking.cursor = at
            self._accept(self._asking)
        elif self._editor.active:
            self._editor.insert(grid.square(at))
        elif name:
            self._pick(name)

    def _toggle_map(self) -> None:
        self._board.toggle_map(self.app.size, self._asking)
        if not self._view.map:
            self._message = ("This fight has no map" + "; :map 12x8 lays one" * (self._view.role == "gm"), "note")

    def _move_mark(self, by: int) -> None:
        log = self._board.log
        if log.marked:
            log.mark(log.step(log.marked, by))
        elif self._asking and self._asking.options:
            self._asking.move(by)
            self._follow_mark = True
        else:
            self._select_by(by)

    def _show_marked_target(self) -> None:
        if self._follow_mark and self._asking and self._asking.marked and self._asking.marked.about:
            self._board.selected = self._asking.marked.about
        self._follow_mark = False

    def _select_by(self, by: int) -> None:
        self._show_marked_target()
        self._board.select_by(by)

    def _pick(self, name: str) -> None:
        """A click in the order shows that sheet, or answers a question about whom."""
        self._board.select(name)
        if self._asking and (option := self._asking.naming(name)):
            self._send(option.answer)

    # Other screens

    def _help(self) -> None:
        keys, board = self._keymap.listed(self._view.role == "gm"), self._board
        self._show_marked_target()
        self.app.push_screen(
            HelpScreen(self._theme, lambda: self._view, self._seat.handbook(), board.log, board.sheets_for_help(), keys)
        )

    def _palette(self) -> None:
        book = self._seat.handbook()
        listed = {usage.split()[0] for usage, _ in book.commands}
        pages = [
            (word, key.help) for key in KEYS for word in self._pages() if _PAGES[word] == key.id and word not in listed
        ]
        self.app.push_screen(PaletteScreen(self._theme, replace(book, commands=(*book.commands, *pages)), self._begin))

    def _pages(self) -> list[str]:
        return [word for word, job in _PAGES.items() if self._view.role == "gm" or job not in _GMS_JOBS]

    def _amend(self, number: int | None = None, line: str = "") -> None:
        log = self._board.log
        if number is None:
            position = log.marked or log.latest_ruled()
            number = log.number(position) if position else 0
        self._open(lambda: AmendScreen(self._theme, self._seat, self._send_or_raise, number, line))

    def _replay(self, branches: bool = False) -> None:
        start = Replaying(self._seat.source(), entry=None if branches else 0)
        self._open(
            lambda: ReplayScreen(self._theme, start, self._actions.play, self._send_or_raise, with_branches=branches)
        )
        if branches and isinstance(self.app.screen, ReplayScreen):
            self.app.screen.choose_branch()

    def open_seats(self, news: str = "") -> None:
        self._open(lambda: SeatsScreen(self._theme, self._seat, self._send_or_raise, self._actions.share, news))

    def _open(self, screen: Callable[[], PaneScreen]) -> None:
        try:
            self.app.push_screen(screen())
        except AffrayError as error:
            self._message = (str(error), "error")
        else:
            self._editor.close()

    def on_unmount(self) -> None:
        self._forecast.close()

    # Drawing

    def draw(self, size: Size) -> None:
        view, width = self._view, size.width
        if not self.is_measuring:
            self._has_unseen_move = False
        self._show_marked_target()
        bottom = self._bottom_rows(size)
        bottom[:0] = self._forecast.rows(width, max(size.height - 1 - len(bottom), 0))
        change_dice = partial(self._click_key, self._keymap.key("dice")) if view.role == "gm" else None
        seat = {
            "gm": None,
            "spectator": ("watching", "faint"),
            "player": (clipped(f"you: {', '.join(view.own)}", 24), "friend"),
        }
        status = ("no host", "error") if self._seat.trouble() else seat[view.role]
        self._board.draw(self.panes, size, header_row(view, width, change_dice, status), bottom, self._asking)

    def _bottom_rows(self, size: Size) -> list[Row]:
        view, width = self._view, size.width
        if self._asking:
            rows = self._asking.rows(width, min(max(size.height // 3 - 1, 2), 10), with_odds=not self.is_measuring)
        else:
            if self._duel_odds is None and not self.is_measuring:
                self._duel_odds = duel_odds(view, self._seat.advice)
            rows = turn_rows(view, width, self._click_key, self._duel_odds or "")
        rows[:0] = cue_rows(view)
        trouble = self._seat.trouble()
        if self._can_restart_host():
            trouble = f"The host has stopped, and the fight is saved. {self._keymap.name('accept')} starts it again"
        said = message_rows(*self._message, width) or message_rows(self._seat.notice(), "warning", width)
        if not (trouble and self._message[0].startswith(trouble)):
            said += message_rows(trouble, "error", width)
        if self._editor.active:
            return [*rows, *(said or [completion_row(self._editor, width)]), self._editor.row(":", width)]
        said = said or [Row(f" {tip(view, self._keymap)}" if self._preferences.tips else "", "note")]
        return [*rows, *said, keys_row(view, self._asking, self._keymap, width, self._click_key)]
