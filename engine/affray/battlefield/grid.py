"""T10: the geometry of a map, which is rows of terrain. It knows nothing of who stands where.

A large combatant moves on a map made for their size, where each square has the worst of its footprint, and a zone's
ground is laid over the map as terrain. So paths and sight have no case for either.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache

Map = tuple[str, ...]
Point = tuple[int, int]

TERRAIN = {"open": ".", "difficult": "~", "easy": "=", "wall": "#", "chasm": "_"}
TERRAIN |= {"door": "+", "open door": "/", "cover": "^", "bars": "|", "smoke": ":", "thicket": "&"}
WALL, CHASM, CLOSED_DOOR, OPEN_DOOR, BARS = (TERRAIN[name] for name in ("wall", "chasm", "door", "open door", "bars"))
UNKNOWN = "?"
"""In the map that a side knows, this is a square that they have never seen."""
HAZE = TERRAIN["smoke"] + TERRAIN["thicket"]
"""These stop sight, but not movement or areas."""
GIVES_COVER = TERRAIN["cover"] + BARS
BLOCKS_SIGHT = WALL + CLOSED_DOOR + UNKNOWN + HAZE
BLOCKS_MOVE = WALL + CLOSED_DOOR + BARS
"""Nobody can be on these, or cut their corners. A door has to be opened first."""
ON_FOOT = {".": 2, "~": 4, "=": 1, "/": 2, "^": 4, ":": 2, "&": 4}
"""Each terrain that can be stood on, with what entering it costs, in half squares so that easy ground stays whole."""

SQUARE_PATTERN = "[a-z]{1,2}[1-9][0-9]{0,2}"
_WORST_FIRST = "#|+_?&^~:./="
_WITHOUT_HAZE = str.maketrans(HAZE, ".~")
_SQUARE = re.compile(SQUARE_PATTERN)


def is_square(word: str) -> bool:
    return bool(_SQUARE.fullmatch(word.lower()))


@lru_cache(maxsize=16_384)
def point(square: str) -> Point:
    letters = square.rstrip("0123456789").lower()
    column = 0
    for letter in letters:
        column = column * 26 + ord(letter) - ord("a") + 1
    return column - 1, int(square[len(letters) :]) - 1


def column_name(x: int) -> str:
    return (chr(ord("a") + x // 26 - 1) if x >= 26 else "") + chr(ord("a") + x % 26)


def square(at: Point) -> str:
    return f"{column_name(at[0])}{at[1] + 1}"


def last_square(ground: Map) -> str:
    return square((len(ground[0]) - 1, len(ground) - 1))


def terrain(ground: Map, at: Point) -> str | None:
    """Return the kind of ground on a square, or None if the square is off the map."""
    x, y = at
    return ground[y][x] if 0 <= y < len(ground) and 0 <= x < len(ground[y]) else None


def painted(ground: Map, corner: Point, other: Point, sign: str) -> Map:
    """Return the map with the rectangle between two corners changed to one terrain."""
    (left, right), (top, bottom) = sorted((corner[0], other[0])), sorted((corner[1], other[1]))
    # A room may reach past a map that has been made smaller.
    squares = sign * (min(right + 1, len(ground[0]) if ground else 0) - left)
    return tuple(row[:left] + squares + row[right + 1 :] if top <= y <= bottom else row for y, row in enumerate(ground))


def with_signs(ground: Map, signs: Mapping[str, str]) -> Map:
    """Return the map with a new terrain on each of these squares."""
    if not signs:
        return ground
    rows = list(ground)
    for name, sign in signs.items():
        x, y = point(name)
        rows[y] = rows[y][:x] + sign + rows[y][x + 1 :]
    return tuple(rows)


def resized(ground: Map, width: int, height: int, fill: str = TERRAIN["open"]) -> Map:
    """Return the map cut to this size, or filled out to it."""
    return tuple(row[:width].ljust(width, fill) for row in (*ground, *[""] * height)[:height])


def distance(a: Point, b: Point) -> int:
    return max(abs(a[0] - b[0]), abs(a[1] - b[1]))


@lru_cache(maxsize=16_384)
def clear_line(ground: Map, a: Point, b: Point) -> bool:
    """Return whether no wall is between the two centers. A line may graze a corner, but not pass between two walls."""
    (x, y), across, down = a, abs(b[0] - a[0]), abs(b[1] - a[1])
    dx, dy = (1 if b[0] > x else -1), (1 if b[1] > y else -1)
    gone_across = gone_down = 0
    while (x, y) != b:
        # Which edge of this square the line leaves by, compared without dividing.
        lead = (1 + 2 * gone_across) * down - (1 + 2 * gone_down) * across
        if lead == 0 and ground[y][x + dx] in BLOCKS_SIGHT and ground[y + dy][x] in BLOCKS_SIGHT:
            return False
        if lead <= 0:
            x, gone_across = x + dx, gone_across + 1
        if lead >= 0:
            y, gone_down = y + dy, gone_down + 1
        if (x, y) != b and ground[y][x] in BLOCKS_SIGHT:
            return False
    return True


def line_between(a: Point, b: Point) -> Iterator[Point]:
    """Yield the squares that `clear_line` passes through, without the two ends."""
    (x, y), across, down = a, abs(b[0] - a[0]), abs(b[1] - a[1])
    while (x, y) != b:
        lead = (1 + 2 * abs(x - a[0])) * down - (1 + 2 * abs(y - a[1])) * across
        x += (1 if b[0] > a[0] else -1) * (lead <= 0)
        y += (1 if b[1] > a[1] else -1) * (lead >= 0)
        if (x, y) != b:
            yield x, y


@lru_cache(maxsize=64)
def without_haze(ground: Map) -> Map:
    clear = tuple(row.translate(_WITHOUT_HAZE) for row in ground)
    return ground if clear == ground else clear


def footprint(at: Point, size: int) -> list[Point]:
    """P1: return the squares that someone of this size fills, with `at` as the top left one."""
    return [at] if size == 1 else [(at[0] + dx, at[1] + dy) for dy in range(size) for dx in range(size)]


def nearest_in(at: Point, size: int, to: Point) -> Point:
    """Return the square of a footprint that is nearest to another square."""
    return min(max(to[0], at[0]), at[0] + size - 1), min(max(to[1], at[1]), at[1] + size - 1)


def nearest_pair(a: Point, a_size: int, b: Point, b_size: int) -> tuple[Point, Point]:
    here = nearest_in(a, a_size, b)
    return here, nearest_in(b, b_size, here)


@lru_cache(maxsize=64)
def for_size(ground: Map, size: int) -> Map:
    """P1: return the map of where the top left square of someone this large can go. Each has its footprint's worst."""
    if size == 1:
        return ground

    def worst_along(lines: Map) -> Map:
        padded = (line + WALL * size for line in lines)
        worst = ([min(line[n : n + size], key=_WORST_FIRST.index) for n in range(len(line) - size)] for line in padded)
        return tuple(map("".join, zip(*worst, strict=True)))

    # Each pass also turns the map on its side.
    return worst_along(worst_along(ground))


def free_squares(ground: Map, taken: Collection[Point]) -> list[Point]:
    standable = ((x, y) for y, row in enumerate(ground) for x, kind in enumerate(row) if kind in ON_FOOT)
    return [at for at in standable if at not in taken]


def nearest_free(ground: Map, center: Point, taken: Collection[Point]) -> list[Point]:
    """Return the nearest squares that can be stood on. Any that are behind a wall are a last resort."""
    (x, y), behind_a_wall, is_enclosed = center, list[Point](), terrain(ground, center) is None
    for ring in range(max(x, y, len(ground), len(ground[0])) + 1):
        sides = (
            (dx, dy)
            for dy in range(-ring, ring + 1)
            for dx in range(-ring, ring + 1, 1 if abs(dy) == ring else 2 * ring)
        )
        around = [at for dx, dy in sides if terrain(ground, at := (x + dx, y + dy))]
        in_sight = [] if is_enclosed else [at for at in around if clear_line(ground, center, at)]
        free = [at for at in around if terrain(ground, at) in ON_FOOT and at not in taken]
        if found := [at for at in free if at in in_sight]:
            return found
        behind_a_wall, is_enclosed = behind_a_wall or free, not in_sight
        if behind_a_wall and is_enclosed:
            break
    return behind_a_wall
