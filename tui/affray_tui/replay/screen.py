"""The replay screen: the same board as a live fight's, at any moment, and no way to change it."""

from collections.abc import Callable, Sequence
from functools import partial

from textual.geometry import Size
from textual.timer import Timer

from affray.base.errors import AffrayError
from affray.base.text import count_of, quoted
from affray.frontend.start import Replaying
from affray.views.model import Completion, Section, Viewpoint
from affray_tui.board.board import ARROWS, PANES, Board
from affray_tui.board.header import header_row
from affray_tui.board.log import LogPane
from affray_tui.drawing.row import Row, clipped, heading, key_bar, message_rows
from affray_tui.drawing.theme import Theme
from affray_tui.help.screen import HelpScreen
from affray_tui.replay.playhead import Playhead
from affray_tui.replay.timeline import LEGEND, TimelineBar
from affray_tui.widgets.line_editor import LineEditor
from affray_tui.widgets.menu_screen import Item, MenuScreen, picker
from affray_tui.widgets.pane_screen import PaneScreen

_SPEEDS = (0.5, 1, 2, 4, 8)
_SECONDS_AN_ACTION = 1.2
_FOLLOW_SECONDS = 0.25
_NO_BRANCHES = "No line of play has been left; an undo or an amend leaves one"
_KEYS = [
    ("Space", "Play or pause"),
    ("+ -", "Faster, slower"),
    ("← →", "Step by action"),
    (", .", "Step by turn"),
    ("[ ]", "Step by round"),
    ("k K", "The next key moment, and the one before: a critical, a knockout or a death"),
    ("Home End", "The start, and the end. At the end it keeps up with a fight that is being played"),
    ("g :", "Go to a round, or to an action"),
    ("/ n N", "Search the log; the next match, and the one before"),
    ("f", "Keep to the actions of one combatant"),
    ("w", "Watch as the GM, a player or a spectator"),
    ("c", "The recap"),
    ("b", "Look at a line of play that was undone; Enter then returns to it"),
    ("p", "Play on from here, in a new save"),
    ("↑ ↓ v", "Show another sheet, or the map"),
    ("PgUp PgDn", "Scroll the log"),
    ("q", "Leave"),
]


class ReplayScreen(PaneScreen):
    def __init__(
        self,
        theme: Theme,
        start: Replaying,
        play: Callable[[str], object] | None,
        send: Callable[[str], object] | None = None,
        notices: Sequence[str] = (),
        with_branches: bool = False,
    ) -> None:
        """`play` opens a save, and `send` gives a command to the live fight that this is a replay of."""
        super().__init__(theme, *PANES)
        self._head = head = Playhead(start)
        self._play, self._send = play, send
        if with_branches and not head.timeline.branches:
            raise AffrayError(_NO_BRANCHES)
        self._bar: TimelineBar | None = None
        self._speed = 1
        self._playing: Timer | None = None
        self._editor = LineEditor(lambda _: Completion(0, ()))
        self._prompt: tuple[str, Callable[[str], object]] = ("", str)
        self._message = ("\n".join(notices), "warning")
        self._board = Board(
            head.view,
            LogPane(head.log),
            head.source.handbook,
            self._pick,
            lambda _, name: self._pick(name),
            self.lay_out,
        )
        self._board.log.follow(head.log_length)

    def on_mount(self) -> None:
        self.set_interval(_FOLLOW_SECONDS, self._follow)

    def on_screen_suspend(self) -> None:
        self._pause()

    def _pick(self, name: str | None) -> None:
        if name:
            self._board.select(name)

    def _do(self, move: Callable[[], object]) -> None:
        """It shows any words that the move returns or raises, and wherever the move leads."""
        head, board = self._head, self._board
        try:
            if isinstance(news := move(), str):
                self._message = (news, "note")
        except AffrayError as error:
            self._message = (str(error), "error")
        if head.view is not board.view:
            board.show(head.view, keep_selection=True)
            board.log.title = f"Log of {head.only}" if head.only else "Log"
            board.log.follow(head.log_length)

    def _follow(self) -> None:
        view = self._head.view
        self._do(self._head.follow)
        if self._head.view is not view:
            self.redraw()

    # Playing

    def _toggle_play(self) -> None:
        if self._playing:
            self._pause()
            return
        if self._head.at == self._head.last:
            self._head.go(0)
        self._playing = self.set_interval(_SECONDS_AN_ACTION / _SPEEDS[self._speed], self._tick)

    def _pause(self) -> None:
        if self._playing:
            self._playing.stop()
        self._playing = None

    def _tick(self) -> None:
        self._do(partial(self._head.step, self._head.kept, 1))
        if self._head.at == self._head.last:
            self._pause()
        self.redraw()

    def _change_speed(self, by: int) -> None:
        self._speed = max(min(self._speed + by, len(_SPEEDS) - 1), 0)
        if self._playing:
            self._pause()
            self._toggle_play()

    # Keys

    def press(self, key: str) -> None:
        self._message = ("", "")
        if self._editor.active and key == "enter":
            self._editor.close()
            self._do(partial(self._prompt[1], self._editor.text.strip()))
        elif self._editor.active:
            self._editor.press(key)
        elif key.startswith("shift+") and key.removeprefix("shift+") in ARROWS:
            self._board.pan_map(ARROWS[key.removeprefix("shift+")])
        elif handle := self._handlers().get(key):
            if key not in " +-=v":
                self._pause()
            self._do(handle)
        elif len(key) == 1:
            self._message = (f"{key} does nothing in a replay; ? lists the keys", "faint")

    def _handlers(self) -> dict[str, Callable[[], object]]:
        timeline, board = self._head.timeline, self._board
        rounds = [entry for entry, _ in timeline.rounds]
        handlers: dict[str, Callable[[], object]] = {
            " ": self._toggle_play,
            **dict.fromkeys("+=", partial(self._change_speed, 1)),
            "-": partial(self._change_speed, -1),
            "home": partial(self._head.go, 0),
            "end": partial(self._head.go, self._head.last),
            "g": partial(self._ask, "Round:", self._head.go_to_round),
            ":": partial(self._ask, "Action:", self._head.go_to_action),
            "/": partial(self._ask, "Search:", partial(self._head.search, 1)),
            "f": self._choose_combatant,
            "c": self._recap,
            "v": self._toggle_map,
            **dict.fromkeys(("?", "f1"), self._help),
            **dict.fromkeys(("q", "x", "escape", "ctrl+c"), self._leave),
        }
        for by, keys in (
            (-1, ("left", ",", "[", "K", "N", "up", "pageup")),
            (1, ("right", ".", "]", "k", "n", "down", "pagedown")),
        ):
            moves = (
                partial(self._head.step, self._head.kept, by),
                partial(self._head.step, timeline.turns, by),
                partial(self._head.step, rounds, by),
                partial(self._head.step_to_key_moment, by),
                partial(self._head.search, by),
                partial(board.select_by, by),
                partial(board.page_log, by),
            )
            handlers |= zip(keys, moves, strict=True)
        if timeline.is_gms:
            handlers |= {"w": self._choose_viewer, "b": self.choose_branch, "p": self._play_on, "enter": self._return}
        return handlers

    def paste_line(self, line: str) -> None:
        if self._editor.active:
            self._editor.insert(line)
        else:
            super().paste_line(line)

    def wheel(self, pane: str, by: int) -> None:
        if pane == "bottom":
            self._do(partial(self._head.step, self._head.kept, by))
        else:
            self._board.wheel(pane, by)

    def _toggle_map(self) -> None:
        self._board.toggle_map(self.app.size)
        if not self._board.view.map:
            self.say("This fight has no map")

    def _ask(self, prompt: str, typed: Callable[[str], object]) -> None:
        self._prompt = prompt, typed
        self._editor.open()

    def _leave(self) -> None:
        # Under it there is the app's own empty screen, and perhaps the one that opened it.
        self.close() if len(self.app.screen_stack) > 2 else self.app.exit()

    # Other screens

    def _offer(self, question: str, items: list[Item]) -> None:
        careful = [item._replace(choose=partial(self._do, item.choose)) for item in items]
        self.app.push_screen(picker(self._theme, "Replay", question, careful))

    def _choose_combatant(self) -> None:
        head = self._head
        self._offer(
            "Whose actions?",
            [Item(name or "Everyone's", partial(head.keep_to, name)) for name in (None, *head.names(head.viewpoint))],
        )

    def _choose_viewer(self) -> None:
        head = self._head
        items = [Item("The GM", partial(head.watch_as, None)), Item("A spectator", partial(head.watch_as, "spectator"))]
        items += [Item(f"{name}'s player", partial(head.watch_as, quoted(name))) for name in head.names(Viewpoint())]
        self._offer("Watch as whom?", items)

    def choose_branch(self) -> None:
        head = self._head
        if not head.timeline.branches:
            raise AffrayError(
                "What was undone is for the GM alone; w watches as the GM" if head.viewpoint.player else _NO_BRANCHES
            )
        items = [
            Item(one.span.capitalize(), partial(head.look_through, Viewpoint(None, one.number), one.first), one.summary)
            for one in head.timeline.branches
        ]
        self._offer(
            "Look at which line of play?",
            [*items, Item("The fight as it stands", partial(head.look_through, Viewpoint(), None))],
        )

    def _return(self) -> None:
        if self._head.viewpoint.branch and self._send:
            self._send(f"branch {self._head.viewpoint.branch}")
            self.close()
        elif self._head.viewpoint.branch:
            raise AffrayError("A replay changes no save. p plays on in a new one, and B in the fight returns to this")

    def _play_on(self) -> None:
        path = self._head.source.play_on(self._head.viewpoint, self._head.at)
        self._message = (f"A new save starts here: {path}", "note")
        if self._play:
            self._play(path)

    def _recap(self) -> None:
        self.app.push_screen(
            MenuScreen(self._theme, "Recap", partial(_recap_rows, self._head.source.recap(self._head.viewpoint)))
        )

    def _help(self) -> None:
        keys = [one for one in _KEYS if self._head.timeline.is_gms or one[0] not in "wbp"]
        board = self._board
        handbook = self._head.source.handbook()
        self.app.push_screen(
            HelpScreen(self._theme, lambda: board.view, handbook, board.log, board.sheets_for_help(), keys)
        )

    # Drawing

    def draw(self, size: Size) -> None:
        width, view, viewpoint = size.width, self._board.view, self._head.viewpoint
        if not self._bar or self._bar.timeline is not self._head.timeline or self._bar.width != width:
            self._bar = TimelineBar(self._head.timeline, width, lambda entry: self._do(partial(self._head.go, entry)))
        state = f"{'Playing' if self._playing else 'Paused'} {_SPEEDS[self._speed]:g}×"
        where = (
            f"action {self._head.at} of {self._head.last}"
            if self._head.at
            else f"the set-up, of {count_of(self._head.last, 'action')}"
        )
        keys = [("Enter", "enter", "return to it")] * bool(viewpoint.branch and self._send)
        keys += [
            ("Space", " ", "pause" if self._playing else "play"),
            ("←→", "right", "action"),
            (",.", ".", "turn"),
            ("[]", "]", "round"),
        ]
        keys += [("k", "k", "key moment"), ("?", "?", "help"), ("q", "q", "leave")]
        more = [("c", "c", "recap"), ("/", "/", "search"), ("g", "g", "go to"), ("f", "f", "filter")]
        more += [("w", "w", "watch as"), ("p", "p", "play on"), ("b", "b", "branches")] * self._head.timeline.is_gms
        asked = f"Unanswered: {view.question.title}" if view.question and not self._playing else ""
        bottom = [
            heading(f"{state}: {where}", width, LEGEND, "key"),
            *self._bar.rows(self._head.at),
            *message_rows(asked, "faint", width, 1),
            *(message_rows(*self._message, width) or [key_bar(more, width, self.press, 0)]),
            self._editor.row(self._prompt[0], width) if self._editor.active else key_bar(keys, width, self.press),
        ]
        watching = [
            "REPLAY",
            *[f"branch {viewpoint.branch}"] * bool(viewpoint.branch),
            *[clipped(f"as {viewpoint.player}", 20)] * bool(viewpoint.player),
        ]
        self._board.draw(self.panes, size, header_row(view, width, None, (" ".join(watching), "note")), bottom)


def _recap_rows(sections: tuple[Section, ...], width: int) -> list[Row]:
    rows = []
    for section in sections:
        rows += [
            heading(section.title, width),
            *(row for line in section.lines for row in Row(f" {line}").wrapped(width, 3)),
        ]
    return rows
