"""What the screens share: keys come one at a time, in order, and after each the screen is drawn from its state."""

from textual import events
from textual.app import ComposeResult
from textual.geometry import Size
from textual.screen import Screen
from textual.timer import Timer

from affray_tui.drawing.canvas import Canvas
from affray_tui.drawing.look import Look
from affray_tui.drawing.pane import Pane


class PaneScreen(Screen[None]):
    def __init__(self, look: Look, *pane_names: str) -> None:
        super().__init__()
        self.look = look
        self._due = False
        self._timer: Timer | None = None
        self.panes = {name: Pane() for name in pane_names}
        self._canvas = Canvas(look)

    def compose(self) -> ComposeResult:
        yield self._canvas

    def on_mount(self) -> None:
        self.redraw()

    def on_resize(self) -> None:
        self.redraw()

    def on_screen_resume(self) -> None:
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        for pane in map(self.panes.__getitem__, self._under(event)):
            if (row := pane.row_at(event.screen_y)) and (click := row.click_at(event.screen_x - pane.area.x)):
                click()
        self.redraw()

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._wheel(event, -1)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._wheel(event, 1)

    def redraw(self) -> None:
        self._due = False
        if self.is_attached:
            self.draw(self.app.size)
            self._canvas.paint(self.panes.values(), self.app.size)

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

    def _wheel(self, event: events.MouseEvent, by: int) -> None:
        for name in self._under(event):
            self.wheel(name, by)
        self.redraw()

    def _under(self, event: events.MouseEvent) -> list[str]:
        """The name of the pane that the mouse is in, if it is in one."""
        return [name for name, pane in self.panes.items() if pane.area.contains(event.screen_x, event.screen_y)][:1]
