"""T10: who stands where, and whom they can reach. With no map, or off it, nothing is out of reach."""

from collections.abc import Collection
from functools import lru_cache
from typing import Any

from affray.base.errors import Refused
from affray.base.text import count_of
from affray.battlefield import grid
from affray.battlefield.board import Board, Squares
from affray.battlefield.grid import Point
from affray.fight.perception import Perception
from affray.fight.play import Fighter, Play
from affray.fight.state import Combatant, Fight

ANY_DISTANCE = 10_000
IN_THE_WAY = {grid.WALL: "a wall", grid.CHASM: "a chasm", grid.CLOSED_DOOR: "a closed door", grid.BARS: "barred"}


def position(who: Fighter[Any]) -> Point | None:
    return _on(who.play.fight.field.map, who.combatant.at)


@lru_cache(maxsize=4096)
def _on(ground: grid.Map, square: str | None) -> Point | None:
    return at if square and ground and grid.terrain(ground, at := grid.point(square)) else None


def footprint(who: Fighter[Any]) -> Squares:
    """P1: return the squares that they fill."""
    return who.play.fight.field.board.footprint(who.combatant.at, who.combatant.size) if who.play.fight.map else 0


def known_map(who: Fighter[Any]) -> grid.Map:
    """Return the map that their action is planned on. A player's has only what their side has seen."""
    fight = who.play.fight
    return Perception(fight, who.combatant.side).map if who.play.by_a_player else fight.map


def standing_on(play: Play[Any], but: Fighter[Any] | None = None) -> dict[Point, Fighter[Any]]:
    """Return the combatants who are up, by square. The fallen are in nobody's way."""
    fight, left_out = play.fight, but and but.id
    ground, unseen, found = fight.map, play.context.unseen, {}
    for who in fight.present:
        one = fight.combatants[who]
        if one.state == "up" and who != left_out and who not in unseen and (at := _on(ground, one.at)):
            for square in grid.footprint(at, one.size):
                found[square] = play.fighters[who]
    return found


def others_squares(who: Fighter[Any], board: Board) -> tuple[Squares, Squares]:
    """Return where the combatant's allies stand, and where their enemies do."""
    play, places, side = who.play, board.places, who.combatant.side
    everyone, unseen, allies, enemies = play.fight.combatants, play.context.unseen, 0, 0
    for other in play.fight.present:
        one = everyone[other]
        if one.state == "up" and other != who.id and other not in unseen:
            squares = places[one.at] if one.size == 1 else board.footprint(one.at, one.size)
            if one.side == side:
                allies |= squares
            else:
                enemies |= squares
    return allies, enemies


def squares_apart(one: Fighter[Any], other: Fighter[Any]) -> int:
    """Return 0 unless both are on the map."""
    if not one.play.fight.map or (here := position(one)) is None or (there := position(other)) is None:
        return 0
    return grid.distance(*grid.nearest_pair(here, one.combatant.size, there, other.combatant.size))


def squares_to(who: Fighter[Any], at: Point) -> int:
    """Return how far the nearest of their squares is from this one, or 0 if they are not on the map."""
    return grid.distance(grid.nearest_in(position(who) or at, who.combatant.size, at), at)


def out_of_reach(actor: Fighter[Any], target: Fighter[Any], reach: int) -> str:
    """Return why the target is out of reach, in a few words, or nothing if they are in reach.

    A reach of 1 is melee, which goes as far as the actor's own `reach`.
    """
    field, one, other = actor.play.fight.field, actor.combatant, target.combatant
    if reach == 1:
        if other.aloft and is_above(target, actor):
            return "aloft"
        reach = one.reach
    if not field.map:
        return ""
    problem = out_of_range(field.map, one.at, one.size, other.at, other.size, reach)
    return problem or ("out of sight" if field.fog and not actor.sees(target) else "")


def is_above(flyer: Fighter[Any], other: Fighter[Any]) -> bool:
    """P7: return whether the flyer is too high for the other's melee."""
    return flyer.combatant.aloft and not (other.combatant.aloft or other.id in flyer.combatant.struck)


def is_within(actor: Fighter[Any], target: Fighter[Any], reach: int) -> bool:
    """Return whether the target is near enough, with a clear line, whether or not they can be seen."""
    one, other = actor.combatant, target.combatant
    return not out_of_range(actor.play.fight.map, one.at, one.size, other.at, other.size, reach)


@lru_cache(maxsize=8192)
def out_of_range(ground: grid.Map, start: str | None, size: int, end: str | None, end_size: int, reach: int) -> str:
    if (here := _on(ground, start)) is None or (there := _on(ground, end)) is None:
        return ""
    if (apart := grid.distance(*grid.nearest_pair(here, size, there, end_size))) > reach:
        return f"{count_of(apart, 'square')} away"
    near = _pairs_within(ground, grid.footprint(here, size), grid.footprint(there, end_size), reach)

    def is_clear(ground: grid.Map) -> bool:
        return any(grid.clear_line(ground, *pair) for pair in near)

    if is_clear(ground):
        return ""
    if is_clear(grid.without_haze(ground)):
        return "out of sight" if apart > 1 else ""
    with_doors_open = tuple(row.replace(grid.CLOSED_DOOR, grid.OPEN_DOOR) for row in ground)
    return "behind a door" if is_clear(with_doors_open) else "behind a wall"


def _pairs_within(ground: grid.Map, some: list[Point], others: list[Point], reach: int) -> list[tuple[Point, Point]]:
    pairs = ((a, b) for a in some for b in others if grid.terrain(ground, a) and grid.terrain(ground, b))
    return [(a, b) for a, b in pairs if grid.distance(a, b) <= reach]


def has_cover(shooter: Fighter[Any], target: Fighter[Any]) -> bool:
    """P2: return whether the line crosses low cover or bars, beside the target and not beside the shooter."""
    if (here := position(shooter)) is None or (there := position(target)) is None or target.combatant.aloft:
        return False
    return _has_cover(
        shooter.play.fight.map, *grid.nearest_pair(here, shooter.combatant.size, there, target.combatant.size)
    )


@lru_cache(maxsize=4096)
def _has_cover(ground: grid.Map, here: Point, there: Point) -> bool:
    crossed = (at for at in grid.line_between(here, there) if ground[at[1]][at[0]] in grid.GIVES_COVER)
    return any(grid.distance(at, there) == 1 < grid.distance(at, here) for at in crossed)


@lru_cache(maxsize=1024)
def covered_squares(board: Board, shooter: Point) -> Squares:
    """Return the squares that have cover from a shooter."""
    beside = board.each(board.grown(board.gives_cover) & board.sight(shooter))
    return sum(board.of(at) for at in beside if _has_cover(board.ground, shooter, at))


@lru_cache(maxsize=1024)
def hindered_squares(board: Board, target: Point, reach: int) -> Squares:
    """Return the squares from which a shot at the target would have to pass cover."""
    in_range = board.sight(target, reach) if board.within(target, 1) & ~board.of(target) & board.gives_cover else 0
    return sum(board.of(at) for at in board.each(in_range) if _has_cover(board.ground, at, target))


def require_reach(actor: Fighter[Any], target: Fighter[Any], reach: int = 1) -> None:
    play = actor.play
    if play.context.reaches is not None:
        play.context.reaches.append(reach)
    elif problem := out_of_reach(actor, target, reach):
        limit = f", and the reach is {actor.combatant.reach if reach == 1 else reach}" * problem.endswith("away")
        play.require(False, f"{target.name} is {problem}{limit}{', and out of reach of melee' * (problem == 'aloft')}")


def is_over_a_chasm(who: Fighter[Any]) -> bool:
    """P3: return whether they are left over a chasm, with nothing to hold them up."""
    fight = who.play.fight
    if not (fight.map and who.state in ("up", "down") and footprint(who) & fight.field.board.chasms):
        return False
    return who.state == "down" or bool(who.play.rules.cannot_fly(who))


def on_the_map(play: Play[Any], square: str) -> Point:
    ground = play.fight.map
    if not ground:
        raise Refused("This fight has no map; `map 12x8` lays one")
    if not grid.is_square(square) or grid.terrain(ground, grid.point(square)) is None:
        raise Refused(f"There is no square `{square[:40]}`; the map runs from a1 to {grid.last_square(ground)}")
    return grid.point(square)


def require_room(who: Fighter[Any], at: Point, aloft: bool, opens_doors: bool = False) -> None:
    play, name, size = who.play, grid.square(at), who.combatant.size
    ground = grid.terrain(grid.for_size(known_map(who), size), at) or ""
    is_allowed = (aloft and ground == grid.CHASM) or (opens_doors and ground == grid.CLOSED_DOOR)
    problem = f"{name} is {IN_THE_WAY.get(ground)}" if size == 1 else no_room_for(who.combatant, name)
    play.require(is_allowed or ground not in IN_THE_WAY, problem)
    other = in_the_way_of(who, at)
    play.require(other is None, f"{other.name if other else ''} is {'on' if size == 1 else 'in the way at'} {name}")


def no_room_for(one: Combatant, square: str) -> str:
    return f"{one.name} fills {one.size} by {one.size} squares, and there is no room for that at {square}"


def in_the_way_of(who: Fighter[Any], at: Point) -> Fighter[Any] | None:
    """Return someone else who is up on any square that they would fill."""
    taken = standing_on(who.play, but=who)
    return next((taken[one] for one in grid.footprint(at, who.combatant.size) if one in taken), None)


def make_room(play: Play[Any], before: Fight) -> None:
    """Move anyone who has just got up on an occupied square to a free square beside it."""
    both = enumerate(zip(before.combatants, play.fight.combatants, strict=False))
    for who in [play.fighters[who] for who, (was, now) in both if now.state == "up" != was.state]:
        if (at := position(who)) and in_the_way_of(who, at):
            put_near(who, at)
            play.tell("T10", who, f" gets up at {who.combatant.at}")


def step_aside(play: Play[Any]) -> None:
    """Move any hidden combatant off a square that a player has just moved onto."""
    taken, unseen = standing_on(play), play.context.unseen
    with play.within(unseen=frozenset()):
        for who in (play.fighters[who] for who in play.fight.present if who in unseen):
            if who.state == "up" and (at := position(who)) and taken.keys() & grid.footprint(at, who.combatant.size):
                put_near(who, at)
                play.tell("T10", who, f" slips aside to {who.combatant.at}", secret=True)


def put_near(who: Fighter[Any], at: Point) -> None:
    """Put a combatant on the nearest free square. If the map has none, leave the combatant where they are."""
    if free := free_near(who.play.fight.map, at, standing_on(who.play, but=who), who.combatant.size):
        who.update(at=grid.square(free[0]))


def free_near(ground: grid.Map, at: Point, taken: Collection[Point], size: int) -> list[Point]:
    """Return the nearest squares on which someone of this size has room."""
    return grid.nearest_free(grid.for_size(ground, size), at, touching(taken, size))


def touching(squares: Collection[Point], size: int) -> set[Point]:
    """Return each top left square from which someone of this size would fill any of the squares."""
    return {one for x, y in squares for one in grid.footprint((x - size + 1, y - size + 1), size)}
