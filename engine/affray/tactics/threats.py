"""The squares that a combatant could strike in their next turn, and the ground that does harm."""

from collections.abc import Sequence
from functools import lru_cache, reduce
from math import inf
from operator import or_

from affray.battlefield.board import Board, Going, Squares
from affray.battlefield.field import Battlefield
from affray.effects import zones
from affray.effects.meaning import Meaning, meaning_of
from affray.fight.effect import Effect
from affray.fight.places import is_above
from affray.fight.speed import speed_of
from affray.fight.temperament import HOLDS, KEEPS_AWAY
from affray.language.selectors import TARGET, Selector
from affray.ruleset.doors import board_for
from affray.tactics.ratings import SHOT, Rating, Way
from affray.tactics.trials import Someone

Strikes = list[tuple[Way, Squares]]
"""Each way to do harm, the worst first, with the squares that it could reach and no worse way could."""


def strikes_of(attacker: Someone, rating: Rating, target: Someone, board: Board, in_the_way: Squares) -> Strikes:
    """The `rating` is against the `target`. Nobody can run through the squares that are `in_the_way`."""
    known = attacker.combatant
    here = board.places[known.at]
    if not here:
        return [(way, board.whole) for way in rating.ways[:1]]
    own_board, going, speed = _board_of(attacker, board), going_of(attacker), speed_in_a_fight(attacker)
    found, reached, furthest = [], 0, 0
    for way in rating.ways:
        if way.reach <= furthest or (way.reach == 1 and target.combatant.aloft and is_above(target, attacker)):
            continue
        furthest, is_close = way.reach, way.reach < SHOT
        run = 0 if is_close and KEEPS_AWAY in known.temperament else speed
        blocked = in_the_way & around(board, here, run + known.size) if is_close and not known.aloft else 0
        reach = known.reach if way.reach == 1 else way.reach
        squares = _struck(board, own_board, here, known.size, going, run, blocked, reach)
        found.append((way, squares & ~reached))
        reached |= squares
    return found


def _board_of(who: Someone, board: Board) -> Board:
    return board_for(who) if who.combatant.size > 1 or who.play.fight.field.doors else board


def going_of(who: Someone) -> Going:
    return "on foot" if who.play.rules.cannot_fly(who) else "flying"


def speed_in_a_fight(who: Someone) -> int:
    known = who.combatant
    return (
        0 if HOLDS in known.temperament else speed_of(who, True) if known.conditions else known.fly_speed or known.speed
    )


@lru_cache(maxsize=4096)
def around(board: Board, here: Squares, distance: int) -> Squares:
    return here and board.within(board.first(here), distance)


@lru_cache(maxsize=16_384)
def _struck(
    board: Board, own_board: Board, here: Squares, size: int, going: Going, run: int, blocked: Squares, reach: int
) -> Squares:
    """Sight is exact only from one square. After a run, a shot is taken to go wherever walls and doors let a bird."""
    if not run:
        return board.sight_from(board.first(here), size, reach)
    squares = sum(own_board.rings(here, going, 2 * run, board.touching(blocked, size)))
    for _ in range(size - 1):
        squares = board.grown(squares)
    for _ in range(reach):
        if (wider := squares | board.grown(squares) & ~board.blocks_sight) == squares:
            break
        squares = wider
    return squares


@lru_cache(maxsize=128)
def _regions(board: Board, going: Going) -> list[Squares]:
    """Return the parts of the map between which there is no path."""
    regions, left = [], board.walkable
    while left:
        regions.append(sum(board.rings(left & -left, going, inf)))
        left &= ~regions[-1]
    return regions


def will_come(enemy: Someone, board: Board, to: Squares) -> bool:
    """Return whether they mean to get to any of the squares, and have a way there."""
    known = enemy.combatant
    if not speed_in_a_fight(enemy) or KEEPS_AWAY in known.temperament:
        return False
    here, to = board.places[known.at], board.touching(to, known.size)
    return any(region & here and region & to for region in _regions(_board_of(enemy, board), going_of(enemy)))


def squares_of(board: Board, fighters: Sequence[Someone]) -> Squares:
    squares, places = 0, board.places
    for one in fighters:
        known = one.combatant
        squares |= places[known.at] if known.size == 1 else board.footprint(known.at, known.size)
    return squares


def hazards_of(who: Someone) -> list[tuple[Effect, Squares]]:
    """Return each zone that would act on them, and the harm that an event does in every round, with the squares.

    Nobody foresees an event that comes once.
    """
    play = who.play
    found = [(zone.effect, inside) for zone, inside in zones.known_to(who, True)] if play.fight.zones else []
    for event in play.fight.events:
        if event.when == "every round" and event.is_ready:
            found += _harm_of(meaning_of(event, play), play.fight.field)
    return found


@lru_cache(maxsize=64)
def _harm_of(event: Meaning, field: Battlefield) -> list[tuple[Effect, Squares]]:
    found = []
    for line in event.do.each:
        named = event.targets if line.names(TARGET) else line.whom
        places = [field.squares_of(part.text) for part in named.parts if part.by == "squares"]
        if places and line.command.does in ("harm", "kill"):
            alone = str(line.with_selectors(lambda one: one and Selector((TARGET,))))
            found.append((Effect("", "use", (alone,)), reduce(or_, places)))
    return found
