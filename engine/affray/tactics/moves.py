"""The squares that a combatant could move to in this turn, and those from which a target would be in reach."""

from affray.battlefield import grid
from affray.battlefield.board import Rings, Squares
from affray.battlefield.grid import Point
from affray.effects.passage import DISENGAGED
from affray.fight.places import is_above, out_of_reach, position
from affray.fight.speed import speed_of
from affray.fight.temperament import HOLDS, KEEPS_AWAY
from affray.ruleset.doors import board_for
from affray.ruleset.gaits import Gait, spots_for
from affray.ruleset.movement import Move
from affray.tactics.orders import order
from affray.tactics.ratings import SHOT
from affray.tactics.trials import Someone
from affray.tactics.worth import Plan

_RUN, _FLY = Gait(), Gait(fly=True)
FLIGHT = "flight"
"""The name of flying, in a forecast's list of what was never used."""


class Moves:
    def __init__(self, me: Someone) -> None:
        known = me.combatant
        self.me, self.board = me, board_for(me, for_anyone=True)
        self.here = self.board.places[known.at]
        self.stays = HOLDS in known.temperament or bool(known.conditions and not speed_of(me))
        self.is_shy = KEEPS_AWAY in known.temperament
        self.gaits = (_FLY,) if known.aloft else (_RUN,) if me.play.rules.cannot_fly(me) else (_RUN, _FLY)
        self._ways: list[tuple[Gait, Rings, Squares]] = []
        """Each gait, with its rings and the squares where it can stop. The plainest is first."""

    @property
    def stops(self) -> Squares:
        """The squares that a run or a flight could end on."""
        if self.stays:
            return self.here
        if not self._ways:
            self._ways = [(gait, *gait.rings(self.me)) for gait in self.gaits]
        return self._ways[0][2] | self._ways[len(self.gaits) - 1][2]

    def sprint_stops(self) -> Squares:
        """Return the squares that only a sprint could end on."""
        if self.stays or self.is_shy or self.me.has_mark(DISENGAGED):
            return 0
        stops, sprint = self.stops, Gait(sprint=True, fly=self.gaits[-1].fly)
        self._ways[len(self.gaits) :] = [(sprint, *sprint.rings(self.me))]
        return self._ways[-1][2] & ~stops

    def spots(self, target: Someone, reach: int, among: Squares | None = None) -> Squares:
        """Return the squares from which the target would be in reach. By default, they are among the `stops`."""
        me, one, other = self.me, self.me.combatant, target.combatant
        if reach == 1 and other.aloft and is_above(target, me):
            return 0
        if (at := position(target)) is None:
            return self.here
        if self.is_shy and reach < SHOT:
            among = self.here
        elif among is None:
            among = self.stops
        if one.size == other.size == one.reach == 1:
            return self.board.in_reach_of(at, reach, among) & ~self.board.of(at)
        return spots_for(me, target, reach) & among

    def furthest_from(self, squares: Squares) -> Squares:
        stops = self.stops
        while squares and stops & ~(wider := self.board.grown(squares)):
            squares = wider
        return stops & ~squares

    def squares_for(self, target: Someone, reach: int, may_move: bool) -> Squares:
        """Like `spots`, but their own square is judged exactly, as the rules would."""
        elsewhere = self.spots(target, reach) & ~self.here if may_move else 0
        return elsewhere if out_of_reach(self.me, target, reach) else elsewhere | self.here

    def nearest(self, squares: Squares) -> tuple[Point, Gait]:
        """Return the square that takes the least movement, and the gait that gets there."""
        gait, rings, _ = next(way for way in self._ways if way[2] & squares)
        return self.board.cheapest(rings, squares), gait

    def to(self, at: Point, gait: Gait, then: Plan | None = None) -> Plan | None:
        """Return the plan to move there, or None if they are there."""
        if self.board.of(at) == self.here:
            return None
        line = order(self.me.play, "move", Move(grid.square(at), pace="sprint" * gait.sprint, flies=gait.fly))
        return Plan(0, line, uses=FLIGHT if gait.fly else "", then=then, squares=self.board.of(at))
