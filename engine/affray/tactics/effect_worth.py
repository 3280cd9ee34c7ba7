"""What a special or a condition is worth on one target, found by trying its lines."""

from collections.abc import Callable
from functools import partial

from msgspec import msgpack

from affray.effects import aiming
from affray.effects.dispatcher import dispatcher_of
from affray.effects.lines import verb_of
from affray.fight.cache import cached
from affray.fight.effect import Effect, EffectStep
from affray.tactics.ratings import Form, form_after
from affray.tactics.scales import Scales
from affray.tactics.special_text import about_lines
from affray.tactics.trials import Impact, Someone, impact_of_effect, once, trying

_OF_A_CONDITION = 0.6
"""A condition counts for this share, since not every blow that it would change is struck."""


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


def _definitions_key(me: Someone) -> int:
    definitions = me.play.fight.definitions
    # They are kept with their key, so that no other tuple can take their id.
    return cached((Effect, id(definitions)), lambda: (hash(msgpack.encode(definitions)), definitions))[0]
