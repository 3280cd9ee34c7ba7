"""A searchable list with a preview, from which the GM picks a foe or a file."""

import re
from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.suggester import Suggester
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from affray.base.paths import SAVE_SUFFIX, names_in_folder
from affray.frontend.picks import Pickable, search
from affray_tui.drawing.blocks import paragraph
from affray_tui.drawing.row import Row
from affray_tui.drawing.text import clip
from affray_tui.panes.sheets import sheet_rows
from affray_tui.widgets.rows_view import RowsView, text_of
from affray_tui.widgets.widget_screen import Dialog, Line, WidgetScreen

_COUNT = re.compile(
    r"(?:^|(?<!\bcr)(?<!challenge)\s)[x×]?([0-9]*d[0-9]+(?:[+-][0-9]+)?|[0-9]+)(?=\s|$)|\s[x×][0-9d+-]*$", re.IGNORECASE
)
_NAME_WIDTH = 22
_MOST_ROWS = 60
"""Textual's list takes longer with each row, at every key."""


def _completed(typed: str) -> str | None:
    start, names = names_in_folder(typed, (".toml", SAVE_SUFFIX))
    return typed[:start] + names[0] if typed and names else None


class _FileSuggester(Suggester):
    async def get_suggestion(self, value: str) -> str | None:
        return _completed(value)


class PickerScreen(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "move('cursor_down')", "mark", key_display="↑↓"),
        Binding("up", "move('cursor_up')", show=False),
        Binding("pagedown", "move('page_down')", show=False),
        Binding("pageup", "move('page_up')", show=False),
        Binding("tab", "complete", show=False),
    ]
    DEFAULT_CSS = "PickerScreen Line { margin: 0; } PickerScreen OptionList { height: 1fr; max-height: 100%; }"

    def __init__(
        self,
        below: WidgetScreen,
        title: str,
        items: Sequence[Pickable],
        on_pick: Callable[[Pickable, str], object],
        are_files: bool = False,
    ) -> None:
        """`on_pick` is also given the count that was typed after a foe's name. A file need not be in the list."""
        super().__init__(below, title, "")
        self._items, self._matches, self._on_pick, self._are_files = items, list(items), on_pick, are_files
        self._line = Line(placeholder="Type to search, or type a path" if are_files else "Type to search")
        self._list = OptionList()
        self._list.can_focus = False
        self._preview = RowsView(self.theme, self._preview_rows)
        if are_files:
            self._line.suggester = _FileSuggester(use_cache=False, case_sensitive=True)
        advice = (
            "Tab completes a path." if are_files else "Search by name, type, special or cr 2. Then x3 says how many."
        )
        self._message = (f"Enter chooses. {advice}", "faint")

    def body(self) -> ComposeResult:
        right = VerticalScroll(self._preview, id="right", can_focus=False)
        yield Horizontal(Vertical(self._line, self._list, id="left"), right, id="body")

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        typed = self._line.value.strip()
        self._matches = search(self._items, typed if self._are_files else _COUNT.sub(" ", typed).strip())
        if self._are_files and typed:
            as_a_path = Pickable(typed, typed, "as a path")
            is_a_path = "/" in typed or "\\" in typed or typed.endswith((".toml", SAVE_SUFFIX))
            self._matches.insert(0 if is_a_path else len(self._matches), as_a_path)
        rows = [Option(text_of(self._row(one), self.theme)) for one in self._matches[:_MOST_ROWS]]
        if more := len(self._matches) - len(rows):
            rows.append(Option(f" and {more:,} more; type to narrow it", disabled=True))
        self._list.set_options(rows)
        self._list.highlighted = 0 if self._matches else None
        self._preview.redraw()

    def _row(self, item: Pickable) -> Row:
        detail = item.detail if self._are_files or item.challenge or item.source == "bestiary" else item.source
        return Row(f" {clip(item.name, _NAME_WIDTH)}", "strong").pad_to(_NAME_WIDTH + 2).add(detail, "faint")

    def action_move(self, how: str) -> None:
        getattr(self._list, f"action_{how}")()

    def action_complete(self) -> None:
        if self._are_files and (completed := _completed(self._line.value)):
            self._line.value, self._line.cursor_position = completed, len(completed)

    def on_option_list_option_highlighted(self) -> None:
        self._preview.redraw()

    def on_option_list_option_selected(self) -> None:
        self.on_input_submitted()

    def on_input_submitted(self) -> None:
        if self._list.highlighted is not None:
            item, count = self._matches[self._list.highlighted], _COUNT.search(self._line.value)
            self.answer(lambda: self._on_pick(item, (count[1] or "") if count else ""))

    def _preview_rows(self, width: int) -> list[Row]:
        if self._list.highlighted is None or not self._matches:
            return paragraph("Nothing matches.", width, "faint")
        item = self._matches[self._list.highlighted]
        source = paragraph(item.source, width, "faint") if self._are_files else []
        return [*source, *(row for one in item.combatants for row in sheet_rows(one, width))]
