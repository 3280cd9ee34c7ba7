"""T10: paths and lines of sight, for many squares at once.

A set of squares is a whole number with one bit for each square, so one shift moves every square of a set by a step.
Bits run down each column in turn, with a spare one after each, so that no step wraps round to the next column.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal

from affray.battlefield import grid
from affray.battlefield.grid import Map, Point

Going = Literal["on foot", "sprinting", "flying"]
Squares = int
Rings = list[Squares]
"""The squares whose cheapest path costs 0, 1, 2 and more half squares."""

_PRICES = {"on foot": grid.ON_FOOT, "sprinting": {".": 2, "=": 1}, "flying": dict.fromkeys(".~=_", 2)}
_AROUND = ((0, -1), (1, 0), (0, 1), (-1, 0), (1, -1), (1, 1), (-1, 1), (-1, -1))


class Board:
    def __init__(self, ground: Map) -> None:
        self._ground = ground
        across = self._across = len(ground) + 1
        columns = "".join("".join(column) + " " for column in zip(*ground, strict=True))[::-1]

        def having(signs: Iterable[str]) -> Squares:
            return int("".join("1" if sign in signs else "0" for sign in columns), 2)

        self.whole, self.walkable = having(set(grid.TERRAIN.values())), having(grid.ON_FOOT)
        self._walls = walls = having(grid.WALL)
        self._entered = {
            going: [(price, squares) for sign, price in prices.items() if (squares := having(sign))]
            for going, prices in _PRICES.items()
        }
        # A diagonal step cannot cut the corner of a wall.
        left, right, up, down = (
            self.whole & ~one for one in (walls << across, walls >> across, walls << 1, walls >> 1)
        )
        self._diagonals = left & up, left & down, right & up, right & down
        self._sight: dict[Point, tuple[Squares, Squares]] = {}
        """For each square, the squares that have been tried for a clear line to it, and those that have one."""
        self._boxes: dict[tuple[Point, int], Squares] = {}
        self.places = _Places(self)

    def of(self, at: Point) -> Squares:
        return 1 << at[0] * self._across + at[1]

    def first(self, squares: Squares) -> Point:
        return divmod((squares & -squares).bit_length() - 1, self._across)

    def each(self, squares: Squares) -> Iterator[Point]:
        while squares:
            yield self.first(squares)
            squares &= squares - 1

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
        among &= self._boxes.get((at, reach)) or self.within(at, reach)
        if not (among and self._walls):
            return among
        tried, clear = self._sight.get(at, (0, 0))
        if untried := among & ~tried:
            clear |= sum(self.of(one) for one in self.each(untried) if grid.clear_line(self._ground, one, at))
            self._sight[at] = tried | untried, clear
        return among & clear

    def within(self, at: Point, reach: int) -> Squares:
        (x, y), height = at, self._across - 1
        column = (1 << min(y + reach + 1, height)) - (1 << max(y - reach, 0))
        columns = range(max(x - reach, 0), min(x + reach + 1, len(self._ground[0])))
        self._boxes[at, reach] = box = sum(column << place * self._across for place in columns)
        return box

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
            cost -= _PRICES[going][self._ground[y][x]]
            earlier = set(self.each(self.step(self.of(here)) & rings[cost]))
            squares.append(min((at for dx, dy in _AROUND if (at := (x + dx, y + dy)) in earlier), key=off_the_line))
        return squares[-2::-1]


class _Places(dict[str | None, Squares]):
    """The square of each name, such as `c4`. It is 0 for no name, and for a square that is off the map."""

    def __init__(self, board: Board) -> None:
        self._board = board

    def __missing__(self, name: str | None) -> Squares:
        is_on_the_map = name and grid.terrain(self._board._ground, at := grid.point(name))
        self[name] = square = self._board.of(at) if is_on_the_map else 0
        return square


board_of = lru_cache(maxsize=3)(Board)


def cost_in(rings: Rings, square: Squares) -> int | None:
    for cost, ring in enumerate(rings):
        if ring & square:
            return cost
    return None
