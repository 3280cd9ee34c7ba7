"""The squares that enemies and events threaten. Some enemies cannot come, since they hold a post or are cut off."""

from collections.abc import Sequence
from functools import lru_cache
from math import inf

from msgspec import Struct

from affray.battlefield import areas
from affray.battlefield.board import Board, Going, Squares
from affray.effects import zones
from affray.effects.meaning import Meaning, meaning_of
from affray.fight.temperament import HOLDS, KEEPS_AWAY
from affray.tactics.ratings import SHOT, rating_of
from affray.tactics.trials import Someone

_RISK_ANYWHERE = 0.15
"""The share of an enemy's harm that counts even where they cannot reach, so that safety has a finite worth."""


class Safety(Struct, frozen=True, gc=False):
    """What a square saves, beside one where every enemy does their worst."""

    times_safer: float = 1
    """This counts only the harm that nobody takes."""
    passed_on: float = 0
    """The share of the other harm that allies take instead."""


@lru_cache(maxsize=128)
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


def _going_of(who: Someone) -> Going:
    return "on foot" if who.play.rules.cannot_fly(who) else "flying"


def ground_of(board: Board, who: Someone) -> Squares:
    """Return every square that they could ever move to."""
    known = who.combatant
    here = board.places[known.at]
    if HOLDS in known.temperament or not known.speed:
        return here
    for region in _regions(board, _going_of(who)):
        if region & here:
            return region
    return here


@lru_cache(maxsize=4096)
def _within_a_charge(board: Board, chargers: Squares, run: int, blocked: Squares) -> Squares:
    return board.grown(sum(board.rings(chargers, "on foot", run, blocked)))


def hazards_of(who: Someone, board: Board) -> Squares:
    """Return the squares that a zone harms, or an event in every round. Nobody foresees an event that comes once."""
    play = who.play
    squares = zones.hazards_for(who, in_any_turn=True) if play.fight.zones else 0
    for event in play.fight.events:
        if event.when == "every round" and event.is_ready:
            squares |= _harmed_by(meaning_of(event, play), board)
    return squares


@lru_cache(maxsize=64)
def _harmed_by(event: Meaning, board: Board) -> Squares:
    harmful = [line.whom for line in event.do.each if line.command.does in ("harm", "kill")]
    named = [*harmful, event.targets] if harmful else []
    rectangles = [part.text for one in named for part in one.parts if part.by == "squares"]
    every_square = board.each(board.whole) if rectangles else ()
    return sum(board.of(at) for at in every_square if any(areas.in_rectangle(one, at) for one in rectangles))


def never_closes_in(enemy: Someone, me: Someone) -> bool:
    return KEEPS_AWAY in enemy.combatant.temperament and not rating_of(enemy, me).shooting


def squares_of(board: Board, fighters: Sequence[Someone]) -> Squares:
    squares, places = 0, board.places
    for one in fighters:
        known = one.combatant
        squares |= places[known.at] if known.size == 1 else board.footprint(known.at, known.size)
    return squares


class Exposure:
    def __init__(self, board: Board, me: Someone, allies: Sequence[Someone], enemies: Sequence[Someone]) -> None:
        self._board, self._me, self._allies, self._enemies = board, me, allies, enemies
        self._here = here = board.places[me.combatant.at]
        is_one_region = len(_regions(board, "on foot")) == 1 and here & board.walkable
        self.kept_off = {
            one.id: ground
            for one in enemies
            if (one.combatant.temperament or not (is_one_region and one.combatant.speed))
            and (ground := board.places[one.combatant.at] if never_closes_in(one, me) else ground_of(board, one))
            and not ground & here
        }
        """For each enemy who cannot come, the squares that they can stand on."""
        # These are found when they are first needed.
        self._side: Squares = 0
        self._chargers: list[Someone] | None = None
        self._danger: Squares | None = None
        self._unready: list[Someone] | None = None

    @property
    def side(self) -> Squares:
        """The squares of their whole side."""
        if not self._side:
            self._side = squares_of(self._board, self._allies)
        return self._side

    @property
    def friends(self) -> Squares:
        """The squares of the rest of their side."""
        return self.side & ~self._here

    @property
    def chargers(self) -> list[Someone]:
        """The enemies who must come close to do their worst, and who will."""
        if self._chargers is None:
            places, me = self._board.places, self._me
            self._chargers = [
                one
                for one in self._enemies
                if (known := one.combatant).speed
                and places[known.at]
                and not (HOLDS in known.temperament or KEEPS_AWAY in known.temperament)
                and rating_of(one, me).reach < SHOT
            ]
        return self._chargers

    @property
    def danger(self) -> Squares:
        """The squares that a charger could attack in their next turn."""
        if self._danger is None:
            self._danger = 0
            for one in self.chargers:
                self._danger |= self._charge_of(one)
        return self._danger

    @property
    def unready(self) -> list[Someone]:
        """The enemies who can reach nobody in their next turn, since they are idle or still coming."""
        if self._unready is None:
            self._unready = [one for one in self._enemies if self.is_still_coming(one) or self.is_idle(one)]
        return self._unready

    @property
    def has_room_to_run(self) -> bool:
        """Whether two runs would reach a square that no charger could attack after two of theirs."""
        board, chargers = self._board, self.chargers
        run = 2 * max(one.combatant.speed for one in chargers)
        danger = _within_a_charge(board, squares_of(board, chargers), 2 * run, self.friends)
        # Rings count half squares.
        return bool(sum(board.rings(self._here, _going_of(self._me), 4 * self._me.combatant.speed)) & ~danger)

    def is_idle(self, enemy: Someone) -> bool:
        """Return whether the enemy can do nothing until someone comes to them."""
        return enemy.id in self.kept_off and not self.threatened_by(enemy) & self.side

    def is_still_coming(self, enemy: Someone) -> bool:
        """Return whether the enemy is a charger who can reach nobody in their next turn."""
        return enemy in self.chargers and not self._charge_of(enemy) & self.side

    def will_come(self, enemy: Someone) -> bool:
        """Return whether the enemy is a charger who has nobody else to attack."""
        return enemy in self.chargers and not self._charge_of(enemy) & self.friends

    def guarded(self, target: Someone | None) -> Squares:
        """Return the squares that would give a blow to an idle enemy, other than the target."""
        squares = 0
        for enemy in self._enemies:
            if enemy is not target and self.is_idle(enemy) and rating_of(enemy, self._me).reach < SHOT:
                squares |= self.threatened_by(enemy)
        return squares

    def threatened_by(self, enemy: Someone) -> Squares:
        """Return the squares that a charger, or an enemy who cannot come, could attack in their next turn."""
        if enemy.id not in self.kept_off:
            return self._charge_of(enemy)
        reach = max([way.reach for way in rating_of(enemy, self._me).ways], default=0)
        return _within_reach(self._board, self.kept_off[enemy.id], reach)

    def _charge_of(self, enemy: Someone) -> Squares:
        known = enemy.combatant
        return _within_a_charge(self._board, self._board.places[known.at], 2 * known.speed, self.friends)

    def safest(self, enemy: Someone, among: Squares) -> tuple[Squares, float]:
        """Return the squares where the enemy could do least in their next turn, and the harm they could do there."""
        board = self._board
        for way in rating_of(enemy, self._me).ways:
            if enemy.id in self.kept_off:
                threatened = _within_reach(board, self.kept_off[enemy.id], way.reach)
            elif way.reach < SHOT and board.places[enemy.combatant.at]:
                threatened = self._charge_of(enemy)
            else:
                threatened = board.whole
            if not among & ~threatened:
                return among, way.harm
            among &= ~threatened
        return among, 0

    def clear_of_the_worst(self, among: Squares, enemies: Sequence[Someone]) -> Squares:
        """Return the squares that avoid what can be avoided of these enemies, the most harmful first."""
        for enemy in sorted(enemies, key=lambda one: -rating_of(one, self._me).harm):
            among = self.safest(enemy, among)[0]
        return among

    def safety(self, among: Squares) -> Safety:
        """Return the safety of the best of the squares."""
        worst, avoided, passed_on, board = 0.0, 0.0, 0.0, self._board
        for enemy in self._enemies:
            most = rating_of(enemy, self._me).harm
            among, least = self.safest(enemy, among)
            worst += most
            if least == most:
                continue
            if any(self.safest(enemy, board.of(at))[1] == most for at in board.each(self.friends)):
                passed_on += most - least
            else:
                avoided += most - least
        return Safety(_times_safer(avoided, worst), passed_on / (worst - avoided) if passed_on else 0)

    @property
    def safety_without_chargers(self) -> float:
        avoided = sum(rating_of(one, self._me).harm for one in self.chargers)
        return _times_safer(avoided, sum(rating_of(one, self._me).harm for one in self._enemies))


def _times_safer(avoided: float, worst: float) -> float:
    return (1 + _RISK_ANYWHERE) / (1 - avoided / worst + _RISK_ANYWHERE) if worst else 1
