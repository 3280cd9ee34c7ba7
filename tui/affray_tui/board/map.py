"""The map: terrain, tokens, and during a move the squares in reach. It scrolls to keep one square in view."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from rich.cells import set_cell_size

from affray.fight import grid
from affray.fight.grid import Point
from affray.views.model import CombatantView, View
from affray_tui.board.order import name_style
from affray_tui.drawing.row import Row, heading, window

_GROUND = {
    ".": (" · ", "frame"),
    "~": (" ~~", "good"),
    "=": (" ==", "faint"),
    "#": ("###", "wall"),
    "_": ("___", "note"),
}
ZONE_MARKS = {"walk": "o", "run": "*", "sprint": "-", "fly": "^"}
_CELL, _MARGIN = 3, 4


def zone_style(zone: str) -> str:
    return "far" if zone == "sprint" else "near"


def tokens(everyone: Sequence[CombatantView]) -> dict[str, str]:
    """`Ki` for Kira, `B2` for Bandit 2. Where two would be the same, the later name uses a later letter."""
    found: dict[str, str] = {}
    taken: set[str] = set()
    for name in sorted(one.name for one in everyone):
        stem, _, last = name.rpartition(" ")
        numbered = [letter + last for letter in stem.upper() if letter.isalpha()] if last.isdigit() else []
        choices = [*numbered, *(name[0] + letter for letter in name[1:] if letter != " "), name[0]]
        found[name] = next((token for token in choices if token not in taken), choices[0])
        taken.add(found[name])
    return found


class MapPane:
    def __init__(self, on_square: Callable[[Point, str | None], object]) -> None:
        self._on_square = on_square
        self._corner = (0, 0)
        self._followed: Point | None = None

    def pan(self, across: int, down: int) -> None:
        self._corner = (self._corner[0] + across, self._corner[1] + down)

    def rows(
        self,
        view: View,
        selected: str | None,
        zones: Mapping[Point, str],
        cursor: Point | None,
        width: int,
        height: int,
    ) -> list[Row]:
        ground, names = view.map, tokens(view.combatants)
        # The standing are drawn over the fallen.
        placed = sorted(
            (one for one in view.combatants if one.at and one.state != "out"), key=lambda one: one.state == "up"
        )
        on = {grid.point(one.at or ""): one for one in placed}
        focus = cursor or next((grid.point(one.at or "") for one in placed if one.name == selected), None)
        room = (max((width - _MARGIN) // _CELL, 1), max(height - 2, 1))
        left, top = self._scroll(focus, room, (len(ground[0]), len(ground)))
        columns, lines = range(len(ground[0]))[left : left + room[0]], range(len(ground))[top : top + room[1]]
        beyond = (("←", left), ("↑", top), ("↓", lines.stop < len(ground)), ("→", columns.stop < len(ground[0])))
        aside = " ".join(arrow for arrow, more in beyond if more)
        rows = [
            heading("Map", width, aside),
            Row(" " * _MARGIN + "".join(f" {grid.column_name(x):2}" for x in columns), "faint"),
        ]
        for y in lines:
            row = Row(f"{y + 1:>{_MARGIN - 1}} ", "faint")
            for x in columns:
                text, style = _GROUND[ground[y][x]]
                one = on.get((x, y))
                if zone := zones.get((x, y)):
                    text, style = f" {ZONE_MARKS[zone]}{text[2]}", f"{style} {zone_style(zone)}"
                if one:
                    text, style = self._token(one, names[one.name], view.turn, selected)
                click = partial(self._on_square, (x, y), one.name if one else None)
                row.add(text, "now" if (x, y) == cursor else style, click)
            rows.append(row)
        return rows

    def _token(self, one: CombatantView, token: str, turn: str | None, selected: str | None) -> tuple[str, str]:
        mark = "►" if one.name == turn else " " if one.state == "up" else "x"
        text = set_cell_size(token if len(token) > 2 else mark + token, _CELL)
        return text, f"{'chosen ' * (one.name == selected)}strong {'note' if one.hidden else name_style(one)}"

    def _scroll(self, focus: Point | None, room: Point, size: Point) -> Point:
        """To a new focus with a margin round it. Until the focus moves again, panning is left alone."""
        corner = list(self._corner)
        for axis in (0, 1):
            margin = min(2, (room[axis] - 1) // 2)
            for wanted in (focus[axis] + margin, focus[axis] - margin) if focus and focus != self._followed else ():
                corner[axis] = window(size[axis], room[axis], min(max(wanted, 0), size[axis] - 1), corner[axis])
            corner[axis] = max(min(corner[axis], size[axis] - room[axis]), 0)
        self._corner, self._followed = (corner[0], corner[1]), focus
        return self._corner
