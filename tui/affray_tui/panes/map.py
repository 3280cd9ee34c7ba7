"""The map's pane: which squares are in view, how large they are, and where the legend goes."""

from collections.abc import Callable, Mapping
from functools import partial
from math import ceil
from typing import NamedTuple

from msgspec.structs import replace

from affray.battlefield import grid
from affray.battlefield.areas import in_rectangle
from affray.battlefield.grid import Point
from affray.views.model import MapScene
from affray_tui.drawing.blocks import heading, room_for_aside
from affray_tui.drawing.row import OnClick, Row
from affray_tui.drawing.scrolling import clamp, scroll_to_show
from affray_tui.panes.map_legend import as_many_as_fit, legend
from affray_tui.panes.map_painter import Painter, shown_tokens
from affray_tui.panes.map_squares import OVERVIEW, SCALES, SMALLEST, ZOOMS, Scale

_ROWS_ABOVE = 2
"""The heading, and the columns' letters."""
_LEGEND_WIDTH, _LEGEND_ROWS = 16, 2
"""The legend goes beside the map if it has this many columns, and otherwise wants this many rows below it."""


def _margin(terrain: grid.Map) -> int:
    """Return the width of the rows' numbers."""
    return len(str(len(terrain))) + 2


def width_for(terrain: grid.Map, scale: Scale) -> int:
    return _margin(terrain) + scale.width * (len(terrain[0]) - 1) + scale.text_width


def fits(terrain: grid.Map, scale: Scale, width: int, height: int) -> bool:
    return width_for(terrain, scale) <= width and _ROWS_ABOVE + scale.height * len(terrain) <= height


def scale_for(terrain: grid.Map, width: int, height: int) -> Scale:
    """Squares are as large as will all fit."""
    return next((one for one in SCALES if fits(terrain, one, width, height)), SMALLEST)


def height_for(terrain: grid.Map, width: int, most: int, chosen: Scale | None = None) -> int:
    """Return how many rows the map and its legend would fill, given at most this many."""
    scale = chosen or scale_for(terrain, width, most)
    has_room_beside = width - width_for(terrain, scale) > _LEGEND_WIDTH
    return min(_ROWS_ABOVE + ceil(scale.height * len(terrain)) + (0 if has_room_beside else _LEGEND_ROWS), most)


class _Window(NamedTuple):
    """The squares that were last drawn."""

    xs: range = range(0)
    ys: range = range(0)
    scale: Scale = SMALLEST
    margin: int = 0
    rows_above: int = _ROWS_ABOVE
    terrain: grid.Map = ()


class _RowOfSquares(Row):
    """It finds the square under a click, so that plain ground can be drawn as one piece."""

    handler_at: Callable[[int], OnClick | None]

    def click_handler_at(self, column: int) -> OnClick | None:
        return self.handler_at(column)


class MapPane:
    def __init__(self, on_click: Callable[[Point, str | None], object] = lambda *_: None) -> None:
        """`on_click` is given the square, and the name of the combatant on it, if any."""
        self._on_click = on_click
        self._top_left = (0, 0)
        self._previous_focus: object = None
        self._window = _Window()
        self._occupants: dict[Point, str] = {}
        self.chosen_scale: Scale | None = None
        self.spare_legend: list[Row] = []

    def scroll(self, across: int, down: int) -> None:
        self._top_left = (self._top_left[0] + across, self._top_left[1] + down)

    def zoom(self, step: int) -> None:
        """Make the squares larger, or with a step of -1 smaller, down to the overview."""
        area = self._window.scale.width * self._window.scale.height
        further = [one for one in ZOOMS[::step] if (one.width * one.height - area) * step > 0]
        self.chosen_scale = further[0] if further else self.chosen_scale
        self._window = self._window._replace(scale=self.chosen_scale or self._window.scale)

    def square_at(self, column: int, row: int) -> Point | None:
        """Return the square that was drawn at this cell of the pane. Of an overview's two, it is the more open one."""
        xs, ys, scale, margin, rows_above, terrain = self._window
        x, y = (column - margin) // scale.width, int((row - rows_above) // scale.height)
        if not (0 <= x < len(xs) and 0 <= y < len(ys)):
            return None
        squares = [(xs[x], one) for one in ys[y : y + 1 + (scale == OVERVIEW)]]
        return max(
            squares, key=lambda at: (at in self._occupants, terrain[at[1]][at[0]] not in grid.WALL + grid.UNKNOWN)
        )

    def rows(
        self,
        scene: MapScene,
        selected: str | None,
        zones: Mapping[Point, str],
        cursor: Point | None,
        width: int,
        height: int,
        title: str = "Map",
        room_elsewhere: int = 0,
    ) -> list[Row]:
        """With a few rows of `room_elsewhere`, the legend is left in `spare_legend` if it has no room here."""
        terrain, margin = scene.terrain, _margin(scene.terrain)
        size, scale = (len(terrain[0]), len(terrain)), self.chosen_scale or scale_for(terrain, width, height)
        # An overview gives up its letters, if that makes it fit.
        rows_above = _ROWS_ABOVE - (scale == OVERVIEW and height - 1 == ceil(size[1] / 2))
        focus = cursor or next(
            (grid.point(one.at) for one in shown_tokens(scene) if one.at and one.name == selected), None
        )
        across = (width - margin + scale.width - scale.text_width) // scale.width
        room = max(across, 1), max(int((height - rows_above) // scale.height), 1)
        left, top = self._scroll_to(focus, room, size, 0 if cursor else 3 if scene.turn else 2)
        xs, ys = range(size[0])[left : left + room[0]], range(size[1])[top : top + room[1]]
        self._window = _Window(xs, ys, scale, margin, rows_above, terrain)
        painter = Painter(scene, selected, zones, cursor, scale, (xs, ys))
        self._occupants = {at: one.name for at, one in painter.occupants.items()}
        rows = [_letters(xs, scale, margin)][: rows_above - 1] + self._square_rows(painter)
        has_more = {"←": left > 0, "↑": top > 0, "↓": ys.stop < size[1], "→": xs.stop < size[0]}
        in_view = "".join(terrain[y][xs.start : xs.stop] for y in ys)
        entries = legend(scene, in_view, painter, set(zones.values()), scale == OVERVIEW)
        rows = [_without_last_gap(row, width) for row in rows]
        arrows = " ".join(arrow for arrow in has_more if has_more[arrow])
        has_room = height - 1 - len(rows) >= _LEGEND_ROWS or width - max(row.width for row in rows) >= _LEGEND_WIDTH
        self.spare_legend = [] if has_room or room_elsewhere < _LEGEND_ROWS else entries
        entries = [] if self.spare_legend else entries
        return _with_legend(rows, entries, _with_room(title, scene, focus), arrows, width, height)

    def _square_rows(self, painter: Painter) -> list[Row]:
        _, ys, scale, margin, rows_above, _ = self._window
        rows: list[Row] = []
        for y in ys[:: 2 if scale == OVERVIEW else 1]:
            lines = [painter.overview_line(range(y, min(y + 2, ys.stop)))] if scale == OVERVIEW else painter.lines(y)
            for line, pieces in enumerate(lines):
                row = _RowOfSquares(f"{y + 1 if line == (len(lines) - 1) // 2 else '':>{margin - 1}} ", "faint")
                row.handler_at = partial(self._handler_at, rows_above + len(rows))
                for text, style in pieces:
                    row.add(text, style)
                rows.append(row)
        return rows

    def _handler_at(self, row: int, column: int) -> OnClick | None:
        at = self.square_at(column, row)
        return partial(self._on_click, at, self._occupants.get(at)) if at else None

    def _scroll_to(self, focus: Point | None, room: Point, map_size: Point, parts: int) -> Point:
        """Scroll to show a new focus. Until it moves, the user may scroll away.

        It is kept one of so many `parts` of the view away from each edge, or with no parts just two squares.
        """
        top_left, now = list(self._top_left), (focus, room)
        for axis in (0, 1):
            if focus and now != self._previous_focus:
                margin = min(room[axis] // parts if parts else 2, (room[axis] - 1) // 2)
                for edge in (focus[axis] + margin, focus[axis] - margin):
                    index = clamp(edge, map_size[axis] - 1)
                    top_left[axis] = scroll_to_show(index, map_size[axis], room[axis], top_left[axis])
            top_left[axis] = clamp(top_left[axis], map_size[axis] - room[axis])
        self._top_left, self._previous_focus = (top_left[0], top_left[1]), now
        return self._top_left


def _letters(xs: range, scale: Scale, margin: int) -> Row:
    """Where names would run together, only some columns are named."""
    text, indent = "", max(scale.width - 2, 0) // 2
    for place, x in enumerate(xs):
        name = grid.column_name(x)
        every = 5 if scale == OVERVIEW else 1 + (len(name) >= scale.width)
        if x % every == 0 and (scale != OVERVIEW or place + len(name) <= len(xs)):
            text = text.ljust(place * scale.width + indent) + name
    return Row(" " * margin + text, "faint")


def _with_room(title: str, scene: MapScene, focus: Point | None) -> str:
    rooms = (room for room in reversed(scene.rooms) if focus and any(in_rectangle(one, focus) for one in room.at))
    room = next(rooms, None)
    return f"{room.name}{' (dark)' * room.dark}" if room else title


def _without_last_gap(row: Row, width: int) -> Row:
    """The last square may lose its last column, which is only a gap, to the edge of the pane."""
    if row.width == width + 1:
        row.pieces[-1], row.width = replace(row.pieces[-1], text=row.pieces[-1].text[:-1]), width
    return row


def _with_legend(rows: list[Row], entries: list[Row], title: str, arrows: str, width: int, height: int) -> list[Row]:
    """Put the legend beside the map, or else below it, or else as much as fits in the heading."""
    map_width, rows_left = max(row.width for row in rows), height - 1 - len(rows)
    aside = arrows
    if width - map_width >= _LEGEND_WIDTH and (len(entries) <= height - 1 or rows_left < _LEGEND_ROWS):
        if len(entries) > height - 1 > 0:
            entries = [*entries[: height - 2], Row(f"+{len(entries) - height + 2} more", "faint")]
        rows += [Row() for _ in range(min(len(entries), height - 1) - len(rows))]
        for row, entry in zip(rows, entries, strict=False):
            row.pad_to(map_width + 1).extend(entry)
    elif rows_left > 0:
        rows += as_many_as_fit(entries, width, rows_left)
    else:
        listed = as_many_as_fit(entries, room_for_aside(title, width) - len(arrows) - 1, 1)
        aside = ("".join(row.text for row in listed) + f"  {arrows}").strip()
        aside = aside if len(aside) <= room_for_aside(title, width) else arrows
    return [heading(title, width, aside), *rows]
