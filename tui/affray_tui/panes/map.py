"""The map: terrain, tokens, and during a move the squares in reach. Its squares are as large as will all fit."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from affray.battlefield import grid
from affray.battlefield.areas import in_rectangle
from affray.battlefield.grid import Point
from affray.views.captions import token_labels
from affray.views.model import CombatantView, MapScene
from affray_tui.drawing.blocks import flow, heading
from affray_tui.drawing.row import Row
from affray_tui.drawing.scrolling import clamp, scroll_to_show
from affray_tui.panes.map_legend import legend
from affray_tui.panes.map_squares import SCALES, TERRAIN, Scale, ground_lines, health_line, token_text
from affray_tui.panes.order import name_style

ZONE_SYMBOLS = {"walk": "o", "run": "*", "sprint": "-", "fly": "^"}
"""A square's zone says how the mover would reach it."""
AIM, CAUGHT = "aim", "caught"
"""While an area is aimed, these are the zones of the squares where it can be aimed, and of those that it covers."""
MARKED = "marked"
"""The zone of the squares that are about to be painted."""
_ROWS_ABOVE = 2
"""The heading, and the columns' letters."""
_LEGEND_WIDTH, _LEGEND_ROWS = 16, 2
"""The legend goes beside the map if it has this many columns, and otherwise wants this many rows below it."""

Pieces = list[tuple[str, str]]


def zone_style(zone: str) -> str:
    return "far" if zone == "sprint" else "near"


def _margin(terrain: grid.Map) -> int:
    """Return the width of the rows' numbers."""
    return len(str(len(terrain))) + 2


def scale_for(terrain: grid.Map, width: int, height: int) -> Scale:
    across, down = width - _margin(terrain) + 1, height - _ROWS_ABOVE
    fitting = (one for one in SCALES if one.width * len(terrain[0]) <= across and one.height * len(terrain) <= down)
    # A map that must scroll up and down anyway need not be narrow too.
    tall = (one for one in SCALES if one.height == 1 and one.width * len(terrain[0]) <= across)
    return next(fitting, None) or next(tall, SCALES[-1])


def height_for(terrain: grid.Map, width: int, most: int) -> int:
    """Return how many rows the map and its legend would fill, given at most this many."""
    scale = scale_for(terrain, width, most)
    has_room_beside = width - _margin(terrain) - scale.width * len(terrain[0]) >= _LEGEND_WIDTH
    return min(_ROWS_ABOVE + scale.height * len(terrain) + (0 if has_room_beside else _LEGEND_ROWS), most)


class _Window(NamedTuple):
    """The squares that were last drawn."""

    xs: range = range(0)
    ys: range = range(0)
    scale: Scale = SCALES[-1]
    margin: int = 0


class MapPane:
    def __init__(self, on_click: Callable[[Point, str | None], object] = lambda *_: None) -> None:
        """`on_click` is given the square, and the name of the combatant on it, if any."""
        self._on_click = on_click
        self._top_left = (0, 0)
        self._previous_focus: Point | None = None
        self._window = _Window()

    def scroll(self, across: int, down: int) -> None:
        self._top_left = (self._top_left[0] + across, self._top_left[1] + down)

    def square_at(self, column: int, row: int) -> Point | None:
        """Return the square that was drawn at this cell of the pane."""
        xs, ys, scale, margin = self._window
        x, y = (column - margin) // scale.width, (row - _ROWS_ABOVE) // scale.height
        return (xs[x], ys[y]) if 0 <= x < len(xs) and 0 <= y < len(ys) else None

    def rows(
        self,
        scene: MapScene,
        selected: str | None,
        zones: Mapping[Point, str],
        cursor: Point | None,
        width: int,
        height: int,
    ) -> list[Row]:
        terrain, margin = scene.terrain, _margin(scene.terrain)
        size, scale = (len(terrain[0]), len(terrain)), scale_for(terrain, width, height)
        painter = _Painter(scene, selected, zones, cursor, scale)
        focus = cursor or next((grid.point(one.at) for one in painter.shown if one.at and one.name == selected), None)
        room = (max((width - margin + 1) // scale.width, 1), max((height - _ROWS_ABOVE) // scale.height, 1))
        left, top = self._scroll_to(focus, room, size)
        xs, ys = range(size[0])[left : left + room[0]], range(size[1])[top : top + room[1]]
        self._window = _Window(xs, ys, scale, margin)
        indent = " " * ((scale.width - 2) // 2)
        rows = [Row(" " * margin + "".join((indent + grid.column_name(x)).ljust(scale.width) for x in xs), "faint")]
        for y in ys:
            rows += self._square_rows(painter, xs, y, margin)
        has_more = {"←": left > 0, "↑": top > 0, "↓": ys.stop < size[1], "→": xs.stop < size[0]}
        entries = legend(scene, painter.shown, painter.labels, set(zones.values()))
        rows = [_without_last_gap(row, width) for row in rows]
        return _with_legend(rows, entries, " ".join(arrow for arrow in has_more if has_more[arrow]), width, height)

    def _square_rows(self, painter: "_Painter", xs: range, y: int, margin: int) -> list[Row]:
        height = painter.scale.height
        rows = [Row(f"{y + 1 if line == (height - 1) // 2 else '':>{margin - 1}} ", "faint") for line in range(height)]
        for x in xs:
            occupant = painter.occupants.get((x, y))
            on_click = partial(self._on_click, (x, y), occupant.name if occupant else None)
            for row, pieces in zip(rows, painter.square((x, y)), strict=True):
                for text, style in pieces:
                    row.add(text, style, on_click)
        return rows

    def _scroll_to(self, focus: Point | None, room: Point, map_size: Point) -> Point:
        """Scroll to show a new focus with a margin around it. Until the focus moves, the user may scroll away."""
        top_left = list(self._top_left)
        for axis in (0, 1):
            if focus and focus != self._previous_focus:
                margin = min(2, (room[axis] - 1) // 2)
                for edge in (focus[axis] + margin, focus[axis] - margin):
                    index = clamp(edge, map_size[axis] - 1)
                    top_left[axis] = scroll_to_show(index, map_size[axis], room[axis], top_left[axis])
            top_left[axis] = clamp(top_left[axis], map_size[axis] - room[axis])
        self._top_left, self._previous_focus = (top_left[0], top_left[1]), focus
        return self._top_left


class _Painter:
    def __init__(
        self, scene: MapScene, selected: str | None, zones: Mapping[Point, str], cursor: Point | None, scale: Scale
    ) -> None:
        self._scene, self._selected, self._zones, self._cursor, self.scale = scene, selected, zones, cursor, scale
        self.shown = [
            one for one in scene.tokens if one.at and (one.state != "out" or (scene.shows_awaited and one.arrives))
        ]
        self.labels = token_labels(scene.tokens)
        # If two combatants share a square, the one who is up is drawn.
        self.occupants = {
            grid.point(one.at or ""): one for one in sorted(self.shown, key=lambda one: one.state == "up")
        }
        self._starts = set(map(grid.point, scene.starts))
        self._aimers_side = next((one.side for one in scene.tokens if one.name == scene.waiting), None)

    def square(self, at: Point) -> list[Pieces]:
        """Return the pieces of each of the square's lines."""
        terrain, zone, scale = self._scene.terrain[at[1]][at[0]], self._zones.get(at), self.scale
        sign, style = "", TERRAIN[terrain][1]
        if any(in_rectangle(squares, at) for squares in self._scene.traps):
            sign, style = "?", f"{style} strong note"
        elif at in self._starts:
            sign, style = "+", f"{style} friend"
        if zone in (CAUGHT, MARKED):
            sign, style = "%", f"{style} far"
        elif zone:
            sign, style = sign or ZONE_SYMBOLS.get(zone, ""), f"{style} {zone_style(zone)}"
        if at == self._cursor:
            sign, style = sign or ("#" if terrain == "#" else ""), "current"
        lines = [[(text, style)] for text in ground_lines(terrain, sign, scale)]
        if one := self.occupants.get(at):
            middle, gap = (scale.height - 1) // 2, (" ", "" if terrain == "#" else style)
            lines[middle] = [self._token(one, at), gap]
            if scale.height > 1:
                lines[middle + 1] = [(health_line(one, scale), f"{gap[1]} {name_style(one)}"), gap]
        return lines

    def _token(self, one: CombatantView, at: Point) -> tuple[str, str]:
        is_fallen = one.state in ("down", "dead")
        mark = "►" if one.name == self._scene.turn else "x" if is_fallen else ""
        style = (
            "faint" if is_fallen else "hidden_token" if one.hidden else "friend_token" if one.friendly else "foe_token"
        )
        if one.name == self._scene.turn:
            style = "turn_token"
        if self._zones.get(at) == CAUGHT and one.name != self._scene.waiting:
            # The mark does not rely on color: `!` is an ally of whoever aims, and `%` is anyone else.
            mark = "!" if one.side == self._aimers_side else "%"
        if at == self._cursor:
            style = "current"
        elif one.name == self._selected:
            style += " selected"
        return token_text(one, self.labels[one.name], mark, self.scale), style


def _without_last_gap(row: Row, width: int) -> Row:
    """The last square may lose its last column, which is only a gap, to the edge of the pane."""
    if row.width == width + 1:
        row.pieces[-1], row.width = replace(row.pieces[-1], text=row.pieces[-1].text[:-1]), width
    return row


def _with_legend(rows: list[Row], entries: list[Row], arrows: str, width: int, height: int) -> list[Row]:
    """Put the legend beside the map, or else below it, or else as much as fits in the heading."""
    map_width, rows_left = max(row.width for row in rows), height - 1 - len(rows)
    aside = arrows
    if width - map_width >= _LEGEND_WIDTH and (len(entries) <= height - 1 or rows_left < _LEGEND_ROWS):
        rows += [Row() for _ in range(min(len(entries), height - 1) - len(rows))]
        for row, entry in zip(rows, entries, strict=False):
            row.pad_to(map_width + 1).extend(entry)
    elif rows_left > 0:
        rows += flow(entries, width)[:rows_left]
    else:
        aside = (flow([*entries], width - len(arrows) - 12)[0].text + f"  {arrows}").strip()
    return [heading("Map", width, aside), *rows]
