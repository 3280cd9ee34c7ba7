"""What a seat is shown of a map's fog, doors and rooms."""

from functools import lru_cache

from affray.battlefield import grid
from affray.battlefield.field import Battlefield
from affray.fight.state import Fight
from affray.views.model import DoorView, Fog, RoomView
from affray.views.visibility import Visibility


def fog_of(fight: Fight, visibility: Visibility) -> Fog | None:
    """While an action waits for dice, a mover may not have looked around yet. Only recorded squares count as seen."""
    if not fight.field.fog:
        return None
    perception = visibility.perception(fight)
    runs = fight.field.board.runs(perception.squares)
    in_sight = tuple((y, x, stop) for y, x, stop in runs if grid.UNKNOWN not in perception.map[y][x:stop])
    return Fog(in_sight, perception.map if visibility.gm else ())


def doors_of(field: Battlefield, for_gm: bool) -> tuple[DoorView, ...]:
    if for_gm:
        return tuple(DoorView(one.at, one.locked, one.secret) for one in field.doors if one.locked or one.secret)
    return tuple(DoorView(at, locked=True) for at in sorted(one.at for one in field.doors if one.is_tried))


@lru_cache(maxsize=8)
def rooms_of(field: Battlefield) -> tuple[RoomView, ...]:
    return tuple(RoomView(one.name, one.at, field.dark if one.dark is None else one.dark) for one in field.rooms)
