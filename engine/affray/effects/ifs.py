"""Decides whether a special's `if` holds. `affray.declarations.special_keys` has the list."""

from typing import Any

from affray.battlefield import grid
from affray.fight import conditions
from affray.fight.effect import Effect
from affray.fight.health import health_of, maximum_of
from affray.fight.places import is_within, position
from affray.fight.play import Fighter

Someone = Fighter[Any]
MOVED, ATTACKED = "moved", "attacked"


def all_hold(effect: Effect, bearer: Someone, other: Someone | None, with_advantage: bool = False) -> bool:
    return all(_holds(clause, effect, bearer, other, with_advantage) for clause in effect.only_if)


def note_use(effect: Effect, bearer: Someone) -> None:
    if "first in turn" in effect.only_if:
        bearer.mark(f"used {effect.name}")


def _holds(clause: str, effect: Effect, bearer: Someone, other: Someone | None, with_advantage: bool) -> bool:
    match clause.split(" ", 2):
        case ["advantage"]:
            return with_advantage
        case ["first", "in", "turn"]:
            return not bearer.has_mark(ATTACKED if effect.when == "always" else f"used {effect.name}")
        case ["moved", squares]:
            return _has_moved(bearer, int(squares))
        case [whom, "is", what]:
            who = bearer if whom == "self" else other
            return who is not None and _is(who, what)
        case _:
            return other is not None and _has_an_ally_beside(bearer, other)


def _is(who: Someone, what: str) -> bool:
    return health_of(who) < maximum_of(who) if what == "hurt" else conditions.find(who, what) is not None


def _has_moved(who: Someone, squares: int) -> bool:
    """With no map, any move counts."""
    fight, at = who.play.fight, position(who)
    if fight.turn != who.id or not (at and fight.turn_began_at):
        return who.has_mark(MOVED)
    return grid.distance(grid.point(fight.turn_began_at), at) >= squares


def _has_an_ally_beside(bearer: Someone, target: Someone) -> bool:
    """With no map, any ally who is up counts. One who is hidden would be given away, and does not."""
    allies = (one for one in bearer.play.everyone() if one.is_ally_of(bearer) and one not in (bearer, target))
    return any(one.state == "up" and not one.combatant.hidden and is_within(one, target, 1) for one in allies)
