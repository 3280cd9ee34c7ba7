"""Describes the branches, and the actions that undo and redo would take back or restore."""

from affray.history.branches import branch_ends, forks
from affray.history.tree import Action, History
from affray.views.narration import narrate
from affray.views.past import Branch
from affray.views.visibility import GM


def describe(action: Action) -> str:
    if action.number == 0 and not action.fight.in_camp:
        return "an initiative roll"
    lines = narrate(action.events, action.fight, GM)
    return lines[0].text if lines else action.command


def branches(history: History) -> list[Branch]:
    lasts = branch_ends(history)
    pairs = enumerate(zip(forks(history, lasts), lasts, strict=True), 1)
    return [Branch(number, first.number, last.number, describe(first)) for number, (first, last) in pairs]


def branch_lines(history: History) -> list[str]:
    return [f"{one.number}: {one.span}, from: {one.summary}" for one in branches(history)] or ["There are no branches"]
