"""Draws the squares of a map that are in view. Plain ground is looked up, and only marked squares are worked out."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from operator import itemgetter

from affray.battlefield import grid
from affray.battlefield.areas import corners_of
from affray.battlefield.grid import Point
from affray.views.captions import token_labels
from affray.views.model import CombatantView, MapScene
from affray_tui.panes.map_squares import (
    CAUGHT,
    MARKED,
    OVERVIEW,
    ZONE_SYMBOLS,
    Light,
    Scale,
    ground_lines,
    health_line,
    look_of,
    token_text,
    zone_style,
)
from affray_tui.panes.order import name_style

Pieces = list[tuple[str, str]]
"""Each is some text and its style."""

_HALVES = {(True, True): "█", (True, False): "▀", (False, True): "▄"}


def shown_tokens(scene: MapScene) -> list[CombatantView]:
    return [one for one in scene.tokens if one.at and (one.state != "out" or (scene.shows_awaited and one.arrives))]


class Painter:
    def __init__(
        self,
        scene: MapScene,
        selected: str | None,
        zones: Mapping[Point, str],
        cursor: Point | None,
        scale: Scale,
        window: tuple[range, range],
    ) -> None:
        self._scene, self._selected, self._zones, self._cursor, self._scale = scene, selected, zones, cursor, scale
        self._xs, ys = xs, _ = window
        placed = ((grid.point(one.at or ""), one) for one in shown_tokens(scene))
        in_view = [(at, one) for at, one in placed if at[0] in xs and at[1] in ys]
        self.tokens = [one for _, one in in_view]
        self.labels = token_labels(scene.tokens)
        # If two combatants share a square, the one who is up is drawn.
        self.occupants = dict(sorted(in_view, key=lambda pair: pair[1].state == "up"))
        self.signs = {grid.point(square): "@" for square in scene.starts}
        self.signs |= {grid.point(one.at): "S" if one.secret else "L" for one in scene.doors}
        for (left, top), (right, bottom) in map(corners_of, scene.traps):
            self.signs |= {(x, y): "?" for x in xs if left <= x <= right for y in ys if top <= y <= bottom}
        self.signs = {at: sign for at, sign in self.signs.items() if at[0] in xs and at[1] in ys}
        self._marked = {*self.occupants, *self.signs, *zones, cursor}
        self._aimers_side = next((one.side for one in scene.tokens if one.name == scene.waiting), None)

    def lines(self, y: int) -> list[Pieces]:
        """Return the lines of one row of squares."""
        squares = [
            self._marked_square((x, y), terrain, light) if (x, y) in self._marked else self._plain(terrain, light)
            for x, terrain, light in self._row(y)
        ]
        return [_joined(piece for one in squares for piece in one[line]) for line in range(len(squares[0]))]

    def overview_line(self, ys: Sequence[int]) -> Pieces:
        """Return one line for two rows of squares. Each cell shows whichever of its squares matters more."""
        cells = []
        for both in zip(*map(self._row, ys), strict=True):
            (x, upper, _), (_, lower, _) = both[0], both[-1]
            y, (_, terrain, light) = max(zip(ys, both, strict=True), key=lambda one: self._rank(x, one[0], one[1][1]))
            walls = upper == grid.WALL, lower == grid.WALL and len(ys) > 1
            if (x, y) in self._marked:
                cells.append(self._marked_square((x, y), terrain, light)[0][0])
            elif any(walls) and terrain not in (grid.CLOSED_DOOR, grid.OPEN_DOOR):
                is_unseen = all(one == "never seen" for _, _, one in both)
                cells.append(("░" if all(walls) and is_unseen else _HALVES[walls], "frame" if is_unseen else "faint"))
            else:
                cells.append(look_of(terrain, light))
        return _joined(cells)

    def _rank(self, x: int, y: int, terrain: str) -> tuple[bool, ...]:
        one = self.occupants.get((x, y))
        is_up, is_a_door = bool(one and one.state == "up"), terrain in (grid.CLOSED_DOOR, grid.OPEN_DOOR)
        return (x, y) == self._cursor, is_up, (x, y) in self._marked, is_a_door, terrain != grid.UNKNOWN, terrain != "."

    def _row(self, y: int) -> list[tuple[int, str, Light | None]]:
        ground, fog = self._scene.terrain[y], self._scene.fog
        if fog is None:
            return [(x, ground[x], None) for x in self._xs]
        known = fog.party_map[y] if fog.party_map else ground
        seen = {x for row, start, stop in fog.in_sight if row == y for x in range(start, stop)}
        return [
            (x, ground[x], "in sight" if x in seen else "never seen" if known[x] == grid.UNKNOWN else "remembered")
            for x in self._xs
        ]

    def _plain(self, terrain: str, light: Light | None) -> list[Pieces]:
        style = look_of(terrain, light)[1]
        return [[(text, style)] for text in ground_lines(terrain, light, self._scale)]

    def _marked_square(self, at: Point, terrain: str, light: Light | None) -> list[Pieces]:
        zone, scale = self._zones.get(at), self._scale
        sign, style = self.signs.get(at, ""), look_of(terrain, light)[1]
        if sign:
            style += " friend" if sign == "@" else " strong note"
        if zone in (CAUGHT, MARKED):
            sign, style = "%", f"{style} far"
        elif zone:
            sign, style = sign or ZONE_SYMBOLS.get(zone, ""), f"{style} {zone_style(zone)}"
        if at == self._cursor:
            sign, style = sign or " " * (terrain == grid.WALL and scale != OVERVIEW), "current"
        lines = [[(text, style)] for text in ground_lines(terrain, light, scale, sign)]
        if one := self.occupants.get(at):
            middle = (len(lines) - 1) // 2
            gap = " " * (scale.width - scale.text_width), "" if terrain == grid.WALL else style
            lines[middle] = [self._token(one, at), gap]
            if scale.height > 1:
                lines[middle + 1] = [(health_line(one, scale), f"{gap[1]} {name_style(one)}"), gap]
        return lines

    def _token(self, one: CombatantView, at: Point) -> tuple[str, str]:
        if one.name == self._scene.turn:
            mark, style = "►", "turn_token"
        elif one.state in ("down", "dead"):
            mark, style = "x", "faint"
        else:
            mark = "" if one.aware else "z"
            style = "friend_token" if one.friendly else "foe_token" if one.aware and one.in_sight else "foe"
            style = "hidden_token" if one.hidden else style
        if self._zones.get(at) == CAUGHT and one.name != self._scene.waiting:
            # The mark does not rely on color: `!` is an ally of whoever aims, and `%` is anyone else.
            mark = "!" if one.side == self._aimers_side else "%"
        if at == self._cursor:
            style = "current"
        elif one.name == self._selected:
            style += " selected"
        return token_text(one, self.labels[one.name], mark, self._scale), style


def _joined(pieces: Iterable[tuple[str, str]]) -> Pieces:
    return [("".join([text for text, _ in run]), style) for style, run in groupby(pieces, itemgetter(1))]
