"""What a special or a condition is worth on one target, found by trying its lines."""

from functools import partial

from affray.effects import aiming
from affray.effects.dispatcher import dispatcher_of
from affray.effects.lines import verb_of
from affray.fight.effect import Effect, EffectStep
from affray.tactics.ratings import Form, form_after
from affray.tactics.scales import Scales
from affray.tactics.situation import recall
from affray.tactics.special_text import about_lines
from affray.tactics.trials import Impact, Someone, impact_of_effect, once

_OF_A_CONDITION = 0.6
"""A condition counts for this share, since not every blow that it would change is struck."""


def of_an_effect(scales: Scales, effect: Effect, target: Someone) -> float:
    me = scales.me
    impact = impact_of_effect(effect, me, target)
    worth = scales.impact(target, impact) if impact.harm or impact.healing else 0
    for lines, chance in ((effect.do, impact.works), (effect.otherwise, 1 - impact.works)):
        if chance and (changing := about_lines(lines, me.play.rules).changing):
            in_company = about_lines(changing, me.play.rules).names_others
            for who in _changed_by(changing, me, target):
                about = me, target, who, scales.opponent_of(who)
                form = recall(_once_played, about, changing, in_company=in_company)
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
    me, lines = scales.me, tuple(line for line in effect.do if verb_of(line) == "add")
    sides = recall(_sides_added, (me,), lines, in_company=True)
    return scales.one_more_ally() * (1 if all(side == me.combatant.side for side in sides) else -1)


def of_a_change(scales: Scales, who: Someone, form: Form, step: EffectStep) -> float:
    acts = [
        impact_of_effect(one, who, who) for one in form.gained if one.lines and one.when in ("turn start", "turn end")
    ]
    each_turn = Impact(harm=sum(one.harm for one in acts), healing=sum(one.healing for one in acts)) if acts else None
    worth = scales.change(who, form, each_turn, step=step)
    is_still_up = form.deals is not None
    return _OF_A_CONDITION * worth if is_still_up else worth


def _try_lines(me: Someone, target: Someone, lines: tuple[str, ...]) -> None:
    once(me, partial(dispatcher_of(me.play).try_out, Effect("", "use", lines), me, [target]))


def _once_played(me: Someone, target: Someone, who: Someone, rival: Someone, lines: tuple[str, ...]) -> Form:
    return form_after(who, rival, partial(_try_lines, me, target, lines))


def _sides_added(me: Someone, lines: tuple[str, ...]) -> list[str]:
    count = len(me.play.fighters)
    _try_lines(me, me, lines)
    return [one.combatant.side for one in me.play.fighters[count:]]


def _changed_by(lines: tuple[str, ...], me: Someone, target: Someone) -> list[Someone]:
    about = about_lines(lines, me.play.rules)
    if not about.names_others:
        return list(dict.fromkeys([*[target] * about.names_target, *[me] * about.names_self]))
    return [me.play.fighters[who] for who in recall(_ids_changed, (me, target), lines, in_company=True)]


def _ids_changed(me: Someone, target: Someone, lines: tuple[str, ...]) -> list[int]:
    before = me.play.fight.combatants
    _try_lines(me, target, lines)
    return [who for who, one in enumerate(before) if me.play.fight.combatants[who] is not one]
