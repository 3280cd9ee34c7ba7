"""M1: who can open which door, and opening it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from affray.battlefield import grid
from affray.battlefield.board import Board, board_of
from affray.battlefield.field import Door
from affray.fight.effect import Item
from affray.fight.events import DoorSet
from affray.fight.items import is_called
from affray.fight.perception import is_in_the_partys_sight
from affray.fight.places import known_map
from affray.fight.play import Fighter, Play
from affray.ruleset.items import items_of

Someone = Fighter[Any]


def has_the_key(who: Someone, door: Door) -> bool:
    return bool(door.key) and any(is_called(item, door.key) for item in items_of(who))


def can_open(company: Sequence[Someone], door: Door) -> bool:
    return not door.locked or any(has_the_key(one, door) for one in company)


def board_for(who: Someone, company: Sequence[Someone] = (), for_anyone: bool = False) -> Board:
    """Return the map on which they plan a move, with a wall for each door that neither they nor `company` can open.

    A player does not know that a door is locked until the party has tried it. It is the map for their own size,
    unless it is `for_anyone`.
    """
    play, ground = who.play, known_map(who)
    if doors := play.fight.field.doors:
        items = tuple([item.name for one in (who, *company) for item in items_of(one)])
        ground = _with_locks(ground, doors, items, play.by_a_player)
    return board_of(ground if for_anyone or who.combatant.size == 1 else grid.for_size(ground, who.combatant.size))


@lru_cache(maxsize=256)
def _with_locks(ground: grid.Map, doors: tuple[Door, ...], items: tuple[str, ...], only_if_tried: bool) -> grid.Map:
    locked = (one for one in doors if one.locked and (one.is_tried or not only_if_tried))
    shut = [one.at for one in locked if not (one.key and any(is_called(Item(name), one.key) for name in items))]
    closed = (at for at in shut if grid.terrain(ground, grid.point(at)) == grid.CLOSED_DOOR)
    return grid.with_signs(ground, dict.fromkeys(closed, grid.WALL)) if shut else ground


def set_door(play: Play[Any], door: Door, is_open: bool, who: Someone | None, note: str = "") -> None:
    """Open or close the door. Players are told of it only if the party can see the door."""
    was_seen = _is_in_sight(play, door)
    play.emit(DoorSet(door, is_open, who.id if who else None))
    verb, secret = "opens" if is_open else "closes", not (was_seen or _is_in_sight(play, door))
    if who:
        play.tell("M1", who, f" {verb} the door at {door.at}{note}", secret=secret)
    else:
        play.tell("M1", f"The door at {door.at} {verb}", secret=secret)


def open_door(who: Someone, door: Door, company: Sequence[Someone] = ()) -> None:
    has_key = door.locked and any(has_the_key(one, door) for one in (who, *company))
    set_door(who.play, door, True, who, f" with the {door.key}" if has_key else "")


def find_locked(who: Someone, door: Door) -> None:
    if not door.is_tried and who.combatant.side == who.play.fight.party_side:
        who.play.emit(DoorSet(replace(door, is_tried=True)))
    who.play.tell("M1", who, f" finds the door at {door.at} locked", secret=not _is_in_sight(who.play, door))


def _is_in_sight(play: Play[Any], door: Door) -> bool:
    return not play.narrating or is_in_the_partys_sight(play.fight, [door.at])
