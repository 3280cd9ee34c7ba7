"""T10: the ways of moving, and where each would take a combatant."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import inf
from typing import Any, Literal

from msgspec import Struct

from affray.base.errors import Refused
from affray.battlefield import grid
from affray.battlefield.board import Board, Going, Rings, Squares, board_of, cost_in
from affray.battlefield.grid import Point
from affray.fight.perception import Perception
from affray.fight.places import others_squares
from affray.fight.play import Fighter
from affray.ruleset.doors import board_for

Someone = Fighter[Any]


@lru_cache(maxsize=256)
def _rings(board: Board, start: Squares, going: Going, most: int, blocked: Squares) -> tuple[Rings, Squares]:
    """Return the rings, and all of their squares. They are needed twice: to choose a move, and then to make it."""
    rings = board.rings(start, going, most, blocked)
    return rings, sum(rings)


class Gait(Struct, frozen=True):
    """A way of moving. With neither flag set, it is a walk or a run."""

    sprint: bool = False
    fly: bool = False

    def rings(self, who: Someone) -> tuple[Rings, Squares]:
        """Return the squares that one turn's move could pass through, by cost, and those where it could stop."""
        board = board_for(who)
        start, (allies, enemies) = board.places[who.combatant.at], others_squares(who, board)
        rings, passable = _rings(board, start, self.going, 2 * self.squares(who), enemies)
        return rings, passable & ~allies | start

    def reach(self, who: Someone) -> dict[Point, int]:
        """Return each square where the combatant could stop, with its cost in half squares, cheapest first."""
        (rings, stops), board = self.rings(who), who.play.fight.field.board
        return {at: cost for cost, ring in enumerate(rings) for at in board.each(ring & stops)}

    def cost(self, who: Someone, to: Point) -> int | None:
        """Return the cost in half squares of moving to a free square, or None if one turn's move cannot reach it."""
        rings, stops = self.rings(who)
        return cost_in(rings, who.play.fight.field.board.of(to) & stops)

    def path(self, who: Someone, to: Point, company: Sequence[Someone] = ()) -> list[Point] | None:
        """Return the squares that they would enter, or None if they cannot get there.

        A way through squares that their side has seen comes before a shorter one through the unknown.
        """
        board, fight = board_for(who, company), who.play.fight
        start, end, enemies = board.places[who.combatant.at], board.of(to), others_squares(who, board)[1]
        unknown = 0
        if fight.field.fog and who.play.narrating:
            unknown = board_of(Perception(fight, who.combatant.side).map).having(grid.UNKNOWN)
        for avoided in dict.fromkeys((unknown, 0)):
            rings = board.rings(start, self.going, self.budget(who), enemies | avoided, until=end)
            if rings[-1] & end:
                return board.path(rings, self.going, to)
        return None

    @property
    def going(self) -> Going:
        return "flying" if self.fly else "sprinting" if self.sprint else "on foot"

    def squares(self, who: Someone) -> int:
        return who.combatant.speed * (3 if self.sprint else 1)

    def budget(self, who: Someone) -> float:
        """Return how many half squares the move may cost. M6: while the party explores, there is no limit."""
        return inf if who.play.fight.exploring and who.combatant.speed else 2 * self.squares(who)

    def name(self, who: Someone, cost: int | None) -> Literal["walk", "run", "sprint", "fly"]:
        if self.fly or self.sprint:
            return "fly" if self.fly else "sprint"
        # A walk covers up to 2/7 of a run, and the cost is in half squares.
        is_a_walk = who.play.fight.exploring or (cost is not None and cost * 7 <= 4 * who.combatant.speed)
        return "walk" if is_a_walk else "run"


def closest_to(who: Someone, goals: Iterable[Point | None], gait: Gait, reach: int = 1) -> tuple[Point, float]:
    """Return the best square to move to, and the cost of the path that would remain from there.

    The best square is the cheapest that has a goal in reach, and then the cost is 0. If the move reaches no such
    square, it is the one with the cheapest path left to a goal.
    """
    board, wanted, spots = board_for(who), 0, 0
    rings, stops = gait.rings(who)
    for at in filter(None, goals):
        wanted |= board.of(at)
        spots |= board.in_reach_of(at, reach, stops)
    if not wanted:
        raise Refused("They are not on the map; `place NAME SQUARE` puts them there")
    # A fallen goal does not block its square, but the mover should stop beside it.
    if spots & ~wanted:
        return board.cheapest(rings, spots & ~wanted), 0
    remaining = board.rings(wanted, "flying" if gait.fly else "on foot", inf, until=stops)
    best = remaining[-1] & stops
    return board.cheapest(rings, board.nearest(best or stops, wanted)), len(remaining) - 1 if best else inf


def way_toward(who: Someone, goal: Point, gait: Gait) -> Point:
    """M6: return the nearest free square beside the goal, at any distance, or else as near as one move gets."""
    board = board_for(who)
    (allies, enemies), start = others_squares(who, board), board.places[who.combatant.at]
    beside = board.sight(goal, 1) & ~(allies | board.of(goal))
    rings = board.rings(start, gait.going, gait.budget(who), enemies, until=beside)
    return board.first(rings[-1] & beside) if rings[-1] & beside else closest_to(who, [goal], gait)[0]
