"""Enemies who matter for more than their own blows: a summoner, or someone whose fall sets an event off."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from affray.effects.aiming import named_targets
from affray.effects.dispatcher import dispatcher_of
from affray.effects.lines import depends_on_the_moment, verb_of
from affray.effects.triggers import watched_by
from affray.fight.cache import cached
from affray.fight.effect import Effect
from affray.fight.health import health_of
from affray.fight.odds import sample
from affray.tactics.ratings import Someone, rating_of, trying, unless_forbidden
from affray.tactics.scales import Standing

_FOR_A_SUMMONS = 1.7
"""Someone who is summoned is taken to last this many times as long as their summoner has left."""
_ENDING = ("kill", "out", "flee", "surrender", "disarm")
"""The verbs that do what they do whatever anyone's health is."""


class Stake(Struct):
    """What one enemy's fall would end. If an event waits for several to fall, each has a share."""

    followers: dict[int, float] = {}
    """The share for each enemy who would be out of the fight, by id."""
    harm: float = 0
    """The harm in each round that would be called off."""
    summons: float = 0
    """How many more enemies come in each round."""


def stakes_of(me: Someone, enemies: Sequence[Someone]) -> dict[int, Stake]:
    stakes, events = defaultdict[int, Stake](Stake), me.play.fight.events
    for enemy in enemies:
        for effect in enemy.combatant.specials:
            if effect.uses is None and (summons := _summons_in_a_round(effect)):
                stakes[enemy.id].summons += summons
    for event in events:
        if event.when != "falls" or not event.is_ready:
            continue
        watched, followers, called_off = _after_a_fall(me, event)
        for who in watched if followers or called_off else ():
            stake, share = stakes[who], 1 / len(watched)
            stake.followers |= dict.fromkeys(followers, share)
            for place in called_off:
                harm, summons = _in_a_round(me, events[place])
                stake.harm += share * harm
                stake.summons += share * summons
    return stakes


def raise_stakes(enemies: Sequence[Standing], stakes: dict[int, Stake], allies: Sequence[Someone]) -> None:
    """Make each enemy as urgent as all that their fall would end."""
    threats, usual = {one.who.id: one.threat for one in enemies}, max(one.urgency for one in enemies)
    for one in enemies:
        if stake := stakes.get(one.who.id):
            more = stake.harm + sum(share * threats.get(who, 0) for who, share in stake.followers.items())
            if stake.summons and enemies[1:] and (harm := sum(rating_of(ally, one.who).harm for ally in allies)):
                newcomer = (sum(threats.values()) - one.threat) / len(enemies[1:])
                more += stake.summons * newcomer * _FOR_A_SUMMONS * one.left / harm
            one.urgency *= 1 + more / one.threat
            one.stake, one.weight = more / (more + one.threat), max(one.urgency / usual, 1)


def _summons_in_a_round(effect: Effect) -> float:
    """The autopilot does not `use` a summons that has no limit, so only one that recharges counts."""
    is_regular = effect.when in ("turn start", "turn end") or (effect.when == "use" and effect.recharge is not None)
    lines = sum(verb_of(line) == "add" for line in effect.do) if is_regular else 0
    return lines if effect.recharge is None else lines * (7 - effect.recharge) / 6


def _after_a_fall(me: Someone, event: Effect) -> tuple[list[int], list[int], list[int]]:
    """Return the ids of the enemies whom the event waits for, those whom it removes, and the events that it disarms."""
    play, before = me.play, me.play.fight

    def find() -> tuple[list[int], list[int], list[int]]:
        watched = [one for one in watched_by(play, event) if one.state == "up"]
        if not watched or any(one.is_ally_of(me) for one in watched):
            return [], [], []
        with trying(play):
            _happen(me, replace(event, do=tuple(line for line in event.do if verb_of(line) in _ENDING)), watched)
            after = play.fight
        both = enumerate(zip(before.combatants, after.combatants, strict=False))
        gone = [who for who, (was, now) in both if was.state == "up" != now.state and play.fighters[who] not in watched]
        events = enumerate(zip(before.events, after.events, strict=False))
        return [one.id for one in watched], gone, [place for place, (was, now) in events if was.is_ready > now.is_ready]

    moment = any(map(depends_on_the_moment, (event.watched, event.targets, *event.do)))
    roster = [(one.name, one.kind, one.side, one.state, one.arrives, moment and one.at) for one in before.combatants]
    to_come = [(one.name, one.is_ready) for one in before.events]
    key = Stake, event.watched, event.targets, event.do, me.combatant.side, frozenset(before.order), *roster, *to_come
    return cached(key, find)


def _in_a_round(me: Someone, event: Effect) -> tuple[float, float]:
    """Return the harm that a timed event does to their side, and how many it adds, spread over the rounds until it."""
    play, before = me.play, me.play.fight
    if event.when not in ("round", "every round"):
        return 0, 0

    def health_left() -> int:
        return sum(health_of(one) for one in play.everyone() if one.is_ally_of(me) and one.state == "up")

    had, rounds = health_left(), max(event.round - before.round, 1)
    with trying(play):
        _happen(me, event, [])
        added = sum(one.side != me.combatant.side for one in play.fight.combatants[len(before.combatants) :])
        return max(had - health_left(), 0) / rounds, added / rounds


def _happen(me: Someone, event: Effect, about: Sequence[Someone]) -> None:
    """Play the event's `do`, as if nobody resisted it."""
    play = me.play
    with unless_forbidden():
        targets = named_targets(play, event, None) if event.targets else about
        sample(play, partial(dispatcher_of(play).try_out, Effect(event.name, "use", event.do), me, targets))
