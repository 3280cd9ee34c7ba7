"""Finds the effects that a stretch of an action has set off.

Turns and rounds call the dispatcher. Hits, harm, falls and moves do not: they are read here from the events of a
finished command. So a plug-in sets effects off without knowing of them, and only a reaction interrupts a rule half way.
"""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from affray.base.errors import Refused
from affray.base.text import fold
from affray.battlefield import grid
from affray.battlefield.board import Squares
from affray.battlefield.grid import Point
from affray.effects import ifs, zones
from affray.effects.meaning import read_targets
from affray.fight.context import Moment, RunningEffect
from affray.fight.effect import Effect, When
from affray.fight.events import CombatantChanged, DoorSet, Event, Harmed, Hit
from affray.fight.health import is_badly_hurt
from affray.fight.places import footprint, is_within
from affray.fight.play import Fighter, Play
from affray.fight.state import Condition, Fight, Zone
from affray.language.scope import effect_scope
from affray.language.words import Words

Someone = Fighter[Any]
_FALLEN = ("down", "dead")
_MAY_SET_OFF = {Harmed, Hit, CombatantChanged, DoorSet}


class Trigger(Struct, frozen=True):
    """An effect that is about to act."""

    effect: Effect
    bearer: Someone | None = None
    """None for an event."""
    about: Sequence[Someone] | None = None
    """Whom it hit, who hurt it, or who entered. It is None if nothing of the kind set it off."""
    condition: Condition | None = None
    place: int = 0
    """An event's place among the fight's events."""
    zone: Zone | None = None
    moment: Moment | None = None
    is_for_a_fall: bool = False
    occasion: ifs.Occasion = ifs.NOTHING

    @property
    def identity(self) -> tuple[object, ...]:
        if self.zone:
            return "zone", self.zone.number, *(one.id for one in self.about or ())
        return (self.bearer.id, self.effect.name, self.condition is None) if self.bearer else (self.place,)


def of_combatant(bearer: Someone, when: When, about: Sequence[Someone] | None = None) -> list[Trigger]:
    """E2: their conditions come first, oldest first, and then their specials."""
    one, fight = bearer.combatant, bearer.play.fight
    found: list[Trigger] = []
    for held in one.conditions:
        if (defined := fight.definition_of(held)) and defined.when == when:
            found.append(Trigger(defined, bearer, about, held))
    for effect in one.specials:
        if effect.when == when:
            found.append(Trigger(effect, bearer, about))
    for item in one.items:
        if item.special and item.special.when == when:
            found.append(Trigger(item.special, bearer, about))
    return found


def effects_on(who: Someone) -> list[Effect]:
    """Return what their conditions do, and their specials."""
    return [*filter(None, map(who.play.fight.definition_of, who.combatant.conditions)), *who.combatant.effects]


def of_zones(who: Someone, was_in: Squares = 0) -> list[Trigger]:
    """P6: return the zones that they are in, but for any that touches the squares that they `was_in`."""
    play, found = who.play, []
    for zone in play.fight.zones:
        squares = zones.squares_of(play, zone)
        # With no turns to count by, a zone acts only as they cross its edge.
        if squares & footprint(who) and (play.fight.has_turns or not squares & was_in):
            found.append(Trigger(zone.effect, zones.bearer_of(play, zone), [who], zone=zone))
    return found


def of_round(fight: Fight) -> list[Trigger]:
    """An event whose round the GM has jumped over fires as the next one starts."""
    return [
        Trigger(event, place=place)
        for place, event in enumerate(fight.events)
        if event.is_ready and (event.when == "every round" or (event.when == "round" and event.round <= fight.round))
    ]


def may_set_off(play: Play[Any], events: Sequence[Event]) -> bool:
    """Return False if these events surely set nothing off. Most do not, and this is quick to tell."""
    for event in events:
        if type(event) not in _MAY_SET_OFF:
            continue
        if type(event) is Harmed and ("half" in play.fight.features or of_combatant(play.fighters[event.who], "hurt")):
            return True
        if type(event) is Hit and of_combatant(play.fighters[event.source], "hit"):
            return True
        if type(event) is DoorSet and event.is_open:
            return True
        if type(event) is CombatantChanged and (
            "state" in event.values or ("at" in event.values and (play.fight.zones or traps_of(play.fight)))
        ):
            return True
    return False


def of_hits(play: Play[Any], events: Sequence[Event]) -> list[Trigger]:
    hits: dict[int, list[Hit]] = {}
    for event in events:
        if type(event) is Hit:
            hits.setdefault(event.source, []).append(event)
    found = []
    for who, theirs in hits.items():
        bearer = play.fighters[who]
        for trigger in of_combatant(bearer, "hit"):
            struck = dict.fromkeys(play.fighters[hit.who] for hit in theirs if _is_with(hit, trigger.effect))
            found += [replace(trigger, about=[*struck])] if struck else []
    return found


def _is_with(hit: Hit, effect: Effect) -> bool:
    return not effect.only_with or fold(effect.only_with) == fold(hit.weapon)


def of_those_near(starter: Someone) -> list[Trigger]:
    others = (one for one in starter.play.everyone() if one is not starter)
    found = (trigger for one in others for trigger in of_combatant(one, "turn starts nearby", [starter]))
    return [one for one in found if one.bearer and is_within(one.bearer, starter, one.effect.range or 1)]


def as_set_off(trigger: Trigger, events: Sequence[Event]) -> Trigger | None:
    """Return the trigger with what its blow has done so far. A `hit` keeps only the targets for whom its `if` holds."""
    bearer, effect = trigger.bearer, trigger.effect
    if bearer is None or not (effect.only_if or any("{" in text for text in (*effect.lines, effect.resist))):
        return trigger
    if effect.when != "hit":
        return replace(trigger, occasion=ifs.what_befell(bearer, events))
    about = [one for one in trigger.about or () if ifs.all_hold(effect, bearer, one, ifs.what_befell(one, events))]
    return replace(trigger, about=about, occasion=ifs.what_befell(about[0], events)) if about else None


def note_what_is_stopped(play: Play[Any], events: Sequence[Event]) -> None:
    for harm in events:
        if type(harm) is Harmed and harm.kind and harm.amount:
            who = play.fighters[harm.who]
            stopped = [one.name for one in effects_on(who) if harm.kind in one.stopped_by]
            if stopped and set(stopped) - set(who.combatant.stopped):
                who.update(stopped=tuple(dict.fromkeys((*who.combatant.stopped, *stopped))))


def of_changes(play: Play[Any], before: Fight, events: Sequence[Event]) -> list[Trigger]:
    """Return what is set off by doors, harm, falls and moves. `events` led from `before` to the present."""
    found = list(_of_doors(play, before, events))
    causes: dict[int, list[Someone]] = {}
    for harm in harms(events):
        source = [] if harm.source in (None, harm.who) else [play.fighters[harm.source or 0]]
        causes[harm.who] = source or causes.get(harm.who, [])
    for who, source in causes.items():
        hurt, kinds = play.fighters[who], {harm.kind for harm in harms(events) if harm.who == who}
        found += (
            one for one in of_combatant(hurt, "hurt", source) if not one.effect.kinds or kinds & {*one.effect.kinds}
        )
        if "half" in play.fight.features and is_badly_hurt(hurt):
            found += of_combatant(hurt, "half", source)
    changed = [one for one in events if type(one) is CombatantChanged and one.who < len(before.combatants)]
    if not changed:
        return found
    fallen = [
        play.fighters[who]
        for who in dict.fromkeys([one.who for one in changed])
        if play.fighters[who].state in _FALLEN and before.combatants[who].state not in _FALLEN
    ]
    for fighter in fallen:
        found += of_combatant(fighter, "falls", causes.get(fighter.id, []))
    for who in dict.fromkeys(one.who for one in changed if "at" in one.values) if play.fight.zones else ():
        was = before.combatants[who]
        found += (
            of_zones(play.fighters[who], play.fight.field.board.footprint(was.at, was.size)) if play.fight.map else ()
        )
    for place, event in enumerate(play.fight.events):
        if event.is_ready and event.when == "enter":
            found += (Trigger(event, None, [one], place=place) for one in _entering(play, event, before, changed))
        elif event.is_ready and fallen and event.when in ("falls", "half fall") and have_fallen(play, event, fallen):
            found.append(Trigger(event, None, fallen, place=place, is_for_a_fall=True))
    return found


def doors_opened(play: Play[Any], before: Fight, events: Sequence[Event]) -> Iterator[tuple[str, Someone | None]]:
    """Yield each door's square, with who opened it."""
    for change in events:
        if type(change) is DoorSet and change.is_open and before.field.sign(change.door.at) != grid.OPEN_DOOR:
            yield change.door.at, None if change.source is None else play.fighters[change.source]


def _of_doors(play: Play[Any], before: Fight, events: Sequence[Event]) -> Iterator[Trigger]:
    for square, opener in doors_opened(play, before, events):
        for place, event in enumerate(play.fight.events):
            if event.is_ready and event.when == "opens" and event.squares == square:
                yield Trigger(event, None, [opener] if opener else [], place=place)


def harms(events: Sequence[Event]) -> list[Harmed]:
    return [event for event in events if type(event) is Harmed and event.amount]


def traps_of(fight: Fight) -> list[Effect]:
    return [one for one in fight.events if one.when == "enter" and one.is_ready]


def first_trap(mover: Someone, path: Sequence[Point]) -> Point | None:
    """E5: return the first square of the path that sets an event off."""
    fight = mover.play.fight
    traps, field, size = traps_of(fight), fight.field, mover.combatant.size
    doors = [one.squares for one in fight.events if one.when == "opens" and one.is_ready]
    closed = [grid.point(at) for at in doors if field.sign(at) == grid.CLOSED_DOOR]
    for start, end in zip((grid.point(mover.combatant.at or "a1"), *path), path, strict=False):
        is_at_a_door = closed and any(at in closed for at in grid.footprint(end, size))
        if is_at_a_door or any(_enters(mover, trap, start, end) and _watches(trap, mover) for trap in traps):
            return end
    return None


def _enters(mover: Someone, event: Effect, start: Point, end: Point) -> bool:
    """P7: someone aloft springs no trap, but does enter a room."""
    field, one = mover.play.fight.field, mover.combatant
    if one.aloft and not field.room_named(event.squares):
        return False
    squares = field.squares_of(event.squares)
    is_in, was_in = (squares and squares & field.board.footprint(grid.square(at), one.size) for at in (end, start))
    return bool(is_in) and not was_in


def _entering(play: Play[Any], event: Effect, before: Fight, changed: Sequence[CombatantChanged]) -> Iterator[Someone]:
    squares: dict[int, str | None] = {}
    for change in changed:
        if end := change.values.get("at"):
            mover, start = play.fighters[change.who], squares.get(change.who, before.combatants[change.who].at)
            squares[change.who] = end
            is_here = mover.state in ("up", "down")
            has_entered = start and _enters(mover, event, grid.point(start), grid.point(end))
            if is_here and has_entered and _watches(event, mover):
                yield mover


def _watches(event: Effect, mover: Someone) -> bool:
    return not event.watched or mover in watched_by(mover.play, event)


def have_fallen(play: Play[Any], event: Effect, fallen: Sequence[Someone]) -> bool:
    """Someone who has fled counts as fallen, and someone who is still to arrive does not."""
    watched = watched_by(play, event)
    gone = sum(one.state != "up" and not one.combatant.arrives for one in watched)
    is_enough = gone == len(watched) if event.when == "falls" else 2 * gone >= len(watched)
    return is_enough and any(one in watched and one.state in _FALLEN for one in fallen)


def watched_by(play: Play[Any], event: Effect) -> list[Someone]:
    """Return those whom an event's `when` names. Someone who has been renamed still answers to their first name."""
    fight = play.fight
    with play.within(effect=RunningEffect(event.name, None, {}), unseen=frozenset()), contextlib.suppress(Refused):
        return read_targets(event.watched, effect_scope(play)).all(play, with_fallen=True, with_unaware=True)
    as_they_came = Play(play.rules, replace(fight, combatants=fight.arrivals), play.answerer, "trial")
    with contextlib.suppress(Refused):
        return [play.fighters[one.id] for one in Words(event.watched).fighters(as_they_came, with_fallen=True)]
    return []
