"""A page of the builder as a list, in which each entry opens a page or does something."""

from collections.abc import Callable
from typing import ClassVar, NamedTuple

from rich.cells import cell_len
from textual.binding import Binding, BindingType
from textual.widgets import OptionList

from affray.base.values import KeyPath
from affray_tui.drawing.row import Row
from affray_tui.drawing.text import clip
from affray_tui.drawing.theme import Theme
from affray_tui.widgets.rows_view import text_of

_LABEL_WIDTH = 20


class Entry(NamedTuple):
    label: str
    on_choose: Callable[[], object]
    detail: str = ""
    key: str = ""
    """A key that chooses this entry from anywhere in the list."""
    path: KeyPath = ()
    """The part of the file that it stands for, if that can be moved or removed."""
    help: str = ""
    style: str = ""
    preview: Callable[[int], list[Row]] | None = None


class EntryList(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "select", "open", key_display="Enter"),
        Binding("delete,backspace", "screen.remove", "remove", key_display="Del"),
        Binding("shift+up", "screen.move(-1)", show=False),
        Binding("shift+down", "screen.move(1)", show=False),
        Binding("u", "screen.undo", show=False),
        Binding("U", "screen.redo", show=False),
        Binding("x,q", "screen.back", show=False),
        Binding("question_mark", "screen.help", show=False),
    ]
    DEFAULT_CSS = "EntryList { height: 100%; max-height: 100%; }"

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.entries: list[Entry] = []
        self._rows: list[str] = []

    @property
    def marked(self) -> Entry | None:
        return None if self.highlighted is None else self.entries[self.highlighted]

    def show(self, entries: list[Entry], marked: int | None = None) -> None:
        self.entries, rows = entries, [_row(entry) for entry in entries]
        marked = self.highlighted or 0 if marked is None else marked
        if (looks := [row.text + entry.style for row, entry in zip(rows, entries, strict=True)]) != self._rows:
            self._rows = looks
            self.set_options([text_of(row, self._theme) for row in rows])
        self.highlighted = min(marked, len(entries) - 1)


def _row(entry: Entry) -> Row:
    row = Row(f" {entry.key or ' '} ", "key").add(clip(entry.label, 2 * _LABEL_WIDTH), entry.style)
    return row.pad_to(3 + max(_LABEL_WIDTH, cell_len(entry.label) + 1)).add(entry.detail, "faint")
