"""What each thing that a combatant could do is worth: blows, aid, powers, stances and specials."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from math import inf
from operator import itemgetter

from msgspec import Struct
from msgspec.structs import replace

from affray.battlefield import grid
from affray.battlefield.grid import Point
from affray.effects import aiming, aims
from affray.effects.meaning import meaning_of
from affray.effects.reinforcements import are_enemies_coming
from affray.fight.effect import Effect
from affray.fight.health import immunities
from affray.fight.odds import estimate
from affray.ruleset import conditions
from affray.ruleset.line import Line
from affray.ruleset.rule_set import rules_of
from affray.ruleset.tactics import Deed
from affray.tactics.effect_worth import is_badly_hurt, of_a_change, of_a_summons, of_an_effect, of_the_rest
from affray.tactics.orders import order_for, order_to_use
from affray.tactics.ratings import Form, Rating, Way, form_after, profile_of
from affray.tactics.scales import Scales
from affray.tactics.situation import recall
from affray.tactics.trials import Impact, Someone, impact_of, once, perform, try_deed, unless_forbidden


class Plan(Struct, frozen=True, gc=False):
    worth: float
    line: Line | None
    target: Someone | None = None
    """Whom the doer must have within `reach`, if anyone."""
    reach: int = 1
    uses: str = ""
    attack: Deed | None = None
    then: "Plan | None" = None
    """The attack that a move is for."""
    way: Way | None = None
    """This is set for a blow, which is an attack or a power that only does harm. A blow's `worth` is just its harm."""


def for_a_blow(target: Someone, way: Way) -> Plan:
    deed = way.deed
    return Plan(
        way.harm, order_for(deed, target), target, way.reach, deed.uses, deed if way.is_attack else None, way=way
    )


def those_who_need(deed: Deed, targets: list[Someone]) -> list[Someone]:
    """Healing waits until it is needed, so that none of it is wasted."""
    return targets if deed.aim == "enemy" or deed.gives else list(filter(is_badly_hurt, targets))


def for_others(scales: Scales, deed: Deed, targets: Sequence[Someone]) -> Iterator[Plan]:
    """Yield the plan for each target of one of the game's own deeds."""
    me = scales.me
    for target in targets:
        impact = impact_of(me, target, deed)
        worth = scales.impact(target, impact) if deed.aim == "enemy" or is_badly_hurt(target) else 0
        if deed.gives and target.state == "up":
            form = recall(_once_given, (me, target, scales.opponent_of(target)), deed.gives)
            worth += impact.works * of_a_change(scales, target, form, deed.step)
        if impact.reach and worth > 0:
            yield Plan(worth, order_for(deed, target), target, impact.reach, deed.uses)


def is_rank_and_file(who: Someone) -> bool:
    """A GM's numbered foes, such as `Wolf 2`, give no first aid, and are left where they fall."""
    known = who.combatant
    return not (known.hero or known.kind in ("", known.name))


def best_first_aid(
    me: Someone,
    scales: Callable[[], Scales],
    fallen: Sequence[Someone],
    can_get_at: Callable[[Someone, int], bool] | None = None,
) -> Plan | None:
    """With no `can_get_at`, everyone is in reach."""
    best = None
    for deed in () if is_rank_and_file(me) else profile_of(me).aid:
        for one in fallen:
            if can_get_at and deed.reach is not None and not can_get_at(one, deed.reach):
                continue
            aid = for_first_aid(me, scales, deed, one)
            if aid and (best is None or aid.worth > best.worth) and (not can_get_at or can_get_at(one, aid.reach)):
                best = aid
    return best


def for_first_aid(me: Someone, scales: Callable[[], Scales], deed: Deed, fallen: Someone) -> Plan | None:
    impact = recall(_first_aid, (me, fallen), deed, as_hurt=True, rolls=True)
    impact = impact if impact.reach else _first_aid(me, fallen, deed)
    worth = scales().impact(fallen, impact) if impact.healing else 0
    if rules_of(me.play).tactics.is_dying(fallen):
        # Saving a life wins no fight, so it waits while the fight is in doubt and there is something else to do.
        worth = max(worth, 1e-9 if scales().is_in_doubt else inf)
    return Plan(worth, order_for(deed, fallen), fallen, impact.reach, deed.uses) if worth and impact.reach else None


def _first_aid(me: Someone, fallen: Someone, deed: Deed) -> Impact:
    """A game that counts no healing is taken to heal 1, if its first aid can wake someone."""
    impact = try_deed(me, fallen, deed)
    return (
        impact
        if impact.healing or not _wakes(me, fallen, deed)
        else replace(impact, healing=impact.works, lands=impact.works)
    )


def _wakes(me: Someone, fallen: Someone, deed: Deed) -> bool:
    def tend() -> None:
        perform(me, deed, fallen)
        me.play.score(fallen.state == "up")

    with unless_forbidden(), me.play.trial(), me.play.within(reaches=[]):
        return bool(estimate(me.play, tend).hit)
    return False


def _once_given(me: Someone, target: Someone, rival: Someone, condition: str) -> Form:
    return form_after(target, rival, lambda: conditions.give(target, conditions.read(condition, me, target)))


def for_themselves(scales: Scales, deed: Deed, usable: Callable[[Rating], float], is_sole_target: bool) -> Plan:
    me, line = scales.me, order_for(deed, scales.me)
    if deed.is_scarce and not scales.is_in_doubt:
        return Plan(0, line)
    worth = scales.change(me, form_after_own(deed, me, scales.rival), usable=usable, is_sole_target=is_sole_target)
    return Plan(worth, line, uses=deed.uses)


def form_after_own(deed: Deed, me: Someone, rival: Someone) -> Form:
    return recall(_once_done, (me, rival), deed)


def _once_done(me: Someone, rival: Someone, deed: Deed) -> Form:
    return form_after(me, rival, lambda: once(me, partial(perform, me, deed, me)))


def is_kept_for_later(me: Someone, scales: Callable[[], Scales], effect: Effect) -> bool:
    """With more enemies to come, the last use of a special is not spent on those who are no danger.

    Nor is anything that is sustained given up for another.
    """
    if effect.sustained and me.combatant.sustains:
        return True
    if effect.uses is None or effect.uses - effect.used != 1 or not are_enemies_coming(me.play, me.combatant.side):
        return False
    return "heal" not in meaning_of(effect, me.play).lines.does and not scales().is_in_doubt


def for_an_area_after_a_move(
    scales: Callable[[], Scales], me: Someone, effect: Effect, goals: Mapping[Point, Someone]
) -> Iterator[Plan]:
    """Yield the best plan from each square of `goals`, as a plan to bring the enemy whom it is for into reach.

    It has no line, since it must be aimed again from wherever they end up.
    """
    for at, enemy in goals.items():
        with me.play.trial():
            me.update(at=grid.square(at))
            plans = list(for_a_special(me, scales, effect))
        yield from (replace(plan, line=None, target=enemy, reach=reach_of_an_area(effect)) for plan in plans)


def reach_of_an_area(effect: Effect) -> int:
    """A cone or a line catches the most from close by."""
    return max(aiming.reach_of(effect), 1) if effect.area and effect.area.shape == "burst" else 1


def for_a_special(me: Someone, scales: Callable[[], Scales], effect: Effect) -> Iterator[Plan]:
    """Yield the best plan for an area, which is aimed from where they stand, or else a plan for each target."""
    lines, plans = meaning_of(effect, me.play, me).lines, []
    worths: dict[int, float] = {}
    # A summons with no limit would fill the fight, so the autopilot leaves that to the GM.
    summons = "summon" in lines.does and (effect.uses is not None or effect.recharge is not None or effect.cost > 0)
    only_heals = "heal" in lines.does and not (
        lines.changing.each or "harm" in lines.does or summons or effect.has_test
    )
    if only_heals and not any(is_badly_hurt(one) for one in me.play.everyone() if one.is_ally_of(me)):
        return

    def must_be_spared(ally: Someone) -> bool:
        return not immunities(ally) or of_an_effect(scales(), effect, ally) < 0 or ally.state != "up"

    for aim in aims.of(effect, me, must_be_spared, at_any_distance=True):
        worth = of_a_summons(scales(), effect) if summons else 0
        if lines.on_others.each:
            worth += of_the_rest(scales(), effect, aim.targets or [me])
        for target in aim.targets or [me]:
            if target.id not in worths:
                # Healing waits until it is needed, so that none of it is wasted.
                is_wasted = only_heals and not is_badly_hurt(target)
                worths[target.id] = 0 if is_wasted else of_an_effect(scales(), effect, target)
            worth += worths[target.id]
        plans += [(worth, aim)] if worth > 0 else []
    for worth, aim in [max(plans, key=itemgetter(0))] if effect.area and plans else plans:
        near = aim.targets[0] if aim.needs_reach else None
        yield Plan(worth, order_to_use(me.play, effect.name, aim.words), near, aiming.reach_of(effect), effect.name)
