"""Lists the attacks that a combatant could make, and the powers that only do harm."""

from msgspec.structs import replace

from affray.fight.places import hindered_squares
from affray.fight.places import position as square_of
from affray.fight.state import TIES
from affray.fight.ties import is_free_for
from affray.ruleset import routine
from affray.tactics.effect_worth import of_an_effect
from affray.tactics.moves import Moves
from affray.tactics.orders import order_for
from affray.tactics.position import Position
from affray.tactics.ratings import SHOT, Way, harm_past_cover, rating_of
from affray.tactics.trials import Someone
from affray.tactics.valuation import Valuation
from affray.tactics.worth import WORTH, Plan

_TO_FINISH_OFF = 1e12


def blows_of(position: Position, may_move: bool) -> list[Plan]:
    """They have no lines, since only the one that is chosen needs one."""
    me, moves, attack, plans = position.me, position.moves, position.valuation.attack, list[Plan]()
    is_limited = me.play.fight.attacks_made or TIES in me.play.fight.features
    for enemy in position.enemies:
        target = enemy.who
        furthest = SHOT - 1 if moves and moves.is_shy and enemy.takes.shooting else 0
        for way in enemy.takes.ways:
            # A weaker way is of use only for its longer reach.
            if way.reach <= furthest or (is_limited and not may_strike(me, target, way)):
                continue
            furthest = way.reach
            if squares := position.squares_for(target, way.reach, may_move):
                plan = Plan(attack(target, way), None, target, way.reach, way=way, squares=squares)
                plans += _by_cover(moves, plan) if moves and moves.board.gives_cover and way.reach > 1 else (plan,)
    for target in position.sides.helpless:
        for way in rating_of(me, target).ways:
            squares = position.squares_for(target, way.reach, may_move)
            if squares and way.is_attack and may_strike(me, target, way):
                plans.append(Plan(_TO_FINISH_OFF, None, target, way.reach, way=way, squares=squares))
    return plans


def may_strike(me: Someone, target: Someone, way: Way) -> bool:
    """Return whether a grab leaves it free, and it can follow any attack that this step has made."""
    if TIES in me.play.fight.features and not is_free_for(me, way.name, target):
        return False
    if not me.play.fight.attacks_made:
        return True
    return routine.is_left(me, way.name, not way.is_attack) if me.combatant.routine else way.is_attack


def _by_cover(moves: Moves, shot: Plan) -> list[Plan]:
    """Make it two plans, if the target has cover from some of its squares."""
    target, way = shot.target, shot.way
    if not (target and way and way.harm and (at := square_of(target))) or target.combatant.aloft:
        return [shot]
    if not (hindered := shot.squares & hindered_squares(moves.board, at, way.reach)):
        return [shot]
    worth = shot.worth * harm_past_cover(moves.me, target, way) / way.harm
    both = replace(shot, squares=shot.squares & ~hindered), replace(shot, worth=worth, squares=hindered)
    return [one for one in both if one.squares]


def with_riders(valuation: Valuation, blows: list[Plan]) -> list[Plan]:
    """Add the worth of the specials that a hit sets off. They are tried on the best target alone."""
    known, best, more = valuation.me.combatant, max(blows, key=WORTH), 0.0
    for effect in known.effects:
        if effect.when == "hit" and known.can_use(effect) and best.way and best.target:
            times = 1 if effect.only_with or effect.only_if else known.attacks
            more += times * best.way.lands * of_an_effect(valuation, effect, best.target)
    if more <= 0:
        return blows
    times_more = 1 + more / best.worth
    return [replace(one, worth=one.worth * times_more) if one.way and one.way.is_attack else one for one in blows]


def with_its_line(plan: Plan) -> Plan:
    if not (plan.way and plan.target):
        return plan
    return replace(plan, line=order_for(plan.way.deed, plan.target), uses=plan.way.deed.uses)
