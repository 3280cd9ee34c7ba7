"""Opens the screens that go on top of the fight screen: help, command search, amend, replay and seats."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from affray.base.errors import AffrayError
from affray.frontend.start import Replaying
from affray_tui.screens.fight.amend_screen import AmendScreen
from affray_tui.screens.fight.controller import FightController
from affray_tui.screens.fight.forecast_panel import WholeForecastScreen
from affray_tui.screens.fight.keymap import DEFAULT_BINDINGS, GM_ONLY_JOBS
from affray_tui.screens.fight.map_editing import FightMapEditing
from affray_tui.screens.fight.next_fight_screen import NextFightScreen
from affray_tui.screens.fight.offer_screen import OfferScreen
from affray_tui.screens.fight.options import OpenHeroForm
from affray_tui.screens.fight.palette_screen import PaletteScreen, verb_of
from affray_tui.screens.fight.recap_screen import RecapScreen
from affray_tui.screens.fight.seats_screen import SeatsScreen
from affray_tui.screens.help.screen import HelpScreen
from affray_tui.screens.map.screen import MapScreen
from affray_tui.screens.replay.screen import ReplayScreen
from affray_tui.widgets.menu_screen import MenuItem, MenuScreen
from affray_tui.widgets.pane_screen import PaneScreen

_SCREEN_COMMANDS = {
    "replay": "replay",
    "forecast": "forecast",
    "recap": "recap",
    "paint": "paint",
    "share": "table",
    "seats": "table",
    "branches": "branches",
    "help": "help",
    "quit": "quit",
}


class Navigation:
    def __init__(self, fight: FightController, open_hero_form: OpenHeroForm) -> None:
        self._fight = fight
        self._open_hero_form = open_hero_form
        self._theme = fight.screen.theme

    def screen_commands(self) -> dict[str, str]:
        """Return the typed commands that the screen handles without the table, each with the job that it does."""
        commands = {word: job for word, job in _SCREEN_COMMANDS.items() if self._fight.is_gm or job not in GM_ONLY_JOBS}
        if "paint" in self._fight.seat.complete("paint").words:
            # A plug-in's own command keeps its name.
            commands.pop("paint", None)
        return commands

    def open_help(self) -> None:
        fight, board = self._fight, self._fight.board
        fight.select_marked_target()
        handbook, keys = fight.seat.handbook(), fight.keymap.help_lines(fight.is_gm)
        self._open(lambda: HelpScreen(self._theme, board, handbook, keys))

    def open_palette(self) -> None:
        handbook = self._fight.seat.handbook()
        table_verbs = {verb_of(usage) for usage, _ in handbook.commands}
        screen_commands = [
            (word, binding.help)
            for binding in DEFAULT_BINDINGS
            for word, job in self.screen_commands().items()
            if job == binding.job and word not in table_verbs
        ]
        handbook = replace(handbook, commands=(*handbook.commands, *screen_commands))
        self._open(lambda: PaletteScreen(self._theme, handbook, self._start_typing))

    def _start_typing(self, verb: str) -> None:
        # The handbook lists acting out of turn as `NAME: COMMAND`.
        is_out_of_turn = verb.endswith(":")
        self._fight.command_line.open(self._fight.selected_name(": ") if is_out_of_turn else f"{verb} ")

    def open_amend(self, action: int | None = None, line: str = "") -> None:
        """Open the amend screen. `action` defaults to the marked action, or else the latest one that used a rule."""
        fight, log = self._fight, self._fight.board.log
        if action is None:
            position = log.marked or log.latest_with_rule()
            action = log.action_number(position) if position else 0
        self._open(lambda: AmendScreen(self._theme, fight.seat, fight.send_or_raise, action, line))

    def open_replay(self) -> None:
        self._open(lambda: self._replay_screen(entry=0))

    def open_branches(self) -> None:
        """Open the replay at its end, with its menu of branches on top."""
        try:
            replay = self._replay_screen(entry=None)
            menu = replay.branch_menu()
        except AffrayError as error:
            self._fight.screen.show_message(str(error), "error")
            return
        self._open(lambda: replay)
        self._open(lambda: menu)

    def _replay_screen(self, entry: int | None) -> ReplayScreen:
        fight = self._fight
        start, actions = Replaying(fight.seat.source(), entry=entry, save=fight.view.save or ""), fight.actions
        return ReplayScreen(self._theme, start, actions.open_fight, fight.send_or_raise, (), actions.save_replay)

    def open_seats(self, error: str = "", for_phones: bool = False) -> None:
        """Open the table's screen. If someone is asking for a seat, the GM goes straight to their request."""
        fight, share = self._fight, self._fight.actions.share_table
        if for_phones or (fight.view.asking and (web := fight.seat.attendance().web) and web.requests):
            self._open_phones()
        else:
            self._open(
                lambda: SeatsScreen(self._theme, fight.seat, fight.send_or_raise, share, self._open_phones, error)
            )

    def _open_phones(self, guest: str = "") -> None:
        # Solo play does not wait for the QR code's library to load.
        from affray_tui.screens.fight.phones_screen import PhonesScreen

        self._open(lambda: PhonesScreen(self._theme, self._fight.seat, guest))

    def open_next_fight(self) -> None:
        fight, files, rules = self._fight, self._fight.actions.list_encounters, self._fight.view.rules
        self._open(lambda: NextFightScreen(self._theme, fight.seat, fight.send_or_raise, files(rules) if files else ()))

    def open_map(self) -> None:
        if self._fight.view.in_camp:
            self._fight.screen.show_message("There is no map in camp", "error")
        else:
            editing = FightMapEditing(self._fight)
            self._open(lambda: MapScreen(self._theme, editing, editing.tools()))

    def open_recap(self) -> None:
        self._open(lambda: RecapScreen(self._theme, self._fight.seat, self._fight.actions.save_recap))

    def watch_a_typical_fight(self, wins: bool) -> None:
        fight = self._fight

        def watch(start: Replaying) -> None:
            notice = (
                f"One typical {'win' if wins else 'loss'}, as the autopilot plays it. Your own fight is as you left it"
            )
            self._open(lambda: ReplayScreen(self._theme, start, None, notices=[notice]))

        if fight.actions.typical_fight and fight.view.save:
            fight.screen.in_the_background(
                "Playing it out", partial(fight.actions.typical_fight, fight.view.save, wins), watch
            )
        else:
            fight.screen.show_message("Only the user who has the save can do that", "error")

    def open_whole_forecast(self) -> None:
        self._open(lambda: WholeForecastScreen(self._theme, self._fight.forecast.latest))

    def write_replay(self) -> None:
        fight = self._fight
        if fight.actions.save_replay and fight.view.save:
            fight.screen.write_in_the_background(partial(fight.actions.save_replay, fight.view.save, True))
        else:
            fight.screen.show_message("Only the user who has the save can write its replay", "error")

    def open_new_hero(self) -> None:
        fight = self._fight
        if fight.is_gm and fight.view.offers:
            self._open(lambda: OfferScreen(self._theme, fight.view.offers[0], fight.send_or_raise))
            return
        form = "add [{}]" if fight.is_gm else "propose {}"
        try:
            self._open_hero_form(fight.view.rules, lambda hero: fight.send_or_raise(form.format(hero)))
        except AffrayError as error:
            fight.screen.show_message(str(error), "error")

    def quit(self) -> None:
        seat, leave = self._fight.seat, self._fight.screen.app.exit
        if not (self._fight.is_gm and seat.offers_to_close()):
            leave()
            return

        def close() -> None:
            seat.close_table()
            leave()

        menu = MenuScreen(self._theme, "Quit")
        items = [
            MenuItem("Close it, and quit", close, "the fight and its seats are saved"),
            MenuItem("Leave it open, and quit", leave, "others can still join and play"),
        ]
        menu.show_menu("Close the table?", items)
        self._open(lambda: menu)

    def _open(self, make_screen: Callable[[], PaneScreen]) -> None:
        """If the screen cannot be made, the fight screen shows why, and keeps any command that was typed."""
        try:
            self._fight.screen.app.push_screen(make_screen())
        except AffrayError as error:
            self._fight.screen.show_message(str(error), "error")
        else:
            self._fight.command_line.close()
