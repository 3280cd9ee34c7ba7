"""Asks several combatants at once.

Their rules still run one after another, so the log and the result do not depend on who answers first. When one of them
must wait, each later one is tried ahead, only to find its own question and to take an answer to that.

An answer that comes early is saved with its place in the gather, and is used when its part's turn comes.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from affray.base.errors import Refused
from affray.fight.answers import Ahead, NotYet, TableAnswerer, Unanswered
from affray.fight.play import Fighter

S = TypeVar("S")
T = TypeVar("T")


def gather(fighters: Sequence[Fighter[S]], rule: Callable[[Fighter[S]], T]) -> list[T]:
    """Return `rule(one)` for each. What it asks of one must not depend on what it did for another."""
    answerer = fighters[0].play.answerer if fighters[1:] else None
    # An answerer that only watches another, or repeats its dice, has that one as `inner`.
    answerer = getattr(answerer, "inner", answerer)
    if not (isinstance(answerer, TableAnswerer) and answerer.can_gather):
        return [rule(one) for one in fighters]
    results, number = [], answerer.begin_gather()
    for place, one in enumerate(fighters, 1):
        try:
            with answerer.branch(number, one.id):
                results.append(rule(one))
        except Unanswered as stop:
            if not stop.question.asking.secret:
                stop.ahead = [_try_ahead(answerer, number, later, rule) for later in fighters[place:]]
            raise
    return results


def _try_ahead(answerer: TableAnswerer, number: int, who: Fighter[S], rule: Callable[[Fighter[S]], Any]) -> Ahead:
    play, question = who.play, None
    fight, start = play.fight, len(play.events)
    with answerer.branch(number, who.id, is_ahead=True) as branch:
        try:
            rule(who)
        except Unanswered as stop:
            question = stop.question
        except NotYet:
            pass
        except Refused as refusal:
            if refusal.stops_effects:
                raise
    events = tuple(play.events[start:]) if branch.asked else ()
    del play.events[start:]
    play.rewind(fight)
    return Ahead(who.id, question, events, branch.spot)
