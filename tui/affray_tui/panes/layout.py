"""Where each pane of the board goes. When room is short, the question comes first, then the log, then the order."""

from typing import Literal, NamedTuple

from textual.geometry import Region, Size

from affray.battlefield.grid import Map
from affray_tui.panes.map import fits, height_for, width_for
from affray_tui.panes.map_squares import OVERVIEW, SMALLEST, Scale

MapMode = Literal["hidden", "shown", "picking"]
"""While the user is `picking` a square, the map gets more room. A wide screen never hides the map."""

_NOWHERE = Region(0, 0, 0, 0)
_SHEET_HEIGHT = 8
_SHEET_WIDTH = 44
_ORDER_WIDTH = 28
"""The order is this wide beside a large map."""
_ROWS_BESIDES_A_MAP = 9
"""A large map leaves this many for the header, the log and the keys."""


class Layout(NamedTuple):
    log: Region
    order: Region = _NOWHERE
    sheets: Region = _NOWHERE
    divider: Region = _NOWHERE
    rule: Region = _NOWHERE
    map: Region = _NOWHERE


def is_wide(size: Size) -> bool:
    return size.width >= 120 and size.height >= 30


def has_one_column(size: Size) -> bool:
    """Return whether nothing fits beside the order, so that the map can only be shown instead of it."""
    return size.width < 70


def is_large(terrain: Map) -> bool:
    """Return whether the map needs more room than a sheet has on a small screen."""
    return bool(terrain) and not fits(terrain, SMALLEST, _SHEET_WIDTH, _SHEET_HEIGHT + 2)


def arrange(
    size: Size, bottom_rows: int, combatants: int, terrain: Map, map_mode: MapMode, scale: Scale | None
) -> Layout:
    """Give each pane a part of the space that lies below the header and above the bottom rows.

    `scale` is the one that the user has chosen for the map, if any.
    """
    height = max(size.height - 1 - bottom_rows, 0)
    if is_wide(size):
        return _arrange_wide(size, height, combatants, terrain, map_mode, scale)
    if terrain and scale == OVERVIEW and map_mode != "hidden":
        return _arrange_overview(size, height, combatants, terrain)
    if terrain and (scale or is_large(terrain)) and map_mode != "hidden" and not has_one_column(size):
        return _arrange_large_map(size, height, terrain, scale)
    return _arrange_narrow(size, height, combatants, terrain, map_mode)


def _arrange_overview(size: Size, height: int, combatants: int, terrain: Map) -> Layout:
    """The map has the whole height. The order and the log are beside it, if there is room."""
    right_width = size.width - width_for(terrain, OVERVIEW) - 2
    if right_width < _ORDER_WIDTH:
        return Layout(_NOWHERE, map=Region(0, 1, size.width, height))
    right_width = min(right_width, size.width // 2)
    right, order_height = size.width - right_width, min(combatants + 1, height // 2)
    return Layout(
        log=Region(right, 1 + order_height, right_width, height - order_height),
        order=Region(right, 1, right_width, order_height),
        divider=Region(right - 1, 1, 1, height),
        map=Region(0, 1, right - 1, height),
    )


def _arrange_large_map(size: Size, height: int, terrain: Map, scale: Scale | None) -> Layout:
    """The map keeps its place while a square is picked, so that a click lands where it was aimed."""
    map_width = size.width - _ORDER_WIDTH - 1
    most = min(max(size.height - _ROWS_BESIDES_A_MAP, size.height // 2), max(height - 2, height // 2))
    top_height = max(height_for(terrain, map_width, most, scale), min(_SHEET_HEIGHT, most))
    return Layout(
        log=Region(0, 1 + top_height, size.width, height - top_height),
        order=Region(0, 1, _ORDER_WIDTH, top_height),
        divider=Region(_ORDER_WIDTH, 1, 1, top_height),
        map=Region(_ORDER_WIDTH + 1, 1, map_width, top_height),
    )


def _arrange_wide(
    size: Size, height: int, combatants: int, terrain: Map, map_mode: MapMode, scale: Scale | None
) -> Layout:
    """The order and the sheets are on the left. The map, the log and the rule are on the right."""
    left_width = 52 if is_large(terrain) else min(max(size.width * 2 // 5, 52), 66)
    right, right_width = left_width + 1, size.width - left_width - 1
    order_height = min(combatants + 2, max(size.height // 2 - 4, 0), height)
    # The map's share does not depend on the rows at the bottom, so its squares keep their size when a question opens.
    map_height = height_for(terrain, right_width, size.height - _ROWS_BESIDES_A_MAP - 4, scale) if terrain else 0
    if map_mode == "picking":
        map_height = max(map_height, min(len(terrain) + 3, height * 2 // 3))
    map_height = min(map_height, max(height - 3, 0))
    rule_height = min(size.height // 4, max(height - map_height - 14, 0))
    if rule_height <= 4:
        rule_height = 0
    return Layout(
        order=Region(0, 1, left_width, order_height),
        sheets=Region(0, 1 + order_height, left_width, height - order_height),
        divider=Region(left_width, 1, 1, height),
        map=Region(right, 1, right_width, map_height),
        log=Region(right, 1 + map_height, right_width, height - map_height - rule_height),
        rule=Region(right, 1 + height - rule_height, right_width, rule_height),
    )


def _arrange_narrow(size: Size, height: int, combatants: int, terrain: Map, map_mode: MapMode) -> Layout:
    """The log is at the bottom. Above it are the order and, if there is room, the sheet or the map."""
    width = size.width
    if map_mode == "picking":
        map_height = height_for(terrain, width, height) if terrain else 0
        return Layout(Region(0, 1 + map_height, width, height - map_height), map=Region(0, 1, width, map_height))
    # While the log has room, the top panes keep their height, so that they do not jump when a question opens.
    wanted_height = max(combatants + 1, _SHEET_HEIGHT, len(terrain) + 3 if terrain else 0)
    top_height = min(wanted_height, max(size.height * 5 // 12, 2), max(height - 3, height // 2))
    log = Region(0, 1 + top_height, width, height - top_height)
    if has_one_column(size):
        top = Region(0, 1, width, top_height)
        return Layout(log, map=top) if map_mode == "shown" else Layout(log, order=top)
    left_width = max(width - _SHEET_WIDTH, width // 2 - 2) - 1
    order, divider = Region(0, 1, left_width, top_height), Region(left_width, 1, 1, top_height)
    beside_order = Region(left_width + 1, 1, width - left_width - 1, top_height)
    if map_mode == "shown":
        return Layout(log, order=order, divider=divider, map=beside_order)
    return Layout(log, order=order, divider=divider, sheets=beside_order)
