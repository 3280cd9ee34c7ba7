"""Works out the odds shown beside a question's answers, as far as a seat may know them."""

import contextlib
from collections.abc import Sequence
from typing import Any

from affray.base.errors import Refused
from affray.battlefield import grid
from affray.battlefield.areas import squares_of
from affray.commands.lines import head_of
from affray.commands.odds import odds_of_the_rest
from affray.commands.registry import commands_of
from affray.fight.answers import Diverged
from affray.fight.questions import Choice, Dice, Option, Question
from affray.fight.state import Fight
from affray.history.run_action import perform, play_for
from affray.history.tree import Action, History
from affray.ruleset.registry import load_rules
from affray.ruleset.rule_set import rules_of
from affray.views.chances import Advice, Figure
from affray.views.odds import figures_of, success_label
from affray.views.visibility import Visibility


def advise(
    history: History, action: Action, question: Question, visibility: Visibility, answers: Sequence[str], is_first: bool
) -> Advice:
    """Return the best answer and each answer's odds. An answer gets no odds if they are too slow, or it is refused.

    The rest of the action can be tried only from the question that `is_first` of those that are open.
    """
    if isinstance(question, Dice):
        has_odds = visibility.gm and action.parent and not (question.asking.is_set_off or question.asking.group)
        return Advice("roll", {"roll": _figures_of_the_rest(history, action) if has_odds else ()})

    def may_know(option: Option[Any]) -> bool:
        sees_sheet = option.about is None or visibility.sees_sheet(action.fight, option.about)
        return visibility.gm or (sees_sheet and not option.odds_are_secret)

    odds: dict[str, tuple[Figure, ...]] = dict.fromkeys(answers, ())
    needs_odds = is_first and _needs_odds(action, question, visibility)
    for option in question.options:
        if option.answer not in odds or not may_know(option):
            continue
        if option.odds:
            with contextlib.suppress(Refused):
                odds[option.answer] = figures_of(option.odds(), option.odds_are)
        elif needs_odds and (option.is_target or question.imposed):
            odds[option.answer] = _figures_of_the_rest(history, action, option.answer)
    foreseen = {one.answer: one.foresee() for one in question.options if one.foresee and one.answer in odds}
    for answer, ahead in foreseen.items():
        odds[answer] += tuple(Figure(*fact) for fact in ahead.facts)
    paths = {answer: tuple(map(grid.square, ahead.path)) for answer, ahead in foreseen.items() if ahead.path}
    best = question.advised().answer if question.best and visibility.gm else ""
    return Advice(best, odds, _covers(action.fight, visibility, question, answers), paths)


def _covers(
    fight: Fight, visibility: Visibility, question: Choice, answers: Sequence[str]
) -> dict[str, tuple[str, ...]]:
    user = fight.combatants[question.who].at
    if not (question.area and user):
        return {}
    ground = visibility.map(fight)
    aims = {one.answer: grid.point(one.label) for one in question.options if one.zone and one.answer in answers}
    start, size = grid.point(user), fight.combatants[question.who].size
    return {
        answer: tuple(map(grid.square, squares_of(ground, question.area, grid.nearest_in(start, size, aim), aim)))
        for answer, aim in aims.items()
    }


def _needs_odds(action: Action, question: Choice, visibility: Visibility) -> bool:
    """Return whether the question asks for a target or a defense, and the rule set gives no odds of its own."""
    if action.parent is None or question.asking.is_set_off or any(option.odds for option in question.options):
        return False
    if question.imposed:
        # The rest of someone else's action may depend on their sheet.
        return visibility.gm
    rules = load_rules(action.fight.rules)
    command = head_of(action.command, rules).action
    return command is not None and command.step == "combat"


def advise_on_commands(fight: Fight, lines: Sequence[str]) -> Advice:
    """Return, for the GM, the odds of each action that would roll at once, with no question to show its odds in."""
    odds: dict[str, tuple[Figure, ...]] = dict.fromkeys(lines, ())
    for line in lines:
        play = play_for(fight, None)
        command = commands_of(rules_of(play)).get(line)
        with contextlib.suppress(Refused):
            question = perform(play, line) if command and command.step == "combat" else None
            if isinstance(question, Dice):
                found = odds_of_the_rest(play_for(fight, None), line, ())
                odds[line] = figures_of(found, success_label(found, line))
    return Advice("", odds)


def _figures_of_the_rest(history: History, action: Action, *answers: str) -> tuple[Figure, ...]:
    """Describe the odds of the rest of the action, after these further answers."""
    play = play_for(history.fight_before(action), action.by)
    try:
        odds = odds_of_the_rest(play, action.command, (*action.answers, *answers))
    except (Refused, Diverged):
        return ()
    if not answers and odds.hit in (0, 1) and len(odds.amounts) < 2:
        return ()
    return figures_of(odds, success_label(odds, head_of(action.command, rules_of(play)).verb))
