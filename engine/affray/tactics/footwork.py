"""Where on the map a combatant should stand, once they know what they want to do."""

from collections.abc import Sequence
from math import ceil, inf, sqrt
from operator import itemgetter

from affray.battlefield.board import Rings, Squares
from affray.battlefield.grid import Point
from affray.effects.interruptions import may_strike_at_leavers
from affray.fight.perception import Perception
from affray.fight.places import is_above, others_squares, out_of_reach, position
from affray.fight.speed import speed_of
from affray.fight.temperament import HOLDS, KEEPS_AWAY
from affray.ruleset.doors import board_for
from affray.ruleset.gaits import Gait, closest_to, spots_for
from affray.tactics.exposure import Exposure, Safety, ground_of, hazards_of
from affray.tactics.ratings import SHOT
from affray.tactics.trials import Someone
from affray.tactics.worth import Plan

RUN, _FLY = Gait(), Gait(fly=True)
FLIGHT = "flight"
"""The name of flying, in a forecast's list of what was never used."""
_MOST_GOALS = 4
_FOR_THE_SHY = Safety(50)
"""Someone who keeps their distance shoots, however poor the shot is."""

Move = tuple[Point, Gait]


class Footwork:
    def __init__(self, me: Someone, allies: Sequence[Someone], enemies: Sequence[Someone]) -> None:
        self.me, self.allies, self.enemies = me, allies, enemies
        self.board = board_for(me, for_anyone=True)
        self.here = self.board.places[me.combatant.at]
        habits = me.combatant.temperament
        self.stays, self.is_shy = (
            HOLDS in habits or bool(me.combatant.conditions and not speed_of(me)),
            KEEPS_AWAY in habits,
        )
        self.exposure = Exposure(self.board, me, allies, enemies)
        self._runs: list[tuple[Gait, Rings, Squares]] = []

    @property
    def runs(self) -> list[tuple[Gait, Rings, Squares]]:
        """A run, and then a flight if they can fly, each with its rings and the squares where it can stop."""
        if not self._runs:
            me = self.me
            for gait in (_FLY,) if me.combatant.aloft else (RUN,) if me.play.rules.cannot_fly(me) else (RUN, _FLY):
                self._runs.append((gait, *(([self.here], self.here) if self.stays else gait.rings(me))))
        return self._runs

    @property
    def stops(self) -> Squares:
        runs = self.runs
        return runs[0][2] | runs[-1][2]

    def spots(self, target: Someone, reach: int) -> Squares:
        """Return the squares within a run from which the target would be in reach."""
        me, one, other = self.me, self.me.combatant, target.combatant
        if reach == 1 and other.aloft and is_above(target, me):
            return 0
        if (at := position(target)) is None:
            return self.here
        among = self.here if self.is_shy and reach < SHOT else self.stops
        if one.size == other.size == one.reach == 1:
            return self.board.in_reach_of(at, reach, among) & ~self.board.of(at)
        return spots_for(me, target, reach) & among

    def move_among(self, squares: Squares) -> Move:
        gait, rings, _ = next(run for run in self.runs if run[2] & squares)
        return self.board.cheapest(rings, squares), gait

    def ways_to_reach(self, enemies: Sequence[Someone], reach: int) -> dict[Point, Someone]:
        """Return the nearest square that has each enemy in reach, with that enemy, if it takes a move to get there."""
        goals: dict[Point, Someone] = {}
        for enemy in enemies:
            if len(goals) < _MOST_GOALS and (spots := self.spots(enemy, reach)) and not spots & self.here:
                goals.setdefault(self.move_among(spots)[0], enemy)
        return goals

    def move_for(self, target: Someone, reach: int, is_in_reach: bool, is_careful: bool) -> Move | None:
        """Return the move that brings the target into reach. Someone who shoots steps out of reach of a charge."""
        exposure, is_wary = self.exposure, is_careful or self.is_shy
        wants_room = reach >= SHOT and is_wary and not self.stays
        kept_off = exposure.kept_off if is_wary else ()
        if is_in_reach and is_careful and self._would_draw_a_blow:
            return None
        if is_in_reach and not (kept_off or (wants_room and self.here & exposure.danger)):
            return None
        spots = self.spots(target, reach)
        if spots and kept_off:
            spots = exposure.clear_of_the_worst(spots, [one for one in self.enemies if one.id in kept_off])
        if spots and wants_room:
            spots = self._with_most_room(spots)
        return self.move_among(spots) if spots and not spots & self.here else None

    @property
    def _would_draw_a_blow(self) -> bool:
        """X2: whether an enemy could strike them as they left."""
        if not self.me.play.shared_rule("opportunity_attacks"):
            return False
        return any(may_strike_at_leavers(one) and not out_of_reach(one, self.me, 1) for one in self.enemies)

    def _with_most_room(self, spots: Squares) -> Squares:
        exposure = self.exposure
        if clear := spots & ~exposure.danger:
            return clear
        return self._furthest(spots) if self._keeps_running else exposure.clear_of_the_worst(spots, exposure.chargers)

    def safety(self, target: Someone, reach: int) -> Safety:
        """Return the safety of the best square that has the target in reach."""
        return self.safety_among(self.spots(target, reach), is_shooting=reach >= SHOT)

    def safety_among(self, squares: Squares, is_shooting: bool) -> Safety:
        if self.is_shy and is_shooting:
            return _FOR_THE_SHY
        safety = self.exposure.safety(squares) if squares else Safety()
        if is_shooting and self._can_get_clear():
            # They are not clear yet, so they count as halfway between no safety and that of being clear.
            halfway = sqrt(self.exposure.safety_without_chargers)
            return Safety(max(safety.times_safer, halfway), safety.passed_on)
        return safety

    def _can_get_clear(self) -> bool:
        """Return whether running would leave every charger behind in a later turn, with no ally for them to turn on."""
        exposure = self.exposure
        if not exposure.chargers or not self._keeps_running or exposure.friends & exposure.danger:
            return False
        return self.exposure.has_room_to_run

    def clear_of_hazards(self, move: Move | None, plan: Plan | None, may_wait: bool) -> Move | None:
        """If the move ends where an event or an idle enemy would do harm, return the nearest that does not.

        The target stays in reach, but someone who `may_wait` lets a charger come out to them.
        """
        board, exposure, target = self.board, self.exposure, plan.target if plan else None
        is_sprint = bool(move and move[1].sprint)
        hazards = board.touching(hazards_of(self.me, board), self.me.combatant.size)
        if exposure.kept_off:
            # A sprint leaves no attack, so it stops short of the target too.
            hazards |= exposure.guarded(None if is_sprint else target)
        end = board.of(move[0]) if move else self.here
        if self.stays or not end & hazards:
            return move
        if move and is_sprint:
            clear = move[1].rings(self.me)[1] & ~hazards
            return (board.first(board.nearest(clear, end)), move[1]) if clear else move
        spots = self.spots(target, plan.reach) if plan and target else 0
        clear = (spots if end & spots else self.stops) & ~hazards
        if not clear and may_wait and target in exposure.chargers and not exposure.kept_off:
            clear = self.stops & ~hazards
        return self.move_among(board.nearest(clear, end)) if clear else move

    def must_go_to(self, enemy: Someone, reach: int) -> bool:
        """Return whether the enemy will not come, and only more than a run would bring them into reach."""
        if self.stays or self.is_shy or self.spots(enemy, reach) or self.exposure.will_come(enemy):
            return False
        return self.can_ever_reach(enemy, reach)

    def can_ever_reach(self, enemy: Someone, reach: int) -> bool:
        at, board = position(enemy), self.board
        return at is not None and bool(board.in_reach_of(at, reach, ground_of(board, self.me)) & ~board.of(at))

    def _furthest(self, squares: Squares) -> Squares:
        near = others_squares(self.me, self.board)[1]
        while near and squares & ~(wider := self.board.grown(near)):
            near = wider
        return squares & ~near

    def approach(self, goals: Sequence[Someone], reach: int, turns_to_save: float = 0) -> Move | None:
        """Return the move toward enemies who are beyond a run.

        A sprint is used only if it gains on a run, and brings the first blow forward by `turns_to_save` or more.
        """
        if self.stays:
            return None
        if self.is_shy and reach < SHOT:
            return self.move_among(self._furthest(self.stops)) if self.here & self.exposure.danger else None
        runs = [(*closest_to(self.me, goals, gait, reach), gait) for gait, _, _ in self.runs]
        at, left, gait = min(runs, key=itemgetter(1))
        if turns_to_save < inf:
            sprint = Gait(sprint=True, fly=runs[-1][2].fly)
            further, less = closest_to(self.me, goals, sprint, reach)
            if less < left and self._runs_for(left, reach) - self._runs_for(less, reach) >= turns_to_save:
                return further, sprint
        return at, gait

    def follow_the_lead(self) -> Move | None:
        """With no enemy in sight, return the move toward the square where their side last knew of one."""
        me = self.me
        lead = self.board.places[Perception(me.play.fight, me.combatant.side).recorded.lead]
        if self.stays or self.is_shy or not lead or lead & self.here:
            return None
        at, left = closest_to(me, [self.board.first(lead)], gait := self.runs[0][0], reach=0)
        return (at, gait) if left < inf else None

    def _runs_for(self, path: float, reach: int) -> float:
        """Return the turns that it takes to bring the end of a path into reach. A path counts half squares."""
        return max(1, ceil((path / 2 - reach) / max(speed_of(self.me), 1))) if path < inf else inf

    @property
    def _keeps_running(self) -> bool:
        """Whether they mean to keep away, or are quick enough to stay ahead of every charger."""
        speed, kept_off = self.me.combatant.speed, self.exposure.kept_off
        return self.is_shy or all(one.combatant.speed < speed or one.id in kept_off for one in self.exposure.chargers)
