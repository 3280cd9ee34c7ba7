"""What every screen shares: how it takes input, and when it is laid out and painted.

Painting waits until no input is left, so the last painting can be several keys out of date. Input that depends on
where things are, such as a click or PgDn, therefore calls `lay_out` first and never looks at what was painted.
"""

from textual.app import ComposeResult
from textual.geometry import Offset, Size
from textual.message import Message
from textual.screen import Screen
from textual.timer import Timer

from affray.base.text import clean
from affray_tui.drawing.canvas import Canvas
from affray_tui.drawing.pane import Pane
from affray_tui.drawing.theme import Theme


class PaneScreen(Screen[None]):
    def __init__(self, theme: Theme, *pane_names: str) -> None:
        super().__init__()
        self._theme = theme
        self._due = False
        self._timer: Timer | None = None
        self._message = ("", "")
        self.is_measuring = False
        """True while `draw` is run only to learn where things are, so that it can skip slow text such as odds."""
        self.panes = {name: Pane() for name in pane_names}
        self._canvas = Canvas(theme)

    def compose(self) -> ComposeResult:
        yield self._canvas

    def on_mount(self) -> None:
        self.redraw_soon()

    def on_resize(self) -> None:
        self.redraw_soon()

    def on_screen_resume(self) -> None:
        self.redraw_soon()

    # Input

    def press(self, key: str) -> None:
        """`key` is the character typed, or else Textual's name for the key."""
        raise NotImplementedError

    def click_at(self, at: Offset) -> None:
        if name := self._pane_at(at):
            pane = self.panes[name]
            if (row := pane.row_at(at.y)) and (click := row.click_at(at.x - pane.area.x)):
                click()

    def wheel_at(self, at: Offset, by: int) -> None:
        if name := self._pane_at(at):
            self.wheel(name, by)

    def wheel(self, pane: str, by: int) -> None:
        """`by` is 1 for down and -1 for up."""

    def paste(self, text: str) -> None:
        """Pasted text is never taken for keys. Every editor holds one line, so several lines are refused."""
        lines = [line for line in text.splitlines() if clean(line)]
        self.say("")
        if len(lines) > 1:
            self.say(f"Nothing was pasted: that is {len(lines)} lines. Paste one line at a time", "error")
        elif lines:
            # A space at either end keeps the pasted words apart from the typed ones.
            start, end = (" " if edge.isspace() else "" for edge in (lines[0][0], lines[0][-1]))
            self.paste_line(start + clean(lines[0]) + end)

    def paste_line(self, line: str) -> None:
        self.say("Nothing was pasted: there is nowhere to type just now", "error")

    def say(self, message: str, style: str = "note") -> None:
        self._message = (message, style)

    def close(self) -> None:
        if self.is_active:
            self.app.pop_screen()

    def _pane_at(self, at: Offset) -> str | None:
        self.lay_out()
        return next((name for name, pane in self.panes.items() if pane.area.contains_point(at)), None)

    # Drawing

    def draw(self, size: Size) -> None:
        """Place rows in every pane, from the present state."""
        raise NotImplementedError

    def lay_out(self) -> None:
        """Bring the panes and their scroll positions up to date with the state and the size, without painting."""
        self.is_measuring = True
        try:
            self.draw(self.app.size)
        finally:
            self.is_measuring = False

    def redraw(self) -> None:
        self._due = False
        if self.is_attached and self.is_active:
            self.draw(self.app.size)
            self._canvas.paint(self.panes.values(), self.app.size)
            self.app.post_message(Painted(self._canvas.cursor))

    def redraw_soon(self) -> None:
        """Redraw after the keys that are already waiting, so that none of them waits for a drawing or its odds."""
        if not self._due:
            self._due = True
            self.app.call_later(self.redraw)

    def redraw_in(self, seconds: float) -> None:
        if self._timer:
            self._timer.stop()
        self._timer = self.set_timer(seconds, self.redraw_soon)


class Painted(Message):
    """The screen on top has been painted. `cursor` is where the user types, or None if there is no such place."""

    def __init__(self, cursor: Offset | None) -> None:
        super().__init__()
        self.cursor = cursor
