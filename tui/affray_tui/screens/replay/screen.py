"""The replay screen. It shows the same board as a live fight, at any moment, and never writes to the save."""

from collections.abc import Callable, Sequence
from functools import partial

from textual.geometry import Size
from textual.timer import Timer

from affray.base.errors import AffrayError
from affray.base.text import count_of, quoted
from affray.frontend.start import Replaying
from affray.views.chances import Section
from affray.views.past import Viewpoint
from affray_tui.drawing.blocks import heading, message_rows
from affray_tui.drawing.key_bar import fitted_key_bar
from affray_tui.drawing.row import Row
from affray_tui.drawing.scrolling import clamp
from affray_tui.drawing.text import clip
from affray_tui.drawing.theme import Theme
from affray_tui.panes.board import MAP_SCROLL_STEPS, PANE_NAMES, Board
from affray_tui.panes.header import header_row
from affray_tui.panes.log import LogPane
from affray_tui.screens.help.screen import HelpScreen
from affray_tui.screens.replay.key_help import help_lines, lower_bar_hints, upper_bar_hints
from affray_tui.screens.replay.playback import Playback
from affray_tui.screens.replay.timeline import LEGEND, TimelineBar
from affray_tui.widgets.line_editor import LineEditor
from affray_tui.widgets.menu_screen import MenuItem, MenuScreen, single_choice_menu
from affray_tui.widgets.pane_screen import PaneScreen

_SPEEDS = (0.5, 1, 2, 4, 8)
_SECONDS_PER_ACTION = 1.2
_CATCH_UP_SECONDS = 0.25
_KEYS_THAT_DO_NOT_PAUSE = (" ", "+", "=", "-", "v")


class ReplayScreen(PaneScreen):
    def __init__(
        self,
        theme: Theme,
        start: Replaying,
        open_fight: Callable[[str], object] | None,
        send: Callable[[str], object] | None = None,
        notices: Sequence[str] = (),
        save_replay: Callable[[str, bool], str] | None = None,
    ) -> None:
        """`open_fight` opens a save for play. If a live fight opened this replay, `send` sends that fight a command."""
        super().__init__(theme, *PANE_NAMES)
        self._playback = playback = Playback(start)
        self._open_fight, self._send = open_fight, send
        self._start, self._save_replay = start, save_replay
        self._timeline_bar: TimelineBar | None = None
        self._speed_index = _SPEEDS.index(1)
        self._play_timer: Timer | None = None
        self._editor = LineEditor()
        self._prompt = ""
        self._on_submit: Callable[[str], object] = lambda _: None
        self._board = Board(
            playback.view,
            LogPane(playback.log),
            playback.source.handbook,
            on_click_combatant=self._select,
            on_click_square=lambda _, occupant: self._select(occupant),
            lay_out=self.lay_out,
        )
        self._board.log.reload(playback.log_length)
        self.show_message("\n".join(notices), "warning")

    def on_mount(self) -> None:
        self.set_interval(_CATCH_UP_SECONDS, self._catch_up)
        if self._start.plays_at_once:
            self._toggle_play()

    def on_screen_suspend(self) -> None:
        self._pause()

    def _select(self, name: str | None) -> None:
        if name:
            self._board.select(name)

    def _perform(self, move: Callable[[], object]) -> None:
        """Call `move`, show any message that it returns or raises, and bring the board up to date."""
        playback, board = self._playback, self._board
        try:
            if isinstance(message := move(), str):
                self.show_message(message)
        except AffrayError as error:
            self.show_message(str(error), "error")
        if playback.view is not board.view:
            board.show(playback.view, keep_selection=True)
            board.log.title = f"Log of {playback.filter_name}" if playback.filter_name else "Log"
            board.log.reload(playback.log_length)

    def _catch_up(self) -> None:
        view = self._playback.view
        self._perform(self._playback.catch_up)
        if self._playback.view is not view:
            self.redraw()

    # Playing

    @property
    def _is_playing(self) -> bool:
        return self._play_timer is not None

    def _toggle_play(self) -> None:
        if self._is_playing:
            self._pause()
            return
        if self._playback.is_at_the_very_end and self._start.earlier:
            self._playback.go_to_fight(0)
        elif self._playback.is_at_the_very_end:
            self._playback.go_to(0)
        self._play_timer = self.set_interval(_SECONDS_PER_ACTION / _SPEEDS[self._speed_index], self._play_next_action)

    def _pause(self) -> None:
        if self._play_timer:
            self._play_timer.stop()
        self._play_timer = None

    def _play_next_action(self) -> None:
        self._perform(partial(self._playback.step_by_action, 1))
        if self._playback.is_at_the_very_end:
            self._pause()
        self.redraw()

    def _change_speed(self, step: int) -> None:
        self._speed_index = clamp(self._speed_index + step, len(_SPEEDS) - 1)
        if self._is_playing:
            self._pause()
            self._toggle_play()

    # Input

    def press(self, key: str) -> None:
        self.clear_message()
        if self._editor.is_open and key == "enter":
            self._editor.close()
            self._perform(partial(self._on_submit, self._editor.text.strip()))
        elif self._editor.is_open:
            self._editor.press(key)
        elif key in MAP_SCROLL_STEPS:
            self._board.scroll_map(MAP_SCROLL_STEPS[key])
        elif handler := self._handlers().get(key):
            if key not in _KEYS_THAT_DO_NOT_PAUSE:
                self._pause()
            self._perform(handler)
        elif len(key) == 1:
            self.show_message(f"{key} does nothing in a replay; ? lists the keys", "faint")

    def _handlers(self) -> dict[str, Callable[[], object]]:
        playback, board = self._playback, self._board
        handlers: dict[str, Callable[[], object]] = {
            " ": self._toggle_play,
            **dict.fromkeys(("+", "="), partial(self._change_speed, 1)),
            "-": partial(self._change_speed, -1),
            "home": partial(playback.go_to, 0),
            "end": partial(playback.go_to, playback.last),
            "g": partial(self._ask_for_text, "Round:", playback.go_to_round),
            ":": partial(self._ask_for_text, "Action:", playback.go_to_action),
            "/": partial(self._ask_for_text, "Search:", partial(playback.search, 1)),
            "f": self._open_filter_menu,
            "c": self._open_recap,
            "e": self._write_replay,
            "v": self._toggle_map,
            **dict.fromkeys(("?", "f1"), self._open_help),
            **dict.fromkeys(("q", "x", "escape", "ctrl+c"), self._leave),
        }
        two_way_moves: dict[tuple[str, str], Callable[[int], object]] = {
            ("left", "right"): playback.step_by_action,
            (",", "."): playback.step_by_turn,
            ("[", "]"): playback.step_by_round,
            ("{", "}"): playback.step_by_fight,
            ("K", "k"): playback.step_by_key_moment,
            ("N", "n"): playback.search,
            ("<", ">"): board.zoom_map,
            ("up", "down"): board.move_selection,
            ("pageup", "pagedown"): board.page_log,
        }
        for (back_key, forward_key), move in two_way_moves.items():
            handlers[back_key], handlers[forward_key] = partial(move, -1), partial(move, 1)
        if playback.timeline.is_gms:
            handlers["w"] = self._open_viewpoint_menu
            handlers["b"] = lambda: self.app.push_screen(self.branch_menu())
            handlers["p"] = self._play_on
            handlers["enter"] = self._return_to_branch
        return handlers

    def paste_line(self, line: str) -> None:
        if self._editor.is_open:
            self._editor.insert(line)
        else:
            super().paste_line(line)

    def wheel(self, pane: str, step: int) -> None:
        if pane == "bottom":
            self._perform(partial(self._playback.step_by_action, step))
        else:
            self._board.wheel(pane, step)

    def _toggle_map(self) -> None:
        self._board.toggle_map(self.app.size)
        if not self._board.view.map:
            self.show_message("This fight has no map")

    def _ask_for_text(self, prompt: str, on_submit: Callable[[str], object]) -> None:
        self._prompt, self._on_submit = prompt, on_submit
        self._editor.open()

    def _leave(self) -> None:
        # The stack always holds Textual's default screen and this screen. If it has a third, go back to that one.
        if len(self.app.screen_stack) > 2:
            self.close()
        else:
            self.app.exit()

    def _return_to_branch(self) -> None:
        branch = self._playback.viewpoint.branch
        if not branch:
            return
        if not self._send:
            raise AffrayError(
                "A replay never changes a save. Press p to play on in a new save, "
                "or open the fight and press B to return to this branch"
            )
        self._send(f"branch {branch}")
        self.close()

    def _play_on(self) -> None:
        playback = self._playback
        path = playback.source.continue_from(playback.viewpoint, playback.position)
        self.show_message(f"A new save starts here: {path}")
        if self._open_fight:
            self._open_fight(path)

    # Other screens

    def _menu(self, question: str, items: list[MenuItem]) -> MenuScreen:
        items = [item._replace(on_choose=partial(self._perform, item.on_choose)) for item in items]
        return single_choice_menu(self.theme, "Replay", question, items)

    def _open_filter_menu(self) -> None:
        playback = self._playback
        items = [MenuItem("Everyone's", partial(playback.set_filter, None))]
        for name in playback.combatant_names(playback.viewpoint):
            items.append(MenuItem(name, partial(playback.set_filter, name)))
        self.app.push_screen(self._menu("Whose actions?", items))

    def _open_viewpoint_menu(self) -> None:
        watch_as = self._playback.watch_as
        items = [MenuItem("The GM", partial(watch_as, None)), MenuItem("A spectator", partial(watch_as, "spectator"))]
        for name in self._playback.combatant_names(Viewpoint()):
            items.append(MenuItem(f"{name}'s player", partial(watch_as, quoted(name))))
        self.app.push_screen(self._menu("Watch as whom?", items))

    def branch_menu(self) -> MenuScreen:
        """Make the menu of branches, or raise an AffrayError if there are none to show."""
        playback = self._playback
        if not playback.timeline.branches:
            if playback.viewpoint.player:
                raise AffrayError("Only the GM can see branches; w watches as the GM")
            raise AffrayError("This fight has no branches; an undo or an amend leaves one")
        items = []
        for branch in playback.timeline.branches:
            show_branch = partial(playback.set_viewpoint, Viewpoint(None, branch.number), branch.first)
            items.append(MenuItem(branch.span.capitalize(), show_branch, branch.summary))
        items.append(MenuItem("The fight as it stands", partial(playback.set_viewpoint, Viewpoint(), None)))
        return self._menu("Look at which branch?", items)

    def _open_recap(self) -> None:
        sections = self._playback.source.recap(self._playback.viewpoint)
        self.app.push_screen(MenuScreen(self.theme, "Recap", partial(_recap_rows, sections)))

    def _write_replay(self) -> None:
        if not (self._save_replay and self._start.save):
            raise AffrayError("Only the user who has the save can write its replay")
        self.write_in_the_background(partial(self._save_replay, self._start.save, bool(self._start.earlier)))

    def _open_help(self) -> None:
        handbook, keys = self._playback.source.handbook(), help_lines(self._playback.timeline.is_gms)
        self.app.push_screen(HelpScreen(self.theme, self._board, handbook, keys))

    # Drawing

    def draw(self, size: Size) -> None:
        viewpoint, status = self._playback.viewpoint, "REPLAY"
        if viewpoint.branch:
            status += f" branch {viewpoint.branch}"
        if viewpoint.player:
            status += " " + clip(f"as {viewpoint.player}", 20)
        header = header_row(self._board.view, size.width, Row(status, "note"))
        self._board.draw(self.panes, size, header, self._bottom_rows(size.width))

    def _bottom_rows(self, width: int) -> list[Row]:
        playback, question = self._playback, self._board.view.question
        rows = [heading(self._position_text(), width, LEGEND, "key"), *self._timeline_rows(width)]
        if question and not self._is_playing:
            rows += message_rows(f"Unanswered: {question.title}", "faint", width, 1)
        upper_hints = upper_bar_hints(playback.timeline.is_gms)
        rows += self.message_rows(width) or [fitted_key_bar(upper_hints, self.press, width, keep_last=0)]
        if self._editor.is_open:
            return [*rows, self._editor.row(self._prompt, width)]
        lower_hints = lower_bar_hints(self._is_playing, bool(playback.viewpoint.branch and self._send))
        return [*rows, fitted_key_bar(lower_hints, self.press, width, keep_last=2)]

    def _position_text(self) -> str:
        playback = self._playback
        state = f"{'Playing' if self._is_playing else 'Paused'} {_SPEEDS[self._speed_index]:g}×"
        if playback.fights[1:]:
            state += f", fight {playback.fight + 1} of {len(playback.fights)}"
        if playback.position == 0:
            return f"{state}: the set-up, of {count_of(playback.last, 'action')}"
        return f"{state}: action {playback.position} of {playback.last}"

    def _timeline_rows(self, width: int) -> list[Row]:
        playback, bar = self._playback, self._timeline_bar
        if bar is None or bar.timeline is not playback.timeline or bar.width != width:
            bar = TimelineBar(playback.timeline, width, lambda at: self._perform(partial(playback.go_to, at)))
            self._timeline_bar = bar
        return bar.rows(playback.position)


def _recap_rows(sections: tuple[Section, ...], width: int) -> list[Row]:
    rows = []
    for section in sections:
        rows.append(heading(section.title, width))
        for line in section.lines:
            rows += Row(f" {line}").wrapped(width, 3)
    return rows
