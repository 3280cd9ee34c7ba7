"""Enemies who matter for more than their own blows: for their specials, or for what their fall sets off.

What decides a fight later, such as a healer or a countdown, is tried once, and is added to an enemy's threat.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from math import ceil

from msgspec import Struct
from msgspec.structs import replace

from affray.effects import aiming
from affray.effects.dispatcher import dispatcher_of
from affray.effects.meaning import is_helpful, meaning_of, needs_a_target
from affray.effects.triggers import watched_by
from affray.fight.conditions import stopping_condition
from affray.fight.effect import Effect
from affray.fight.health import harm, health_of, maximum_of
from affray.tactics.effect_worth import of_an_effect
from affray.tactics.ratings import profile_of, rating_of
from affray.tactics.situation import recall
from affray.tactics.trials import Someone, once
from affray.tactics.valuation import FOR_LATER, Matchup, Valuation, matchups_of
from affray.tactics.worth import for_others

_FOR_A_SUMMONS = 1.7
"""Someone who is summoned is taken to last this many times as long as their summoner has left."""
_SURE_SHARE = 0.75
"""The figures for a special and for followers are rough, so only this share of them is counted."""
_TRIALS = 12
_MOST_VICTIMS = 6
"""In a larger fight, a special is weighed among an even sample of both sides, since each pair takes a trial."""
_USUAL_TURNS = 3
"""A special with fewer uses left than this counts for less."""
_IN_EVERY_TURN = ("turn start", "turn end")


class ExtraThreat(Struct):
    """What one enemy's fall would end. If an event waits for several to fall, each has a share."""

    followers: dict[int, float] = {}
    """The share for each enemy who would be out of the fight, by id."""
    harm: float = 0
    """The harm in each round from their specials, and from the events that their fall would call off."""
    summons: float = 0
    """How many more enemies come in each round."""


class _Fall(Struct):
    """What follows when all who are `watched` have fallen."""

    watched: list[int]
    followers: dict[int, float]
    called_off: list[int]
    """The places of the events that it disarms."""


class ExtraThreats:
    """The extras for one side. Each trial is made once, since it is slow and its result seldom changes."""

    def __init__(self) -> None:
        self._falls: dict[tuple[int | str, str, int], _Fall] = {}
        self._gains_from_specials: dict[int, dict[str, float]] = {}
        self._latest: tuple[object, dict[int, ExtraThreat]] = None, {}

    def of(self, allies: Sequence[Someone], enemies: Sequence[Someone]) -> dict[int, ExtraThreat]:
        """They are weighed again only when the enemies, their specials or the events have changed."""
        known = enemies, [one.combatant.specials for one in enemies], enemies[0].play.fight.events
        if known != self._latest[0]:
            self._latest = known, self._weigh(allies, enemies)
        return self._latest[1]

    def _weigh(self, allies: Sequence[Someone], enemies: Sequence[Someone]) -> dict[int, ExtraThreat]:
        """Only heroes judge an enemy by their specials, or else every special would mark its hero out for the foes."""
        me = allies[0]
        extras: dict[int, ExtraThreat] = {}
        events, has_heroes = me.play.fight.events, any(one.is_hero for one in allies)
        falls = [self._fall(me, one, None) for one in events if one.when == "falls" and one.is_ready]
        for enemy in enemies:
            for effect in enemy.combatant.specials:
                if effect.when == "falls" and effect.is_ready and not effect.area:
                    falls.append(self._fall(me, effect, enemy))
                elif (rate := _rate_of(effect, enemy)) and _summons(effect, enemy):
                    extras.setdefault(enemy.id, ExtraThreat()).summons += rate
            if has_heroes and (enemy.combatant.specials or profile_of(enemy).others):
                self._add_specials(extras, enemy, allies, enemies)
        for fall in falls:
            watched = [who for who in fall.watched if me.play.fighters[who].state == "up"]
            for one in watched if fall.followers or fall.called_off else ():
                extra = extras.setdefault(one, ExtraThreat())
                extra.followers |= {who: _SURE_SHARE * share / len(watched) for who, share in fall.followers.items()}
                for place in fall.called_off:
                    lost, added = _in_a_round(me, events[place])
                    extra.harm += lost / len(watched)
                    extra.summons += added / len(watched)
        return extras

    def _fall(self, me: Someone, effect: Effect, bearer: Someone | None) -> _Fall:
        key = bearer.id if bearer else effect.watched, effect.name, len(me.play.fighters)
        if key not in self._falls:
            self._falls[key] = _fall_of(me, effect, bearer)
        return self._falls[key]

    def _add_specials(
        self, extras: dict[int, ExtraThreat], enemy: Someone, allies: Sequence[Someone], enemies: Sequence[Someone]
    ) -> None:
        if enemy.id not in self._gains_from_specials:
            with enemy.play.trial():
                self._gains_from_specials[enemy.id] = dict(_try_specials(enemy, enemies, allies))
        for name, gain in self._gains_from_specials[enemy.id].items():
            if gain <= 0:
                continue
            effect = next((one for one in enemy.combatant.specials if one.name == name), None)
            each_round = _SURE_SHARE * gain * (_rate_of(effect, enemy) if effect else 1)
            extras.setdefault(enemy.id, ExtraThreat()).harm += each_round


def add_extra_threats(enemies: Sequence[Matchup], extras: dict[int, ExtraThreat], allies: Sequence[Someone]) -> None:
    """Make each enemy as urgent as all that their fall would end."""
    threats = {one.who.id: one.threat for one in enemies}
    for one in enemies:
        if extra := extras.get(one.who.id):
            more = extra.harm
            for who, share in extra.followers.items():
                more += share * threats.get(who, 0)
            if extra.summons and enemies[1:] and (dealt := sum(rating_of(ally, one.who).harm for ally in allies)):
                newcomer = (sum(threats.values()) - one.threat) / len(enemies[1:])
                more += extra.summons * newcomer * _FOR_A_SUMMONS * one.left / dealt
            one.set_threat(one.threat + more)


def _summons(effect: Effect, user: Someone) -> bool:
    return "summon" in meaning_of(effect, user.play).do.does


def _does_damage(effect: Effect, user: Someone) -> bool:
    return effect.weapon is not None or "harm" in meaning_of(effect, user.play).lines.does


def _rate_of(effect: Effect, user: Someone) -> float:
    """Return the share of their turns in which the special acts. A summons with no limit is never chosen."""
    rate = 1 if effect.recharge is None else (7 - effect.recharge) / 6
    if effect.uses is not None:
        return rate * min((effect.uses - effect.used) / _USUAL_TURNS, 1)
    is_chosen = effect.when == "use" and (effect.recharge is not None or not _summons(effect, user))
    return rate if is_chosen or effect.when in _IN_EVERY_TURN else 0


def _try_specials(
    enemy: Someone, friends: Sequence[Someone], victims: Sequence[Someone]
) -> Iterator[tuple[str, float]]:
    """Yield each special or power that acts on others, with what it is worth beyond a plain attack, as harm.

    It is tried with no passing condition in the way, and with a friend who needs healing.
    """
    play, friend = enemy.play, max(friends, key=health_of)
    specials = [one for one in enemy.combatant.specials if one.when in ("use", *_IN_EVERY_TURN)]
    specials = [one for one in specials if needs_a_target(one, enemy) and not meaning_of(one, play, enemy).is_on_self]
    powers = [deed for deeds in profile_of(enemy).others.values() for deed in deeds if deed.aim != "self"]
    if not (specials or powers):
        return
    for one in (*friends, *victims):
        if any(held.until for held in one.combatant.conditions):
            one.update(conditions=tuple(held for held in one.combatant.conditions if not held.until))
    health, maximum = health_of(friend), maximum_of(friend)
    helps = {one.name for one in specials if is_helpful(one, enemy)}
    if (helps or powers) and health > (half := max(maximum // 2, 1)):
        once(friend, partial(harm, friend, health - half))
    step = ceil(len(victims) / _MOST_VICTIMS)
    some_friends = [one for place, one in enumerate(friends) if place % step == 0 or one in (enemy, friend)]
    valuation = Valuation(enemy, some_friends, matchups_of(victims[::step], enemy))
    victim = valuation.rival
    point, attack = 2 * valuation.harm(victim, 0.5), rating_of(enemy, victim).harm
    for effect in specials:
        target, group = (friend, friends[1:]) if effect.name in helps else (victim, victims)
        count = min(len(group), 2) if effect.area else len(group) if effect.targets else 1
        is_instead = effect.when == "use" and effect.step == "combat"
        share = 1 if _does_damage(effect, enemy) else FOR_LATER
        yield (
            effect.name,
            share * count * of_an_effect(valuation, effect, target) / point - (attack if is_instead else 0),
        )
    for deed in powers:
        for plan in for_others(valuation, deed, [friend if deed.aim == "ally" else victim], lambda *_: True):
            yield deed.uses, FOR_LATER * plan.worth / point - (attack if deed.step == "combat" else 0)


def _fall_of(me: Someone, effect: Effect, bearer: Someone | None) -> _Fall:
    watched = [bearer] if bearer else watched_by(me.play, effect)
    if any(one.is_ally_of(me) for one in watched):
        return _Fall([], {}, [])
    ids, hurts = [one.id for one in watched], _does_damage(effect, me)
    return recall(_try_a_fall, (me,), effect, ids, bool(bearer), as_hurt=hurts, in_company=True)


def _try_a_fall(me: Someone, effect: Effect, ids: list[int], is_a_special: bool) -> _Fall:
    watched = [me.play.fighters[who] for who in ids]
    bearer = watched[0] if is_a_special else None
    play, before = me.play, me.play.fight
    others = [one for one in play.everyone() if one.state == "up" and not one.is_ally_of(me) and one not in watched]
    others = [one for one in others if not stopping_condition(one)]
    gone, called_off = Counter[int](), set[int]()

    def try_it() -> None:
        for _ in range(_TRIALS):
            with play.trial():
                _happen(bearer or me, effect, [] if bearer else watched, bearer)
                gone.update(
                    one.id for one in others if one.state != "up" or one.is_ally_of(me) or stopping_condition(one)
                )
                events = enumerate(zip(before.events, play.fight.events, strict=False))
                called_off.update(place for place, (was, now) in events if was.is_ready and not now.is_ready)

    once(me, try_it)
    followers = {who: gone[who] / _TRIALS for who in sorted(gone)}
    return _Fall(ids, followers, sorted(called_off))


def _in_a_round(me: Someone, event: Effect) -> tuple[float, float]:
    """Return the harm that a timed event does to their side, and how many it adds, spread over the rounds until it."""
    play, before = me.play, me.play.fight
    if event.when not in ("round", "every round") or not event.is_ready:
        return 0, 0

    def health_left() -> int:
        return sum(health_of(one) for one in play.everyone() if one.is_ally_of(me) and one.state == "up")

    had, rounds = health_left(), max(event.round - before.round, 1)
    with play.trial():
        once(me, partial(_happen, me, replace(event, resist="", weapon=None), [], None))
        added = sum(one.side != me.combatant.side for one in play.fight.combatants[len(before.combatants) :])
        return max(had - health_left(), 0) / rounds, added / rounds


def _happen(doer: Someone, effect: Effect, about: Sequence[Someone], bearer: Someone | None) -> None:
    """`about` is whom the effect acts on if it names nobody. An event has no bearer, so `doer` stands in for one."""
    targets = aiming.named_targets(doer.play, effect, bearer) if effect.targets else about
    dispatcher_of(doer.play).try_out(effect, doer, targets)
