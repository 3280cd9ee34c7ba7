"""The base class of every screen: how a screen takes input, and when it is laid out and painted.

Painting waits until no input is left, so the picture on the terminal can be several keys out of date. Input that
depends on positions, such as a click or PgDn, therefore calls `lay_out` first, and never relies on what was painted.
"""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from textual.app import ComposeResult
from textual.geometry import Offset, Region, Size
from textual.message import Message
from textual.screen import Screen
from textual.timer import Timer

from affray.base.errors import AffrayError
from affray_tui.drawing.blocks import message_rows
from affray_tui.drawing.canvas import Canvas
from affray_tui.drawing.pane import Pane
from affray_tui.drawing.row import Row
from affray_tui.drawing.theme import Theme
from affray_tui.terminal.keyboard import pasted_line

T = TypeVar("T")


class Painted(Message):
    """The top screen has been painted. `cursor` is where the user types, or None if nothing can be typed."""

    def __init__(self, cursor: Offset | None) -> None:
        super().__init__()
        self.cursor = cursor


class PaneScreen(Screen[None]):
    """A subclass implements `press` and `draw`. The app redraws the screen after every input."""

    DEFAULT_CSS = "PaneScreen { overflow: hidden hidden; }"

    def __init__(self, theme: Theme, *pane_names: str) -> None:
        super().__init__()
        self.theme = theme
        self.panes = {name: Pane() for name in pane_names}
        self.is_measuring = False
        """True while `draw` runs only to find positions. It may then skip text that is slow to make, such as odds."""
        self._message = self._message_style = ""
        self._is_redraw_queued = False
        self._redraw_timer: Timer | None = None
        self._canvas = Canvas(theme)

    def compose(self) -> ComposeResult:
        yield self._canvas

    def on_mount(self) -> None:
        self.redraw_soon()

    def on_resize(self) -> None:
        self.redraw_soon()

    def on_screen_resume(self) -> None:
        self.redraw_soon()

    def close(self) -> None:
        if self.is_active:
            self.app.pop_screen()

    # Input

    def press(self, key: str) -> None:
        """Handle a key, which is the character that was typed, or else Textual's name for the key."""
        raise NotImplementedError

    def click_at(self, position: Offset) -> None:
        if name := self._pane_at(position):
            pane = self.panes[name]
            if (row := pane.row_at(position.y)) and (on_click := row.click_handler_at(position.x - pane.area.x)):
                on_click()

    def drag(self, start: Offset, end: Offset) -> None:
        """Handle a mouse button that went down at `start` and came up at `end`. Within one row, that is a click."""
        if start.y == end.y:
            self.click_at(end)

    def wheel_at(self, position: Offset, step: int) -> None:
        if name := self._pane_at(position):
            self.wheel(name, step)

    def wheel(self, pane: str, step: int) -> None:
        """Handle the mouse wheel over the named pane. `step` is 1 for down and -1 for up."""

    def paste(self, text: str) -> None:
        """Pasted text is never treated as keys. Every editor holds one line, so several lines are refused."""
        self.clear_message()
        try:
            if line := pasted_line(text):
                self.paste_line(line)
        except AffrayError as error:
            self.show_message(str(error), "error")

    def paste_line(self, line: str) -> None:
        """A screen that has somewhere to type overrides this."""
        self.show_message("Nothing was pasted: there is nowhere to type right now", "error")

    def _pane_at(self, position: Offset) -> str | None:
        self.lay_out()
        return next((name for name, pane in self.panes.items() if pane.area.contains_point(position)), None)

    # The message near the bottom of the screen

    def show_message(self, message: str, style: str = "note") -> None:
        self._message, self._message_style = message, style

    def clear_message(self) -> None:
        self.show_message("")

    @property
    def is_showing_error(self) -> bool:
        return bool(self._message) and self._message_style == "error"

    def message_rows(self, width: int, max_rows: int = 4) -> list[Row]:
        return message_rows(self._message, self._message_style, width, max_rows)

    # Drawing

    def draw(self, size: Size) -> None:
        """Place rows in every pane, to show the current state."""
        raise NotImplementedError

    def place_bottom(self, rows: list[Row], size: Size) -> None:
        """Put these rows in the pane named `bottom`, along the bottom edge of the screen."""
        self.panes["bottom"].place(Region(0, size.height - len(rows), size.width, len(rows)), rows)

    def lay_out(self) -> None:
        """Bring the panes and their scroll positions up to date, without painting."""
        self.is_measuring = True
        try:
            self.draw(self.app.size)
        finally:
            self.is_measuring = False

    def redraw(self) -> None:
        self._is_redraw_queued = False
        if self.is_attached and self.is_active:
            self.draw(self.app.size)
            self._canvas.paint(self.panes.values(), self.app.size)
            self.app.post_message(Painted(self._canvas.cursor))

    def redraw_soon(self) -> None:
        """Redraw after the keys that are already queued, so that no key has to wait for drawing or for odds."""
        if not self._is_redraw_queued:
            self._is_redraw_queued = True
            self.app.call_later(self.redraw)

    def in_the_background(self, doing: str, work: Callable[[], T], then: Callable[[T], object]) -> None:
        """Say what is being done while `work` runs in a thread. Then pass its result on, or show its error."""

        def finish(step: Callable[[], object]) -> None:
            self.clear_message()
            step()
            self.redraw()

        def run() -> None:
            try:
                self.app.call_from_thread(finish, partial(then, work()))
            except AffrayError as error:
                self.app.call_from_thread(finish, partial(self.show_message, str(error), "error"))

        self.show_message(f"{doing}...", "faint")
        self.run_worker(run, thread=True)

    def write_in_the_background(self, write: Callable[[], str]) -> None:
        self.in_the_background("Writing", write, lambda path: self.show_message(f"Written to {path}", "good"))

    def redraw_on_change(self, seconds: float, has_changed: Callable[[], bool]) -> None:
        """Call `has_changed` at this interval, and redraw once it returns True."""

        def look() -> None:
            if has_changed():
                self.redraw_soon()
            else:
                self.redraw_on_change(seconds, has_changed)

        if self._redraw_timer:
            self._redraw_timer.stop()
        self._redraw_timer = self.set_timer(seconds, look)
