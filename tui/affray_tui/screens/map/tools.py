"""What can be done to a square or a rectangle on the map's screen."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from affray.battlefield import grid
from affray.battlefield.grid import Map, Point

_ROOM_LENGTH, _ROOM_WIDTH = 5, 4


class Tool(NamedTuple):
    key: str
    label: str
    use: Callable[[Point, Point], object]
    """It is given two opposite corners. If it returns text, that is shown."""
    shape: Literal["", "room", "line"] = ""
    """With a shape, its key first marks a rectangle if none is marked."""


def first_rectangle(ground: Map, at: Point, shape: str) -> tuple[Point, Point]:
    """Return the corners to offer. From a door or a wall, the rectangle starts on the side away from the floor."""
    x, y = at
    dx, dy = _away_from_the_floor(ground, at)
    if not (dx or dy):
        x, y = max(x, 1), max(y, 1)
        return (at, at) if shape == "line" else ((x, y), (x + _ROOM_LENGTH - 1, y + _ROOM_WIDTH - 1))
    if shape == "line":
        start = at if ground[y][x] == grid.WALL else (max(x + dx, 0), max(y + dy, 0))
        return start, (max(start[0] + 2 * dx, 0), max(start[1] + 2 * dy, 0))
    near = (x + dx, y - 1) if dx else (x - 2, y + dy)
    far = (x + dx * _ROOM_LENGTH, y + _ROOM_WIDTH - 2) if dx else (x + _ROOM_LENGTH - 3, y + dy * _ROOM_WIDTH)
    return (max(near[0], 1), max(near[1], 1)), (max(far[0], 1), max(far[1], 1))


def _away_from_the_floor(ground: Map, at: Point) -> Point:
    x, y = at
    floors = [(dx, dy) for dx, dy in ((1, 0), (0, 1), (-1, 0), (0, -1)) if _is_floor(ground, (x - dx, y - dy))]
    # The end of a corridor has floor on one side only, as a wall's square does.
    return floors[0] if len(floors) == 1 else (0, 0)


def _is_floor(ground: Map, at: Point) -> bool:
    return grid.terrain(ground, at) not in (None, grid.WALL)
