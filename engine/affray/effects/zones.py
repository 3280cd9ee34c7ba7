"""P6: leaving a zone, and finding whom it acts on."""

from collections.abc import Iterable, Sequence
from typing import Any

from affray.base import limits
from affray.base.errors import Refused
from affray.battlefield import grid
from affray.battlefield.board import Squares
from affray.battlefield.grid import Point
from affray.effects import aiming
from affray.effects.meaning import meaning_of
from affray.fight import conditions
from affray.fight.effect import Effect
from affray.fight.events import ZoneSet
from affray.fight.perception import Perception, is_in_the_partys_sight
from affray.fight.play import Fighter, Play
from affray.fight.state import Until, Zone
from affray.language.condition_text import FOR_THE_FIGHT, read_condition
from affray.language.durations import WORDS_FOR_THE_BEARER, timed

Someone = Fighter[Any]


def leave(effect: Effect, bearer: Someone, squares: Iterable[Point] | None, caught: Sequence[Someone]) -> None:
    """Leave the effect's zone, if it has one. It is about to act on those `caught`, which counts for this turn."""
    play = bearer.play
    if not effect.lasts:
        return
    if squares is None:
        play.tell("P6", f"With no map, {effect.name} leaves no zone", tone="note", secret=True)
        return
    written = read_condition("x" if effect.lasts == FOR_THE_FIGHT else f"x {effect.lasts}", ())
    until = timed(play, written, dict.fromkeys(WORDS_FOR_THE_BEARER, bearer)).until
    zone = add(play, effect, squares, bearer, until)
    for one in caught:
        one.mark(mark_of(zone))


def add(play: Play[Any], effect: Effect, squares: Iterable[Point], bearer: Someone | None, until: Until | None) -> Zone:
    zones = play.fight.zones
    if len(zones) >= limits.ZONES and not bearer:
        raise Refused(f"A fight is limited to {limits.ZONES} zones; `zone off NAME` ends one")
    if len(zones) >= limits.ZONES:
        conditions.end_zone(play, zones[0])
    number = max((one.number for one in zones), default=0) + 1
    zone = Zone(number, effect, tuple(map(grid.square, squares)), bearer.id if bearer else None, until)
    play.emit(ZoneSet(len(play.fight.zones), zone))
    if play.narrating:
        lasting = conditions.duration(zone, play.fight, lambda anchor: not play.fighters[anchor].is_secret)
        is_secret = effect.secret or not is_in_the_partys_sight(play.fight, zone.squares)
        play.tell("P6", f"The zone {effect.name} begins", result=lasting, tone="note", secret=is_secret)
    return zone


def mark_of(zone: Zone) -> str:
    return f"zone {zone.number}"


def squares_of(play: Play[Any], zone: Zone) -> Squares:
    places = play.fight.field.board.places if play.fight.map else None
    return sum([places[at] for at in zone.squares]) if places is not None else 0


def bearer_of(play: Play[Any], zone: Zone) -> Someone | None:
    return None if zone.bearer is None else play.fighters[zone.bearer]


def would_act_on(zone: Zone, who: Someone, in_any_turn: bool = False) -> bool:
    effect, play, has_acted = zone.effect, who.play, who.has_mark(mark_of(zone)) and not in_any_turn
    if not (effect.lines or effect.has_test) or who.state not in ("up", "down") or has_acted:
        return False
    return not effect.targets or who in aiming.named_targets(play, effect, bearer_of(play, zone))


def known_to(who: Someone, in_any_turn: bool = False) -> list[tuple[Zone, Squares]]:
    """Return each zone that would act on them, with the squares of it that they know of."""
    play, side = who.play, who.combatant.side
    seen = Perception(play.fight, side).squares if play.fight.field.fog else -1
    known = (one for one in play.fight.zones if not (one.effect.secret and (who.is_hero or play.by_a_player)))
    return [(zone, squares_of(play, zone) & seen) for zone in known if would_act_on(zone, who, in_any_turn)]


def hazards_for(who: Someone) -> Squares:
    squares = 0
    for zone, inside in known_to(who, False):
        if zone.effect.has_test or not meaning_of(zone.effect, who.play).helps:
            squares |= inside
    return squares
