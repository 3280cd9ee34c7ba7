"""The home screen: resume a save, or open an encounter."""

from collections.abc import Callable, Sequence
from functools import partial

from rich.cells import cell_len
from textual.geometry import Region, Size

from affray.base.errors import AffrayError, DamagedSave
from affray.frontend.catalog import Catalog
from affray.views.model import Listing, View
from affray_tui.board.order import OrderPane
from affray_tui.drawing.row import Row, clipped, divider, heading, message_rows, plain_paragraph, window
from affray_tui.drawing.theme import Theme
from affray_tui.fight.footer import completion_row
from affray_tui.widgets.line_editor import LineEditor
from affray_tui.widgets.pane_screen import PaneScreen


class HomeScreen(PaneScreen):
    def __init__(
        self,
        theme: Theme,
        catalog: Catalog,
        play: Callable[[str], object],
        replay: Callable[[str], object],
        build: Callable[[], object],
        notices: Sequence[str],
    ) -> None:
        super().__init__(theme, "header", "saves", "encounters", "divider", "preview", "bottom")
        self._catalog = catalog
        self._play = play
        self._replay = replay
        self._build = build
        self._marked = 0
        self.list_files()
        self._marked = 0 if not all(one.is_example for one in self._saves) else len(self._saves)
        self._tops = {"saves": 0, "encounters": 0}
        self._damaged: str | None = None
        """The save that has just failed to open."""
        self._editor = LineEditor(catalog.complete)
        self.say("\n".join(notices), "error")

    def list_files(self) -> None:
        self._saves = self._catalog.saves()
        self._listings = [*self._saves, *self._catalog.encounters()]
        self._previews: dict[str, View | AffrayError] = {}
        self._marked = max(min(self._marked, len(self._listings) - 1), 0)

    def press(self, key: str) -> None:
        self.say("")
        damaged, self._damaged = self._damaged, None
        moves = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10, "home": -(10**6), "end": 10**6}
        if self._editor.active and key == "enter":
            self._open(self._editor.text.strip().strip("\"'"))
        elif self._editor.active:
            self._editor.press(key)
        elif key in moves:
            self.wheel("", moves[key])
        elif key in ("tab", "shift+tab"):
            self._marked = len(self._saves) if self._marked < len(self._saves) < len(self._listings) else 0
        elif key == "enter" and self._listings:
            self._choose(self._listings[self._marked])
        elif key == "r" and self._marked < len(self._saves):
            self._open(self._listings[self._marked].path, replay=True)
        elif key == "r":
            self.say("Mark a save or an example to replay", "error")
        elif key == "R":
            self._recover(damaged or self._marked_damaged_save())
        elif key in ("o", ":"):
            self._editor.open()
        elif key == "n":
            self._build()
        elif key in ("q", "ctrl+c"):
            self.app.exit()

    def paste_line(self, line: str) -> None:
        """A file dragged onto a terminal arrives as its pasted path."""
        if not self._editor.active:
            self._editor.open()
        self._editor.insert(line)

    def wheel(self, pane: str, by: int) -> None:
        self._marked = max(min(self._marked + by, len(self._listings) - 1), 0)

    def _click(self, place: int) -> None:
        """The first click shows it, and the second opens it."""
        if place == self._marked:
            self._choose(self._listings[place])
        self._marked = place

    def _choose(self, listing: Listing) -> None:
        self._open(listing.path, replay=listing.is_example)

    def _open(self, path: str, replay: bool = False) -> None:
        self._editor.active = self._editor.active and bool(path)
        if not path or not self.is_current:
            return
        try:
            (self._replay if replay else self._play)(path)
        except DamagedSave:
            self._editor.close()
            self._damaged = path
            self.say("That save is damaged. R writes all that can be read of it to a new save", "error")
        except AffrayError as error:
            self.say(str(error), "error")

    def _marked_damaged_save(self) -> str | None:
        listing = self._listings[self._marked] if self._listings else None
        return listing.path if listing and isinstance(self._preview(listing), DamagedSave) else None

    def _recover(self, path: str | None) -> None:
        if path is None:
            self.say("R recovers a damaged save, and none is marked", "error")
            return
        try:
            recovered, report = self._catalog.recover(path)
        except AffrayError as error:
            self.say(str(error), "error")
            return
        self.list_files()
        self._editor.open(recovered)
        self.say(" ".join([*report, "Enter plays on."]), "warning")

    def draw(self, size: Size) -> None:
        width, panes = size.width, self.panes
        bottom = self._bottom_rows(width)[-max(size.height - 1, 1) :]
        height = max(size.height - 1 - len(bottom), 0)
        left = min(width // 2, 64) if width >= 70 else width
        encounters = len(self._listings) - len(self._saves)
        top = min(max(len(self._saves), 1) + 2, max(height - encounters - 1, height // 2))
        title = Row(" Affray", "key", fill="bar").add("  The app does the arithmetic; you run the fight.", "faint")
        panes["header"].place(Region(0, 0, width, 1), [title])
        saves = self._list("saves", "Resume or replay a fight", range(len(self._saves)), left, top - 1)
        panes["saves"].place(Region(0, 1, left, top), saves)
        fresh = self._list(
            "encounters", "Start a fight", range(len(self._saves), len(self._listings)), left, height - top
        )
        panes["encounters"].place(Region(0, 1 + top, left, height - top), fresh)
        panes["divider"].place(Region(left, 1, min(width - left, 1), height), divider(height))
        right = max(width - left - 1, 0)
        panes["preview"].place(Region(left + 1, 1, right, height), self._preview_rows(right, height) if right else [])
        panes["bottom"].place(Region(0, size.height - len(bottom), width, len(bottom)), bottom)

    def _list(self, pane: str, title: str, places: range, width: int, height: int) -> list[Row]:
        room = max(height - 1, 1)
        wanted = places.index(self._marked) if self._marked in places else self._tops[pane]
        top = self._tops[pane] = window(len(places), room, wanted, self._tops[pane])
        rows = [heading(title, width, f"{len(places)} in all" if len(places) > room else "")]
        for place in places[top : top + room]:
            listing, marked = self._listings[place], place == self._marked
            row = Row(" ▸ " if marked else "   ", "key", fill="chosen" * marked, click=partial(self._click, place))
            column = width - cell_len(listing.detail) - 1
            rows.append(
                row.add(clipped(listing.title, column - 4), "strong").pad_to(column).add(listing.detail, "faint")
            )
        return rows

    def _preview_rows(self, width: int, height: int) -> list[Row]:
        if not self._listings:
            return []
        listing = self._listings[self._marked]
        view = self._preview(listing)
        if isinstance(view, AffrayError):
            rows = [heading(listing.title, width), *plain_paragraph(str(view), width, "error")]
            if isinstance(view, DamagedSave):
                rows += [Row(), Row(" ").add_key("R", "recovers it now", partial(self.press, "R"))]
            return rows
        rows = [heading(view.title, width, view.rules)]
        if not view.combatants and self._marked >= len(self._saves):
            return rows + plain_paragraph("Starts at once. Press + to bring people in as you go.", width)
        if self._marked < len(self._saves):
            rows += plain_paragraph(_progress(view), width)
        order = OrderPane().rows(view, None, width, min(len(view.combatants) + 1, height // 2))
        more = len(view.combatants) - len(order) + 1
        rows += [*order[1:], *([Row(f"   and {more} more", "faint")] if more > 0 else []), Row()]
        return rows + plain_paragraph(view.notes or listing.path, width, "note" if view.notes else "faint")

    def _preview(self, listing: Listing) -> View | AffrayError:
        if listing.path not in self._previews:
            try:
                self._previews[listing.path] = self._catalog.preview(listing.path)
            except AffrayError as error:
                self._previews[listing.path] = error
        return self._previews[listing.path]

    def _bottom_rows(self, width: int) -> list[Row]:
        error = message_rows(*self._message, width, most=10)
        if self._editor.active:
            return [*(error or [completion_row(self._editor, width)]), self._editor.row("File:", width)]
        keys = Row(" ", fill="bar").add_key("↑↓", "choose")
        for shown, key, label in (
            ("Enter", "enter", "play"),
            ("r", "r", "replay"),
            ("n", "n", "build an encounter"),
            ("o", "o", "open a file"),
            ("q", "q", "quit"),
        ):
            keys.add("  ").add_key(shown, label, partial(self.press, key))
        return [*error, keys]


def _progress(view: View) -> str:
    if view.ended:
        return f"Ended in round {view.round}."
    if view.question:
        return f"Round {view.round}. {view.question.title}" if view.round else "Rolling initiative."
    return f"Round {view.round}, {view.turn}'s turn." if view.turn else f"Round {view.round}."
