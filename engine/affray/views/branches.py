"""The branches, and the actions that undo and redo would move, in words."""

from affray.log.branches import fork, line_to, tips
from affray.log.history import Action, History
from affray.views.model import Branch
from affray.views.narration import narrate
from affray.views.sight import GM


def describe(action: Action) -> str:
    if action.number == 0:
        return "an initiative roll"
    lines = narrate(action.events, action.fight, GM)
    return lines[0].text if lines else action.command


def branches(history: History) -> list[Branch]:
    found = []
    for number, last in enumerate(tips(history), 1):
        first = fork(history, last)
        found.append(Branch(number, first, last.number, describe(line_to(last)[first])))
    return found


def branch_lines(history: History) -> list[str]:
    return [f"{one.number}: {one.span}, from: {one.summary}" for one in branches(history)] or [
        "No line of play has been left"
    ]
