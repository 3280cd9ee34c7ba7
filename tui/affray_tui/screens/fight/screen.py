"""The fight screen. It passes input to the key router, and draws the controller's state."""

import contextlib
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from textual.geometry import Offset, Size

from affray.base.errors import AffrayError
from affray.seats.protocol import Seat
from affray_tui.drawing.row import Row
from affray_tui.drawing.text import clip
from affray_tui.drawing.theme import Theme
from affray_tui.panes.board import PANE_NAMES
from affray_tui.panes.header import header_row
from affray_tui.screens import paste
from affray_tui.screens.fight.controller import FightController
from affray_tui.screens.fight.footer import Footer
from affray_tui.screens.fight.key_router import KeyRouter
from affray_tui.screens.fight.navigation import Navigation
from affray_tui.screens.fight.options import AppActions, OpenHeroForm, Preferences
from affray_tui.widgets.pane_screen import PaneScreen

if TYPE_CHECKING:
    from affray.frontend.pasting import Pasted


class FightScreen(PaneScreen):
    def __init__(
        self,
        theme: Theme,
        seat: Seat,
        notices: Sequence[str],
        preferences: Preferences,
        actions: AppActions,
        open_hero_form: OpenHeroForm,
    ) -> None:
        super().__init__(theme, *PANE_NAMES)
        self._fight = FightController(self, seat, preferences, actions)
        self.navigation = Navigation(self._fight, open_hero_form)
        self._key_router = KeyRouter(self._fight, self.navigation)
        self._footer = Footer(self._fight, self._key_router.click_key)
        self.show_message("\n".join(notices), "warning")

    def on_mount(self) -> None:
        self._fight.ring_if_awaited()
        if self._fight.view.fight_number > 1:
            self.call_after_refresh(self._tell_what_went_before)

    def _tell_what_went_before(self) -> None:
        """It is only a message, which the next key clears."""
        with contextlib.suppress(AffrayError):
            if not self._message and (story := self._fight.seat.previously()):
                self.show_message(" ".join((f"Previously, in {story.title}:", story.outcome, *story.moments)))
                self.redraw()

    def on_unmount(self) -> None:
        self._fight.forecast.close()

    def catch_up(self) -> None:
        """The app calls this when someone else has played, or the connection has changed."""
        self._fight.catch_up()

    def press(self, key: str) -> None:
        self._key_router.press(key)

    def click_at(self, position: Offset) -> None:
        if self._fight.has_unpainted_move or self._fight.someone_just_answered:
            # The click was aimed at the screen as it was before, and something else may be there now.
            self.show_message("Someone else has just played; look again", "warning")
        else:
            super().click_at(position)

    def paste(self, text: str) -> None:
        fight = self._fight

        def add(pasted: "Pasted") -> None:
            for line in pasted.add_commands():
                fight.send_or_raise(line)

        if not (fight.is_gm and paste.offer(self, text, fight.view.rules, add)):
            super().paste(text)

    def paste_line(self, line: str) -> None:
        command_line, self._fight.picker, self._fight.square_picker = self._fight.command_line, None, None
        if not command_line.is_open:
            command_line.open()
        command_line.insert(line)

    def wheel(self, pane: str, step: int) -> None:
        if pane == "bottom" and (foes := self._fight.foe_picker):
            foes.move(step)
        elif pane == "bottom" and (self._fight.question or self._fight.picker):
            self._fight.move_mark(step)
        else:
            self._fight.board.wheel(pane, step)

    def draw(self, size: Size) -> None:
        fight = self._fight
        if not self.is_measuring:
            fight.has_unpainted_move = False
        fight.select_marked_target()
        footer = self._footer.rows(size, with_odds=not self.is_measuring)
        on_click_dice = partial(self._key_router.click_key, fight.keymap.key("dice")) if fight.is_gm else None
        header = header_row(fight.view, size.width, self._seat_status(), on_click_dice)
        picked = (picker.cursor, picker.zones) if (picker := fight.square_picker) else None
        fight.board.draw(self.panes, size, header, footer, fight.question, picked)

    def _seat_status(self) -> Row | None:
        view = self._fight.view
        if self._fight.seat.connection_problem():
            return Row("no host", "error")
        if view.role == "spectator":
            return Row("watching", "faint")
        if view.role == "player":
            return Row(clip(f"you: {', '.join(view.own)}", 24), "friend")
        return None
