"""M6: the `march` command, which moves the whole party while it explores."""

from collections.abc import Iterator, Sequence
from itertools import chain
from math import inf
from typing import Any

from affray.base.errors import NothingToDo, Refused
from affray.battlefield import grid
from affray.battlefield.frontier import ways_on
from affray.battlefield.grid import Point
from affray.commands.doors import rooms, why_locked
from affray.fight.awareness import look_around
from affray.fight.perception import Perception
from affray.fight.places import in_the_way_of, on_the_map, position, put_near, require_room, standing_on
from affray.fight.play import Fighter, Play
from affray.language.place_text import squares_named
from affray.ruleset.command import Command
from affray.ruleset.doors import board_for, can_open, find_locked
from affray.ruleset.gaits import Gait
from affray.ruleset.marching import March, marchers
from affray.ruleset.movement import lock_in_the_way, travel
from affray.ruleset.relocate import relocate

Someone = Fighter[Any]
_WALK = Gait()


def _march(play: Play[Any], intent: March) -> None:
    if not play.fight.exploring:
        raise Refused("The party marches only while it explores a dungeon; in a fight, each one uses `move`")
    company = marchers(play)
    if play.context.actor is not None and play.actor not in company:
        raise Refused(f"{play.actor.name} cannot lead a march just now")
    if not company:
        raise Refused("Nobody in the party is up and on the map; `place NAMES SQUARE` puts them there")
    leader, start = company[0], position(company[0])
    to = _goal(leader, intent.place, company)
    field = play.fight.field
    door = field.door_at(grid.square(to)) if grid.terrain(field.map, to) == grid.CLOSED_DOOR else None
    if door and not can_open(company, door) and (door.is_tried or not play.by_a_player):
        _march_to(_nearest(leader, field.board.beside(field.board.of(to)), company), company)
        if grid.distance(position(leader) or to, to) <= 1:
            find_locked(leader, door)
    elif to == start:
        raise NothingToDo(f"{leader.name} is at {grid.square(to)} already")
    else:
        _march_to(to, company)


def _goal(leader: Someone, place: str, company: Sequence[Someone]) -> Point:
    play = leader.play
    if grid.is_square(place):
        return on_the_map(play, place)
    if place:
        squares = squares_named(play, place)
        return _nearest(leader, squares & ~play.fight.field.board.doors or squares, company)
    fight = play.fight
    shut = [one.at for one in fight.field.doors if one.is_tried and not can_open(company, one)]
    shut = [at for at in shut if fight.field.sign(at) == grid.CLOSED_DOOR]
    shut += [grid.square(at) for at, one in standing_on(play).items() if one not in company]
    ways = ways_on(Perception(fight, fight.party_side).map, position(leader) or (0, 0), shut)
    if not ways:
        raise NothingToDo("The party knows of no way that it has not explored; `search` may find one")
    return ways[0]


def _nearest(leader: Someone, squares: int, company: Sequence[Someone]) -> Point:
    board = board_for(leader, company)
    taken = sum(board.of(at) for at, one in standing_on(leader.play).items() if one not in company)
    rings = board.rings(board.places[leader.combatant.at], "on foot", inf, until=squares & ~taken)
    return board.first(rings[-1] & squares & ~taken or squares & board.walkable or squares)


def _march_to(to: Point, company: Sequence[Someone]) -> None:
    leader, followers = company[0], company[1:]
    play, start, name = leader.play, position(leader), grid.square(to)
    if start is None or to == start:
        return
    path = _WALK.path(leader, to, company)
    if path is None or (in_the_way_of(leader, to) or leader) not in company:
        door = lock_in_the_way(leader, to, company)
        if door is None:
            with play.within(unseen=play.context.unseen | {one.id for one in company}):
                require_room(leader, to, aloft=False, opens_doors=True)
        play.require(False, why_locked(door) if door and not play.by_a_player else f"No path reaches {name}")
        put_near(leader, to)
        play.tell("M6", leader, f" leads the party to {leader.combatant.at}")
        for follower in followers:
            put_near(follower, to)
        return
    trip = travel(leader, path, _WALK, " leads the party" if followers else " walks", company=company)
    spots = _places_behind(leader, [start, *trip.entered], company) if trip.entered else iter(())
    for follower, spot in zip(followers, spots, strict=False):
        way = _WALK.path(follower, spot, company)
        if way is None:
            play.tell("M6", follower, " finds no way to follow")
        elif way:
            own = relocate(follower, way, _WALK, company)
            look_around(play, own.glimpsed, own.noticed)
    for follower in followers:
        if (at := position(follower)) and in_the_way_of(follower, at):
            put_near(follower, at)
    if left := [one for one in play.everyone() if one.is_ally_of(leader) and one.state == "down"]:
        play.tell("M6", "Left behind, unconscious: ", left, tone="note")


def _places_behind(leader: Someone, trail: Sequence[Point], company: Sequence[Someone]) -> Iterator[Point]:
    """Yield the leader's trail backward, and then the squares nearest to where it began."""
    play, board = leader.play, board_for(leader, company)
    used = {trail[-1], *(at for at, one in standing_on(play).items() if one not in company)}
    blocked = board.of(trail[-1]) | board.having(grid.CLOSED_DOOR + grid.UNKNOWN)
    rings = board.rings(board.of(trail[0]), "on foot", 4 * len(company), blocked)
    # Of equal squares, one that a follower has already is best, and then the one furthest from the front.
    theirs = set(map(position, company))
    around = (
        at
        for ring in rings
        for at in sorted(board.each(ring), key=lambda at: (at not in theirs, -grid.distance(at, trail[-1])))
    )
    for at in chain(reversed(trail), around):
        if at not in used:
            used.add(at)
            yield at


MARCH = Command(
    "march [PLACE]",
    "While exploring, move the whole party. With no place, it takes the nearest way that it has not explored",
    _march,
    (rooms, ()),
    acted=True,
    step="move",
    key="m",
    label="march",
    prompts="square",
    read=March.read,
    needs_doer=False,
    applies=lambda fight: fight.exploring,
)
