"""An action's events as lines of the log, for one seat."""

from collections.abc import Sequence

from affray.fight.events import Event, Told
from affray.fight.state import Fight
from affray.views.model import Line, Span
from affray.views.sight import Sight, is_friendly

_OF_THE_ORDER = ("T2", "T5")


def narrate(events: Sequence[Event], fight: Fight, sight: Sight) -> tuple[Line, ...]:
    """`fight` is as the events left it."""
    named = fight if sight.gm else fight.as_players_name_it()
    return tuple(_line(told, named, sight) for told in shown_lines(events, fight, sight))


def shown_lines(events: Sequence[Event], fight: Fight, sight: Sight) -> list[Told]:
    told = [event for event in events if isinstance(event, Told)]
    if sight.gm:
        return told
    told = [one for one in told if not one.secret]
    sightings = [[sight.sees(fight, word) for word in one.words if isinstance(word, int)] for one in told]
    all_hidden = any(sightings) and not any(map(any, sightings))

    def is_shown(line: Told, seen: list[bool]) -> bool:
        if not seen:
            return line.tone == "round" or not all_hidden
        # An unseen attacker is felt, but nobody notices whom they follow in the order.
        return all(seen) if line.rule in _OF_THE_ORDER else any(seen)

    return [line for line, seen in zip(told, sightings, strict=True) if is_shown(line, seen)]


def _line(told: Told, fight: Fight, sight: Sight) -> Line:
    spans = [Span(word) if isinstance(word, str) else _name(word, fight, sight) for word in told.words]
    subject = next((word for word in told.words if isinstance(word, int)), None)
    may_see = sight.gm if told.secret_working else subject is None or sight.sees_sheet(fight, subject)
    working = told.working if may_see else ""
    if working:
        spans += [Span(": "), Span(working, "working")]
    if told.result:
        spans += [Span(", " if working else ": "), Span(told.result, "result")]
    return Line(tuple(spans), told.rule, told.tone)


def _name(who: int, fight: Fight, sight: Sight) -> Span:
    if not sight.sees(fight, who):
        return Span("Someone")
    combatant = fight.combatants[who]
    return Span(combatant.name, "friend" if is_friendly(combatant) else "foe")
