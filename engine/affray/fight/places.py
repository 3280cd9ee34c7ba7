"""T10: who stands where, and whom they can reach. With no map, or off it, nothing is out of reach."""

from functools import lru_cache
from typing import Any

from affray.base.errors import Refused
from affray.base.text import count_of
from affray.battlefield import grid
from affray.battlefield.board import Board, Squares
from affray.battlefield.grid import Point
from affray.fight.perception import Perception
from affray.fight.play import Fighter, Play
from affray.fight.state import Fight

ANY_DISTANCE = 10_000
IN_THE_WAY = {grid.WALL: "a wall", grid.CHASM: "a chasm", grid.CLOSED_DOOR: "a closed door", grid.BARS: "barred"}


def position(who: Fighter[Any]) -> Point | None:
    return _on(who.play.fight.field.map, who.combatant.at)


@lru_cache(maxsize=4096)
def _on(ground: grid.Map, square: str | None) -> Point | None:
    return at if square and ground and grid.terrain(ground, at := grid.point(square)) else None


def known_map(who: Fighter[Any]) -> grid.Map:
    """Return the map that their action is planned on. A player's has only what their side has seen."""
    fight = who.play.fight
    return Perception(fight, who.combatant.side).map if who.play.by_a_player else fight.map


def standing_on(play: Play[Any], but: Fighter[Any] | None = None) -> dict[Point, Fighter[Any]]:
    """Return the combatants who are up, by square. The fallen are in nobody's way."""
    fight, left_out = play.fight, but and but.id
    others = (
        (who, fight.combatants[who]) for who in fight.present if who != left_out and who not in play.context.unseen
    )
    return {at: play.fighters[who] for who, one in others if one.state == "up" and (at := _on(fight.map, one.at))}


def others_squares(who: Fighter[Any], board: Board) -> tuple[Squares, Squares]:
    """Return where the combatant's allies stand, and where their enemies do."""
    play, places, side = who.play, board.places, who.combatant.side
    everyone, unseen, allies, enemies = play.fight.combatants, play.context.unseen, 0, 0
    for other in play.fight.present:
        one = everyone[other]
        if one.state == "up" and other != who.id and other not in unseen:
            if one.side == side:
                allies |= places[one.at]
            else:
                enemies |= places[one.at]
    return allies, enemies


def squares_apart(one: Fighter[Any], other: Fighter[Any]) -> int:
    """Return 0 unless both are on the map."""
    if not one.play.fight.map or (here := position(one)) is None or (there := position(other)) is None:
        return 0
    return grid.distance(here, there)


def out_of_reach(actor: Fighter[Any], target: Fighter[Any], reach: int) -> str:
    """Return why the target is out of reach, in a few words, or nothing if they are in reach."""
    field = actor.play.fight.field
    if not field.map:
        return ""
    problem = _out_of_reach(field.map, actor.combatant.at, target.combatant.at, reach)
    return problem or ("out of sight" if field.fog and not actor.sees(target) else "")


def is_within(actor: Fighter[Any], target: Fighter[Any], reach: int) -> bool:
    """Return whether the target is near enough, with a clear line, whether or not they can be seen."""
    return not _out_of_reach(actor.play.fight.map, actor.combatant.at, target.combatant.at, reach)


@lru_cache(maxsize=8192)
def _out_of_reach(ground: grid.Map, start: str | None, end: str | None, reach: int) -> str:
    if (here := _on(ground, start)) is None or (there := _on(ground, end)) is None:
        return ""
    if (apart := grid.distance(here, there)) > reach:
        return f"{count_of(apart, 'square')} away"
    if grid.clear_line(ground, here, there):
        return ""
    with_doors_open = tuple(row.replace(grid.CLOSED_DOOR, grid.OPEN_DOOR) for row in ground)
    return "behind a door" if grid.clear_line(with_doors_open, here, there) else "behind a wall"


def require_reach(actor: Fighter[Any], target: Fighter[Any], reach: int = 1) -> None:
    play = actor.play
    if play.context.reaches is not None:
        play.context.reaches.append(reach)
    elif play.fight.map and (problem := out_of_reach(actor, target, reach)):
        limit = f", and the reach is {reach}" if squares_apart(actor, target) > reach else ""
        play.require(False, f"{target.name} is {problem}{limit}")


def on_the_map(play: Play[Any], square: str) -> Point:
    ground = play.fight.map
    if not ground:
        raise Refused("This fight has no map; `map 12x8` lays one")
    if not grid.is_square(square) or grid.terrain(ground, grid.point(square)) is None:
        raise Refused(f"There is no square `{square[:40]}`; the map runs from a1 to {grid.last_square(ground)}")
    return grid.point(square)


def require_room(who: Fighter[Any], at: Point, aloft: bool, opens_doors: bool = False) -> None:
    play, name = who.play, grid.square(at)
    ground = grid.terrain(known_map(who), at) or ""
    is_allowed = (aloft and ground == grid.CHASM) or (opens_doors and ground == grid.CLOSED_DOOR)
    play.require(is_allowed or ground not in IN_THE_WAY, f"{name} is {IN_THE_WAY.get(ground)}")
    other = standing_on(play, but=who).get(at)
    play.require(other is None, f"{other.name if other else ''} is on {name}")


def make_room(play: Play[Any], before: Fight) -> None:
    """Move anyone who has just got up on an occupied square to a free square beside it."""
    both = enumerate(zip(before.combatants, play.fight.combatants, strict=False))
    for who in [play.fighters[who] for who, (was, now) in both if now.state == "up" != was.state]:
        if (at := position(who)) and at in standing_on(play, but=who):
            put_near(who, at)
            play.tell("T10", who, f" gets up at {who.combatant.at}")


def step_aside(play: Play[Any]) -> None:
    """Move any hidden combatant off a square that a player has just moved onto."""
    taken, unseen = standing_on(play), play.context.unseen
    with play.within(unseen=frozenset()):
        for who in (play.fighters[who] for who in play.fight.present if who in unseen):
            if who.state == "up" and (at := position(who)) and at in taken:
                put_near(who, at)
                play.tell("T10", who, f" slips aside to {who.combatant.at}", secret=True)


def put_near(who: Fighter[Any], at: Point) -> None:
    """Put a combatant on the nearest free square. If the map has none, leave the combatant where they are."""
    if free := grid.nearest_free(who.play.fight.map, at, standing_on(who.play, but=who)):
        who.update(at=grid.square(free[0]))
