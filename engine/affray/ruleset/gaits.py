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
from affray.fight.places import footprint, others_squares, position
from affray.fight.play import Fighter
from affray.fight.speed import movement_left, speed_of
from affray.fight.turns import is_between_attacks, is_open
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
    limit: int = 0
    """The half squares of a move that is no part of the turn's movement."""

    def rings(self, who: Someone) -> tuple[Rings, Squares]:
        """Return the squares that one turn's move could pass through, by cost, and those where it could stop."""
        board, size = board_for(who), who.combatant.size
        start, (allies, enemies) = board.places[who.combatant.at], others_squares(who, board)
        if size > 1:
            allies, enemies = board.touching(allies, size), board.touching(enemies, size)
        rings, passable = _rings(
            board, start, self.going(who), self.half_squares(who), 0 if who.combatant.aloft else enemies
        )
        return rings, passable & ~(allies | enemies) | start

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

        A way through squares that their side has seen comes before a shorter one through the unknown. P6: so does a
        way round a zone that harms.
        """
        board, fight = board_for(who, company), who.play.fight
        start, end, size = board.places[who.combatant.at], board.of(to), who.combatant.size
        enemies = 0 if who.combatant.aloft else board.touching(others_squares(who, board)[1], size)
        unknown, effects = 0, who.play.effects
        if fight.field.fog and who.play.narrating:
            unknown = board.touching(board_of(Perception(fight, who.combatant.side).map).having(grid.UNKNOWN), size)
        harmful = board.touching(effects.hazards_for(who), size) if effects else 0
        for avoided in dict.fromkeys((unknown | harmful, unknown, harmful, 0)):
            rings = board.rings(start, self.going(who), self.budget(who), enemies | avoided, until=end)
            if rings[-1] & end:
                return board.path(rings, self.going(who), to)
        return None

    def going(self, who: Someone) -> Going:
        return "flying" if self.fly else "sprinting" if self.sprint and not who.play.rules.has_free_turns else "on foot"

    def half_squares(self, who: Someone) -> int:
        if self.limit:
            return self.limit
        if who.play.rules.has_free_turns:
            return movement_left(who, self.fly, self.dashes(who))
        return speed_of(who, self.fly) * (6 if self.sprint else 2)

    def dashes(self, who: Someone) -> bool:
        """F1: with free turns, a sprint is a move with a dash, if the action is left for that."""
        return self.sprint and is_open(who.play, "combat") and not is_between_attacks(who.play)

    def budget(self, who: Someone) -> float:
        """Return how many half squares the move may cost. M6: while the party explores, there is no limit."""
        return inf if who.play.fight.exploring and self.half_squares(who) else self.half_squares(who)

    def name(self, who: Someone, cost: int | None) -> Literal["walk", "run", "sprint", "fly", "move", "dash"]:
        if who.play.rules.has_free_turns and not self.fly:
            return "dash" if self.sprint else "move"
        if self.fly or self.sprint:
            return "fly" if self.fly else "sprint"
        # A walk covers up to 2/7 of a run, and the cost is in half squares.
        is_a_walk = who.play.fight.exploring or (cost is not None and cost * 7 <= 4 * speed_of(who))
        return "walk" if is_a_walk else "run"


def spots_for(who: Someone, target: Someone, reach: int) -> Squares:
    """Return each square that would bring the target into their reach, if they could stand on it."""
    board, one, other = who.play.fight.field.board, who.combatant, target.combatant
    if (at := position(target)) is None:
        return 0
    near = board.sight_from(at, other.size, one.reach if reach == 1 else reach)
    return board.touching(near, one.size) & ~board.touching(footprint(target), one.size)


def closest_to(who: Someone, goals: Iterable[Someone | Point], gait: Gait, reach: int = 1) -> tuple[Point, float]:
    """Return the best square to move to, and the cost of the path that would remain from there.

    The best square is the cheapest that has a goal in reach, and then the cost is 0. If the move reaches no such
    square, it is the one with the cheapest path left to a goal.
    """
    board, wanted, spots = board_for(who), 0, 0
    rings, stops = gait.rings(who)
    for goal in goals:
        wanted |= board.touching(board.of(goal) if isinstance(goal, tuple) else footprint(goal), who.combatant.size)
        spots |= 0 if isinstance(goal, tuple) else spots_for(who, goal, reach) & stops
    if not wanted:
        raise Refused("They are not on the map; `place NAME SQUARE` puts them there")
    # A fallen goal does not block its square, but the mover should stop beside it.
    if spots & ~wanted:
        return board.cheapest(rings, spots & ~wanted), 0
    remaining = board.rings(wanted, "flying" if gait.fly else "on foot", inf, until=stops)
    best = remaining[-1] & stops
    return board.cheapest(rings, board.nearest(best or stops, wanted)), len(remaining) - 1 if best else inf


def way_toward(who: Someone, goal: Someone, gait: Gait) -> Point:
    """M6: return the nearest free square beside the goal, at any distance, or else as near as one move gets."""
    board = board_for(who)
    (allies, enemies), start = others_squares(who, board), board.places[who.combatant.at]
    beside = spots_for(who, goal, 1) & ~board.touching(allies | enemies, who.combatant.size)
    rings = board.rings(
        start, gait.going(who), gait.budget(who), board.touching(enemies, who.combatant.size), until=beside
    )
    return board.first(rings[-1] & beside) if rings[-1] & beside else closest_to(who, [goal], gait)[0]
