"""An action's events as lines of the log, for one seat."""

from affray.fight.events import Told
from affray.fight.state import Fight
from affray.log.history import Action
from affray.views.model import Line, Span
from affray.views.sight import Sight, is_friendly


def narrate(action: Action, sight: Sight) -> tuple[Line, ...]:
    told = (event for event in action.events if isinstance(event, Told))
    return tuple(_line(event, action.fight, sight) for event in told if _is_shown(event, action.fight, sight))


def _is_shown(told: Told, fight: Fight, sight: Sight) -> bool:
    if sight.gm:
        return True
    named = [word for word in told.words if isinstance(word, int)]
    return not told.secret and (not named or any(sight.sees(fight, who) for who in named))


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
