"""The sensible ways to aim a special, for the autopilot and for the odds in a list."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from msgspec import Struct

from affray.base.errors import Refused
from affray.battlefield import areas, grid
from affray.battlefield.board import Squares, board_of
from affray.effects import aiming, ifs
from affray.effects.meaning import is_helpful, meaning_of
from affray.fight.effect import Effect
from affray.fight.places import out_of_reach
from affray.fight.play import Fighter
from affray.ruleset.tactics import named

Someone = Fighter[Any]
_Test = Callable[[Someone], bool]


class Aim(Struct, frozen=True):
    targets: Sequence[Someone]
    words: str = ""
    needs_reach: bool = False


def likeliest_targets(effect: Effect, user: Someone) -> Sequence[Someone]:
    """Return those whom the user would most likely aim at."""
    aims = of(effect, user, lambda _: False)
    return max(aims, key=lambda aim: len(aim.targets)).targets if aims else ()


def of(effect: Effect, me: Someone, spares: _Test, at_any_distance: bool = False) -> list[Aim]:
    """Return the aims that harm no ally whom the user `spares`.

    With `at_any_distance`, a single target is listed even if the user would have to move first.
    """
    play, meaning = me.play, meaning_of(effect, me.play, me)
    helps = is_helpful(effect, me)

    def is_wanted(one: Someone) -> bool:
        if not ifs.may_affect(effect, me, one):
            return False
        if helps:
            return one.is_ally_of(me) and one.state in ("up", "down")
        return not one.is_ally_of(me) and one.state == "up" and not one.combatant.hidden and me.sees(one)

    def is_spared(one: Someone) -> bool:
        return not helps and one.is_ally_of(me) and spares(one)

    if effect.when == "use" and not ifs.all_hold(effect, me, None):
        return []
    if on_map := aiming.area_on_map(effect, me):
        return _area_aims(on_map, me, is_wanted, is_spared)
    if meaning.is_on_self:
        return [Aim([me])]
    if effect.targets and not effect.area:
        try:
            found = aiming.named_targets(play, effect, me)
        except Refused:
            return []
        return (
            [] if any(map(is_spared, found)) or not any(map(is_wanted, found)) else [Aim([*filter(is_wanted, found)])]
        )
    wanted = [one for one in play.everyone() if is_wanted(one)]
    if effect.area:
        caught = [one for one in wanted if one is not me][: 3 if effect.area.size >= 3 else 2]
        return [Aim(caught, ",".join(map(named, caught)))] if caught else []
    if effect.weapon is None and not meaning.lines.names_target:
        return [Aim(())]
    near = wanted if at_any_distance else [one for one in wanted if not out_of_reach(me, one, aiming.reach_of(effect))]
    return [Aim([one], named(one), needs_reach=True) for one in near]


@lru_cache(maxsize=1024)
def _usable(ground: grid.Map, area: areas.Area, reach: int, user: grid.Point, size: int) -> Squares:
    return sum(map(board_of(ground).of, aiming.possible_aims(ground, area, reach, user, size)))


@lru_cache(maxsize=16_384)
def _aims_that_catch(
    ground: grid.Map, area: areas.Area, reach: int, user: grid.Point, size: int, at: grid.Point
) -> Squares:
    board, usable = board_of(ground), _usable(ground, area, reach, user, size)
    possible = board.each(board.within(at, area.size) & usable if area.shape == "burst" else usable)
    return sum(
        board.of(aim) for aim in possible if areas.covers(ground, area, grid.nearest_in(user, size, aim), aim, at)
    )


def _area_aims(on_map: aiming.AreaOnMap, me: Someone, is_wanted: _Test, is_spared: _Test) -> list[Aim]:
    """Return one aim for each different set of those who can be caught."""
    board, user = board_of(me.play.fight.map), on_map.user
    near = [(one, at) for one, at in on_map.placed if grid.distance(user, at) < on_map.furthest + one.combatant.size]
    if not any(is_wanted(one) for one, _ in near):
        return []
    shot = me.play.fight.map, on_map.area, on_map.reach, user, on_map.size
    groups: list[tuple[Squares, tuple[Someone, ...]]] = [(_usable(*shot), ())]
    for one, at in near:
        catching = 0
        for square in grid.footprint(at, one.combatant.size):
            catching |= _aims_that_catch(*shot, square)
        if is_spared(one):
            groups = [(left, caught) for aims, caught in groups if (left := aims & ~catching)]
        elif catching and is_wanted(one):
            parts = (((aims & catching, (*caught, one)), (aims & ~catching, caught)) for aims, caught in groups)
            groups = [part for both in parts for part in both if part[0]]
    return [Aim(caught, f"square {grid.square(board.first(aims))}") for aims, caught in groups if caught]
