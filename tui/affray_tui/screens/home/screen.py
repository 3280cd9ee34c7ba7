"""The home screen, from which the user resumes a save, starts an encounter, or opens a replay or the builder."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from rich.cells import cell_len
from textual.geometry import Region, Size

from affray.base.errors import AffrayError, DamagedSave
from affray.base.paths import SAVE_SUFFIX
from affray.dice.seeded import DiceMode
from affray.frontend.catalog import Catalog
from affray.views.between_fights import Listing
from affray.views.model import View
from affray_tui.drawing.blocks import divider, heading, list_row, paragraph, title_bar
from affray_tui.drawing.key_bar import KeyHint, key_bar
from affray_tui.drawing.row import Row
from affray_tui.drawing.scrolling import ALL_THE_WAY, clamp, scroll_to_show
from affray_tui.drawing.text import clip
from affray_tui.drawing.theme import Theme
from affray_tui.panes.layout import has_one_column
from affray_tui.panes.order import OrderPane
from affray_tui.widgets.line_editor import LineEditor
from affray_tui.widgets.pane_screen import PaneScreen
from affray_tui.widgets.who_rolls import who_rolls_menu

_STEPS = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10, "home": -ALL_THE_WAY, "end": ALL_THE_WAY}
_TO_OPEN, _TO_EDIT, _TO_IMPORT = "File:", "File to edit:", "File to import:"
_SUFFIXES = (".toml", SAVE_SUFFIX), (".json", ".md", ".txt")
_KEY_HINTS = (
    KeyHint("Enter", "enter", "play"),
    KeyHint("r", "r", "replay"),
    KeyHint("c", "c", "camp"),
    KeyHint("n", "n", "new fight"),
    KeyHint("e", "e", "edit"),
    KeyHint("o", "o", "open"),
    KeyHint("i", "i", "import"),
    KeyHint("q", "q", "quit"),
)


class HomeActions(NamedTuple):
    open_fight: Callable[[str, DiceMode | None], object]
    open_camp: Callable[[str, DiceMode], object]
    open_replay: Callable[[str, bool], object]
    """Its second argument says whether to play the whole campaign."""
    open_builder: Callable[[str | None], object]


class HomeScreen(PaneScreen):
    def __init__(
        self, theme: Theme, catalog: Catalog, actions: HomeActions, usual_dice: DiceMode, notices: Sequence[str]
    ) -> None:
        super().__init__(theme, "header", "saves", "encounters", "rosters", "divider", "preview", "bottom")
        self._catalog = catalog
        self._actions = actions
        self._usual_dice = usual_dice
        self._marked = 0
        """An index into the listings, which are the saves, then the fights, then the parties and bestiaries."""
        self.reload_listings()
        if all(save.is_example for save in self._saves):
            self._marked = len(self._saves)
        self._tops = {"saves": 0, "encounters": 0, "rosters": 0}
        self._damaged_path: str | None = None
        """The save that has just failed to open, which the next key may recover."""
        self._editor = LineEditor(lambda text: catalog.complete(text, _SUFFIXES[self._prompt == _TO_IMPORT]))
        self._prompt = _TO_OPEN
        self.show_message("\n".join(notices), "error")

    def reload_listings(self) -> None:
        self._saves = self._catalog.saves()
        files = self._catalog.encounters()
        # The GM's own later fights are listed too, so that they can be edited.
        fights = [one for one in files if not one.kind or (one.kind == "later" and not one.is_bundled)]
        self._listings = [*self._saves, *fights, *(one for one in files if one.kind in ("party", "bestiary"))]
        self._first_roster = len(self._saves) + len(fights)
        self._previews: dict[str, View | AffrayError] = {}
        self._results: dict[str, str] = {}
        self._marked = clamp(self._marked, len(self._listings) - 1)

    def return_from_builder(self) -> None:
        """The builder may have written files. The first new one is marked, or else the one that was."""
        known, marked = {one.path for one in self._listings}, self._listings[self._marked].path
        self._editor.close()
        self.reload_listings()
        paths = [one.path for one in self._listings]
        wanted = next((path for path in paths if path not in known), marked)
        self._marked = paths.index(wanted) if wanted in paths else self._marked

    @property
    def _is_save_marked(self) -> bool:
        return self._marked < len(self._saves)

    # Input

    def press(self, key: str) -> None:
        self.clear_message()
        damaged_path, self._damaged_path = self._damaged_path, None
        self._prompt = self._prompt if self._editor.is_open else _TO_OPEN
        if self._editor.is_open and key == "enter":
            self._open_typed_path()
        elif self._editor.is_open:
            self._editor.press(key)
        elif key in _STEPS:
            self._move_mark(_STEPS[key])
        elif key in ("tab", "shift+tab"):
            starts = (len(self._saves), self._first_roster)
            self._marked = next((start for start in starts if self._marked < start < len(self._listings)), 0)
        elif key == "enter" and self._listings:
            self._open_listing(self._listings[self._marked])
        elif key == "r" and self._is_save_marked:
            self._replay(self._listings[self._marked])
        elif key == "c" and self._listings:
            self._try_to_open(self._listings[self._marked].path, partial(self._play, self._actions.open_camp))
        elif key == "r":
            self.show_message("Mark a save or an example to replay", "error")
        elif key == "R":
            self._recover(damaged_path or self._marked_damaged_save())
        elif key in ("o", ":"):
            self._editor.open()
        elif key == "n":
            self._actions.open_builder(None)
        elif key == "e" and self._listings and not self._is_save_marked:
            self._try_to_open(self._listings[self._marked].path, self._actions.open_builder)
        elif key in ("e", "E", "i"):
            self._prompt = _TO_IMPORT if key == "i" else _TO_EDIT
            self._editor.open()
        elif key in ("q", "ctrl+c"):
            self.app.exit()

    def paste_line(self, line: str) -> None:
        """A file that is dragged onto a terminal arrives as its pasted path."""
        if not self._editor.is_open:
            self._editor.open()
        self._editor.insert(line)

    def wheel(self, pane: str, step: int) -> None:
        self._move_mark(step)

    def _move_mark(self, step: int) -> None:
        self._marked = clamp(self._marked + step, len(self._listings) - 1)

    def _click_listing(self, index: int) -> None:
        """The first click marks a listing, and the second opens it."""
        if index == self._marked:
            self._open_listing(self._listings[index])
        self._marked = index

    def _open_listing(self, listing: Listing) -> None:
        start = self._actions.open_camp if listing.kind == "party" else self._actions.open_fight
        if listing.is_example:
            self._replay(listing)
        else:
            self._try_to_open(listing.path, partial(self._play, start))

    def _replay(self, listing: Listing) -> None:
        self._try_to_open(listing.path, lambda path: self._actions.open_replay(path, listing.part == "campaign"))

    def _open_typed_path(self) -> None:
        path = self._editor.text.strip().strip("\"'")
        is_foreign = self._catalog.is_for_importing(path)
        if path and (self._prompt == _TO_IMPORT or is_foreign):
            # The readers are loaded only now, since most sessions import nothing.
            from affray_tui.screens.home.importing import start_import

            start_import(self, self._editor.text, self.return_from_builder, self._actions.open_builder)
        elif path:
            play = partial(self._play, self._actions.open_fight)
            self._try_to_open(path, self._actions.open_builder if self._prompt == _TO_EDIT else play)
        else:
            self._editor.close()

    def _play(self, start: Callable[[str, DiceMode], object], path: str) -> None:
        """A save keeps its own dice. For anything else the GM says who rolls, before any initiative is rolled."""
        if not self._catalog.is_new_fight(path):
            start(path, self._usual_dice)
            return

        def start_with(dice: DiceMode) -> None:
            self._try_to_open(path, lambda _: start(path, dice))

        self.app.push_screen(who_rolls_menu(self.theme, self._usual_dice, start_with))

    def _try_to_open(self, path: str, open_it: Callable[[str], object]) -> None:
        if not self.is_current:
            return
        try:
            open_it(path)
        except DamagedSave:
            self._editor.close()
            self._damaged_path = path
            self.show_message("That save is damaged. R copies everything readable in it to a new save", "error")
        except AffrayError as error:
            self.show_message(str(error), "error")

    def _marked_damaged_save(self) -> str | None:
        listing = self._listings[self._marked] if self._listings else None
        return listing.path if listing and isinstance(self._preview(listing), DamagedSave) else None

    def _recover(self, path: str | None) -> None:
        if path is None:
            self.show_message("R recovers a damaged save; mark one first", "error")
            return
        try:
            recovered_path, report = self._catalog.recover(path)
        except AffrayError as error:
            self.show_message(str(error), "error")
            return
        self.reload_listings()
        self._editor.open(recovered_path)
        self.show_message(" ".join([*report, "Enter opens the new save."]), "warning")

    # Drawing

    def draw(self, size: Size) -> None:
        width, panes = size.width, self.panes
        bottom = self._bottom_rows(width)[-max(size.height - 1, 1) :]
        height = max(size.height - 1 - len(bottom), 0)
        left_width = width if has_one_column(size) else min(width // 2, 64)
        right_width = max(width - left_width - 1, 0)
        saves, encounters = range(len(self._saves)), range(len(self._saves), self._first_roster)
        rosters = range(self._first_roster, len(self._listings))
        rosters_height = min(len(rosters) + 1, max(height // 5, 2), height) if rosters else 0
        room = height - rosters_height
        saves_height = min(max(len(saves), 1) + 2, max(room - len(encounters) - 1, room // 2))
        encounters_height = min(len(encounters) + 2, room - saves_height)

        header = title_bar("Affray").add("  The app does the arithmetic; you run the fight.", "faint")
        save_rows = self._list_rows("saves", "Resume or replay a fight", saves, left_width, saves_height - 1)
        encounter_rows = self._list_rows("encounters", "Start a fight", encounters, left_width, encounters_height)
        roster_rows = self._list_rows("rosters", "Parties and bestiaries", rosters, left_width, rosters_height)
        preview_rows = self._preview_rows(right_width, height) if right_width else []
        panes["header"].place(Region(0, 0, width, 1), [header])
        panes["saves"].place(Region(0, 1, left_width, saves_height), save_rows)
        panes["encounters"].place(Region(0, 1 + saves_height, left_width, encounters_height), encounter_rows)
        panes["rosters"].place(Region(0, 1 + saves_height + encounters_height, left_width, rosters_height), roster_rows)
        panes["divider"].place(Region(left_width, 1, min(width - left_width, 1), height), divider(height))
        panes["preview"].place(Region(left_width + 1, 1, right_width, height), preview_rows)
        self.place_bottom(bottom, size)

    def _list_rows(self, pane: str, title: str, indexes: range, width: int, height: int) -> list[Row]:
        room = max(height - 1, 1)
        must_show = indexes.index(self._marked) if self._marked in indexes else self._tops[pane]
        top = self._tops[pane] = scroll_to_show(must_show, len(indexes), room, self._tops[pane])
        rows = [heading(title, width, f"{len(indexes)} in all" if len(indexes) > room else "")]
        for index in indexes[top : top + room]:
            listing = self._listings[index]
            is_under, detail = listing.part == "fight", f"{self._results.get(listing.path, '')} {listing.detail}"
            detail = detail.strip() if is_under else listing.detail
            detail_column = width - cell_len(detail) - 1
            row = list_row(index == self._marked, partial(self._click_listing, index))
            row.add(
                clip(f"  {listing.title}" if is_under else listing.title, detail_column - 4),
                "" if is_under else "strong",
            )
            rows.append(row.pad_to(detail_column).add(detail, "faint"))
        shown = (self._listings[index] for index in indexes[top : top + room])
        if unread := next((one for one in shown if one.part == "fight" and one.path not in self._results), None):
            self.redraw_on_change(0.01, partial(self._read_result, unread.path))
        return rows

    def _read_result(self, path: str) -> bool:
        """Saves are read one at a time after the list is drawn, so that no key waits for them all."""
        self._results[path] = self._catalog.result(path)
        return True

    def _preview_rows(self, width: int, height: int) -> list[Row]:
        if not self._listings:
            return []
        listing = self._listings[self._marked]
        view = self._preview(listing)
        if isinstance(view, AffrayError):
            rows = [heading(listing.title, width), *paragraph(str(view), width, "error")]
            if isinstance(view, DamagedSave):
                rows += [Row(), Row(" ").add_key("R", "recovers it now", partial(self.press, "R"))]
            return rows
        rows = [heading(view.title, width, view.rules)]
        if self._is_save_marked:
            rows += paragraph(_progress(view), width)
        elif not view.combatants:
            return rows + paragraph("This fight starts with nobody in it. Press + to add people as you go.", width)
        _, *order_rows = OrderPane().rows(view, None, width, min(len(view.combatants) + 1, height // 2))
        rows += order_rows
        if (left_out := len(view.combatants) - len(order_rows)) > 0:
            rows.append(Row(f"   and {left_out} more", "faint"))
        rows.append(Row())
        return rows + paragraph(view.notes or listing.path, width, "note" if view.notes else "faint")

    def _preview(self, listing: Listing) -> View | AffrayError:
        if listing.path not in self._previews:
            try:
                self._previews[listing.path] = self._catalog.preview(listing.path)
            except AffrayError as error:
                self._previews[listing.path] = error
        return self._previews[listing.path]

    def _bottom_rows(self, width: int) -> list[Row]:
        message = self.message_rows(width, max_rows=10)
        if self._editor.is_open:
            return self._editor.rows(self._prompt, width, message)
        if not message and self._listings and self._listings[self._marked].part == "campaign":
            message = [Row(" Enter goes on where it stopped, and r replays it from the start", "note")]
        return [*message, key_bar(_KEY_HINTS, self.press)]


def _progress(view: View) -> str:
    if view.in_camp:
        return "In camp."
    if view.ended:
        return f"Ended in round {view.round}."
    if view.exploring:
        return "Exploring."
    if view.question:
        return f"Round {view.round}. {view.question.title}" if view.round else "Rolling initiative."
    return f"Round {view.round}, {view.turn}'s turn." if view.turn else f"Round {view.round}."
