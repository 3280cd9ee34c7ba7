"""Where each pane goes, at any size. When room is short the question wins, then the log, then the order."""

from typing import Literal, NamedTuple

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
    map: Region = _NOWHERE


def is_wide(size: Size) -> bool:
    return size.width >= 120 and size.height >= 30


def has_one_column(size: Size) -> bool:
    """Whether there is no room beside the order, so that the map can only take the order's place."""
    return size.width < 70


def arrange(
    size: Size, bottom: int, combatants: int, map_rows: int, map_is: Literal["away", "shown", "in use"]
) -> Layout:
    """For the rows between the header and the `bottom` rows. A narrow screen has the map in the sheet's place."""
    width, height = size.width, max(size.height - 1 - bottom, 0)
    if is_wide(size):
        left = min(max(width * 2 // 5, 52), 66)
        order = min(combatants + 2, max(size.height // 2 - 4, 0), height)
        ground = min(map_rows + 3, height * 2 // 3 if map_is == "in use" else height // 2) if map_rows else 0
        aside = min(size.height // 4, max(height - ground - 14, 0))
        aside = aside if aside > 4 else 0
        right = width - left - 1
        return Layout(
            Region(0, 1, left, order),
            Region(0, 1 + order, left, height - order),
            Region(left, 1, 1, height),
            Region(left + 1, 1 + ground, right, height - ground - aside),
            Region(left + 1, 1 + height - aside, right, aside),
            Region(left + 1, 1, right, ground),
        )
    if map_is == "in use":
        ground = min(map_rows + 2, height)
        log = Region(0, 1 + ground, width, height - ground)
        return Layout(_NOWHERE, _NOWHERE, _NOWHERE, log, map=Region(0, 1, width, ground))
    # The top does not follow `bottom` while the log has room, so that a question does not shake the screen.
    top = min(
        max(combatants + 1, _SHEET_ROWS, map_rows + 2), max(size.height * 5 // 12, 2), max(height - 3, height // 2)
    )
    log = Region(0, 1 + top, width, height - top)
    if has_one_column(size) and map_is == "shown":
        return Layout(_NOWHERE, _NOWHERE, _NOWHERE, log, map=Region(0, 1, width, top))
    if has_one_column(size):
        return Layout(Region(0, 1, width, top), _NOWHERE, _NOWHERE, log)
    left = max(width - _SHEET_COLUMNS, width // 2 - 2) - 1
    beside = Region(left + 1, 1, width - left - 1, top)
    sheets, ground_area = (_NOWHERE, beside) if map_is == "shown" else (beside, _NOWHERE)
    return Layout(Region(0, 1, left, top), sheets, Region(left, 1, 1, top), log, map=ground_area)
