"""What a rule may do on the map. A square is its name, such as `c3`."""

from typing import Any

from affray.battlefield import grid
from affray.fight.places import (
    ANY_DISTANCE,
    free_near,
    has_cover,
    out_of_reach,
    require_reach,
    squares_apart,
    standing_on,
)
from affray.fight.play import Fighter
from affray.language.words import Words
from affray.ruleset import movement
from affray.ruleset.movement import fly

__all__ = ["ANY_DISTANCE", "fly", "free_around", "has_cover", "out_of_reach", "pick", "require_reach", "squares_apart"]


def pick(who: Fighter[Any], words: Words, rule: str, within: int, sighted: bool) -> str | None:
    """Read or ask where a move with no path ends. Off the map, return None."""
    point = movement.pick_square(who, words, rule, within, sighted)
    return None if point is None else grid.square(point)


def free_around(who: Fighter[Any], square: str) -> list[str]:
    """Return the other squares nearest to this one on which they could stand."""
    point = grid.point(square)
    free = free_near(who.play.fight.map, point, {point, *standing_on(who.play, but=who)}, who.combatant.size)
    return [grid.square(one) for one in free]
