"""The application: which screen comes first, where keys go, and what a crash leaves behind."""

from collections.abc import Sequence

from rich.console import Console, RenderableType
from textual import events
from textual.app import App
from textual.message import Message
from textual.theme import Theme

from affray import posix
from affray.config import config_path, read_config
from affray.lobby import Lobby
from affray.seat import Seat
from affray.start import Building, Replaying, Start
from affray_tui.builder import BuilderScreen
from affray_tui.drawing.look import Look
from affray_tui.drawing.screen import PaneScreen
from affray_tui.driver import Driver
from affray_tui.fight.keys import Keymap
from affray_tui.fight.screen import Doors, FightScreen, Manners
from affray_tui.home import HomeScreen
from affray_tui.replay.screen import ReplayScreen


class Heard(Message):
    """From a seat's own thread: something has changed at the table."""


class AffrayApp(App[None]):
    CSS_PATH = "affray.tcss"
    TITLE = "Affray"
    # Textual's palette can write a screenshot to disk, which a guest at a shared table must never be able to do.
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False

    def __init__(
        self, lobby: Lobby | None, start: Start = None, notices: Sequence[str] = (), look: Look | None = None
    ) -> None:
        """With no lobby, as for a guest, nothing in the app can open or write a file."""
        self._notices = list(notices)
        # The config is the host's, and a guest is not to be told its path.
        warn = self._notices.append if lobby else lambda _: None
        config = read_config(warn)
        mistakes: list[str] = []
        keymap = Keymap(config.keys if lobby else {}, mistakes.append)
        mistakes += keymap.mistakes(lobby.keyed_verbs()) if lobby and config.keys else []
        self._notices += [f"{config_path()}, under [keys]: {said}" for said in mistakes]
        tips = bool(lobby and lobby.is_new_here()) if config.tips is None else config.tips
        self._manners = Manners(keymap, config.bell or not lobby, tips)
        # Before Textual starts, since it takes NO_COLOR out of the environment.
        self.look = look or Look(Console(stderr=True).color_system, config.theme, config.ascii)
        super().__init__(driver_class=Driver, ansi_color=self.look.terminal_colors)
        self.register_theme(
            Theme("affray", primary="#f0c674", background=self.look.background, dark=not self.look.is_light)
        )
        self.theme = "ansi-dark" if self.look.terminal_colors else "affray"
        self.seat: Seat | None = None
        self.crash: BaseException | None = None
        self._lobby = lobby
        self._start = start
        self._fight: FightScreen | None = None

    def on_mount(self) -> None:
        if not self.is_headless:
            posix.on_terminate(self.exit)
        start, lobby = self._start, self._lobby
        if isinstance(start, Building):
            self.push_screen(BuilderScreen(self.look, start.workshop, start.file, self._open, self.exit))
        elif isinstance(start, Replaying):
            self.push_screen(ReplayScreen(self.look, start, self._open, notices=self._notices))
        elif start:
            self._sit(start, self._notices)
        elif lobby:
            self.push_screen(HomeScreen(self.look, lobby, self._open, self._replay, self._build, self._notices))

    def _build(self) -> None:
        if self._lobby:
            self.push_screen(BuilderScreen(self.look, self._lobby.workshop(), "", self._open, self.pop_screen))

    def _open(self, path: str) -> None:
        notices: list[str] = []
        if self._lobby:
            self._sit(self._lobby.open(path, notices.append), notices)

    def _replay(self, path: str) -> None:
        notices: list[str] = []
        if self._lobby:
            reel = self._lobby.replay(path, notices.append)
            self.push_screen(ReplayScreen(self.look, Replaying(reel), self._open, notices=notices))

    def _share(self) -> None:
        if self._lobby and self.seat:
            seat, failure = self._lobby.share(self.seat)
            self._sit(seat, ()).open_seats(failure)

    def _sit(self, seat: Seat, notices: Sequence[str]) -> FightScreen:
        """It takes the place of every other screen, and of any other seat."""
        if self.seat and self.seat is not seat:
            self.seat.leave()
        while len(self.screen_stack) > 1:
            self.pop_screen()
        doors = Doors(self._open, self._share) if self._lobby else Doors()
        self.seat, self._fight = seat, FightScreen(self.look, seat, notices, self._manners, doors)
        self.push_screen(self._fight)
        seat.watch(lambda: self.post_message(Heard()))
        self.post_message(Heard())
        return self._fight

    def on_heard(self) -> None:
        if self.seat and self.seat.dismissal():
            self.exit()
        elif self._fight and isinstance(self.screen, PaneScreen):
            self._fight.hear()
            self.screen.redraw_soon()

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
