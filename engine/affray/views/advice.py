"""The odds beside a question's answers, as far as a seat may know them."""

import contextlib
from collections.abc import Sequence
from typing import Any

from affray.commands.dispatch import commands_of, parse
from affray.commands.reckoning import reckon_rest
from affray.errors import Refused
from affray.fight.answers import Diverged
from affray.fight.questions import Dice, Option, Question
from affray.fight.state import Fight
from affray.log.acting import perform, stage
from affray.log.history import Action, History
from affray.rules import load_rules
from affray.views.model import Advice
from affray.views.odds import odds_text, what_it_is_of
from affray.views.sight import Sight


def advise(history: History, action: Action, question: Question, sight: Sight, answers: Sequence[str]) -> Advice:
    """An answer whose odds would take too long, or that a rule would refuse, gets none."""
    if isinstance(question, Dice):
        return Advice("roll", {"roll": _of_the_rest(history, action) if sight.gm and action.parent else ""})

    def may_know(option: Option[Any]) -> bool:
        open_book = option.about is None or sight.sees_sheet(action.fight, option.about)
        return sight.gm or (open_book and not option.odds_are_secret)

    odds = dict.fromkeys(answers, "")
    for option in question.options:
        if option.answer in odds and option.odds and may_know(option):
            with contextlib.suppress(Refused):
                odds[option.answer] = odds_text(option.odds(), option.odds_are)
    return Advice(question.advised().answer if question.best and sight.gm else "", odds)


def advise_on_commands(fight: Fight, lines: Sequence[str]) -> Advice:
    """For the GM: the odds of each action that would roll at once, with no question to show them in."""
    odds = dict.fromkeys(lines, "")
    for line in lines:
        play = stage(fight, None)
        command = commands_of(play.rules).get(line)
        with contextlib.suppress(Refused):
            question = perform(play, line) if command and command.step == "combat" else None
            if isinstance(question, Dice):
                found = reckon_rest(stage(fight, None), line, ())
                odds[line] = odds_text(found, what_it_is_of(found, line))
    return Advice("", odds)


def _of_the_rest(history: History, action: Action) -> str:
    try:
        odds = reckon_rest(stage(history.fight_before(action), action.by), action.command, action.answers)
    except (Refused, Diverged):
        return ""
    if odds.hit in (0, 1) and len(odds.amounts) < 2:
        return ""
    return odds_text(odds, what_it_is_of(odds, parse(action.command, load_rules(action.fight.rules)).verb))
