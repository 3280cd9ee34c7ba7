"""What is lost by spending a reaction, a last use or the points of a pool now, and not on something later."""

from collections.abc import Iterator
from math import inf

from msgspec.structs import replace

from affray.effects.meaning import is_helpful, meaning_of, needs_a_target
from affray.effects.reinforcements import are_enemies_coming
from affray.fight.context import Moment
from affray.fight.effect import Effect
from affray.fight.health import health_of
from affray.tactics.effect_worth import of_an_effect
from affray.tactics.position import Position
from affray.tactics.ratings import SHOT, rating_of
from affray.tactics.threats import squares_of
from affray.tactics.trials import Someone
from affray.tactics.valuation import FOR_LATER, Matchup, most_urgent
from affray.tactics.worth import Plan

_GUARDS = ("would be hit", "would be hurt")


def less_its_worth_later(position: Position, effect: Effect, plans: Iterator[Plan]) -> Iterator[Plan]:
    """A use that is not spent now is not lost, so only part of its lead over a blow is a reason to take a risk."""
    later = worth_later(position, effect)
    blow = inf
    if effect.step == "combat" and (effect.uses or effect.cost or effect.recharge) and position.moves:
        blows = (position.valuation.attack(one.who, way) for one in position.enemies for way in one.takes.ways[:1])
        blow = max(blows, default=inf)
    for plan in plans if later < inf else ():
        worth = plan.worth - later
        yield replace(plan, worth=worth - FOR_LATER * max(worth - blow, 0))


def worth_later(position: Position, effect: Effect) -> float:
    """Return the worth of the best later use that using the special now would rule out."""
    me, known = position.me, position.me.combatant
    if effect.sustained and known.sustains:
        return inf
    is_last = effect.uses is not None and effect.uses - effect.used == 1
    if is_last and effect.when == "use" and are_enemies_coming(me.play, known.side):
        heals = "heal" in meaning_of(effect, me.play).lines.does
        if not (heals or position.valuation.is_in_doubt):
            return inf
    ruled_out = [effect] if is_last and effect.when in _GUARDS else []
    if effect.cost and not any(one.name == effect.pool and one.renews == "turn" for one in known.pools):
        left = known.left_in(effect.pool) - effect.cost
        ruled_out += [
            one for one in known.effects if one.pool == effect.pool and one.cost > left and known.can_use(one)
        ]
    ruled_out = [one for one in ruled_out if one.name != effect.name or one.when in _GUARDS]
    return FOR_LATER * max((_gain_from(position, one) for one in ruled_out), default=0) if position.enemies else 0


def _gain_from(position: Position, effect: Effect) -> float:
    """Return how much more it is worth than an ordinary turn."""
    me, valuation, enemy = position.me, position.valuation, most_urgent(position.enemies)
    if effect.when in _GUARDS:
        return valuation.harm(me, max(one.deals.blow * _chance_to_strike(position, one) for one in position.enemies))
    if not needs_a_target(effect, me) or is_helpful(effect, me):
        return 0
    gain = of_an_effect(valuation, effect, enemy.who) * (min(len(position.enemies), 2) if effect.area else 1)
    is_instead = effect.when == "use" and effect.step == "combat" and enemy.takes.ways
    return max(gain - valuation.attack(enemy.who, enemy.takes.ways[0]) if is_instead else gain, 0)


def _chance_to_strike(position: Position, enemy: Matchup) -> float:
    """Return the chance that their next attack hits this combatant, if any friend who is as tempting shares it."""
    friends = [one.who for one, appeal in position.valuation.friends_by_appeal() if appeal >= 1]
    if position.moves:
        strikes = position.strikes[position.enemies.index(enemy)]
        board, reached = position.moves.board, sum(squares for _, squares in strikes)
        if not reached & position.moves.here:
            return 0
        friends = [one for one in friends if reached & squares_of(board, [one])]
    return enemy.deals.ways[0].lands / (1 + len(friends)) ** 2 if enemy.deals.ways else 0


def is_worth_a_reaction(position: Position, moment: Moment, effect: Effect | None, other: Someone | None) -> bool:
    """With no `effect`, it is an opportunity attack or a readied action."""
    me, valuation = position.me, position.valuation
    later = worth_later(position, effect) if effect else 0
    # A ward that stays up is as good against a later blow.
    stays_up = effect and moment.when in _GUARDS and meaning_of(effect, me.play, me).do.changing.each
    if (effect is None or effect.step == "reaction") and not stays_up and has_a_guard(me):
        blows = [one.deals.blow * _chance_to_strike(position, one) for one in _yet_to_act(position)]
        later = max(later, valuation.harm(me, FOR_LATER * max(blows, default=0)))
    if not later or other is None or other.id not in [one.who.id for one in position.enemies]:
        return True
    if moment.when in _GUARDS:
        blow = sum(moment.amounts) or rating_of(other, me).blow
        return blow >= health_of(me) or valuation.harm(me, blow) >= later
    if effect:
        return not needs_a_target(effect, me) or of_an_effect(valuation, effect, other) >= later
    return any(
        valuation.harm(other, way.lands * way.blow) >= later
        for way in rating_of(me, other).ways
        if way.reach < SHOT or moment.when != "enemy leaves"
    )


def has_a_guard(me: Someone) -> bool:
    known = me.combatant
    return any(one.when in _GUARDS and one.step == "reaction" and known.can_use(one) for one in known.effects)


def _yet_to_act(position: Position) -> list[Matchup]:
    """Return the enemies who have a turn to come before this combatant's reaction is back."""
    fight = position.me.play.fight
    if fight.turn not in fight.order:
        return []
    now = fight.order.index(fight.turn)
    following = fight.order[now + 1 :] + fight.order[: now + 1]
    before = following[: following.index(position.me.id)]
    return [one for one in position.enemies if one.who.id in before]
