"""The replay screen: the same board as a live fight's, at any moment, and no way to change it."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace
from textual.geometry import Size
from textual.timer import Timer

from affray.commands.words import quoted
from affray.errors import AffrayError
from affray.start import Replaying
from affray.text import count_of
from affray.views.amending import branch_span
from affray.views.model import Completion, Entry, Lens, Section
from affray_tui.drawing.look import Look
from affray_tui.drawing.menu import Item, MenuScreen, picker
from affray_tui.drawing.row import Row, heading, key_bar, message_rows
from affray_tui.drawing.screen import PaneScreen
from affray_tui.editor import Editor
from affray_tui.fight.board import ARROWS, PANES, Board
from affray_tui.fight.header import header_row
from affray_tui.fight.help import HelpScreen
from affray_tui.fight.log import LogList
from affray_tui.replay.timeline import LEGEND, TimelineBar

_SPEEDS = (0.5, 1, 2, 4, 8)
_SECONDS_AN_ACTION = 1.2
_FOLLOW_SECONDS = 0.25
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
        look: Look,
        start: Replaying,
        play: Callable[[str], object] | None,
        send: Callable[[str], object] | None = None,
        notices: Sequence[str] = (),
        with_branches: bool = False,
    ) -> None:
        """`play` opens a save, and `send` gives a command to the live fight that this is a replay of."""
        super().__init__(look, *PANES)
        self._reel, self._lens = start.reel, start.lens
        self._play, self._send = play, send
        self._edition = self._reel.refresh()
        self._timeline = self._reel.timeline(self._lens)
        if with_branches and not self._timeline.branches:
            raise AffrayError("No line of play has been left; an undo or an amend leaves one")
        self._with_branches = with_branches
        self._bar: TimelineBar | None = None
        self._only: str | None = None
        self._kept: Sequence[int] = range(self._timeline.length)
        self._sought = ""
        self._speed = 1
        self._playing: Timer | None = None
        self._editor = Editor(lambda _: Completion(0, ()))
        self._prompt: tuple[str, Callable[[str], object]] = ("", str)
        self._message = ("\n".join(notices), "warning")
        self._at = self._last if start.entry is None else min(start.entry, self._last)
        view = self._reel.moment(self._lens, self._at)
        self._board = Board(
            view, LogList(self._entries), self._reel.handbook, self._pick, lambda _, name: self._pick(name)
        )
        self._board.log.follow(self._at + 1)

    def on_mount(self) -> None:
        self.set_interval(_FOLLOW_SECONDS, self._follow)
        if self._with_branches:
            self._choose_branch()

    def on_screen_suspend(self) -> None:
        self._pause()

    @property
    def _last(self) -> int:
        return self._timeline.length - 1

    def _entries(self, start: int, stop: int) -> list[Entry]:
        return self._reel.entries(self._lens, list(self._kept[start:stop]))

    def _pick(self, name: str | None) -> None:
        if name:
            self._board.select(name)

    # Moving

    def _go(self, entry: int) -> None:
        at = max(min(entry, self._last), 0)
        self._board.show(self._reel.moment(self._lens, at), keep_selection=True)
        self._at = at
        self._board.log.follow(bisect_right(self._kept, at))

    def _step(self, stops: Sequence[int], by: int, none_left: str = "") -> bool:
        place = bisect_right(stops, self._at) if by > 0 else bisect_left(stops, self._at) - 1
        if 0 <= place < len(stops):
            self._go(stops[place])
            return True
        if none_left:
            self._message = (f"No {none_left} comes {'later' if by > 0 else 'earlier'}", "note")
        else:
            self._go(self._last if by > 0 else 0)
        return False

    def _look_through(self, lens: Lens, entry: int | None) -> None:
        self._timeline, self._lens = self._reel.timeline(lens), lens
        self._kept = self._reel.involving(lens, self._only) if self._only else range(self._timeline.length)
        self._board.log.title = f"Log of {self._only}" if self._only else "Log"
        self._go(self._last if entry is None else entry)

    def _follow(self) -> None:
        if (edition := self._reel.refresh()) != self._edition:
            self._edition = edition
            self._carefully(partial(self._look_through, self._lens, None if self._at == self._last else self._at))
            self.redraw()

    def _toggle_play(self) -> None:
        if self._playing:
            self._pause()
            return
        if self._at == self._last:
            self._go(0)
        self._playing = self.set_interval(_SECONDS_AN_ACTION / _SPEEDS[self._speed], self._tick)

    def _pause(self) -> None:
        if self._playing:
            self._playing.stop()
        self._playing = None

    def _tick(self) -> None:
        self._carefully(partial(self._step, self._kept, 1))
        if self._at == self._last:
            self._pause()
        self.redraw()

    def _change_speed(self, by: int) -> None:
        self._speed = max(min(self._speed + by, len(_SPEEDS) - 1), 0)
        if self._playing:
            self._pause()
            self._toggle_play()

    def _go_to_round(self, typed: str) -> None:
        entry = next((entry for entry, number in self._timeline.rounds if str(number) == typed), None)
        if entry is None:
            raise AffrayError(f"Give a round, up to {self._timeline.rounds[-1][1]}")
        self._go(entry)

    def _go_to_action(self, typed: str) -> None:
        if not (typed.isascii() and typed.isdigit() and len(typed) < 10 and int(typed) <= self._last):
            raise AffrayError(f"Give an action's number, from 0 to {self._last}")
        self._go(int(typed))

    def _search(self, by: int, typed: str = "") -> None:
        self._sought = typed or self._sought
        if not self._sought:
            raise AffrayError("Nothing has been searched for; / searches")
        found = sorted(set(self._reel.find(self._lens, self._sought)) & set(self._kept))
        if not found:
            raise AffrayError(f"The log has no “{self._sought}”")
        if not self._step(found, by, "match"):
            self._go(found[0 if by > 0 else -1])
        self._message = (f"Match {found.index(self._at) + 1} of {len(found)}; n and N find the others", "note")

    # Keys

    def press(self, key: str) -> None:
        self._message = ("", "")
        if self._editor.active and key == "enter":
            self._editor.close()
            self._carefully(partial(self._prompt[1], self._editor.text.strip()))
        elif self._editor.active:
            self._editor.press(key)
        elif key.startswith("shift+") and key.removeprefix("shift+") in ARROWS:
            self._board.map.pan(*ARROWS[key.removeprefix("shift+")])
        elif handle := self._handlers().get(key):
            if key not in " +-=v":
                self._pause()
            self._carefully(handle)
        elif len(key) == 1:
            self._message = (f"{key} does nothing in a replay; ? lists the keys", "faint")

    def _carefully(self, do: Callable[[], object]) -> None:
        try:
            do()
        except AffrayError as error:
            self._message = (str(error), "error")

    def _handlers(self) -> dict[str, Callable[[], object]]:
        timeline, board, page = self._timeline, self._board, max(self.panes["log"].size.height - 2, 1)
        rounds, marks = [entry for entry, _ in timeline.rounds], [mark.entry for mark in timeline.marks]
        handlers: dict[str, Callable[[], object]] = {
            " ": self._toggle_play,
            **dict.fromkeys("+=", partial(self._change_speed, 1)),
            "-": partial(self._change_speed, -1),
            "home": partial(self._go, 0),
            "end": partial(self._go, self._last),
            "g": partial(self._ask, "Round:", self._go_to_round),
            ":": partial(self._ask, "Action:", self._go_to_action),
            "/": partial(self._ask, "Search:", partial(self._search, 1)),
            "f": self._choose_combatant,
            "c": self._recap,
            "v": board.toggle_map,
            **dict.fromkeys(("?", "f1"), self._help),
            **dict.fromkeys(("q", "x", "escape", "ctrl+c"), self._leave),
        }
        for by, keys in (
            (-1, ("left", ",", "[", "K", "N", "up", "pageup")),
            (1, ("right", ".", "]", "k", "n", "down", "pagedown")),
        ):
            moves = (
                partial(self._step, self._kept, by),
                partial(self._step, timeline.turns, by),
                partial(self._step, rounds, by),
                partial(self._step, marks, by, "key moment"),
                partial(self._search, by),
                partial(board.select_by, by),
                partial(board.log.scroll, by * page),
            )
            handlers |= zip(keys, moves, strict=True)
        if timeline.is_gms:
            handlers |= {"w": self._choose_viewer, "b": self._choose_branch, "p": self._play_on, "enter": self._return}
        return handlers

    def paste(self, text: str) -> None:
        if self._editor.active:
            self._editor.insert(text)

    def wheel(self, pane: str, by: int) -> None:
        if pane == "bottom":
            self._carefully(partial(self._step, self._kept, by))
        else:
            self._board.wheel(pane, by)

    def _ask(self, prompt: str, typed: Callable[[str], object]) -> None:
        self._prompt = prompt, typed
        self._editor.open()

    def _leave(self) -> None:
        # Under it there is the app's own empty screen, and perhaps the one that opened it.
        self.close() if len(self.app.screen_stack) > 2 else self.app.exit()

    # Other screens

    def _offer(self, question: str, items: list[Item]) -> None:
        careful = [item._replace(choose=partial(self._carefully, item.choose)) for item in items]
        self.app.push_screen(picker(self.look, "Replay", question, careful))

    def _names(self, lens: Lens) -> list[str]:
        """Everyone at this moment or at the end, heroes first."""
        views = (self._reel.moment(lens, entry) for entry in (self._at, 10**9))
        everyone = {one.name: one.hero for view in views for one in view.combatants}
        return sorted(everyone, key=lambda name: not everyone[name])

    def _choose_combatant(self) -> None:
        def keep_to(name: str | None) -> None:
            self._only = name
            self._look_through(self._lens, self._at)

        self._offer(
            "Whose actions?",
            [Item(name or "Everyone's", partial(keep_to, name)) for name in (None, *self._names(self._lens))],
        )

    def _choose_viewer(self) -> None:
        def watch_as(player: str | None) -> None:
            lens = replace(self._lens, player=player)
            self._look_through(lens, self._reel.same_moment(self._lens, self._at, lens))

        items = [Item("The GM", partial(watch_as, None)), Item("A spectator", partial(watch_as, "spectator"))]
        items += [
            Item(f"{name}'s player", partial(watch_as, quoted(name)))
            for name in self._names(Lens(None, self._lens.branch))
        ]
        self._offer("Watch as whom?", items)

    def _choose_branch(self) -> None:
        if not self._timeline.branches:
            raise AffrayError("No line of play has been left; an undo or an amend leaves one")
        items = [
            Item(
                branch_span(one).capitalize(),
                partial(self._look_through, Lens(None, one.number), one.first),
                one.summary,
            )
            for one in self._timeline.branches
        ]
        self._offer(
            "Look at which line of play?",
            [*items, Item("The fight as it stands", partial(self._look_through, Lens(), None))],
        )

    def _return(self) -> None:
        if self._lens.branch and self._send:
            self._send(f"branch {self._lens.branch}")
            self.close()
        elif self._lens.branch:
            raise AffrayError(
                f"A replay changes no save. p plays on in a new one; in the fight, `branch {self._lens.branch}` returns"
            )

    def _play_on(self) -> None:
        path = self._reel.play_on(self._lens, self._at)
        self._message = (f"A new save starts here: {path}", "note")
        if self._play:
            self._play(path)

    def _recap(self) -> None:
        self.app.push_screen(MenuScreen(self.look, "Recap", partial(_recap_rows, self._reel.recap(self._lens))))

    def _help(self) -> None:
        keys = [one for one in _KEYS if self._timeline.is_gms or one[0] not in "wbp"]
        board = self._board
        self.app.push_screen(HelpScreen(self.look, board.view, self._reel.handbook(), board.log, board.selected, keys))

    # Drawing

    def draw(self, size: Size) -> None:
        width, view, lens = size.width, self._board.view, self._lens
        if not self._bar or self._bar.timeline is not self._timeline or self._bar.width != width:
            self._bar = TimelineBar(self._timeline, width, lambda entry: self._carefully(partial(self._go, entry)))
        state = f"{'Playing' if self._playing else 'Paused'} {_SPEEDS[self._speed]:g}×"
        where = f"action {self._at} of {self._last}" if self._at else f"the set-up, of {count_of(self._last, 'action')}"
        keys = [("Enter", "enter", "return to it")] * bool(lens.branch and self._send)
        keys += [
            ("Space", " ", "pause" if self._playing else "play"),
            ("←→", "right", "action"),
            (",.", ".", "turn"),
            ("[]", "]", "round"),
        ]
        keys += [("k", "k", "key moment"), ("?", "?", "help"), ("q", "q", "leave")]
        more = [("c", "c", "recap"), ("/", "/", "search"), ("g", "g", "go to"), ("f", "f", "filter")]
        more += [("w", "w", "watch as"), ("p", "p", "play on"), ("b", "b", "branches")] * self._timeline.is_gms
        asked = f"Unanswered: {view.question.title}" if view.question and not self._playing else ""
        bottom = [
            heading(f"{state}: {where}", width, LEGEND, "key"),
            *self._bar.rows(self._at),
            *message_rows(asked, "faint", width, 1),
            *(message_rows(*self._message, width) or [key_bar(more, width, self.press, 0)]),
            self._editor.row(self._prompt[0], width) if self._editor.active else key_bar(keys, width, self.press),
        ]
        watching = [
            "REPLAY",
            *[f"branch {lens.branch}"] * bool(lens.branch),
            *[f"as {lens.player}"[:20]] * bool(lens.player),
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
