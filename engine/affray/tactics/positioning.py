"""Chooses the move of a turn on a map, together with what the move is for.

Where someone stands decides more fights than one special does. So the move is first chosen for their best blow, and
is given up for anything else only if that is clearly better, with the safety of each square counted.
"""

from math import inf

from msgspec import Struct

from affray.battlefield import grid
from affray.fight.places import position
from affray.tactics import waiting
from affray.tactics.choices import Choices
from affray.tactics.footwork import Footwork, Move
from affray.tactics.priorities import enemies_to_approach
from affray.tactics.ratings import SHOT, rating_of
from affray.tactics.trials import Someone
from affray.tactics.worth import Plan

_FOR_A_DETOUR = 1.2
"""A plan that needs another square than a blow does must be worth this many times as much."""
_FOR_A_MAIN_WEAPON = 2
"""A shot that is worth this many blows is how they fight, so a blow has no say in where they stand."""


class Placing(Struct, gc=False):
    plan: Plan | None
    move: Move | None
    """None if they stay where they are."""
    is_sole_target: bool = False
    """Whether they hold a square where the enemy can attack nobody else."""


class Positioning:
    def __init__(self, choices: Choices, footwork: Footwork) -> None:
        self._choices, self._footwork, self._me = choices, footwork, choices.me

    def best(self) -> Placing:
        choices = self._choices
        blow = choices.best_blow(may_move=True)
        other = choices.better_than(blow, may_move=True)
        if other is None:
            return self._placing_for(blow)
        detour = self._placing_for(other)
        # Only someone who shoots has a safer square to give up for first aid.
        if not choices.outlook.enemies or (_is_for_the_fallen(other) and blow and not self._is_a_shot(blow)):
            return detour
        blows_worth = choices.worth_of(blow) if blow else choices.worth_of_a_usual_blow
        if self._is_a_shot(other) and other.worth >= _FOR_A_MAIN_WEAPON * blows_worth:
            return detour
        usual = self._placing_for(blow)
        if usual.move == detour.move or (_is_for_the_fallen(other) and not (blow or usual.move)):
            return detour
        least = blows_worth if blow else choices.worth_of_getting_ready
        # The detour is taken unless something on the usual square is worth more than this.
        enough = other.worth * self._safety(detour) / (_FOR_A_DETOUR * self._safety(usual))
        if least <= enough and self._worth_after(usual.move) <= enough:
            return detour
        # They choose again when they get there.
        return Placing(None, usual.move, usual.is_sole_target)

    def _is_a_shot(self, plan: Plan | None) -> bool:
        return bool(plan and plan.reach >= SHOT and plan.target in self._choices.outlook.enemies)

    def _safety(self, placing: Placing) -> float:
        footwork = self._footwork
        square = footwork.board.of(placing.move[0]) if placing.move else footwork.here
        return self._choices.worth_of_safety(footwork.safety_among(square, self._is_a_shot(placing.plan)))

    def _worth_after(self, move: Move | None) -> float:
        """Return the worth of the best thing but a blow that they could do after this move."""
        if move and move[1].sprint:
            return 0
        with self._me.play.trial():
            if move:
                self._me.update(at=grid.square(move[0]))
            return self._choices.worth_of(self._choices.better_than(None, may_move=False))

    def _placing_for(self, plan: Plan | None) -> Placing:
        choices, footwork = self._choices, self._footwork
        move, is_sole_target = self._after_the_quarry(plan) or self._closing_in(plan), False
        if move is None:
            move = self._into_reach(plan) if plan else self._toward_the_enemy()
            may_hold = choices.may_wait and not _is_for_the_fallen(plan)
            if may_hold and move:
                move = self._quieter(move, plan)
            if may_hold and (post := waiting.post(footwork, move and move[0])):
                move, is_sole_target = post
        if (
            self._me.play.fight.events or self._me.play.fight.zones or footwork.exposure.kept_off
        ) and not choices.is_careless:
            move = footwork.clear_of_hazards(move, plan, choices.may_wait)
        return Placing(plan, self._unless_in_place(move), is_sole_target)

    def _quieter(self, move: Move, plan: Plan | None) -> Move:
        """If the move would bring an enemy into the fight early, return a nearby one that does not, if that pays."""
        choices, footwork = self._choices, self._footwork
        end = footwork.board.of(move[0])
        squares, harm = waiting.quietest(footwork, end)
        if harm and plan and plan.target:
            squares, harm = waiting.quietest(footwork, footwork.spots(plan.target, plan.reach) or end)
        if choices.is_worth_waiting(harm, plan):
            squares = waiting.quietest(footwork, footwork.stops)[0]
        return move if squares & end else footwork.move_among(footwork.board.nearest(squares, end))

    def _unless_in_place(self, move: Move | None) -> Move | None:
        return move if move and move[0] != position(self._me) else None

    def _after_the_quarry(self, plan: Plan | None) -> Move | None:
        quarry = self._choices.quarry
        if not quarry or (plan and plan.target is quarry):
            return None
        return self._unless_in_place(self._footwork.approach([quarry], self._reach_against(quarry)))

    def _closing_in(self, plan: Plan | None) -> Move | None:
        """Return a move toward the target, if the plan is a poor substitute for a blow that is out of reach."""
        choices, footwork = self._choices, self._footwork
        if not (plan and (enemy := plan.target) and (share := self._share_of_the_best_blow(plan)) < 1):
            return None
        best = choices.strongest_against(enemy).ways[0]
        if choices.quarry not in (None, enemy) or not footwork.must_go_to(enemy, best.reach):
            return None
        if not choices.is_careless:
            if not choices.quarry and self._has_a_fight_nearby(best.reach):
                return None
            share *= choices.worth_of_safety(footwork.safety(enemy, plan.reach))
        if share >= 1:
            return None
        # A sprint gives up this turn's plan, for a better blow in each turn that it saves while the enemy lasts.
        turns = share / (1 - share)
        to_save = turns if turns < choices.scales.turns_to_fell(enemy, best) else inf
        move = footwork.approach([enemy], best.reach, to_save)
        if move and not (move[1].sprint or choices.is_careless) and footwork.exposure.chargers:
            # A sprint is also worth giving up the plan for, if it outruns blows that are worth more.
            sprint = footwork.approach([enemy], best.reach)
            if sprint and self._cost_of_pursuit(move) - self._cost_of_pursuit(sprint) > choices.worth_of(plan):
                return sprint
        return self._unless_in_place(move)

    def _has_a_fight_nearby(self, reach: int) -> bool:
        """Return whether an enemy who is fighting is within a run, so that their best blow needs no journey."""
        footwork = self._footwork
        return any(footwork.spots(one, reach) and not footwork.exposure.is_idle(one) for one in footwork.enemies)

    def _cost_of_pursuit(self, move: Move) -> float:
        """Return the worth of the blows that would catch them after the move, from enemies with nobody else to hit."""
        exposure, end = self._footwork.exposure, self._footwork.board.of(move[0])
        harm = sum(exposure.safest(one, end)[1] for one in exposure.chargers if exposure.will_come(one))
        return self._choices.scales.harm(self._me, harm)

    def _share_of_the_best_blow(self, plan: Plan) -> float:
        """Return the harm of a blow, beside the most that they could do to its target. Any other plan counts as 1."""
        if not (plan.way and plan.target and plan.target.state == "up"):
            return 1
        return (plan.way.harm + 1e-9) / (self._choices.strongest_against(plan.target).harm + 1e-9)

    def _into_reach(self, plan: Plan) -> Move | None:
        choices, target = self._choices, plan.target
        if target is None:
            return None
        is_in_reach = choices.is_in_reach(target, plan.reach)
        return self._footwork.move_for(target, plan.reach, is_in_reach, self._keeps_back(target))

    def _keeps_back(self, target: Someone) -> bool:
        """Someone who fights at close quarters does not give ground just to help an ally from afar."""
        if self._choices.is_careless:
            return False
        is_helping = target.is_ally_of(self._me) and target.state == "up"
        return not is_helping or any(one.takes.reach >= SHOT for one in self._choices.enemies)

    def _toward_the_enemy(self) -> Move | None:
        choices, footwork = self._choices, self._footwork
        if not footwork.enemies:
            return footwork.follow_the_lead() if choices.outlook.opposed else None
        if choices.may_wait and waiting.should_wait(footwork):
            return None
        goals = footwork.enemies if choices.is_careless else enemies_to_approach(footwork)
        return footwork.approach(goals, self._reach_against(goals[0]))

    def _reach_against(self, enemy: Someone) -> int:
        return max([way.reach for way in rating_of(self._me, enemy).ways], default=1)


def _is_for_the_fallen(plan: Plan | None) -> bool:
    return bool(plan and plan.target and plan.target.state != "up")
