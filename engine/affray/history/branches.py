"""Branches: the actions that an undo or an amend took out of the fight."""

from affray.base.errors import Refused
from affray.base.text import count_of
from affray.fight.answers import Throw
from affray.history.tree import Action, History


def branch_ends(history: History) -> list[Action]:
    """Return the last action of each branch, oldest first.

    An action that was cancelled before any die was thrown does not count as a branch.
    """
    played = [
        one
        for one in history.by_record.values()
        if not one.asking or one.amends or any(isinstance(answer, Throw) for answer in one.answers)
    ]
    continued = {earlier for one in (*played, history.head) for earlier in (one.parent, one.before_answer)}
    return [one for one in played if one not in continued and not history.is_current(one)]


def branch_end(history: History, number: int) -> Action:
    """Return the last action of the branch with this number, counting from 1."""
    found = branch_ends(history)
    if not 1 <= number <= len(found):
        fix = f"give a number from 1 to {len(found)}" if found else "one is left behind by an undo or an amend"
        raise Refused(f"This fight has {count_of(len(found), 'branch', 'branches')}; {fix}")
    return found[number - 1]


def actions_up_to(last: Action) -> list[Action]:
    """Return the actions from the set-up to `last`."""
    line = [last]
    while line[-1].parent:
        line.append(line[-1].parent)
    return line[::-1]


def forks(history: History, lasts: list[Action]) -> list[Action]:
    """For each branch's last action, return the branch's first action that is not in the current fight."""
    known: dict[Action, Action] = {}
    for last in lasts:
        # Branches can share their early actions. Remembering the answers means that each action is visited once.
        walked = [last]
        while walked[-1] not in known and (parent := walked[-1].parent) and not history.is_current(parent):
            walked.append(parent)
        known |= dict.fromkeys(walked, known.get(walked[-1], walked[-1]))
    return [known[last] for last in lasts]
