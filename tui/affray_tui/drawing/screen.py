"""What the screens share: keys come one at a time, in order, and after each the screen is drawn from its state."""

from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.geometry import Size
from textual.screen import Screen
from textual.timer import Timer

from affray_tui.drawing.look import Look
from affray_tui.drawing.pane import Pane


class PaneScreen(Screen[None]):
    def __init__(self, look: Look, *pane_names: str) -> None:
        super().__init__()
        self.look = look
        self._due = False
        self._timer: Timer | None = None
        self.panes = {name: Pane(look, name, partial(self._wheel, name)) for name in pane_names}

    def compose(self) -> ComposeResult:
        yield from self.panes.values()

    def on_mount(self) -> None:
        self.redraw()

    def on_resize(self) -> None:
        self.redraw()

    def on_screen_resume(self) -> None:
        self.redraw()

    def on_click(self, _: events.Click) -> None:
        self.redraw()

    def redraw(self) -> None:
        self._due = False
        if self.is_attached:
            self.draw(self.app.size)

    def redraw_soon(self) -> None:
        """After the keys that are already waiting, so that none of them waits on a drawing or its odds."""
        if not self._due:
            self._due = True
            self.app.call_later(self.redraw)

    def redraw_in(self, seconds: float) -> None:
        if self._timer:
            self._timer.stop()
        self._timer = self.set_timer(seconds, self.redraw)

    def draw(self, size: Size) -> None:
        raise NotImplementedError

    def press(self, key: str) -> None:
        """`key` is the character typed, or else Textual's name for the key."""
        raise NotImplementedError

    def close(self) -> None:
        if self.is_active:
            self.app.pop_screen()

    def paste(self, text: str) -> None:
        """Pasted text is never taken for keys."""

    def wheel(self, pane: str, by: int) -> None:
        """`by` is 1 for down and -1 for up."""

    def _wheel(self, pane: str, by: int) -> None:
        self.wheel(pane, by)
        self.redraw()
