"""M6: the ways on from the part of a map that a side has seen."""

from collections.abc import Collection
from math import inf

from affray.battlefield import grid
from affray.battlefield.board import board_of
from affray.battlefield.grid import Map, Point


def ways_on(known: Map, start: Point, locked: Collection[str] = ()) -> list[Point]:
    """Return the nearest square of each door or opening that leads into the unknown, nearest first."""
    board = board_of(known)
    unknown = board.having(grid.UNKNOWN)
    edge = board.beside(unknown) & ~unknown & ~board.of(start)
    found = []
    for ring in board.rings(board.of(start), "on foot", inf, unknown | sum({board.places[one] for one in locked})):
        while nearest := ring & edge:
            found.append(board.first(nearest))
            opening = board.of(found[-1])
            while (wider := board.grown(opening) & edge & board.walkable) != opening:
                opening = wider
            edge &= ~opening
    return found
