"""Takes a combatant along a path, square by square, until something stops them (E5, M1, M6)."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from affray.battlefield import grid
from affray.battlefield.board import PRICES, Squares
from affray.battlefield.grid import Point
from affray.fight.awareness import in_contact
from affray.fight.perception import Perception, light_of
from affray.fight.places import put_near, standing_on
from affray.fight.play import Fighter
from affray.ruleset.doors import can_open, find_locked, open_door
from affray.ruleset.gaits import Gait

Someone = Fighter[Any]


class Trip(Struct):
    """How far a move has got."""

    entered: list[Point] = []
    cost: int = 0
    stopped_by: Literal["", "event", "alert", "lock", "the way"] = ""
    glimpsed: Squares = 0
    """What the party has seen on the way, for `look_around`."""
    noticed: list[int] = []


def relocate(who: Someone, path: Sequence[Point], gait: Gait, company: Sequence[Someone] = ()) -> Trip:
    """Move them as far as they get, opening doors on the way. Their `company` lends keys, and will make way."""
    play, trip = who.play, Trip()
    others = {at: one for at, one in standing_on(play, but=who).items() if one not in company}
    trap = play.effects.stop_on(who, path) if play.effects and play.fight.events else None
    lookout = _Lookout(who, trip) if play.fight.field.fog or play.fight.field.rooms else None
    for at in path:
        sign = play.fight.map[at[1]][at[0]]
        if not _can_enter(who, trip, at, gait):
            trip.stopped_by = "the way"
        elif sign == grid.CLOSED_DOOR:
            trip.stopped_by = _go_through_door(who, at, company)
        if trip.stopped_by:
            break
        trip.entered.append(at)
        trip.cost += PRICES[gait.going][sign]
        if (lookout and lookout.notices_anyone(at, sign == grid.CLOSED_DOOR)) or at == trap:
            trip.stopped_by = "event" if at == trap else "alert"
            break
    while trip.stopped_by != "event" and trip.entered and trip.entered[-1] in others:
        trip.entered.pop()
    if trip.entered:
        who.update(at=grid.square(trip.entered[-1]))
        if trip.entered[-1] in others:
            # E5: the event is still set off, and the mover ends beside the ally who stands there.
            put_near(who, trip.entered[-1])
    return trip


def _can_enter(who: Someone, trip: Trip, at: Point, gait: Gait) -> bool:
    """A player's path is planned on what their side has seen, so the real map may still stop it."""
    play = who.play
    if not (play.by_a_player and play.fight.field.fog):
        return True
    board, price = play.fight.field.board, PRICES[gait.going].get(play.fight.map[at[1]][at[0]])
    here = board.of(trip.entered[-1]) if trip.entered else board.places[who.combatant.at]
    unseen = (play.fight.combatants[one] for one in play.fight.present if one in play.context.unseen)
    is_held = any(one.at == grid.square(at) and one.state == "up" and not one.hidden for one in unseen)
    is_open = price is not None and trip.cost + price <= gait.budget(who)
    return is_open and bool(board.step(here) & board.of(at)) and not is_held


def _go_through_door(who: Someone, at: Point, company: Sequence[Someone]) -> Literal["", "lock"]:
    door = who.play.fight.field.door_at(grid.square(at))
    assert door
    if can_open((who, *company), door):
        open_door(who, door, company)
        return ""
    find_locked(who, door)
    return "lock"


class _Lookout:
    """Looks around from each square of a path, as if the mover stood there."""

    def __init__(self, who: Someone, trip: Trip) -> None:
        self._who, self._trip = who, trip
        fight, one = who.play.fight, who.combatant
        places, everyone = fight.field.board.places, fight.combatants
        self._unaware = sum({places[everyone[other].at] for other in fight.aside if everyone[other].aware is False})
        is_party = one.side == fight.party_side
        self._matters = is_party or one.aware is False
        shows_more = light_of(one) and fight.field.darkness
        self._always_looks = (is_party and who.play.narrating) or shows_more or one.aware is False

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
