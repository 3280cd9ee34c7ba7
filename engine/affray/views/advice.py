"""The odds beside a question's answers, as far as a seat may know them."""

import contextlib
from collections.abc import Sequence
from typing import Any

from affray.base.errors import Refused
from affray.commands.dispatch import commands_of, parse
from affray.commands.odds import odds_of_the_rest
from affray.fight.answers import Diverged
from affray.fight.questions import Dice, Option, Question
from affray.fight.state import Fight
from affray.history.run_action import perform, play_for
from affray.history.tree import Action, History
from affray.ruleset.protocol import rules_of
from affray.ruleset.registry import load_rules
from affray.views.model import Advice
from affray.views.odds import odds_text, what_it_is_of
from affray.views.visibility import Visibility


def advise(
    history: History, action: Action, question: Question, visibility: Visibility, answers: Sequence[str]
) -> Advice:
    """An answer whose odds would take too long, or that a rule would refuse, gets none."""
    if isinstance(question, Dice):
        return Advice("roll", {"roll": _of_the_rest(history, action) if visibility.gm and action.parent else ""})

    def may_know(option: Option[Any]) -> bool:
        open_book = option.about is None or visibility.sees_sheet(action.fight, option.about)
        return visibility.gm or (open_book and not option.odds_are_secret)

    odds = dict.fromkeys(answers, "")
    for option in question.options:
        if option.answer in odds and option.odds and may_know(option):
            with contextlib.suppress(Refused):
                odds[option.answer] = odds_text(option.odds(), option.odds_are)
    return Advice(question.advised().answer if question.best and visibility.gm else "", odds)


def advise_on_commands(fight: Fight, lines: Sequence[str]) -> Advice:
    """For the GM: the odds of each action that would roll at once, with no question to show them in."""
    odds = dict.fromkeys(lines, "")
    for line in lines:
        play = play_for(fight, None)
        command = commands_of(rules_of(play)).get(line)
        with contextlib.suppress(Refused):
            question = perform(play, line) if command and command.step == "combat" else None
            if isinstance(question, Dice):
                found = odds_of_the_rest(play_for(fight, None), line, ())
                odds[line] = odds_text(found, what_it_is_of(found, line))
    return Advice("", odds)


def _of_the_rest(history: History, action: Action) -> str:
    try:
        odds = odds_of_the_rest(play_for(history.fight_before(action), action.by), action.command, action.answers)
    except (Refused, Diverged):
        return ""
    if odds.hit in (0, 1) and len(odds.amounts) < 2:
        return ""
    return odds_text(odds, what_it_is_of(odds, parse(action.command, load_rules(action.fight.rules)).verb))
