"""Finds the effects that a stretch of an action has set off."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from affray.base.errors import Refused
from affray.battlefield import areas, grid
from affray.battlefield.field import Battlefield
from affray.battlefield.grid import Point
from affray.effects.meaning import read_targets
from affray.fight.context import RunningEffect
from affray.fight.effect import Effect, When
from affray.fight.events import CombatantChanged, DoorSet, Event, Harmed, Hit
from affray.fight.play import Fighter, Play
from affray.fight.state import Condition, Fight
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

    @property
    def identity(self) -> tuple[object, ...]:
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
        if type(event) is Harmed and of_combatant(play.fighters[event.who], "hurt"):
            return True
        if type(event) is Hit and of_combatant(play.fighters[event.source], "hit"):
            return True
        if type(event) is DoorSet and event.is_open:
            return True
        if type(event) is CombatantChanged and (
            "state" in event.values or ("at" in event.values and traps_of(play.fight))
        ):
            return True
    return False


def of_hits(play: Play[Any], events: Sequence[Event]) -> list[Trigger]:
    hit: dict[int, dict[int, Someone]] = {}
    for event in events:
        if type(event) is Hit:
            hit.setdefault(event.source, {})[event.who] = play.fighters[event.who]
    return [one for who, struck in hit.items() for one in of_combatant(play.fighters[who], "hit", [*struck.values()])]


def of_changes(play: Play[Any], before: Fight, events: Sequence[Event]) -> list[Trigger]:
    """Return what is set off by doors, harm, falls and moves. `events` led from `before` to the present."""
    found = list(_of_doors(play, before, events))
    causes: dict[int, list[Someone]] = {}
    for harm in harms(events):
        source = [] if harm.source in (None, harm.who) else [play.fighters[harm.source or 0]]
        causes[harm.who] = source or causes.get(harm.who, [])
    for who, source in causes.items():
        found += of_combatant(play.fighters[who], "hurt", source)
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
    for place, event in enumerate(play.fight.events):
        if event.is_ready and event.when == "enter":
            found += (Trigger(event, None, [one], place=place) for one in _entering(play, event, before, changed))
        elif event.is_ready and fallen and event.when in ("falls", "half fall") and _have_fallen(play, event, fallen):
            found.append(Trigger(event, None, fallen, place=place))
    return found


def _of_doors(play: Play[Any], before: Fight, events: Sequence[Event]) -> Iterator[Trigger]:
    for change in events:
        if type(change) is DoorSet and change.is_open and before.field.sign(change.door.at) != grid.OPEN_DOOR:
            opener = [] if change.source is None else [play.fighters[change.source]]
            for place, event in enumerate(play.fight.events):
                if event.is_ready and event.when == "opens" and event.squares == change.door.at:
                    yield Trigger(event, None, opener, place=place)


def harms(events: Sequence[Event]) -> list[Harmed]:
    return [event for event in events if type(event) is Harmed and event.amount]


def traps_of(fight: Fight) -> list[Effect]:
    return [one for one in fight.events if one.when == "enter" and one.is_ready]


def first_trap(mover: Someone, path: Sequence[Point]) -> Point | None:
    """E5: return the first square of the path that sets an event off."""
    fight = mover.play.fight
    traps, field = traps_of(fight), fight.field
    doors = [one.squares for one in fight.events if one.when == "opens" and one.is_ready]
    closed = [grid.point(at) for at in doors if field.sign(at) == grid.CLOSED_DOOR]
    for start, end in zip((grid.point(mover.combatant.at or "a1"), *path), path, strict=False):
        if end in closed or any(_enters(field, trap, start, end) and _watches(trap, mover) for trap in traps):
            return end
    return None


def _enters(field: Battlefield, event: Effect, start: Point, end: Point) -> bool:
    rectangles = field.rectangles_of(event.squares)
    is_in, was_in = (any(areas.in_rectangle(one, at) for one in rectangles) for at in (end, start))
    return is_in and not was_in


def _entering(play: Play[Any], event: Effect, before: Fight, changed: Sequence[CombatantChanged]) -> Iterator[Someone]:
    squares: dict[int, str | None] = {}
    for change in changed:
        if end := change.values.get("at"):
            mover, start = play.fighters[change.who], squares.get(change.who, before.combatants[change.who].at)
            squares[change.who] = end
            is_here = mover.state in ("up", "down")
            has_entered = start and _enters(play.fight.field, event, grid.point(start), grid.point(end))
            if is_here and has_entered and _watches(event, mover):
                yield mover


def _watches(event: Effect, mover: Someone) -> bool:
    return not event.watched or mover in watched_by(mover.play, event)


def _have_fallen(play: Play[Any], event: Effect, fallen: Sequence[Someone]) -> bool:
    """Someone who has fled counts as fallen, and someone who is still to arrive does not."""
    watched = watched_by(play, event)
    gone = sum(one.state != "up" and not one.combatant.arrives for one in watched)
    is_enough = gone == len(watched) if event.when == "falls" else 2 * gone >= len(watched)
    return is_enough and any(one in watched for one in fallen)


def watched_by(play: Play[Any], event: Effect) -> list[Someone]:
    """Return those whom an event's `when` names. Someone who has been renamed still answers to their first name."""
    fight = play.fight
    with play.within(effect=RunningEffect(event.name, None, {}), unseen=frozenset()), contextlib.suppress(Refused):
        return read_targets(event.watched, effect_scope(play)).all(play, with_fallen=True, with_unaware=True)
    as_they_came = Play(play.rules, replace(fight, combatants=fight.arrivals), play.answerer, "trial")
    with contextlib.suppress(Refused):
        return [play.fighters[one.id] for one in Words(event.watched).fighters(as_they_came, with_fallen=True)]
    return []
