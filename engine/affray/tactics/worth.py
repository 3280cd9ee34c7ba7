"""What each thing that a combatant could do is worth: blows, aid, powers, stances and specials."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import inf
from operator import attrgetter, itemgetter

from msgspec import Struct
from msgspec.structs import replace

from affray.battlefield.board import Squares
from affray.effects import aiming, aims
from affray.effects.meaning import meaning_of
from affray.fight.effect import Effect
from affray.fight.health import immunities, is_badly_hurt
from affray.fight.odds import estimate
from affray.ruleset import conditions
from affray.ruleset.line import Line
from affray.ruleset.rule_set import rules_of
from affray.ruleset.tactics import Deed
from affray.tactics.effect_worth import of_a_change, of_a_summons, of_an_effect, of_the_rest
from affray.tactics.orders import order_for, order_to_use
from affray.tactics.ratings import Form, Rating, Way, form_after, profile_of, rating_of
from affray.tactics.situation import recall
from affray.tactics.trials import Impact, Someone, impact_of, once, perform, try_deed, unless_forbidden
from affray.tactics.valuation import FOR_LATER, Valuation

WORTH = attrgetter("worth")
ANYWHERE = -1
CanGetAt = Callable[[Someone, int], object]


class Plan(Struct, frozen=True, gc=False):
    worth: float
    line: Line | None
    target: Someone | None = None
    """Whom the doer must have within `reach`, if anyone."""
    reach: int = 1
    uses: str = ""
    then: "Plan | None" = None
    """The deed that a move is for."""
    way: Way | None = None
    """This is set for a blow, which is an attack or a power that only does harm."""
    squares: Squares = ANYWHERE
    """Where the deed can be done from, or where the move ends."""


NO_DEED = Plan(0, None)


def strongest_against(me: Someone, enemy: Someone) -> Rating:
    """Return the most that they could do to the enemy, even if they would first have to change weapons."""
    best = rating_of(me, enemy)
    for deed in profile_of(me).others.get("prep", ()):
        if deed.aim == "self" and not deed.is_scarce:
            ready = form_after_own(deed, me, enemy).deals
            best = replace(ready, ways=(*ready.ways, *best.ways)) if ready and ready.harm > best.harm else best
    return best


def those_who_need(deed: Deed, targets: list[Someone]) -> list[Someone]:
    """Healing waits until it is needed, so that none of it is wasted."""
    return targets if deed.aim == "enemy" or deed.gives else list(filter(is_badly_hurt, targets))


def for_others(valuation: Valuation, deed: Deed, targets: Sequence[Someone], can_get_at: CanGetAt) -> Iterator[Plan]:
    """Yield the plan for each target of one of the game's own deeds."""
    me = valuation.me
    for target in targets:
        if deed.reach and not can_get_at(target, deed.reach):
            continue
        impact = impact_of(me, target, deed)
        worth = valuation.impact(target, impact) if deed.aim == "enemy" or is_badly_hurt(target) else 0
        if deed.gives and target.state == "up":
            form = recall(_once_given, (me, target, valuation.opponent_of(target)), deed.gives)
            worth += impact.works * of_a_change(valuation, target, form, deed.step)
        if impact.reach and worth > 0:
            yield Plan(worth, order_for(deed, target), target, impact.reach, deed.uses)


def is_rank_and_file(who: Someone) -> bool:
    """A GM's numbered foes, such as `Wolf 2`, give no first aid, and are left where they fall."""
    known = who.combatant
    return not (known.hero or known.kind in ("", known.name))


def first_aid(valuation: Valuation, fallen: Sequence[Someone], can_get_at: CanGetAt, is_a_lull: bool) -> Iterator[Plan]:
    for deed in () if is_rank_and_file(valuation.me) else profile_of(valuation.me).aid:
        for one in fallen:
            if (deed.reach is None or can_get_at(one, deed.reach)) and (
                aid := for_first_aid(valuation, deed, one, is_a_lull)
            ):
                yield aid


def for_first_aid(valuation: Valuation, deed: Deed, fallen: Someone, is_a_lull: bool) -> Plan | None:
    me = valuation.me
    impact = recall(_first_aid, (me, fallen), deed, as_hurt=True, rolls=True)
    impact = impact if impact.reach else _first_aid(me, fallen, deed)
    worth = valuation.impact(fallen, impact) if impact.healing else 0
    if rules_of(me.play).tactics.is_dying(fallen):
        # Saving a life wins no fight, so it waits while the fight is in doubt and there is something else to do.
        worth = max(worth, inf if is_a_lull or not valuation.is_in_doubt else 1e-9)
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


def for_themselves(valuation: Valuation, deed: Deed, usable: Callable[[Rating], float]) -> Plan:
    me, line = valuation.me, order_for(deed, valuation.me)
    if deed.is_scarce and not valuation.is_in_doubt:
        return Plan(0, line)
    worth = valuation.change(me, form_after_own(deed, me, valuation.rival), usable=usable)
    return Plan(worth, line, uses=deed.uses)


def form_after_own(deed: Deed, me: Someone, rival: Someone) -> Form:
    return recall(_once_done, (me, rival), deed)


def _once_done(me: Someone, rival: Someone, deed: Deed) -> Form:
    return form_after(me, rival, lambda: once(me, partial(perform, me, deed, me)))


def reach_of_an_area(effect: Effect) -> int:
    """A cone or a line catches the most from close by."""
    return 1 if effect.area and effect.area.shape != "burst" else max(aiming.reach_of(effect), 1)


def for_a_special(valuation: Valuation, effect: Effect, can_get_at: CanGetAt) -> Iterator[Plan]:
    """Yield the best plan for an area, which is aimed from where they stand, or else a plan for each target."""
    me = valuation.me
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
        return not immunities(ally) or of_an_effect(valuation, effect, ally) < 0 or ally.state != "up"

    for aim in aims.of(effect, me, must_be_spared, at_any_distance=True):
        if aim.needs_reach and not can_get_at(aim.targets[0], aiming.reach_of(effect)):
            continue
        worth = of_a_summons(valuation, effect) if summons else 0
        if lines.on_others.each:
            worth += of_the_rest(valuation, effect, aim.targets or [me])
        for target in aim.targets or [me]:
            if target.id not in worths:
                # Healing waits until it is needed, so that none of it is wasted.
                is_wasted = only_heals and not is_badly_hurt(target)
                worths[target.id] = 0 if is_wasted else of_an_effect(valuation, effect, target)
        each = [worths[target.id] for target in aim.targets or [me]]
        # Harm that is spread over several enemies ends no threat as soon as harm to one does.
        gains = [one for one in each if one > 0] if "harm" in lines.does or effect.weapon is not None else []
        worth += sum(each) - (1 - FOR_LATER) * (sum(gains) - max(gains, default=0))
        plans += [(worth, aim)] if worth > 0 or (aim.needs_reach and "move" in lines.does) else []
    for worth, aim in [max(plans, key=itemgetter(0))] if effect.area and plans else plans:
        near = aim.targets[0] if aim.needs_reach else None
        yield Plan(worth, order_to_use(me.play, effect.name, aim.words), near, aiming.reach_of(effect), effect.name)
