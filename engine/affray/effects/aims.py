"""The sensible ways to aim a special, for the autopilot and for the odds in a list."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct

from affray.base.errors import Refused
from affray.effects import aiming
from affray.effects.lines import is_helpful
from affray.fight import grid
from affray.fight.cache import cached
from affray.fight.effect import Effect
from affray.fight.places import out_of_reach, position
from affray.fight.play import Fighter
from affray.ruleset.tactics import named

Someone = Fighter[Any]


class Aim(Struct, frozen=True):
    targets: Sequence[Someone]
    words: str = ""
    needs_reach: bool = False


def likeliest_targets(effect: Effect, user: Someone, sparing: bool) -> Sequence[Someone]:
    """Return those whom the user would most likely aim at. With `sparing`, an area must catch no ally."""
    aims = of(effect, user, sparing)
    return max(aims, key=lambda aim: len(aim.targets)).targets if aims else ()


def of(effect: Effect, me: Someone, sparing: bool, at_any_distance: bool = False) -> list[Aim]:
    """With `at_any_distance`, a single target is listed even if the user would have to move first."""
    play, helps = me.play, is_helpful(effect, me.play.rules.low_is_good)

    def is_wanted(one: Someone) -> bool:
        if helps:
            return one.is_ally_of(me) and one.state in ("up", "down")
        return not one.is_ally_of(me) and one.state == "up" and not one.combatant.hidden

    if on_map := aiming.area_on_map(effect, me):
        return _area_aims(effect, on_map, me, is_wanted, sparing and not helps)
    if effect.targets and not effect.area:
        try:
            found = aiming.named_targets(play, effect, me)
        except Refused:
            return []
        is_spoiled = sparing and not helps and any(one.is_ally_of(me) for one in found)
        return [] if is_spoiled or not any(map(is_wanted, found)) else [Aim([*filter(is_wanted, found)])]
    wanted = [one for one in play.everyone() if is_wanted(one)]
    if effect.area:
        caught = [one for one in wanted if one is not me][: 3 if effect.area.size >= 3 else 2]
        return [Aim(caught, ",".join(map(named, caught)))] if caught else []
    if not aiming.needs_a_target(effect):
        return [Aim(())]
    near = wanted if at_any_distance else [one for one in wanted if not out_of_reach(me, one, aiming.reach_of(effect))]
    return [Aim([one], named(one), needs_reach=True) for one in near]


def _area_aims(
    effect: Effect, on_map: aiming.AreaOnMap, me: Someone, is_wanted: Callable[[Someone], bool], sparing: bool
) -> list[Aim]:
    """Return one aim for each different set of those who can be caught."""
    fight = me.play.fight

    def find() -> list[tuple[tuple[int, ...], str]]:
        found: dict[tuple[int, ...], str] = {}
        near = [at for one in me.play.everyone() if is_wanted(one) and (at := position(one))]
        near = [at for at in near if grid.distance(on_map.user, at) <= on_map.furthest]
        for aim in on_map.aims() if near else ():
            if on_map.area.shape == "burst" and all(grid.distance(aim, at) > on_map.area.size for at in near):
                continue
            caught = on_map.caught(aim)
            if not (sparing and any(one.is_ally_of(me) for one in caught)):
                found.setdefault(tuple(one.id for one in caught if is_wanted(one)), grid.square(aim))
        return [(ids, square) for ids, square in found.items() if ids]

    places = tuple([(one.at, one.state, one.side, one.hidden) for one in fight.combatants])
    key = (
        effect.area,
        effect.range,
        effect.lines,
        effect.has_test,
        me.id,
        sparing,
        fight.map,
        frozenset(fight.order),
        places,
    )
    # Whom `targets` names can depend on more than where everyone stands.
    aims = find() if effect.targets else cached(key, find)
    return [Aim([me.play.fighters[who] for who in ids], square) for ids, square in aims]
