"""The short recap, to copy or to save. The players' version comes first, so that a slip passes on no secret."""

import contextlib
from collections.abc import Callable
from functools import partial

from affray.base.errors import AffrayError
from affray.seats.protocol import Seat
from affray.views.past import Retelling
from affray_tui.drawing.blocks import paragraph
from affray_tui.drawing.row import Row
from affray_tui.drawing.story import story_rows
from affray_tui.drawing.theme import Theme
from affray_tui.widgets.menu_screen import MenuItem, MenuScreen

_POLL_SECONDS = 0.3


class RecapScreen(MenuScreen):
    def __init__(self, theme: Theme, seat: Seat, save: Callable[[str, str], str] | None) -> None:
        """`save` is given a title and the text, and returns the file's path. A guest has none."""
        super().__init__(theme, "The recap", self._page_rows)
        self._seat = seat
        self._save = save
        self._recap: Retelling
        self._show(for_players=True, whole_campaign=False)

    def on_mount(self) -> None:
        self._copy()
        self.set_interval(_POLL_SECONDS, self._catch_up)

    def _catch_up(self) -> None:
        """The turning point takes a forecast, which no key waits for."""
        if self._recap.is_provisional:
            with contextlib.suppress(AffrayError):
                self._recap = self._seat.retelling(*self._version)
            if not self._recap.is_provisional and self._copied == self._version:
                self.app.copy_to_clipboard(self._recap.markdown)
            self.redraw()

    def _show(self, for_players: bool, whole_campaign: bool) -> None:
        view = self._seat.view()
        self._version = for_players, whole_campaign
        self._recap = self._seat.retelling(*self._version)
        items = [MenuItem("Copy it", self._copy)]
        if self._save:
            title = f"{'Up to ' if whole_campaign else ''}{view.title}{'' if for_players else ' GM'}"
            items.append(MenuItem("Save it in a file", partial(self._write, title)))
        if view.fight_number > 1:
            other = "Tell only this fight" if whole_campaign else "Tell the whole campaign"
            items.append(MenuItem(other, partial(self._show, for_players, not whole_campaign)))
        if view.role == "gm":
            other = "Show the GM's version" if for_players else "Show the players' version"
            items.append(MenuItem(other, partial(self._show, not for_players, whole_campaign)))
        self.show_menu("The players' version" if for_players else "The GM's version, with secrets", items)

    def _copy(self) -> None:
        self._copied = self._version
        self.app.copy_to_clipboard(self._recap.markdown)
        self.show_message("Sent to the clipboard, if your terminal allows that", "good")

    def _write(self, title: str) -> None:
        if self._save:
            self.show_message(f"Written to {self._save(title, self._recap.markdown)}", "good")

    def _page_rows(self, width: int) -> list[Row]:
        gaps = [row for gap in self._recap.gaps for row in paragraph(gap, width, "faint")]
        return [*gaps, *(row for story in self._recap.stories for row in story_rows(story, width))]
