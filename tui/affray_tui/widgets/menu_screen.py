"""A page of text with a list to choose from under it, either of which may be empty."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from rich.cells import cell_len
from textual.geometry import Region, Size

from affray.base.errors import AffrayError
from affray.views.model import Completion
from affray_tui.drawing.row import Row, clipped, heading, key_bar, message_rows, window
from affray_tui.drawing.theme import Theme
from affray_tui.widgets.line_editor import LineEditor
from affray_tui.widgets.pane_screen import PaneScreen

_LEAVE = ("q", "x", "escape", "ctrl+c", "backspace")
_PAGES = {"pageup": -1, "pagedown": 1, " ": 1, "home": -(10**6), "end": 10**6}


class Item(NamedTuple):
    label: str
    choose: Callable[[], object]
    detail: str = ""


class MenuScreen(PaneScreen):
    def __init__(self, theme: Theme, title: str, text: Callable[[int], list[Row]] = lambda _: []) -> None:
        super().__init__(theme, "header", "text", "bottom")
        self._title = title
        self._text = text
        self._editor = LineEditor(lambda _: Completion(0, ()))
        self._prompt = ""
        self._typed: Callable[[str], object] = lambda _: None
        self._back: Callable[[], object] = self.close
        self._scrolled = 0
        self.offer("", [])

    def offer(self, question: str, items: Sequence[Item], back: Callable[[], object] | None = None) -> None:
        self._question, self._items, self._marked, self._top = question, items, 0, 0
        self._back = back or self.close
        self._editor.close()

    def ask(self, prompt: str, typed: Callable[[str], object], text: str = "") -> None:
        self._prompt, self._typed = prompt, typed
        self._editor.open(text)

    def press(self, key: str) -> None:
        self._message = ("", "")
        try:
            self._press(key)
        except AffrayError as error:
            self.say(str(error), "error")

    def _press(self, key: str) -> None:
        if self._editor.active and key == "enter":
            self._typed(self._editor.text.strip())
        elif self._editor.active:
            self._editor.press(key)
        elif key in ("up", "down"):
            self.wheel("bottom" if self._items else "text", 1 if key == "down" else -1)
        elif key in _PAGES:
            self.lay_out()
            self._scrolled += _PAGES[key] * max(self.panes["text"].area.height - 1, 1)
        elif key == "enter" and self._items:
            self._items[self._marked].choose()
        elif key in list("123456789")[: len(self._items)]:
            self._items[int(key) - 1].choose()
        elif key in _LEAVE or key == "enter":
            self._back()

    def paste_line(self, line: str) -> None:
        if self._editor.active:
            self._editor.insert(line)
        else:
            super().paste_line(line)

    def wheel(self, pane: str, by: int) -> None:
        if pane == "bottom" and self._items:
            self._marked = (self._marked + by) % len(self._items)
        else:
            self.lay_out()
            self._scrolled += by

    def _click(self, place: int) -> None:
        self._editor.close()
        self._marked = place
        self.press("enter")

    def draw(self, size: Size) -> None:
        width, text = size.width, self._text(size.width)
        room = max(size.height - 5 - min(len(text), size.height // 2 - 2), 1)
        bottom = [*self._list(width, room), *(message_rows(*self._message, width) or [Row()])]
        height = max(size.height - 2 - len(bottom), 0)
        keys = [("↑↓", "down", "choose"), ("Enter", "enter", "do it")] * bool(self._items)
        keys += [("PgUp PgDn", "pagedown", "scroll")] * (len(text) > height)
        bottom.append(
            self._editor.row(self._prompt, width)
            if self._editor.active
            else key_bar([*keys, ("x", "x", "back")], width, self.press, 1)
        )
        bottom = bottom[-max(size.height - 1, 1) :]
        self._scrolled = max(min(self._scrolled, len(text) - height), 0)
        self.panes["header"].place(Region(0, 0, width, 1), [Row(f" {self._title}", "key", fill="bar")])
        self.panes["text"].place(Region(0, 1, width, height), text[self._scrolled : self._scrolled + height])
        self.panes["bottom"].place(Region(0, size.height - len(bottom), width, len(bottom)), bottom)

    def _list(self, width: int, room: int) -> list[Row]:
        items = self._items
        if not items:
            return []
        self._top = window(len(items), room, self._marked, self._top)
        shown = list(enumerate(items))[self._top : self._top + room]
        detail_width = min(max(cell_len(item.detail) for _, item in shown), width // 2)
        label_width = min(max(cell_len(item.label) for _, item in shown), max(width - detail_width - 8, 8))
        more = f"↑↓ {self._marked + 1} of {len(items)}" if len(shown) < len(items) else ""
        if cell_len(self._question) + 4 <= width:
            rows = [heading(self._question, width, more, "key")]
        else:
            rows = [heading("Question", width, more, "key"), *message_rows(self._question, "key", width, 3)]
        for place, item in shown:
            marked = place == self._marked
            row = Row(" ▸ " if marked else "   ", "key", fill="chosen" * marked, click=partial(self._click, place))
            row.add(f"{place + 1 if place < 9 else ' '} ", "key").add(clipped(item.label, label_width), "strong")
            rows.append(row.pad_to(7 + label_width).add(clipped(item.detail, max(width - 8 - label_width, 1))))
        return rows


def picker(theme: Theme, title: str, question: str, items: Sequence[Item]) -> MenuScreen:
    """It closes on a choice."""
    screen = MenuScreen(theme, title)

    def choose(item: Item) -> None:
        screen.close()
        item.choose()

    screen.offer(question, [item._replace(choose=partial(choose, item)) for item in items])
    return screen
