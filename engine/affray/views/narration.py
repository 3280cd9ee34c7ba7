"""Turns an action's events into lines of the log, for one seat."""

from collections.abc import Sequence
from itertools import pairwise

from affray.fight.answers import Throw
from affray.fight.events import Event, Harmed, Healed, RoundBegan, Told
from affray.fight.state import Fight
from affray.history.tree import Action
from affray.views.model import Blow, Entry, Line, Roll, Span
from affray.views.visibility import Visibility, is_friendly


def narrate(events: Sequence[Event], fight: Fight, visibility: Visibility) -> tuple[Line, ...]:
    """Return the lines that the seat may see. `fight` is the state after the events."""
    named = fight if visibility.gm else fight.as_players_name_it()
    rounds = {id(heading): began.round for began, heading in pairwise(events) if isinstance(began, RoundBegan)}
    return tuple(
        _line(told, named, visibility, rounds.get(id(told))) for told in shown_lines(events, fight, visibility)
    )


def shown_throws(action: Action, visibility: Visibility) -> list[Throw]:
    """A roll with a secret modifier is not shown, since its faces and its result would give the modifier away."""
    if not visibility.gm and any(isinstance(one, Told) and one.secret_working for one in action.events):
        return []
    throws = (one for one in action.answers if isinstance(one, Throw) and not (one.counted or one.secret))
    return [one for one in throws if visibility.sees_sheet(action.fight, one.who)]


def entry_of(number: int, lines: tuple[Line, ...], action: Action, visibility: Visibility) -> Entry:
    """Return the lines with the dice and the blows that a screen may act out."""
    fight = action.fight if visibility.gm else action.fight.as_players_name_it()

    def name(who: int | None) -> str:
        return fight.combatants[who].name if who is not None and visibility.sees(fight, who) else ""

    rolls = tuple(Roll(name(one.who), one.dice, one.faces) for one in shown_throws(action, visibility))
    changes = (one for one in action.events if isinstance(one, Harmed | Healed) and one.amount and name(one.who))
    blows = (Blow(name(one.source), name(one.who), one.amount * (1 if type(one) is Healed else -1)) for one in changes)
    return Entry(number, lines, rolls, tuple(blows))


def shown_lines(events: Sequence[Event], fight: Fight, visibility: Visibility) -> list[Told]:
    told = [event for event in events if isinstance(event, Told)]
    if visibility.gm:
        return told
    own = visibility.own or frozenset()
    told = [one for one in told if not one.secret and not (one.only_for and own.isdisjoint(one.only_for))]
    sightings = [[visibility.sees(fight, word) for word in one.words if isinstance(word, int)] for one in told]
    all_hidden = any(sightings) and not any(map(any, sightings))

    def is_shown(line: Told, seen: list[bool]) -> bool:
        if not seen:
            return line.tone == "round" or line.for_all or not all_hidden
        # Players notice an attack by someone hidden, but not that someone now follows them in the order.
        return all(seen) if line.needs_all_seen else any(seen)

    return [line for line, seen in zip(told, sightings, strict=True) if is_shown(line, seen)]


def _line(told: Told, fight: Fight, visibility: Visibility, begins_round: int | None) -> Line:
    spans = [Span(word) if isinstance(word, str) else _name(word, fight, visibility) for word in told.words]
    subject = next((word for word in told.words if isinstance(word, int)), None)
    may_see = visibility.gm if told.secret_working else subject is None or visibility.sees_sheet(fight, subject)
    working = told.working if may_see else ""
    if working:
        spans += [Span(": "), Span(working, "working")]
    if told.result:
        spans += [Span(", " if working else ": "), Span(told.result, "result")]
    return Line(tuple(spans), told.rule, told.tone, begins_round)


def _name(who: int, fight: Fight, visibility: Visibility) -> Span:
    if not visibility.sees(fight, who):
        return Span("Someone")
    combatant = fight.combatants[who]
    return Span(combatant.name, "friend" if is_friendly(combatant) else "foe")
