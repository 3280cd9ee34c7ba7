"""Runs an action against the history, and makes the record of what it did. Nothing here changes anything."""

from typing import Any

from affray.commands.dispatch import run_line
from affray.errors import Refused
from affray.fight.answers import Answer, Diverged, Roller, TableAnswerer, Unanswered
from affray.fight.dice import DiceMode
from affray.fight.events import Event
from affray.fight.play import Play
from affray.fight.questions import Choice, Question
from affray.fight.state import Fight
from affray.log.history import Action, History
from affray.log.records import Played
from affray.rules import load_rules

_STALE = "This action was begun under rules that have since been corrected; `cancel` it and play it again"


def begin(history: History, command: str) -> Played:
    fight, drawn = (history.head.fight, history.head.drawn) if history.line else (history.opening, 0)
    events, given, question = _run(history, fight, command, (), None, drawn, history.dice)
    return Played(history.length + 1, command, given, events, question is not None)


def answer(history: History, reply: str) -> Played:
    """Run the unfinished action again from its start, one answer further."""
    action = history.head
    already, question = _so_far(history, action)
    if question is None:
        raise Refused(_STALE)
    before = history.fight_before(action)
    events, given, question = _run(history, before, action.command, action.answers, reply, action.drawn, history.dice)
    return Played(history.length + 1, None, given, events[already:], question is not None)


def open_question(history: History, action: Action) -> Question | None:
    if not action.asking:
        return None
    return _so_far(history, action)[1] or Choice(action.fight.turn or 0, _STALE, "", (), "cancel")


def _so_far(history: History, action: Action) -> tuple[int, Question | None]:
    """How many events the recorded answers make under today's rules, and the question that they lead to."""
    try:
        events, _, question = _run(history, history.fight_before(action), action.command, action.answers)
    except (Diverged, Refused):
        return 0, None
    return len(events), question


def _run(
    history: History,
    fight: Fight,
    command: str,
    recorded: tuple[Answer, ...],
    reply: str | None = None,
    drawn: int = 0,
    dice: DiceMode | None = None,
) -> tuple[tuple[Event, ...], tuple[Answer, ...], Question | None]:
    """With no `dice`, the app answers nothing for anyone."""

    def app_rolls_for(who: int) -> bool:
        asked = play.fight.combatants[who]
        return dice is not None and (dice == "auto" or asked.auto or (dice == "heroes" and not asked.hero))

    def app_chooses_for(who: int) -> bool:
        # What they do on purpose is still the GM's to say.
        return dice is not None and play.fight.combatants[who].auto and play.acting not in (None, who)

    answerer = TableAnswerer(recorded, reply, Roller(history.header.seed, drawn, app_rolls_for, app_chooses_for))
    play: Play[Any] = Play(load_rules(history.header.encounter.rules), fight, answerer)
    question = None
    try:
        run_line(play, command)
    except Unanswered as unanswered:
        question = unanswered.question
    return tuple(play.events), tuple(answerer.given), question
