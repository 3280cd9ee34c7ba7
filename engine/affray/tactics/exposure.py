"""The squares that enemies and events threaten. Some enemies cannot come, since they hold a post or are cut off."""

from collections.abc import Sequence
from functools import lru_cache
from math import inf

from affray.effects.lines import verb_of
from affray.fight import areas
from affray.fight.board import Board, Going, Squares
from affray.fight.state import Fight
from affray.fight.temperament import HOLDS, KEEPS_AWAY
from affray.tactics.ratings import SHOT, Someone, rating_of

_RISK_ANYWHERE = 0.15
"""The share of an enemy's harm that counts even where they cannot reach, so that safety has a finite worth."""
_WITH_OTHER_TARGETS = 1 / 3
"""The share of the gain from keeping away from an enemy, if that enemy can attack an ally instead."""


@lru_cache(maxsize=8)
def _regions(board: Board, going: Going) -> list[Squares]:
    """Return the parts of the map between which there is no path."""
    regions, left = [], board.walkable
    while left:
        regions.append(sum(board.rings(left & -left, going, inf)))
        left &= ~regions[-1]
    return regions


@lru_cache(maxsize=1024)
def _within_reach(board: Board, ground: Squares, reach: int) -> Squares:
    """Walls are allowed for only around a single square. From a whole region, few squares are out of sight."""
    if ground.bit_count() == 1:
        at = board.first(ground)
        return board.in_reach_of(at, reach, board.within(at, reach))
    for _ in range(reach):
        if (wider := board.grown(ground)) == ground:
            break
        ground = wider
    return ground


def ground_of(board: Board, who: Someone) -> Squares:
    """Return every square that they could ever move to."""
    known = who.combatant
    here = board.places[known.at]
    if HOLDS in known.temperament or not known.speed:
        return here
    for region in _regions(board, "on foot" if who.play.rules.cannot_fly(who) else "flying"):
        if region & here:
            return region
    return here


@lru_cache(maxsize=4096)
def within_a_charge(board: Board, chargers: Squares, run: int, blocked: Squares) -> Squares:
    return board.grown(sum(board.rings(chargers, "on foot", run, blocked)))


def hazards_of(fight: Fight, board: Board) -> Squares:
    """Return the squares that an event harms in every round. Nobody foresees a trap, or an event that comes once."""
    squares = 0
    for event in fight.events:
        if event.when == "every round" and event.is_ready:
            squares |= _harmed_by(event.do, event.targets, board)
    return squares


@lru_cache(maxsize=64)
def _harmed_by(lines: tuple[str, ...], targets: str, board: Board) -> Squares:
    harmful = [line for line in lines if verb_of(line) in ("damage", "kill")]
    words = " ".join((*harmful, targets if harmful else "")).lower().replace("–", "-").replace(",", " ").split()
    rectangles = list(filter(areas.is_rectangle, words))
    every_square = board.each(board.whole) if rectangles else ()
    return sum(board.of(at) for at in every_square if any(areas.in_rectangle(one, at) for one in rectangles))


def _never_closes_in(enemy: Someone, me: Someone) -> bool:
    return KEEPS_AWAY in enemy.combatant.temperament and not rating_of(enemy, me).shooting


class Exposure:
    def __init__(self, board: Board, me: Someone, enemies: Sequence[Someone]) -> None:
        self._board, self._me = board, me
        here = board.places[me.combatant.at]
        is_one_region = len(_regions(board, "on foot")) == 1 and here & board.walkable
        self.kept_off = {
            one.id: ground
            for one in enemies
            if (one.combatant.temperament or not (is_one_region and one.combatant.speed))
            and (ground := board.places[one.combatant.at] if _never_closes_in(one, me) else ground_of(board, one))
            and not ground & here
        }
        """For each enemy who cannot come, the squares that they can stand on."""

    def threatened_by(self, enemy: Someone) -> Squares:
        reach = max([way.reach for way in rating_of(enemy, self._me).ways], default=0)
        return _within_reach(self._board, self.kept_off[enemy.id], reach)

    def safest(self, enemy: Someone, among: Squares, blocked: Squares) -> tuple[Squares, float]:
        """Return the squares where the enemy could do least in their next turn, and the harm they could do there."""
        board, known = self._board, enemy.combatant
        for way in rating_of(enemy, self._me).ways:
            if enemy.id in self.kept_off:
                threatened = _within_reach(board, self.kept_off[enemy.id], way.reach)
            elif way.reach < SHOT and (at := board.places[known.at]):
                threatened = within_a_charge(board, at, 2 * known.speed, blocked)
            else:
                threatened = board.whole
            if not among & ~threatened:
                return among, way.harm
            among &= ~threatened
        return among, 0

    def safety(self, among: Squares, enemies: Sequence[Someone], allies: Squares) -> float:
        """Return how many times safer the best of the squares is, than one where every enemy does their worst."""
        worst = avoided = 0.0
        for enemy in enemies:
            most = rating_of(enemy, self._me).harm
            among, least = self.safest(enemy, among, allies)
            worst += most
            if least < most:
                is_busy = any(
                    self.safest(enemy, self._board.of(at), allies)[1] == most for at in self._board.each(allies)
                )
                avoided += (most - least) * (_WITH_OTHER_TARGETS if is_busy else 1)
        return (1 + _RISK_ANYWHERE) / (1 - avoided / worst + _RISK_ANYWHERE) if worst else 1
