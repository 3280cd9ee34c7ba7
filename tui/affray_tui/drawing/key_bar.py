"""The key bar: the row at the bottom of a screen that lists the keys that work now."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from rich.cells import cell_len

from affray_tui.drawing.row import Row
from affray_tui.drawing.text import printable

PressKey = Callable[[str], object]


class KeyHint(NamedTuple):
    shown: str
    """The key as the bar writes it, such as `Ctrl-R` or `↑↓`."""
    key: str | None
    """The key that a click on this hint presses, if any."""
    label: str


def key_bar(hints: Sequence[KeyHint], press: PressKey) -> Row:
    """Draw every hint, however wide the row becomes."""
    row = Row(" ", fill="bar")
    for index, hint in enumerate(hints):
        if index > 0:
            row.add("  ")
        row.add_key(hint.shown, hint.label, partial(press, hint.key) if hint.key else None)
    return row


def fitted_key_bar(hints: Sequence[KeyHint], press: PressKey, width: int, keep_last: int) -> Row:
    """Draw the hints that fit. The last `keep_last` always stay, and the hints just before them are dropped first."""
    remaining = list(hints)
    while _width(remaining) > width and len(remaining) > max(keep_last, 1):
        del remaining[-keep_last - 1]
    return key_bar(remaining if _width(remaining) <= width else remaining[:1], press)


def _width(hints: Sequence[KeyHint]) -> int:
    return cell_len(printable(" " + "  ".join(f"{hint.shown} {hint.label}" for hint in hints)))
