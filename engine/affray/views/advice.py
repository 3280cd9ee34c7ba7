"""The odds beside a question's answers, as far as a seat may know them."""

import contextlib
from collections.abc import Sequence
from typing import Any

from affray.base.errors import Refused
from affray.commands.dispatch import commands_of, parse
from affray.commands.odds import odds_of_the_rest
from affray.fight.answers import Diverged
from affray.fight.questions import Choice, Dice, Option, Question
from affray.fight.state import Fight
from affray.history.run_action import perform, play_for
from affray.history.tree import Action, History
from affray.ruleset.registry import load_rules
from affray.ruleset.rule_set import rules_of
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

    odds, needs_odds = dict.fromkeys(answers, ""), _needs_odds(action, question, visibility)
    for option in question.options:
        if option.answer not in odds or not may_know(option):
            continue
        if option.odds:
            with contextlib.suppress(Refused):
                odds[option.answer] = odds_text(option.odds(), option.odds_are)
        elif needs_odds and (option.is_target or question.imposed):
            odds[option.answer] = _of_the_rest(history, action, option.answer)
    return Advice(question.advised().answer if question.best and visibility.gm else "", odds)


def _needs_odds(action: Action, question: Choice, visibility: Visibility) -> bool:
    """Whether this is a target or a defense for which the rule set gives no odds of its own."""
    if action.parent is None or any(option.odds for option in question.options):
        return False
    if question.imposed:
        # The rest of someone else's action may depend on their sheet.
        return visibility.gm
    rules = load_rules(action.fight.rules)
    command = commands_of(rules).get(parse(action.command, rules).verb)
    return command is not None and command.step == "combat"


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


def _of_the_rest(history: History, action: Action, *answers: str) -> str:
    """Describe the odds of the rest of the action, after these further answers."""
    play = play_for(history.fight_before(action), action.by)
    try:
        odds = odds_of_the_rest(play, action.command, (*action.answers, *answers))
    except (Refused, Diverged):
        return ""
    if not answers and odds.hit in (0, 1) and len(odds.amounts) < 2:
        return ""
    return odds_text(odds, what_it_is_of(odds, parse(action.command, rules_of(play)).verb))
