"""Lists what a combatant could do at one moment of their turn, each with its worth and the squares that allow it."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from affray.battlefield import grid
from affray.battlefield.board import Squares
from affray.effects.passage import DISENGAGED
from affray.fight.effect import Effect
from affray.fight.turns import is_open
from affray.ruleset import routine
from affray.ruleset.line import Line
from affray.ruleset.rule_set import rules_of
from affray.tactics import maneuvers, saving, worth
from affray.tactics.blows import blows_of, with_riders
from affray.tactics.choice import Choice
from affray.tactics.moves import Moves
from affray.tactics.orders import is_among, words_to_use
from affray.tactics.position import Position
from affray.tactics.ratings import SHOT, Rating, profile_of
from affray.tactics.worth import WORTH, Plan

_MOST_SQUARES_TO_AIM_FROM = 5
_OUT_OF_REACH, _IN_HARMS_WAY = 0.02, 0.2
"""The least share of its harm that a weapon is worth: if it cannot be brought to bear, and if it can."""


class Deeds:
    """`done` has the commands that the turn has already given. A careless hero uses nothing that is on their sheet."""

    def __init__(self, position: Position, done: Collection[Line], is_careless: bool) -> None:
        me = self._me = position.me
        self._position, self._valuation, self._moves = position, position.valuation, position.moves
        self._done, self._is_careless, self._profile = done, is_careless, profile_of(me)
        self._specials: Sequence[Effect] = ()
        self._choice: Choice | None = None
        self.steps: Collection[str] = self._profile.others
        """The steps in which they have something to do but strike a blow."""
        known = me.combatant
        if (known.specials or known.items) and not (is_careless or known.hidden):
            self._specials = [one for one in known.effects if one.when == "use" and known.can_use(one)]
            self.steps = [*self.steps, *[one.takes for one in self._specials]]

    def for_combat(self, choice: Choice | None) -> list[Plan]:
        """With no `choice` of squares, they are only those that can be done from here."""
        me, sides, may_move = self._me, self._position.sides, choice is not None
        if me.has_mark(DISENGAGED):
            return []
        plans = blows_of(self._position, may_move)
        if me.play.fight.attacks_made:
            return plans or self._placed(self._rest_of_the_routine(), may_move)
        if plans and me.combatant.specials and (self.steps or sides.fallen):
            plans = with_riders(self._valuation, plans)
        if "combat" in self.steps:
            plans += self._placed(self._others("combat", choice), may_move)
        if sides.fallen:
            aid = worth.first_aid(self._valuation, sides.fallen, self._can_get_at(may_move), self._position.is_a_lull)
            plans += self._placed(aid, may_move)
        if self._moves:
            plans += maneuvers.on_a_map(self._position, self._moves.stops if may_move else self._moves.here)
        return plans

    def best_for(self, step: str, is_attacking: bool = False) -> Plan | None:
        """Return the best plan for any step but combat."""
        if step not in self.steps or (step == "prep" and not is_open(self._me.play, "prep")):
            return None
        return max(self._placed(self._others(step, None, is_attacking), False), key=WORTH, default=None)

    def best_stance(self) -> Plan | None:
        """Enemies who have a choice of targets would go round a stance, so it is only for a step that has no use."""
        if (
            not (self._profile.stances and self._position.enemies)
            or self._me.play.fight.attacks_made
            or self._me.has_mark(DISENGAGED)
        ):
            return None
        plans = (worth.for_themselves(self._valuation, deed, self._usable) for deed in self._profile.stances)
        return best if (best := max(plans, key=WORTH)).worth > 0 else None

    def _can_get_at(self, may_move: bool) -> worth.CanGetAt:
        return partial(self._position.squares_for, may_move=may_move)

    def _placed(self, plans: Iterator[Plan], may_move: bool) -> list[Plan]:
        useful = ((one, self._position.squares_for(one.target, one.reach, may_move)) for one in plans if one.worth > 0)
        return [replace(one, squares=squares & one.squares) for one, squares in useful if squares & one.squares]

    def _rest_of_the_routine(self) -> Iterator[Plan]:
        """Yield a routine's specials that do more than harm, which are not among the blows."""
        for effect in self._specials if self._me.combatant.routine else ():
            if routine.is_left(self._me, effect.name, True):
                yield from worth.for_a_special(self._valuation, effect, self._can_get_at(False))

    def _others(self, step: str, choice: Choice | None, is_attacking: bool = False) -> Iterator[Plan]:
        sides, valuation, can_get_at = self._position.sides, self._valuation, self._can_get_at(choice is not None)
        for deed in self._profile.others.get(step, ()):
            if self._was_given(deed.verb) or (self._is_careless and deed.uses):
                continue
            if deed.aim != "self":
                targets = sides.enemies if deed.aim == "enemy" else [*sides.allies, *sides.fallen]
                yield from worth.for_others(valuation, deed, worth.those_who_need(deed, targets), can_get_at)
            elif step != "free" or is_attacking:
                yield worth.for_themselves(valuation, deed, self._usable)
        for effect in self._specials:
            if effect.takes == step and not self._was_given(words_to_use(rules_of(self._me.play), effect.name)):
                yield from saving.less_its_worth_later(self._position, effect, self._plans_for(effect, choice))

    def _plans_for(self, effect: Effect, choice: Choice | None) -> Iterator[Plan]:
        me, moves, can_get_at = self._me, self._moves, self._can_get_at(choice is not None)
        if not (moves and (effect.area or (effect.targets and effect.range is not None))):
            for plan in worth.for_a_special(self._valuation, effect, can_get_at):
                yield plan
                if moves:
                    yield from maneuvers.pushing(self._position, effect, plan, moves.stops if choice else moves.here)
            return
        # Whom it catches depends on the square, so it is aimed from here and from a few others.
        for plan in worth.for_a_special(self._valuation, effect, can_get_at):
            yield replace(plan, squares=moves.here)
        for square in self._squares_to_aim_from(moves, choice, worth.reach_of_an_area(effect)) if choice else ():
            with me.play.trial():
                me.update(at=grid.square(moves.board.first(square)))
                plans = list(worth.for_a_special(self._valuation, effect, can_get_at))
            yield from (replace(one, squares=square) for one in plans)

    def _squares_to_aim_from(self, moves: Moves, choice: Choice, reach: int) -> Iterator[Squares]:
        """Yield the cheapest square that has each enemy in reach, unless one that is as cheap has been tried."""
        tried = moves.here
        for enemy in self._position.enemies:
            best = choice.cheapest(moves.spots(enemy.who, reach))[0]
            if best and not best & tried and tried.bit_count() < _MOST_SQUARES_TO_AIM_FROM:
                tried |= (square := moves.board.of(moves.nearest(best)[0]))
                yield square

    def _was_given(self, start: str) -> bool:
        """Each deed is done once in a turn, even if it takes no step."""
        return bool(self._done) and is_among(start, self._done)

    def _usable(self, rating: Rating) -> float:
        """Return the most harm that these ways could do in the next turn, less what the squares for that would cost."""
        position, moves = self._position, self._moves
        if not (moves and position.enemies):
            return rating.harm
        choice, point = self.choice(), self._valuation.point_of(self._valuation.rival)
        most = _OUT_OF_REACH * rating.harm
        for way in rating.ways:
            spots = 0
            for enemy, strikes in zip(position.enemies, position.strikes, strict=True):
                spots |= moves.spots(enemy.who, way.reach)
                if strikes and strikes[0][0].reach < SHOT:
                    spots |= strikes[0][1] & moves.here
            if spots:
                most = max(most, way.harm - choice.cheapest(spots)[1] / point, _IN_HARMS_WAY * way.harm)
        return most

    def choice(self) -> Choice:
        assert self._moves
        if self._choice is None:
            self._choice = Choice(self._position, self._moves)
        return self._choice
