"""Finds every square that has a clear line to one square. It agrees with `grid.clear_line`, and is far quicker.

Each quarter of the view is swept outward, one line of squares at a time. The slopes that are still clear are kept as
spans, and each run of walls cuts its shadow out of them.
"""

import re
from collections.abc import Iterator
from math import ceil, floor

from affray.battlefield import grid
from affray.battlefield.grid import Map, Point

Run = tuple[int, int, int]
"""A line's number, and the first and the last of some squares along it."""

_WALLS = re.compile(f"[{re.escape(grid.BLOCKS_SIGHT)}]+")
_ROUNDING = 1e-9


def runs_in_sight(lines: Map, at: Point, reach: int) -> Iterator[Run]:
    """Yield what is seen in the two quarters that look across the lines. `at` is a place in a line, and that line."""
    for direction in (1, -1):
        yield from _quarter(lines, at, direction, reach)


def _quarter(lines: Map, at: Point, direction: int, reach: int) -> Iterator[Run]:
    (center, number), spans, last = at, [(-1.0, 1.0)], len(lines[0]) - 1
    for depth in range(1, reach + 1):
        number += direction
        if not (spans and 0 <= number < len(lines)):
            return
        still_clear = []
        for low, high in spans:
            # The squares on a diagonal are left to `diagonals_in_sight`.
            start = max(center + max(ceil(low * depth - _ROUNDING), 1 - depth), 0)
            end = min(center + min(floor(high * depth + _ROUNDING), depth - 1), last)
            # A span with no width may be the line between two walls that touch at a corner.
            if start <= end and (low < high or grid.clear_line(lines, at, (start, number))):
                yield number, start, end
            nearby = max(center + floor(low * depth) - 1, 0), max(center + ceil(high * depth) + 2, 0)
            for walls in _WALLS.finditer(lines[number], *nearby):
                first, final = walls.start() - center, walls.end() - 1 - center
                shadow_low = (2 * first - 1) / (2 * depth + (1 if first > 0 else -1))
                shadow_high = (2 * final + 1) / (2 * depth + (1 if final < 0 else -1))
                if low <= min(shadow_low, high):
                    still_clear.append((low, min(shadow_low, high)))
                low = max(low, shadow_high) if shadow_low < high else 2
            if low <= high:
                still_clear.append((low, high))
        spans = still_clear


def diagonals_in_sight(ground: Map, at: Point, reach: int) -> Iterator[Point]:
    blocks = grid.BLOCKS_SIGHT
    for dx, dy in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
        x, y = at
        for _ in range(reach):
            if grid.terrain(ground, (x + dx, y + dy)) is None or (
                ground[y][x + dx] in blocks and ground[y + dy][x] in blocks
            ):
                break
            x, y = x + dx, y + dy
            yield x, y
            if ground[y][x] in blocks:
                break
