"""A screen with a page of text and a menu under it. Either may be empty."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from rich.cells import cell_len
from textual.geometry import Region, Size

from affray.base.errors import AffrayError
from affray_tui.drawing.blocks import heading, list_row, message_rows, title_bar, title_fits
from affray_tui.drawing.key_bar import KeyHint, fitted_key_bar
from affray_tui.drawing.row import Row
from affray_tui.drawing.scrolling import ALL_THE_WAY, clamp, scroll_to_show
from affray_tui.drawing.text import clip
from affray_tui.drawing.theme import Theme
from affray_tui.widgets.line_editor import LineEditor
from affray_tui.widgets.pane_screen import PaneScreen

_BACK_KEYS = ("q", "x", "escape", "ctrl+c", "backspace")
_PAGES_SCROLLED = {"pageup": -1, "pagedown": 1, " ": 1, "home": -ALL_THE_WAY, "end": ALL_THE_WAY}
_ITEM_KEYS = tuple("123456789")


class MenuItem(NamedTuple):
    label: str
    on_choose: Callable[[], object]
    detail: str = ""


class MenuScreen(PaneScreen):
    """If a callback raises an AffrayError, the screen shows the error as a message."""

    def __init__(self, theme: Theme, title: str, text_rows: Callable[[int], list[Row]] = lambda _: []) -> None:
        """`text_rows` draws the page of text at a given width."""
        super().__init__(theme, "header", "side", "text", "bottom")
        self._title = title
        self._text_rows = text_rows
        self._text_top = 0
        self._editor = LineEditor()
        self._prompt = ""
        self._on_submit: Callable[[str], object] = lambda _: None
        self._on_back: Callable[[], object] = self.close
        self.show_menu("", [])

    def show_menu(self, question: str, items: Sequence[MenuItem], on_back: Callable[[], object] | None = None) -> None:
        """Replace the menu. Without `on_back`, going back closes the screen."""
        self._question, self._items = question, items
        self._marked = self._menu_top = 0
        self._on_back = on_back or self.close
        self._editor.close()

    def ask_for_text(
        self, prompt: str, on_submit: Callable[[str], object], text: str = "", is_selected: bool = False
    ) -> None:
        self._prompt, self._on_submit = prompt, on_submit
        self._editor.open(text, is_selected)

    def press(self, key: str) -> None:
        self.clear_message()
        try:
            self._route_key(key)
        except AffrayError as error:
            self.show_message(str(error), "error")

    def _route_key(self, key: str) -> None:
        if self._editor.is_open and key == "enter":
            self._on_submit(self._editor.text.strip())
        elif self._editor.is_open:
            self._editor.press(key)
        elif key in ("up", "down"):
            self.wheel("bottom" if self._items else "text", 1 if key == "down" else -1)
        elif key in _PAGES_SCROLLED:
            self.lay_out()
            self._text_top += _PAGES_SCROLLED[key] * max(self.panes["text"].area.height - 1, 1)
        elif key == "enter" and self._items:
            self._items[self._marked].on_choose()
        elif key in _ITEM_KEYS[: len(self._items)]:
            self._items[int(key) - 1].on_choose()
        elif key in _BACK_KEYS or key == "enter":
            self._on_back()

    def paste_line(self, line: str) -> None:
        if self._editor.is_open:
            self._editor.insert(line)
        else:
            super().paste_line(line)

    def wheel(self, pane: str, step: int) -> None:
        if pane == "bottom" and self._items:
            self._marked = (self._marked + step) % len(self._items)
        else:
            self.lay_out()
            self._text_top += step

    def _click_item(self, index: int) -> None:
        self._editor.close()
        self._marked = index
        self.press("enter")

    def draw(self, size: Size) -> None:
        side = self.side_rows(Size(size.width, size.height - 1))
        left = max((row.width + 1 for row in side), default=0)
        width = size.width - left
        text = self._text_rows(width)
        max_items = max(size.height - 5 - min(len(text), size.height // 2 - 2), 1)
        bottom = [*self._menu_rows(width, max_items), *(self.message_rows(width) or [Row()])]
        height = max(size.height - 2 - len(bottom), 0)
        bottom.append(self._last_row(width, can_scroll=len(text) > height))
        self._text_top = clamp(self._text_top, len(text) - height)
        self.panes["header"].place(Region(0, 0, size.width, 1), [title_bar(self._title)])
        self.panes["text"].place(Region(left, 1, width, height), text[self._text_top : self._text_top + height])
        self.panes["side"].place(Region(0, 1, left, size.height - 1 if side else 0), side)
        bottom = bottom[-max(size.height - 1, 1) :]
        self.panes["bottom"].place(Region(left, size.height - len(bottom), width, len(bottom)), bottom)

    def side_rows(self, room: Size) -> list[Row]:
        """A subclass may draw a picture, which goes to the left of the text and the menu."""
        return []

    def _last_row(self, width: int, can_scroll: bool) -> Row:
        if self._editor.is_open:
            return self._editor.row(self._prompt, width)
        hints = []
        if self._items:
            hints += [KeyHint("↑↓", "down", "mark"), KeyHint("Enter", "enter", "choose")]
        if can_scroll:
            hints.append(KeyHint("PgUp PgDn", "pagedown", "scroll"))
        return fitted_key_bar([*hints, KeyHint("x", "x", "back")], self.press, width, keep_last=1)

    def _menu_rows(self, width: int, max_items: int) -> list[Row]:
        items = self._items
        if not items:
            return []
        self._menu_top = scroll_to_show(self._marked, len(items), max_items, self._menu_top)
        shown = items[self._menu_top : self._menu_top + max_items]
        detail_width = min(max(cell_len(item.detail) for item in shown), width // 2)
        label_width = min(max(cell_len(item.label) for item in shown), max(width - detail_width - 8, 8))
        position = f"↑↓ {self._marked + 1} of {len(items)}" if len(shown) < len(items) else ""
        if title_fits(self._question, width):
            rows = [heading(self._question, width, position, "key")]
        else:
            rows = [heading("Question", width, position, "key"), *message_rows(self._question, "key", width, 3)]
        for index, item in enumerate(shown, self._menu_top):
            key = _ITEM_KEYS[index] if index < len(_ITEM_KEYS) else " "
            row = list_row(index == self._marked, partial(self._click_item, index))
            row.add(f"{key} ", "key").add(clip(item.label, label_width), "strong")
            rows.append(row.pad_to(7 + label_width).add(clip(item.detail, max(width - 8 - label_width, 1))))
        return rows


def single_choice_menu(
    theme: Theme, title: str, question: str, items: Sequence[MenuItem], marked: int = 0
) -> MenuScreen:
    """Make a menu that closes as soon as an item is chosen."""
    screen = MenuScreen(theme, title)

    def choose(item: MenuItem) -> None:
        screen.close()
        item.on_choose()

    screen.show_menu(question, [item._replace(on_choose=partial(choose, item)) for item in items])
    screen.wheel("bottom", marked)
    return screen
