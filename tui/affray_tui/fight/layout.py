"""Where each pane goes, at any size. When room is short the question wins, then the log, then the order."""

from typing import NamedTuple

from textual.geometry import Region, Size

_NOWHERE = Region(0, 0, 0, 0)
_SHEET_ROWS = 8
_SHEET_COLUMNS = 44


class Layout(NamedTuple):
    order: Region
    sheets: Region
    divider: Region
    log: Region
    aside: Region = _NOWHERE


def is_wide(size: Size) -> bool:
    return size.width >= 120 and size.height >= 30


def arrange(size: Size, bottom: int, combatants: int) -> Layout:
    """For the rows between the header and the `bottom` rows."""
    width, height = size.width, max(size.height - 1 - bottom, 0)
    if is_wide(size):
        left = min(max(width * 2 // 5, 52), 66)
        order = min(combatants + 2, max(size.height // 2 - 4, 0), height)
        aside = min(size.height // 4, max(height - 12, 0))
        right = width - left - 1
        return Layout(
            Region(0, 1, left, order),
            Region(0, 1 + order, left, height - order),
            Region(left, 1, 1, height),
            Region(left + 1, 1, right, height - aside),
            Region(left + 1, 1 + height - aside, right, aside),
        )
    # The top does not follow `bottom` while the log has room, so that a question does not shake the screen.
    top = min(max(combatants + 1, _SHEET_ROWS), max(size.height * 2 // 5, 2), max(height - 3, height // 2))
    log = Region(0, 1 + top, width, height - top)
    if width < 70:
        return Layout(Region(0, 1, width, top), _NOWHERE, _NOWHERE, log)
    left = max(width - _SHEET_COLUMNS, width // 2 - 2) - 1
    return Layout(Region(0, 1, left, top), Region(left + 1, 1, width - left - 1, top), Region(left, 1, 1, top), log)
