"""What a seat is shown of zones and auras."""

from collections.abc import Iterator
from functools import lru_cache

from affray.battlefield import grid
from affray.battlefield.board import Board, Squares
from affray.fight.conditions import duration
from affray.fight.perception import is_secret
from affray.fight.state import Fight
from affray.views.model import ZoneView
from affray.views.visibility import Visibility


def zones_of(fight: Fight, visibility: Visibility) -> tuple[ZoneView, ...]:
    if not (fight.map and (fight.zones or "always" in fight.features)):
        return ()
    board, views = fight.field.board, []
    in_sight = visibility.perception(fight).squares if fight.field.fog else board.whole
    for name, squares, open_to_all, lasting, is_aura in (*_zones(fight, visibility), *_auras(fight, visibility)):
        seen = open_to_all & in_sight
        if visibility.gm:
            views.append(
                ZoneView(name, _runs(board, squares), lasting, is_aura, None if seen == squares else _runs(board, seen))
            )
        elif seen:
            views.append(ZoneView(name, _runs(board, seen), lasting, is_aura))
    return tuple(views)


_Found = tuple[str, Squares, Squares, str, bool]
"""A name, its squares, those of them that are no secret, its duration, and whether it is an aura."""


def _zones(fight: Fight, visibility: Visibility) -> Iterator[_Found]:
    for zone in fight.zones:
        squares = sum([fight.field.board.places[at] for at in zone.squares])
        lasting = duration(zone, fight, lambda anchor: visibility.sees(fight, anchor))
        yield zone.effect.name, squares, 0 if zone.effect.secret else squares, lasting, False


def _auras(fight: Fight, visibility: Visibility) -> Iterator[_Found]:
    """Auras of one name are shown as one."""
    board, squares, open_to_all = fight.field.board, dict[str, Squares](), dict[str, Squares]()
    for who in fight.present:
        one = fight.combatants[who]
        for effect in one.effects if one.state == "up" and board.places[one.at] else ():
            if effect.when == "always" and effect.area:
                around = board.sight_from(grid.point(one.at or ""), one.size, effect.area.size) & ~board.blocks_sight
                squares[effect.name] = squares.get(effect.name, 0) | around
                if not (effect.secret or is_secret(fight, who, visibility.own or ())):
                    open_to_all[effect.name] = open_to_all.get(effect.name, 0) | around
    return ((name, inside, open_to_all.get(name, 0), "", True) for name, inside in squares.items())


@lru_cache(maxsize=256)
def _runs(board: Board, squares: Squares) -> tuple[tuple[int, int, int], ...]:
    return tuple(board.runs(squares))
