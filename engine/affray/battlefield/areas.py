"""E7, E8: which squares a rectangle, a burst, a cone or a line covers."""

from functools import lru_cache
from math import hypot
from typing import Annotated, Literal

from msgspec import Meta, Struct

from affray.base import limits
from affray.battlefield import grid
from affray.battlefield.grid import Map, Point

Shape = Literal["burst", "cone", "line", "cube"]


class Area(Struct, frozen=True, omit_defaults=True):
    shape: Shape
    size: Annotated[int, Meta(ge=0, le=limits.AREA_SIZE)]
    is_true: bool = False
    """F7: a cone is only as wide as it is long, and an aimed burst can catch its user."""
    width: Annotated[int, Meta(ge=1, le=limits.SIZE)] = 1
    """That of a line."""

    def __str__(self) -> str:
        return f"{self.shape} {self.size}" + f" by {self.width}" * (self.width > 1)


def is_rectangle(word: str) -> bool:
    first, dash, last = word.partition("-")
    return bool(dash) and grid.is_square(first) and grid.is_square(last)


@lru_cache(maxsize=4096)
def corners_of(squares: str) -> tuple[Point, Point]:
    """Return the top left and the bottom right. `squares` is one square, or two opposite corners such as `e3-h4`."""
    first, _, last = squares.partition("-")
    (left, right), (top, bottom) = map(sorted, zip(grid.point(first), grid.point(last or first), strict=True))
    return (left, top), (right, bottom)


def in_rectangle(squares: str, at: Point) -> bool:
    (left, top), (right, bottom) = corners_of(squares)
    return left <= at[0] <= right and top <= at[1] <= bottom


def rectangle(corner: Point, other: Point) -> str:
    return "-".join(dict.fromkeys(map(grid.square, corners_of(f"{grid.square(corner)}-{grid.square(other)}"))))


def covers(ground: Map, area: Area, user: Point, aim: Point, at: Point) -> bool:
    """Return whether the area covers the square `at`. A burst centers on `aim`, and the other shapes point at it."""
    start = aim if area.shape == "burst" else user
    apart = grid.distance(start, at)
    if apart > area.size:
        return False
    if area.shape != "burst":
        across, down, x, y = aim[0] - user[0], aim[1] - user[1], at[0] - user[0], at[1] - user[1]
        if not apart or aim == user:
            return False
        if area.shape == "cone" and x * across + y * down < (1 + area.is_true) * abs(x * down - y * across):
            return False
        is_too_far = x * across + y * down > (area.size + 0.5) * hypot(across, down)
        if area.shape == "cone" and area.is_true and is_too_far:
            return False
        if area.shape == "cube" and not _is_in_a_cube(area.size, (across, down), (x, y)):
            return False
        if area.shape == "line" and not _is_in_a_line(area.width, (across, down), (x, y)):
            return False
    ground = grid.without_haze(ground)
    return (grid.terrain(ground, at) or grid.WALL) not in grid.BLOCKS_SIGHT and grid.clear_line(ground, start, at)


def _is_in_a_line(width: int, aim: Point, at: Point) -> bool:
    ahead, aside = (0, 1) if abs(aim[0]) >= abs(aim[1]) else (1, 0)
    off = at[aside] - _share(aim[aside], abs(at[ahead]), abs(aim[ahead]))
    return at[ahead] * aim[ahead] > 0 and -((width - 1) // 2) <= off <= width // 2


def _is_in_a_cube(side: int, aim: Point, at: Point) -> bool:
    """A cube touches its user, and is as nearly centered on the aim as that allows."""
    ahead, aside = (0, 1) if abs(aim[0]) >= abs(aim[1]) else (1, 0)
    first = min(max(aim[aside] - side // 2, -side), 1)
    return at[ahead] * aim[ahead] > 0 and first <= at[aside] < first + side


def catches(ground: Map, area: Area, user: Point, aim: Point, at: Point, size: int) -> bool:
    """P1: return whether the area covers any square of a footprint."""
    if size == 1:
        return covers(ground, area, user, aim, at)
    return any(covers(ground, area, user, aim, one) for one in grid.footprint(at, size))


def straight_line(start: Point, across: int, down: int, length: int) -> list[Point]:
    """Return that many squares from the start, in this direction."""
    steps = max(abs(across), abs(down))
    return [(start[0] + _share(across, n, steps), start[1] + _share(down, n, steps)) for n in range(1, length + 1)]


def squares_of(ground: Map, area: Area, user: Point, aim: Point) -> list[Point]:
    near = squares_within(ground, aim if area.shape == "burst" else user, area.size)
    return [at for at in near if covers(ground, area, user, aim, at)]


def squares_within(ground: Map, center: Point, distance: int) -> list[Point]:
    x, y = center
    across = range(max(x - distance, 0), min(x + distance + 1, len(ground[0])))
    return [
        (column, row) for row in range(max(y - distance, 0), min(y + distance + 1, len(ground))) for column in across
    ]


def _share(whole: int, step: int, steps: int) -> int:
    """Return `whole * step / steps`, with a half rounded away from zero so that opposite lines are mirror images."""
    share = (2 * abs(whole) * step + steps) // (2 * steps)
    return share if whole > 0 else -share
