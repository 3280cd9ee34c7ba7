"""The application opens screens, delivers input to the top screen, and keeps the error if there is a crash."""

from collections.abc import Callable, Sequence
from functools import partial

from rich.console import Console, RenderableType
from textual import events
from textual.app import App
from textual.filter import LineFilter
from textual.geometry import Offset
from textual.message import Message

from affray.base import system
from affray.base.text import without_controls
from affray.dice.seeded import DiceMode
from affray.frontend.catalog import Catalog
from affray.frontend.config import read_config
from affray.frontend.start import Building, Replaying, Start
from affray.seats.protocol import Seat
from affray_tui.app.input_queue import InputQueue
from affray_tui.app.preferences import preferences_from
from affray_tui.drawing.ascii_filter import AsciiFilter
from affray_tui.drawing.theme import Theme
from affray_tui.screens.fight.options import AppActions
from affray_tui.screens.fight.screen import FightScreen
from affray_tui.screens.home.screen import HomeActions, HomeScreen
from affray_tui.screens.replay.screen import ReplayScreen
from affray_tui.terminal.color_support import adjusted_color_environment
from affray_tui.terminal.driver import Driver
from affray_tui.terminal.keyboard import key_from_event
from affray_tui.widgets.pane_screen import Painted, PaneScreen

_SHOW_CURSOR, _HIDE_CURSOR = "\x1b[?25h", "\x1b[?25l"


class TableChanged(Message):
    """Something has changed at the table. A seat posts this from its own thread."""


class AffrayApp(App[None]):
    TITLE = "Affray"
    # Textual's palette can write a screenshot to disk, which a guest at a shared table must never be able to do.
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False

    def __init__(
        self, catalog: Catalog | None, start: Start = None, notices: Sequence[str] = (), theme: Theme | None = None
    ) -> None:
        """For a guest, `catalog` is None. Without a catalog, nothing in the app can open or write a file."""
        self._notices = list(notices)
        # Warnings about the config file include its path, which a guest must not learn.
        warn = self._notices.append if catalog else lambda _: None
        config = read_config(warn)
        self._preferences = preferences_from(config, catalog, warn)
        with adjusted_color_environment():
            self._theme = theme or Theme(Console(stderr=True).color_system, config.theme, config.ascii)
            self._ascii_filter = AsciiFilter(self._theme)
            super().__init__(driver_class=Driver, ansi_color=self._theme.uses_terminal_colors)
        self.register_theme(self._theme.for_widgets())
        self.theme = "ansi-dark" if self._theme.uses_terminal_colors else "affray"
        # Each frame of an animation would be sent to the terminal.
        self.animation_level = "none"
        self.seat: Seat | None = None
        self.crash: BaseException | None = None
        self._catalog = catalog
        self._start = start
        self._fight_screen: FightScreen | None = None
        self._mouse_down_at: Offset | None = None
        self.input_queue = InputQueue(self, self._deliver_input)
        self._cursor: Offset | None = None

    # Opening screens

    def on_mount(self) -> None:
        if not self.is_headless:
            system.on_terminate(self.exit)
        start, catalog, theme, notices = self._start, self._catalog, self._theme, self._notices
        if isinstance(start, Building):
            self._show_builder(start, self.exit)
        elif isinstance(start, Replaying):
            self._show_replay(start, notices)
        elif start:
            self._take_seat(start, notices)
        elif catalog:
            actions = HomeActions(self._open_fight, self._open_camp, self._open_replay, self._open_builder)
            self.push_screen(HomeScreen(theme, catalog, actions, self._preferences.dice, notices))

    def _open_builder(self, path: str | None) -> None:
        if self._catalog:
            self._show_builder(self._catalog.build(path), self._close_builder)

    def _show_builder(self, start: Building, leave: Callable[[], object]) -> None:
        # The builder is imported only when needed, so that a fight does not wait for its widgets to load.
        from affray_tui.screens.builder.screen import BuilderScreen

        self.push_screen(BuilderScreen(self._theme, start.builder, self._open_fight, self._preferences.dice, leave))

    def _close_builder(self) -> None:
        self.pop_screen()
        if isinstance(self.screen, HomeScreen):
            self.screen.return_from_builder()

    def _open_fight(self, path: str, dice: DiceMode | None = None) -> None:
        notices: list[str] = []
        if self._catalog:
            self._take_seat(self._catalog.open(path, notices.append, dice or self._preferences.dice), notices)

    def _open_camp(self, path: str, dice: DiceMode) -> None:
        notices: list[str] = []
        if self._catalog:
            self._take_seat(self._catalog.camp(path, notices.append, dice), notices)

    def _open_hero_form(self, rules: str, submit: Callable[[str], object]) -> None:
        from affray_tui.screens.builder.hero_screen import HeroScreen

        self.push_screen(HeroScreen(self._theme, rules, submit))

    def _open_replay(self, path: str, whole_campaign: bool) -> None:
        notices: list[str] = []
        if self._catalog:
            self._show_replay(self._catalog.replay(path, notices.append, whole_campaign), notices)

    def _show_replay(self, start: Replaying, notices: Sequence[str]) -> None:
        write = self._catalog.save_replay if self._catalog else None
        self.push_screen(ReplayScreen(self._theme, start, self._open_fight, notices=notices, save_replay=write))

    def _share_table(self, for_phones: bool) -> None:
        if self._catalog and self.seat:
            seat, error = self._catalog.share(self.seat)
            self._take_seat(seat, ()).navigation.open_seats(error, for_phones and not error)

    def _take_seat(self, seat: Seat, notices: Sequence[str]) -> FightScreen:
        """Leave any other seat, close every screen, and open the fight screen for this seat."""
        if self.seat and self.seat is not seat:
            self.seat.leave()
        while len(self.screen_stack) > 1:
            self.pop_screen()
        actions = AppActions()
        if catalog := self._catalog:
            restart = partial(catalog.restart_host, seat)
            actions = AppActions(
                self._open_fight,
                self._share_table,
                restart,
                catalog.encounters,
                catalog.save_recap,
                catalog.save_replay,
                catalog.typical_fight,
                catalog.foes,
            )
        self.seat = seat
        self._fight_screen = FightScreen(self._theme, seat, notices, self._preferences, actions, self._open_hero_form)
        self.push_screen(self._fight_screen)
        seat.watch(lambda: self.post_message(TableChanged()))
        self.post_message(TableChanged())
        return self._fight_screen

    # Messages and input

    def on_table_changed(self) -> None:
        if self.seat and self.seat.end_reason():
            self.exit()
        elif self._fight_screen:
            self._fight_screen.catch_up()
            if isinstance(self.screen, PaneScreen):
                self.screen.redraw_soon()

    def on_painted(self, painted: Painted) -> None:
        """Put the terminal's own cursor where the user types, since input methods and screen readers follow it."""
        if painted.cursor == self._cursor or self._driver is None or self._exit:
            return
        self._cursor = cursor = painted.cursor
        if cursor is None:
            self._driver.write(_HIDE_CURSOR)
        else:
            # Textual moves the cursor back to this position each time it paints.
            self.cursor_position = cursor
            self._driver.write(f"\x1b[{cursor.y + 1};{cursor.x + 1}H{_SHOW_CURSOR}")

    def get_line_filters(self) -> Sequence[LineFilter]:
        filters = super().get_line_filters()
        return [*filters, self._ascii_filter] if self._theme.is_ascii else filters

    async def on_event(self, event: events.Event) -> None:
        """Input goes straight to a screen of panes, and not through focus and queues, so that it stays in order."""
        if not isinstance(event, events.Key | events.Paste | events.MouseEvent):
            await super().on_event(event)
        elif event.is_forwarded and not (isinstance(event, events.MouseEvent) and isinstance(self.screen, PaneScreen)):
            # It has been through a widget, and is on its way back for the key bindings.
            await super().on_event(event)
        elif self.input_queue.is_busy or not isinstance(self.screen, PaneScreen):
            self.input_queue.put(event)
        else:
            await self._deliver_input(event)

    async def _deliver_input(self, event: events.Event) -> None:
        if self._exit:
            return
        if isinstance(event, events.Key) and event.key == "ctrl+q":
            self.exit()
        elif not isinstance(screen := self.screen, PaneScreen):
            if isinstance(event, events.Paste):
                event.text = without_controls(event.text)
            await super().on_event(event)
        elif self._deliver_to_panes(event, screen):
            screen.redraw_soon()

    def _deliver_to_panes(self, event: events.Event, screen: PaneScreen) -> bool:
        """Pass the event to the screen, and return whether the screen may need to be redrawn."""
        if isinstance(event, events.Paste):
            screen.paste(event.text)
        elif isinstance(event, events.Key) and (key := key_from_event(event)):
            screen.press(key)
        elif isinstance(event, events.MouseScrollUp | events.MouseScrollDown):
            screen.wheel_at(event.screen_offset, 1 if isinstance(event, events.MouseScrollDown) else -1)
        elif isinstance(event, events.MouseUp) and self._mouse_down_at is not None:
            start, self._mouse_down_at = self._mouse_down_at, None
            screen.drag(start, event.screen_offset)
        else:
            if isinstance(event, events.MouseDown):
                self._mouse_down_at = event.screen_offset
            return False
        return True

    # Crashes. These methods override Textual's.

    def _handle_exception(self, error: Exception) -> None:
        self.crash = self.crash or error
        super()._handle_exception(error)

    def _fatal_error(self) -> None:
        """Skip Textual's report, whose local variables may hold the GM's notes. The command reports `crash` instead."""
        self._close_messages_no_wait()

    def panic(self, *renderables: RenderableType) -> None:
        self.crash = self.crash or RuntimeError("Textual could not continue")
        self._close_messages_no_wait()
