"""The application: which screen comes first, where keys go, and what a crash leaves behind."""

from collections.abc import Sequence
from functools import partial

from rich.console import Console, RenderableType
from textual import events
from textual.app import App
from textual.geometry import Offset
from textual.message import Message
from textual.theme import Theme as TextualTheme

from affray.base import posix
from affray.frontend.catalog import Catalog
from affray.frontend.config import config_path, read_config
from affray.frontend.start import Building, Replaying, Start
from affray.seats.protocol import Seat
from affray_tui.builder.screen import BuilderScreen
from affray_tui.drawing.theme import Theme
from affray_tui.fight.keymap import Keymap
from affray_tui.fight.screen import AppActions, FightScreen, Preferences
from affray_tui.home.screen import HomeScreen
from affray_tui.replay.screen import ReplayScreen
from affray_tui.terminal.color_support import corrected_color_environment
from affray_tui.terminal.driver import Driver
from affray_tui.terminal.keyboard import key_of
from affray_tui.widgets.pane_screen import Painted, PaneScreen

_SHOW_CURSOR, _HIDE_CURSOR = "\x1b[?25h", "\x1b[?25l"


class TableChanged(Message):
    """From a seat's own thread: something has changed at the table."""


class AffrayApp(App[None]):
    CSS = "Screen { overflow: hidden hidden; } Canvas { width: 100%; height: 100%; }"
    TITLE = "Affray"
    # Textual's palette can write a screenshot to disk, which a guest at a shared table must never be able to do.
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False

    def __init__(
        self, catalog: Catalog | None, start: Start = None, notices: Sequence[str] = (), theme: Theme | None = None
    ) -> None:
        """With no lobby, as for a guest, nothing in the app can open or write a file."""
        self._notices = list(notices)
        # The config is the host's, and a guest is not to be told its path.
        warn = self._notices.append if catalog else lambda _: None
        config = read_config(warn)
        mistakes: list[str] = []
        keymap = Keymap(config.keys if catalog else {}, mistakes.append)
        mistakes += keymap.mistakes(catalog.keyed_verbs()) if catalog and config.keys else []
        self._notices += [f"{config_path()}, under [keys]: {said}" for said in mistakes]
        tips = bool(catalog and catalog.is_new_here()) if config.tips is None else config.tips
        self._preferences = Preferences(keymap, config.bell or not catalog, tips)
        with corrected_color_environment():
            self._theme = theme or Theme(Console(stderr=True).color_system, config.theme, config.ascii)
            super().__init__(driver_class=Driver, ansi_color=self._theme.terminal_colors)
        self.register_theme(
            TextualTheme("affray", primary="#f0c674", background=self._theme.background, dark=not self._theme.is_light)
        )
        self.theme = "ansi-dark" if self._theme.terminal_colors else "affray"
        self.seat: Seat | None = None
        self.crash: BaseException | None = None
        self._catalog = catalog
        self._start = start
        self._fight: FightScreen | None = None
        self._pressed_row: int | None = None
        self._cursor: Offset | None = None

    def on_mount(self) -> None:
        if not self.is_headless:
            posix.on_terminate(self.exit)
        start, catalog = self._start, self._catalog
        if isinstance(start, Building):
            self.push_screen(BuilderScreen(self._theme, start.builder, start.file, self._open, self.exit))
        elif isinstance(start, Replaying):
            self.push_screen(ReplayScreen(self._theme, start, self._open, notices=self._notices))
        elif start:
            self._sit(start, self._notices)
        elif catalog:
            self.push_screen(HomeScreen(self._theme, catalog, self._open, self._replay, self._build, self._notices))

    def _build(self) -> None:
        if self._catalog:
            self.push_screen(BuilderScreen(self._theme, self._catalog.builder(), "", self._open, self._leave_builder))

    def _leave_builder(self) -> None:
        self.pop_screen()
        if isinstance(self.screen, HomeScreen):
            # The builder may have written a file.
            self.screen.list_files()

    def _open(self, path: str) -> None:
        notices: list[str] = []
        if self._catalog:
            self._sit(self._catalog.open(path, notices.append), notices)

    def _replay(self, path: str) -> None:
        notices: list[str] = []
        if self._catalog:
            source = self._catalog.replay(path, notices.append)
            self.push_screen(ReplayScreen(self._theme, Replaying(source), self._open, notices=notices))

    def _share(self) -> None:
        if self._catalog and self.seat:
            seat, failure = self._catalog.share(self.seat)
            self._sit(seat, ()).open_seats(failure)

    def _sit(self, seat: Seat, notices: Sequence[str]) -> FightScreen:
        """It takes the place of every other screen, and of any other seat."""
        if self.seat and self.seat is not seat:
            self.seat.leave()
        while len(self.screen_stack) > 1:
            self.pop_screen()
        actions = (
            AppActions(self._open, self._share, partial(self._catalog.restart_host, seat))
            if self._catalog
            else AppActions()
        )
        self.seat, self._fight = seat, FightScreen(self._theme, seat, notices, self._preferences, actions)
        self.push_screen(self._fight)
        seat.watch(lambda: self.post_message(TableChanged()))
        self.post_message(TableChanged())
        return self._fight

    def on_table_changed(self) -> None:
        if self.seat and self.seat.dismissal():
            self.exit()
        elif self._fight and isinstance(self.screen, PaneScreen):
            self._fight.hear()
            self.screen.redraw_soon()

    def on_painted(self, painted: Painted) -> None:
        """Show the terminal's own cursor where the user types, which input methods and screen readers follow."""
        if painted.cursor == self._cursor or self._driver is None or self._exit:
            return
        self._cursor = at = painted.cursor
        if at is None:
            self._driver.write(_HIDE_CURSOR)
        else:
            # Textual goes back to this position after everything that it paints.
            self.cursor_position = at
            self._driver.write(f"\x1b[{at.y + 1};{at.x + 1}H{_SHOW_CURSOR}")

    async def on_event(self, event: events.Event) -> None:
        """Input goes straight to the screen, not through focus and queues, so that it keeps its order."""
        if not isinstance(event, events.Key | events.Paste | events.MouseEvent):
            await super().on_event(event)
            return
        screen = self.screen
        if not self._exit and isinstance(screen, PaneScreen) and self._deliver(event, screen):
            screen.redraw_soon()

    def _deliver(self, event: events.Event, screen: PaneScreen) -> bool:
        """Returns whether the event meant anything to the screen."""
        if isinstance(event, events.Paste):
            screen.paste(event.text)
        elif isinstance(event, events.Key) and event.key == "ctrl+q":
            self.exit()
        elif isinstance(event, events.Key) and (key := key_of(event)):
            screen.press(key)
        elif isinstance(event, events.MouseScrollUp | events.MouseScrollDown):
            screen.wheel_at(event.screen_offset, 1 if isinstance(event, events.MouseScrollDown) else -1)
        elif isinstance(event, events.MouseUp) and event.screen_y == self._pressed_row:
            self._pressed_row = None
            screen.click_at(event.screen_offset)
        else:
            if isinstance(event, events.MouseDown):
                self._pressed_row = event.screen_y
            return False
        return True

    def _handle_exception(self, error: Exception) -> None:
        self.crash = self.crash or error
        super()._handle_exception(error)

    def _fatal_error(self) -> None:
        """Textual's own report prints local variables, the GM's notes among them. Our caller reports `crash`."""
        self._close_messages_no_wait()

    def panic(self, *renderables: RenderableType) -> None:
        self.crash = self.crash or RuntimeError("Textual could not go on")
        self._close_messages_no_wait()
