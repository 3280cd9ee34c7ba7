"""Draws the squares of a map that are in view. Plain ground is looked up, and only marked squares are worked out."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from operator import itemgetter

from rich.segment import Segment

from affray.battlefield import grid
from affray.battlefield.areas import corners_of
from affray.battlefield.grid import Point
from affray.views.captions import token_labels
from affray.views.model import CombatantView, MapScene
from affray_tui.panes.map_squares import (
    CAUGHT,
    LINGERING,
    MARKED,
    OVERVIEW,
    PATH,
    ZONE_SYMBOLS,
    Light,
    Scale,
    ground_lines,
    health_line,
    large_token_lines,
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
        filled = ((square, one) for at, one in placed for square in grid.footprint(at, one.size))
        in_view = [(at, one) for at, one in filled if at[0] in xs and at[1] in ys]
        self.tokens = list({one.name: one for _, one in in_view}.values())
        # A zone is drawn over an aura.
        self.lingering = {
            (x, y): zone
            for zone in sorted(scene.zones, key=lambda zone: not zone.is_aura)
            for y, start, stop in zone.squares
            if y in ys
            for x in range(max(start, xs.start), min(stop, xs.stop))
        }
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
            self._marked_square((x, y), terrain, light)
            if (x, y) in self._marked
            else self._plain((x, y), terrain, light)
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
                cells.append(self._plain((x, y), terrain, light)[0][0])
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

    def _plain(self, at: Point, terrain: str, light: Light | None) -> list[Pieces]:
        zone = self.lingering.get(at)
        sign, style = LINGERING[zone.is_aura] if zone and terrain != grid.WALL else ("", look_of(terrain, light)[1])
        return [[(text, style)] for text in ground_lines(terrain, light, self._scale, sign)]

    def _marked_square(self, at: Point, terrain: str, light: Light | None) -> list[Pieces]:
        zone, scale = self._zones.get(at), self._scale
        sign, style = self.signs.get(at, ""), look_of(terrain, light)[1]
        if sign:
            style += " friend" if sign == "@" else " strong note"
        elif (lingering := self.lingering.get(at)) and not (lingering.is_aura and zone):
            sign, style = LINGERING[lingering.is_aura]
        if zone in (CAUGHT, MARKED, PATH):
            sign, style = "•" if zone == PATH else "%", f"{style} far"
        elif zone:
            sign, style = sign or ZONE_SYMBOLS.get(zone, ""), f"{style} {zone_style(zone)}"
        if at == self._cursor:
            sign, style = sign or " " * (terrain == grid.WALL and scale != OVERVIEW), "current"
        lines = [[(text, style)] for text in ground_lines(terrain, light, scale, sign)]
        if (one := self.occupants.get(at)) and one.size > 1 and scale != OVERVIEW:
            return self._part_of_a_large_token(one, at, style)
        if one:
            middle = (len(lines) - 1) // 2
            gap = " " * (scale.width - scale.text_width), "" if terrain == grid.WALL else style
            mark, its_style = self._look_of(one, at)
            lines[middle] = [(token_text(one, self.labels[one.name], mark, scale), its_style), gap]
            if scale.height > 1:
                lines[middle + 1] = [(health_line(one, scale), f"{gap[1]} {name_style(one)}"), gap]
        return lines

    def _part_of_a_large_token(self, one: CombatantView, at: Point, ground_style: str) -> list[Pieces]:
        scale, (left, top), (mark, style) = self._scale, grid.point(one.at or ""), self._look_of(one, at)
        start, first = (at[0] - left) * scale.width, (at[1] - top) * int(scale.height)
        gap = " " * (scale.width - scale.text_width) if at[0] - left == one.size - 1 else ""
        lines = large_token_lines(one, self.labels[one.name], mark, scale)[first : first + int(scale.height)]
        parts = (Segment(line).split_cells(start)[1].split_cells(scale.width)[0].text for line in lines)
        return [[(text, style), (gap, ground_style)] for text in parts]

    def _look_of(self, one: CombatantView, at: Point) -> tuple[str, str]:
        """Return a token's mark and its style."""
        if one.name == self._scene.turn:
            mark, style = "►", "turn_token"
        elif one.state in ("down", "dead"):
            mark, style = "x", "faint"
        else:
            mark = "z" if not one.aware else "^" if one.aloft else "_" if one.over_a_chasm else ""
            style = "friend_token" if one.friendly else "foe_token" if one.aware and one.in_sight else "foe"
            style = "hidden_token" if one.hidden else style
        if self._zones.get(at) == CAUGHT and one.name != self._scene.waiting:
            # The mark does not rely on color: `!` is an ally of whoever aims, and `%` is anyone else.
            mark = "!" if one.side == self._aimers_side else "%"
        if at == self._cursor:
            style = "current"
        elif one.name == self._selected:
            style += " selected"
        return mark, style


def _joined(pieces: Iterable[tuple[str, str]]) -> Pieces:
    return [("".join([text for text, _ in run]), style) for style, run in groupby(pieces, itemgetter(1))]
