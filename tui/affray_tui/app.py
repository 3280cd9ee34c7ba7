"""The application: which screen comes first, where keys go, and what a crash leaves behind."""

from collections.abc import Sequence

from rich.console import Console, RenderableType
from textual import events
from textual.app import App
from textual.theme import Theme

from affray import posix
from affray.lobby import Lobby
from affray.seat import Seat
from affray.workshop import Workshop
from affray_tui.builder import BuilderScreen
from affray_tui.drawing.look import BACKGROUND, Look
from affray_tui.drawing.screen import PaneScreen
from affray_tui.driver import Driver
from affray_tui.fight.screen import FightScreen
from affray_tui.home import HomeScreen


class AffrayApp(App[None]):
    CSS_PATH = "affray.tcss"
    TITLE = "Affray"
    # Textual's palette can write a screenshot to disk, which a guest at a shared table must never be able to do.
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False

    def __init__(
        self,
        lobby: Lobby,
        seat: Seat | None = None,
        notices: Sequence[str] = (),
        look: Look | None = None,
        building: tuple[Workshop, str] | None = None,
    ) -> None:
        # Before Textual starts, since it takes NO_COLOR out of the environment.
        self.look = look or Look(Console(stderr=True).color_system)
        super().__init__(driver_class=Driver, ansi_color=self.look.terminal_colors)
        self.register_theme(Theme("affray", primary="#f0c674", background=BACKGROUND))
        self.theme = "ansi-dark" if self.look.terminal_colors else "affray"
        self.seat = seat
        self.crash: BaseException | None = None
        self._lobby = lobby
        self._notices = notices
        self._building = building

    def on_mount(self) -> None:
        if not self.is_headless:
            posix.on_terminate(self.exit)
        if self.seat:
            self._sit(self.seat, self._notices)
        elif self._building:
            self.push_screen(BuilderScreen(self.look, *self._building, self._open, self.exit))
        else:
            self.push_screen(HomeScreen(self.look, self._lobby, self._open, self._build))

    def _build(self) -> None:
        self.push_screen(BuilderScreen(self.look, self._lobby.workshop(), "", self._open, self.pop_screen))

    def _open(self, path: str) -> None:
        notices: list[str] = []
        self._sit(self._lobby.open(path, notices.append), notices)

    def _sit(self, seat: Seat, notices: Sequence[str]) -> None:
        self.seat = seat
        self.push_screen(FightScreen(self.look, seat, notices))

    async def on_event(self, event: events.Event) -> None:
        """Keys go straight to the screen, not through focus and bubbling, so that fast typing keeps its order."""
        if not isinstance(event, events.Key | events.Paste):
            await super().on_event(event)
            return
        screen = self.screen
        if self._exit or not isinstance(screen, PaneScreen):
            return
        if isinstance(event, events.Paste):
            screen.paste(event.text)
        elif event.key == "ctrl+q":
            self.exit()
        elif event.character != "\ufffd":
            screen.press(event.character if event.is_printable and event.character else event.key)
        screen.redraw_soon()

    def _handle_exception(self, error: Exception) -> None:
        self.crash = self.crash or error
        super()._handle_exception(error)

    def _fatal_error(self) -> None:
        """Textual's own report prints local variables, the GM's notes among them. Our caller reports `crash`."""
        self._close_messages_no_wait()

    def panic(self, *renderables: RenderableType) -> None:
        self.crash = self.crash or RuntimeError("Textual could not go on")
        self._close_messages_no_wait()
