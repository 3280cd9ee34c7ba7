"""The enemy whom a combatant is making for, and how far each square is from a blow at them."""

from functools import lru_cache
from math import ceil, inf
from operator import attrgetter

from affray.battlefield.board import Board, Going, Rings, Squares
from affray.fight.places import others_squares
from affray.fight.speed import speed_of
from affray.fight.temperament import KEEPS_AWAY
from affray.ruleset.doors import board_for
from affray.tactics.moves import Moves
from affray.tactics.position import Position
from affray.tactics.ratings import SHOT, Way
from affray.tactics.threats import going_of, speed_in_a_fight
from affray.tactics.valuation import Matchup
from affray.tactics.worth import strongest_against

_URGENCY = attrgetter("urgency")
_STRIDE = 4
"""Distances are told apart in steps of this many half squares."""


@lru_cache(maxsize=8192)
def _rings(board: Board, spots: Squares, going: Going, most: float, blocked: Squares, until: Squares) -> Rings:
    return board.rings(spots, going, most, blocked, until)


class Journey:
    """They make for the enemy whose threat they could end soonest, with the turns on the way counted."""

    def __init__(self, position: Position, moves: Moves) -> None:
        me, self._valuation = position.me, position.valuation
        self._me = me
        self._moves, self._board, self._going = (
            moves,
            moves.board if me.combatant.size == 1 else board_for(me),
            going_of(me),
        )
        self._run = 2 * max(speed_of(me, self._going == "flying"), 1)
        self._sprint = self._run * (2 if me.play.rules.has_free_turns else 3)
        self.goal: tuple[Matchup, Way] | None = None
        self.is_within_a_run = False
        self._rings: Rings = []
        """The squares at each distance from a blow at the goal, in half squares."""
        enemies = sorted(position.enemies, key=_URGENCY, reverse=True)
        self._choose(enemies, is_crowded=True)
        if not self.goal:
            # They wait their turn behind whoever is in the way.
            self._choose(enemies, is_crowded=False)

    def _choose(self, enemies: list[Matchup], is_crowded: bool) -> None:
        best = 0.0
        for enemy in enemies:
            if enemy.urgency <= best:
                return
            for way in strongest_against(self._me, enemy.who).ways:
                is_near = bool(self._moves.spots(enemy.who, way.reach))
                if rings := self._rings_to(enemy, way, is_near, is_crowded):
                    turns = 0 if is_near else max(self._turns(len(rings) - 1, self._sprint), 1)
                    harm = min(way.harm, enemy.takes.harm) + 1e-9
                    if (urgency := enemy.threat / (enemy.left / harm + turns)) > best:
                        best, self.goal, self._rings, self.is_within_a_run = urgency, (enemy, way), rings, is_near
                    break

    @property
    def _free(self) -> int:
        """The distance that loses no turn. Someone who shoots will back away from a blade."""
        assert self.goal
        enemy, way = self.goal
        backs_away = way.reach < SHOT and (enemy.deals.reach >= SHOT or KEEPS_AWAY in enemy.who.combatant.temperament)
        free = self._run - 2 * speed_in_a_fight(enemy.who) * backs_away
        # Distances are counted from the goal's end, so on rough ground their own square can seem near enough.
        return max(free if self.is_within_a_run else min(free, len(self._rings) - 3), 0)

    def _rings_to(self, enemy: Matchup, way: Way, is_near: bool, is_crowded: bool) -> Rings:
        """Return no rings if there is no path."""
        moves, board = self._moves, self._board
        if moves.is_shy and way.reach < SHOT:
            return []
        spots = moves.spots(enemy.who, way.reach, board.whole if self._going == "flying" else board.walkable)
        if is_near:
            return _rings(board, spots, self._going, self._run, 0, 0)
        allies, enemies = others_squares(self._me, board) if is_crowded else (0, 0)
        size = self._me.combatant.size
        free, blocked = spots & ~board.touching(allies | enemies, size), board.touching(enemies, size)
        rings = _rings(board, free, self._going, inf, blocked, moves.here)
        return rings if rings[-1] & moves.here else []

    def _turns(self, distance: int, pace: int) -> int:
        """Return the turns that go by at this pace, before the turn of the blow."""
        return max(ceil((distance - self._run) / pace), 0)

    def turns_lost(self) -> list[tuple[Squares, float]]:
        """Return groups of squares, with the later turns that ending this one there would lose.

        A turn in which they can run and shoot is lost only in part.
        """
        if not self.goal:
            return []
        (enemy, way), rings, run, free = self.goal, self._rings, self._run, self._free
        shot = next((one for one in enemy.takes.ways if one.reach >= SHOT), None) if way.reach < SHOT else None
        attack = self._valuation.attack
        shooting = max(1 - attack(enemy.who, shot) / attack(enemy.who, way), 0) if shot else 1

        def turns(distance: int) -> float:
            # Any distance costs half a turn, and the rest grows with it, so that each step is worth taking.
            return min(1 + distance / self._sprint, shooting * (1 + distance / run)) / 2

        starts = range(max(free + 1, len(rings) - self._sprint - _STRIDE), len(rings), _STRIDE)
        found = [(sum(rings[start : start + _STRIDE]), turns(start + _STRIDE - 1 - free)) for start in starts]
        return [*found, (~sum(rings), turns(max(len(rings) - free, 0) + run // 2))]

    def onward(self, among: Squares) -> Squares:
        """Return the squares that make the most headway. All that are nearer, and a run from a blow, are as good."""
        nearer = self._rings[:-1] if not self.is_within_a_run else []
        return sum(nearer[: self._free + 1]) & among or next((ring & among for ring in nearer if ring & among), 0)

    def nearest(self, among: Squares) -> Squares:
        return next((ring & among for ring in self._rings if ring & among), among)
