"""Takes a combatant along a path, square by square, until something stops them (E5, M1, M6, P3, P6, X2)."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from affray.battlefield import grid
from affray.battlefield.board import PRICES, Squares, board_of
from affray.battlefield.grid import Point
from affray.fight.awareness import in_contact
from affray.fight.perception import Perception, light_of
from affray.fight.places import position, put_near, standing_on
from affray.fight.play import Fighter
from affray.ruleset.doors import can_open, find_locked, open_door
from affray.ruleset.gaits import Gait

Someone = Fighter[Any]


class Trip(Struct):
    """How far a move has got."""

    entered: list[Point] = []
    cost: int = 0
    stopped_by: Literal["", "event", "alert", "lock", "the way", "a reaction"] = ""
    has_paused: bool = False
    """Whether anything may have been asked or logged on the way."""
    glimpsed: Squares = 0
    """What the party has seen on the way, for `look_around`."""
    noticed: list[int] = []


def relocate(who: Someone, path: Sequence[Point], gait: Gait | None, company: Sequence[Someone] = ()) -> Trip:
    """Move them as far as they get, opening doors on the way. Their `company` lends keys, and will make way.

    With no `gait`, they are pushed or pulled, along a path that is clear.
    """
    play, trip, here = who.play, Trip(), position(who)
    trap = play.effects.stop_on(who, path) if play.effects and play.fight.events else None
    passage = play.effects and play.effects.passage(who, gait is not None)
    lookout = _Lookout(who, trip) if gait and (play.fight.field.fog or play.fight.field.rooms) else None
    for at in path:
        if passage and not passage.leave(here or at, at):
            trip.stopped_by = "a reaction"
            break
        ground = play.fight.map if who.combatant.size == 1 else grid.for_size(play.fight.map, who.combatant.size)
        sign = grid.terrain(ground, at) or grid.WALL
        price = PRICES[gait.going(who)].get(sign) if gait else 0
        if price is None or (gait and not _can_enter(who, trip, at, gait, price, bool(passage and passage.has_paused))):
            trip.stopped_by = "the way"
        elif sign == grid.CLOSED_DOOR:
            trip.stopped_by = _go_through_doors(who, at, company)
        if trip.stopped_by:
            break
        trip.entered.append(here := at)
        trip.cost += price or 0
        if (lookout and lookout.notices_anyone(at, sign == grid.CLOSED_DOOR)) or at == trap:
            trip.stopped_by = "event" if at == trap else "alert"
        if passage and not passage.enter(at, sign == grid.CLOSED_DOOR):
            trip.stopped_by = "a reaction"
        if trip.stopped_by:
            break
    trip.has_paused = bool(passage and passage.has_paused)
    _come_to_rest(who, trip, company)
    return trip


def _come_to_rest(who: Someone, trip: Trip, company: Sequence[Someone]) -> None:
    """Nobody ends a move on someone else."""
    taken = {at for at, one in standing_on(who.play, but=who).items() if one not in company}

    def is_taken(at: Point) -> bool:
        return not taken.isdisjoint(grid.footprint(at, who.combatant.size))

    if trip.stopped_by != "a reaction":
        while trip.stopped_by != "event" and trip.entered and is_taken(trip.entered[-1]):
            trip.entered.pop()
        if trip.entered and trip.entered[-1] != position(who):
            who.update(at=grid.square(trip.entered[-1]))
    if (trip.entered or trip.has_paused) and who.state == "up" and (at := position(who)) and is_taken(at):
        # E5: an event is still set off, and the mover ends beside the ally who stands there.
        put_near(who, at)


def _can_enter(who: Someone, trip: Trip, at: Point, gait: Gait, price: int, has_paused: bool) -> bool:
    """A player's path is planned on what their side has seen, and a reaction may have put someone in the way."""
    play, size = who.play, who.combatant.size
    if not (has_paused or (play.by_a_player and play.fight.field.fog)):
        return True
    board = board_of(grid.for_size(play.fight.map, size))
    here = board.of(trip.entered[-1]) if trip.entered else board.places[who.combatant.at]
    others = (play.fight.combatants[one] for one in play.fight.present if one != who.id and not who.combatant.aloft)
    blocking = (one for one in others if one.state == "up" and not one.hidden and one.side != who.combatant.side)
    squares = board.footprint(grid.square(at), size)
    is_held = any(board.footprint(one.at, one.size) & squares for one in blocking)
    return trip.cost + price <= gait.budget(who) and bool(board.step(here) & board.of(at)) and not is_held


def _go_through_doors(who: Someone, at: Point, company: Sequence[Someone]) -> Literal["", "lock"]:
    field = who.play.fight.field
    for square in map(grid.square, grid.footprint(at, who.combatant.size)):
        if field.sign(square) == grid.CLOSED_DOOR and (door := field.door_at(square)):
            if not can_open((who, *company), door):
                find_locked(who, door)
                return "lock"
            open_door(who, door, company)
    return ""


class _Lookout:
    """Looks around from each square of a path, as if the mover stood there."""

    def __init__(self, who: Someone, trip: Trip) -> None:
        self._who, self._trip = who, trip
        fight, one = who.play.fight, who.combatant
        self._unaware = 0
        for other in (fight.combatants[other] for other in fight.aside):
            self._unaware |= fight.field.board.footprint(other.at, other.size) if other.aware is False else 0
        is_party = one.side == fight.party_side
        self._matters = is_party or one.aware is False
        shows_more = light_of(one) and fight.field.darkness
        self._always_looks = (is_party and who.play.narrating) or shows_more or one.aware is False or one.size > 1

    def notices_anyone(self, at: Point, has_opened_a_door: bool) -> bool:
        who, trip = self._who, self._trip
        fight = who.play.fight
        # Most steps of a forecast have no line to anyone unaware, which is quick to tell.
        if not (
            self._matters and (self._always_looks or has_opened_a_door or fight.field.board.sight(at) & self._unaware)
        ):
            return False
        everyone = list(fight.combatants)
        everyone[who.id] = replace(who.combatant, at=grid.square(at))
        there = replace(fight, combatants=tuple(everyone))
        seen = Perception(there, fight.party_side).squares
        trip.glimpsed |= seen
        trip.noticed = [one for one in in_contact(there, seen) if everyone[one].state == "up"]
        return bool(trip.noticed)
