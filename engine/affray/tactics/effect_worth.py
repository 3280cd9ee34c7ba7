"""What a special or a condition is worth on one target, found by trying its lines."""

from collections.abc import Callable, Hashable
from functools import lru_cache, partial
from typing import Any

from msgspec import Struct, msgpack

from affray.effects import aiming
from affray.effects.dispatcher import dispatcher_of
from affray.effects.lines import depends_on_the_moment, mentions, verb_of
from affray.fight.cache import cache_key, cached
from affray.fight.effect import Effect, EffectStep
from affray.fight.health import health_on
from affray.fight.odds import estimate, sample
from affray.tactics.ratings import (
    Form,
    Impact,
    Someone,
    form_after,
    trying,
    unless_forbidden,
)
from affray.tactics.scales import Scales

_CHANGING = ("condition", "status", "clear", "out", "flee", "surrender", "kill")
"""The verbs of the lines that change how someone fights, or whether they do."""
_OF_A_CONDITION = 0.6
"""A condition counts for this share, since not every blow that it would change is struck."""


def once(who: Someone, run: Callable[[], object]) -> None:
    """Run something that is not expected to roll. If it does, its dice are always the same."""
    with unless_forbidden():
        sample(who.play, run)


def of_an_effect(scales: Scales, effect: Effect, target: Someone) -> float:
    me = scales.me
    impact = impact_of_effect(effect, me, target)
    worth = scales.impact(target, impact) if impact.harm or impact.healing else 0
    for lines, chance in ((effect.do, impact.works), (effect.otherwise, 1 - impact.works)):
        if chance and (changing := about_lines(lines, me.play.rules).changing):
            run = partial(once, me, partial(_try_lines, changing, me, target))
            for who in _changed_by(changing, me, target, run):
                what = changing, who is me, who is target, _definitions_key(me)
                form = form_after(who, scales.opponent_of(who), what, run)
                worth += chance * of_a_change(scales, who, form, effect.step)
    return worth


def of_its_cost(scales: Scales, effect: Effect) -> float:
    """Return the worth of the harm that a special with a target does to its user."""
    me = scales.me
    lines = about_lines(effect.do, me.play.rules).self_harm
    if not lines or not aiming.needs_a_target(effect):
        return 0
    return scales.impact(me, impact_of_effect(Effect("", "use", lines), me, me))


def of_a_summons(scales: Scales, effect: Effect) -> float:
    """Return the worth of those whom a special adds, who may be on either side."""
    me, play = scales.me, scales.me.play
    lines, count = tuple(line for line in effect.do if verb_of(line) == "add"), len(play.fighters)

    def find() -> list[str]:
        with trying(play):
            once(me, partial(_try_lines, lines, me, me))
            return [one.combatant.side for one in play.fighters[count:]]

    known = frozenset((one.kind, one.side) for one in play.fight.arrivals)
    sides = cached((lines, play.fight.rules, me.combatant.side, known), find)
    return scales.one_more_ally() * (1 if all(side == me.combatant.side for side in sides) else -1)


def of_a_change(scales: Scales, who: Someone, form: Form, step: EffectStep) -> float:
    acts = [
        impact_of_effect(one, who, who) for one in form.gained if one.lines and one.when in ("turn start", "turn end")
    ]
    each_turn = Impact(harm=sum(one.harm for one in acts), healing=sum(one.healing for one in acts)) if acts else None
    worth = scales.change(who, form, each_turn, step=step)
    is_still_up = form.deals is not None
    return _OF_A_CONDITION * worth if is_still_up else worth


def _try_lines(lines: tuple[str, ...], me: Someone, target: Someone) -> None:
    dispatcher_of(me.play).try_out(Effect("", "use", lines), me, [target])


def _changed_by(lines: tuple[str, ...], me: Someone, target: Someone, run: Callable[[], object]) -> list[Someone]:
    play, about = me.play, about_lines(lines, me.play.rules)
    if not about.names_others:
        return list(dict.fromkeys([*[target] * about.names_target, *[me] * about.names_self]))

    def find() -> list[int]:
        before = play.fight.combatants
        with trying(play):
            run()
            return [who for who, one in enumerate(before) if play.fight.combatants[who] is not one]

    everyone = [(one.name, one.side, one.state, one.immune, about.moment and one.at) for one in play.fight.combatants]
    return [play.fighters[who] for who in cached((lines, me.id, target.id, *everyone), find)]


def impact_of_effect(effect: Effect, me: Someone, target: Someone) -> Impact:
    """A forecast must not depend on what was cached before it, so the key holds all that bears on the result."""
    play, about = me.play, about_lines(effect.lines, me.play.rules)
    key: tuple[Hashable, ...] = effect.do, effect.otherwise, effect.resist, cache_key(target), me is target
    if effect.weapon is not None or about.names_self or about.has_a_doer or "vs" in effect.resist.lower():
        key += (cache_key(me),)
    if about.heals:
        key += tuple(health_on(one.sheet, play.rules, play.fight.house_rules) for one in (me, target))
    elif _most_blows(effect, play.rules) > 1:
        # A second blow may find the target already fallen.
        key += health_on(target.sheet, play.rules, play.fight.house_rules)
    if effect.weapon is not None:
        key += (msgpack.encode((effect.weapon, [one for one in me.combatant.effects if one.when == "hit"])),)
    if about.moment:
        key += play.fight.map, me.id, target.id, *[(one.at, one.state) for one in play.fight.combatants]

    def find() -> Impact:
        with trying(play):
            return Impact.of(estimate(play, partial(dispatcher_of(play).try_out, effect, me, [target])))

    return cached(key, find)


def _most_blows(effect: Effect, rules: Any) -> int:
    """Return how many times the effect can harm one target. No target gets both `do` and `else`."""
    lines = max(about_lines(effect.do, rules).damages, about_lines(effect.otherwise, rules).damages)
    return lines + (effect.weapon is not None)


def _definitions_key(me: Someone) -> int:
    definitions = me.play.fight.definitions
    # They are kept with their key, so that no other tuple can take their id.
    return cached((Effect, id(definitions)), lambda: (hash(msgpack.encode(definitions)), definitions))[0]


class About(Struct, frozen=True):
    """What can be told of some lines without playing them."""

    changing: tuple[str, ...]
    damages: int
    self_harm: tuple[str, ...]
    heals: bool
    summons: bool
    moment: bool
    names_target: bool
    names_self: bool
    names_others: bool
    has_a_doer: bool


@lru_cache(maxsize=1024)
def about_lines(lines: tuple[str, ...], rules: Any) -> About:
    # A game's own command that nobody acts, such as one that gives temporary health, can only change a sheet.
    changing = {*_CHANGING, *(command.verb for command in rules.commands if not (command.acted or command.own))}
    verbs = [verb_of(line) for line in lines]
    moment = any(map(depends_on_the_moment, lines))
    return About(
        tuple(line for line in lines if verb_of(line) in changing),
        verbs.count("damage"),
        tuple(line for line in lines if line.lower().startswith("damage self ")),
        "heal" in verbs,
        "add" in verbs,
        moment,
        any(mentions(line, "target") for line in lines),
        any(mentions(line, "self") for line in lines),
        moment or not all(mentions(line, "target") or mentions(line, "self") for line in lines),
        not {"damage", "heal", "say", "remind", *changing}.issuperset(verbs),
    )
