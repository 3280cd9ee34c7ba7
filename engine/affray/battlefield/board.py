"""T10: paths and lines of sight, for many squares at once.

A set of squares is a whole number with one bit for each square, so one shift moves every square of a set by a step.
Bits run down each column in turn, with a spare one after each, so that no step wraps round to the next column.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal

from affray.base import limits
from affray.battlefield import grid, sight
from affray.battlefield.grid import Map, Point

Going = Literal["on foot", "sprinting", "flying"]
Squares = int
Rings = list[Squares]
"""The squares whose cheapest path costs 0, 1, 2 and more half squares."""

_OPENED = dict.fromkeys(grid.OPEN_DOOR + grid.CLOSED_DOOR + grid.UNKNOWN, 2)
"""A move opens a door on its way, and is planned as if any unknown square were open ground."""
PRICES: dict[Going, dict[str, int]] = {
    "on foot": grid.ON_FOOT | _OPENED,
    "sprinting": {".": 2, "=": 1, ":": 2} | _OPENED,
    "flying": dict.fromkeys(".~=_^:&", 2) | _OPENED,
}
_SIGNS = "".join(grid.TERRAIN.values()) + grid.UNKNOWN
_AROUND = ((0, -1), (1, 0), (0, 1), (-1, 0), (1, -1), (1, 1), (-1, 1), (-1, -1))
_SET_BITS = re.compile("1+")


class Board:
    def __init__(self, ground: Map) -> None:
        self.ground = ground
        self._columns = tuple(map("".join, zip(*ground, strict=True)))
        across = self._across = len(ground) + 1
        backward = "0".join(self._columns)[::-1]
        zeros = dict.fromkeys(map(ord, _SIGNS), "0")
        self._by_sign = {one: int(backward.translate(zeros | {ord(one): "1"}), 2) for one in _SIGNS if one in backward}
        self.whole, self.walkable = self.having(_SIGNS), self.having(PRICES["on foot"])
        self.doors, self.blocks_sight = self.having(grid.OPEN_DOOR + grid.CLOSED_DOOR), self.having(grid.BLOCKS_SIGHT)
        self.gives_cover, self.chasms = self.having(grid.GIVES_COVER), self.having(grid.CHASM)
        self.open_doors = self.having(grid.OPEN_DOOR)
        self._top_row = self.whole & ~(self.whole << 1)
        self._entered = {
            going: [(price, squares) for sign, price in prices.items() if (squares := self.having(sign))]
            for going, prices in PRICES.items()
        }
        # A diagonal step cannot cut the corner of a wall.
        walls = self.having(grid.BLOCKS_MOVE)
        left, right, up, down = (
            self.whole & ~one for one in (walls << across, walls >> across, walls << 1, walls >> 1)
        )
        self._diagonals = left & up, left & down, right & up, right & down
        self._sight: dict[tuple[Point, int], Squares] = {}
        self.places = _Places(self)

    def having(self, signs: Iterable[str]) -> Squares:
        return sum(self._by_sign.get(sign, 0) for sign in signs)

    def of(self, at: Point) -> Squares:
        return 1 << at[0] * self._across + at[1]

    def footprint(self, square: str | None, size: int) -> Squares:
        """P1: return the squares that someone of this size fills."""
        here = self.places[square]
        if size == 1 or not here:
            return here
        x, y = self.first(here)
        return self.rectangle((x, y), (x + size - 1, y + size - 1))

    def touching(self, squares: Squares, size: int) -> Squares:
        """Return each top left square from which someone of this size would fill any of the squares."""
        for _ in range(size - 1):
            squares |= squares >> 1 & self.whole
            squares |= squares >> self._across
        return squares

    def first(self, squares: Squares) -> Point:
        return divmod((squares & -squares).bit_length() - 1, self._across)

    def each(self, squares: Squares) -> Iterator[Point]:
        while squares:
            yield self.first(squares)
            squares &= squares - 1

    def runs(self, squares: Squares) -> Iterator[tuple[int, int, int]]:
        """Yield the squares row by row: a row's number, and where a stretch of them starts and stops."""
        bits = f"{squares:b}"[::-1]
        for y in range(len(self.ground)):
            for run in _SET_BITS.finditer(bits[y :: self._across]):
                yield y, *run.span()

    def beside(self, squares: Squares) -> Squares:
        """Return the squares that share an edge with any of these."""
        return (squares << 1 | squares >> 1 | squares << self._across | squares >> self._across) & self.whole

    def with_walls(self, squares: Squares) -> Squares:
        """Return the squares, and the walls and doors around any floor among them."""
        return squares | self.grown(squares & ~self.blocks_sight) & (self.blocks_sight | self.doors)

    def step(self, squares: Squares) -> Squares:
        """Return the squares that one step leads to, whatever their ground."""
        across, (left_up, left_down, right_up, right_down) = self._across, self._diagonals
        straight = squares << 1 | squares >> 1 | squares << across | squares >> across
        leftward = (squares & left_up) >> across + 1 | (squares & left_down) >> across - 1
        return straight | leftward | (squares & right_up) << across - 1 | (squares & right_down) << across + 1

    def grown(self, squares: Squares) -> Squares:
        """Return the squares and all that touch them."""
        taller = (squares | squares << 1 | squares >> 1) & self.whole
        return (taller | taller << self._across | taller >> self._across) & self.whole

    def rings(self, starts: Squares, going: Going, most: float, blocked: Squares = 0, until: Squares = 0) -> Rings:
        """Return the squares within `most` half squares. The search ends at the first ring that touches `until`."""
        rings, free, entered, step = [starts], ~(starts | blocked), self._entered[going], self.step
        for cost, ring in enumerate(rings):
            if ring & until:
                return rings[: cost + 1]
            if ring and cost < most:
                # The price is that of the square entered, so the first path to come beside a square is its cheapest.
                beside = step(ring) & free
                free ^= beside
                for price, squares in entered:
                    if (reached := beside & squares) and cost + price <= most:
                        while len(rings) <= cost + price:
                            rings.append(0)
                        rings[cost + price] |= reached
        return rings

    def cheapest(self, rings: Rings, among: Squares) -> Point:
        return self.first(next(ring & among for ring in rings if ring & among))

    def nearest(self, squares: Squares, to: Squares) -> Squares:
        """Return those of the squares that are nearest to any of `to`, as the crow flies."""
        while not squares & to:
            to = self.grown(to)
        return squares & to

    def in_reach_of(self, at: Point, reach: int, among: Squares) -> Squares:
        """Return those of the squares that are within `reach` of this one, with a clear line to it."""
        return among & (self._sight.get((at, reach)) or self.sight(at, reach))

    def sight_from(self, at: Point, size: int, reach: int = limits.MAP_SIDE) -> Squares:
        """Like `sight`, from any square of a footprint."""
        found = self.sight(at, reach)
        for other in self.each(self.footprint(grid.square(at), size)) if size > 1 else ():
            found |= self.sight(other, reach)
        return found

    def sight(self, at: Point, reach: int = limits.MAP_SIDE) -> Squares:
        """Return the squares within `reach` that have a clear line to this one. The nearest walls are among them."""
        if (found := self._sight.get((at, reach))) is None:
            found = self._sight[at, reach] = self._find_sight(at, reach)
        return found

    def _find_sight(self, at: Point, reach: int) -> Squares:
        if not self.blocks_sight:
            return self.within(at, reach)
        across, found = self._across, self.of(at)
        for y, first, last in sight.runs_in_sight(self.ground, at, reach):
            found |= self._top_row << y & (1 << (last + 1) * across) - (1 << first * across)
        for x, first, last in sight.runs_in_sight(self._columns, (at[1], at[0]), reach):
            found |= (2 << last) - (1 << first) << x * across
        return found | sum(map(self.of, sight.diagonals_in_sight(self.ground, at, reach)))

    def within(self, at: Point, reach: int) -> Squares:
        x, y = at
        return self.rectangle((max(x - reach, 0), max(y - reach, 0)), (x + reach, y + reach))

    def rectangle(self, top_left: Point, bottom_right: Point) -> Squares:
        """Any part of it that is off the map is left out."""
        (left, top), right = top_left, min(bottom_right[0] + 1, len(self._columns))
        bottom = min(bottom_right[1] + 1, len(self.ground))
        if left >= right or top >= bottom:
            return 0
        return (self._top_row & (1 << right * self._across) - (1 << left * self._across)) * ((1 << bottom) - (1 << top))

    def narrow(self) -> Squares:
        """Return the squares of each gap or passage that is one or two wide, and the squares at its ends."""
        gaps = 0
        for shift in (1, self._across):
            in_threes = self.walkable & self.walkable << shift & self.walkable >> shift
            gaps |= self.walkable & ~(in_threes | in_threes << shift | in_threes >> shift)
        return gaps | self.step(gaps) & self.walkable

    def path(self, rings: Rings, going: Going, end: Point) -> list[Point]:
        """Return the squares entered on the way to `end`. Of equal paths, it is the straightest."""
        start, squares, cost = self.first(rings[0]), [end], cost_in(rings, self.of(end))

        def off_the_line(at: Point) -> int:
            return abs((at[0] - start[0]) * (end[1] - start[1]) - (at[1] - start[1]) * (end[0] - start[0]))

        while cost:
            x, y = here = squares[-1]
            cost -= PRICES[going][self.ground[y][x]]
            earlier = set(self.each(self.step(self.of(here)) & rings[cost]))
            squares.append(min((at for dx, dy in _AROUND if (at := (x + dx, y + dy)) in earlier), key=off_the_line))
        return squares[-2::-1]


class _Places(dict[str | None, Squares]):
    """The square of each name, such as `c4`. It is 0 for no name, and for a square that is off the map."""

    def __init__(self, board: Board) -> None:
        self._board = board

    def __missing__(self, name: str | None) -> Squares:
        is_on_the_map = name and grid.terrain(self._board.ground, at := grid.point(name))
        self[name] = square = self._board.of(at) if is_on_the_map else 0
        return square


board_of = lru_cache(maxsize=128)(Board)
"""Each door that opens makes another map, and a forecast meets the same ones again in every crawl."""


def cost_in(rings: Rings, square: Squares) -> int | None:
    for cost, ring in enumerate(rings):
        if ring & square:
            return cost
    return None
