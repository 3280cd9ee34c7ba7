"""What a special or a condition is worth on one target, found by trying its lines."""

from collections.abc import Sequence
from functools import partial

from affray.effects.dispatcher import dispatcher_of
from affray.effects.meaning import Lines, meaning_of
from affray.fight.context import RunningEffect
from affray.fight.effect import Effect, EffectStep
from affray.fight.health import is_badly_hurt
from affray.language.selectors import SELF, TARGET, Selector
from affray.tactics.ratings import Form, form_after
from affray.tactics.situation import recall
from affray.tactics.trials import Impact, Someone, impact_of_effect, once, unless_forbidden
from affray.tactics.valuation import FOR_LATER, Valuation


def of_an_effect(valuation: Valuation, effect: Effect, target: Someone) -> float:
    me = valuation.me
    impact = impact_of_effect(effect, me, target)
    worth = valuation.impact(target, impact) if impact.harm or impact.healing else 0
    meaning = meaning_of(effect, me.play, me)
    for lines, chance in ((meaning.do, impact.works), (meaning.otherwise, 1 - impact.works)):
        if chance and (changing := lines.changing).each:
            for who in _changed_by(changing, me, target):
                about = me, target, who, valuation.opponent_of(who)
                form = recall(_once_played, about, changing.texts, in_company=changing.names_others)
                worth += chance * of_a_change(valuation, who, form, effect.step)
    return worth


def of_the_rest(valuation: Valuation, effect: Effect, targets: Sequence[Someone]) -> float:
    """Return the worth of the harm and the healing that go to anyone but the targets, such as the user."""
    me, play, worth = valuation.me, valuation.me.play, 0.0
    meaning = meaning_of(effect, play, me)
    works = impact_of_effect(effect, me, targets[0]).works if effect.has_test else 1
    running = RunningEffect(effect.name, me, {"self": [me], "target": targets}, False, effect.renumberings)
    for lines, chance in ((meaning.do, works), (meaning.otherwise, 1 - works)):
        for line in lines.on_others.each:
            if line.whom.parts == (SELF,) and me in targets:
                continue
            named: list[Someone] = []
            with unless_forbidden(), play.within(effect=running):
                named = line.whom.all(play)
            alone = Effect("", "use", (str(line.with_selectors(lambda one: one and Selector((TARGET,)))),))
            for who in named:
                is_counted = who in targets and (line.names(TARGET) or (who is me and line.names(SELF)))
                if not is_counted and (line.command.does == "harm" or is_badly_hurt(who)):
                    worth += chance * valuation.impact(who, impact_of_effect(alone, me, who))
    return worth


def of_a_summons(valuation: Valuation, effect: Effect) -> float:
    """Return the worth of those whom a special adds, who may be on either side."""
    me = valuation.me
    lines = meaning_of(effect, me.play, me).do.only(lambda line: line.command.does == "summon").texts
    sides = recall(_sides_added, (me,), lines, in_company=True)
    return valuation.one_more_ally() * (1 if all(side == me.combatant.side for side in sides) else -1)


def of_a_change(valuation: Valuation, who: Someone, form: Form, step: EffectStep) -> float:
    acts = [
        impact_of_effect(one, who, who) for one in form.gained if one.lines and one.when in ("turn start", "turn end")
    ]
    each_turn = Impact(harm=sum(one.harm for one in acts), healing=sum(one.healing for one in acts)) if acts else None
    worth = valuation.change(who, form, each_turn, step=step)
    is_still_up = form.deals is not None
    return FOR_LATER * worth if is_still_up else worth


def _try_lines(me: Someone, target: Someone, lines: tuple[str, ...]) -> None:
    once(me, partial(dispatcher_of(me.play).try_out, Effect("", "use", lines), me, [target]))


def _once_played(me: Someone, target: Someone, who: Someone, rival: Someone, lines: tuple[str, ...]) -> Form:
    return form_after(who, rival, partial(_try_lines, me, target, lines))


def _sides_added(me: Someone, lines: tuple[str, ...]) -> list[str]:
    count = len(me.play.fighters)
    _try_lines(me, me, lines)
    return [one.combatant.side for one in me.play.fighters[count:]]


def _changed_by(lines: Lines, me: Someone, target: Someone) -> list[Someone]:
    if not lines.names_others:
        return list(dict.fromkeys([*[target] * lines.names_target, *[me] * lines.names_self]))
    return [me.play.fighters[who] for who in recall(_ids_changed, (me, target), lines.texts, in_company=True)]


def _ids_changed(me: Someone, target: Someone, lines: tuple[str, ...]) -> list[int]:
    before = me.play.fight.combatants
    _try_lines(me, target, lines)
    return [who for who, one in enumerate(before) if me.play.fight.combatants[who] is not one]
