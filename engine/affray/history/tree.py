"""The tree of every action that was played, and the path through that tree which is the current fight."""

from __future__ import annotations

import time
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from affray.base.errors import AffrayError, Refused
from affray.base.text import count_of
from affray.fight.answers import Answer, Early, Throw
from affray.fight.events import Event, Told
from affray.fight.state import Fight
from affray.history.records import (
    Amended,
    DiceChosen,
    Header,
    Left,
    Link,
    Moved,
    Played,
    Player,
    Proposed,
    Record,
    Seated,
    SecretWait,
)

NOTHING_TO_CANCEL = "No action is unfinished; `undo` takes back a finished one"


class Undone(Struct, frozen=True, eq=False):
    """A stack of the actions that redo can bring back. It is a linked list, so keeping an old stack costs nothing."""

    action: Action
    below: Undone | None


class Action(Struct, frozen=True, eq=False, gc=False):
    """One command with its answers so far. Each further answer makes a new Action with the same number."""

    record: int
    """The number of the save's record that made this action."""
    number: int
    command: str
    answers: tuple[Answer, ...]
    events: tuple[Event, ...]
    asking: bool
    """Whether the action is unfinished, and waits for an answer."""
    fight: Fight
    """The fight after this action."""
    drawn: int
    """How many dice have been thrown, from the set-up to this action."""
    parent: Action | None
    before_answer: Action | None
    """The same action before its latest answer, if it has had one."""
    undone_before: Undone | None
    """What could be redone when this action began. `cancel` restores it."""
    by: Player | None
    amends: Action | None = None
    """If an amend made this action, the latest action before that amend. Undo returns there."""
    secret_wait: SecretWait = ""
    early: tuple[Early, ...] = ()
    was_interrupted: bool = False
    """Whether its amend only put another action, such as talk, before it while it was unfinished."""

    @property
    def amend_to_undo(self) -> Action | None:
        """Undo passes over an interruption if that was talk, or if an answer has followed it."""
        is_talk = self.parent and all(isinstance(one, Told) for one in self.parent.events)
        return None if self.was_interrupted and (is_talk or self.before_answer) else self.amends


class TakeBack(Struct, frozen=True, eq=False):
    """A player's request to `undo`, `back` or `cancel`. It is open while `action` is the latest, and is not saved."""

    user: str
    how: str
    action: Action
    is_denied: bool = False


class History:
    def __init__(self, header: Header) -> None:
        self.header = header
        self.opening = Fight.opening(header.encounter)
        self.dice = header.dice
        self.length = 0
        """How many records the save has."""
        self.actions: list[Action] = []
        """The actions of the current fight, indexed by action number. The set-up is action 0."""
        self.undone: Undone | None = None
        self.by_record: dict[int, Action] = {}
        self.branched_from: Action | None = None
        """Just after a return to a branch, the latest action before that return. Undo returns there."""
        self.seats: dict[str, Seated] = {}
        self.proposals: dict[str, Proposed] = {}
        self.take_back: TakeBack | None = None
        self.went_on: tuple[Link, Action] | None = None
        """The fight that last followed this one, and the action after which it did."""

    @property
    def head(self) -> Action:
        """The latest action, which may be unfinished."""
        return self.actions[-1]

    @property
    def fight_without_open_action(self) -> Fight:
        """The fight without any unfinished action."""
        return self.fight_before(self.head) if self.head.asking else self.head.fight

    def fight_before(self, action: Action) -> Fight:
        return action.parent.fight if action.parent else self.opening

    def add(self, record: Record) -> None:
        """Apply a record. Raises ValueError or LookupError if the record cannot follow those before it."""
        if record.n != self.length + 1:
            raise ValueError(f"record {record.n} stands where record {self.length + 1} should")
        if isinstance(record, Played):
            self._add_action(
                _action_from(self.actions[-1] if self.actions else None, record, self.opening, self.undone)
            )
        elif isinstance(record, Amended):
            self._amend(record)
        elif isinstance(record, DiceChosen):
            self.dice = record.mode
        elif isinstance(record, Seated):
            self.seats = {user: seat for user, seat in (self.seats | {record.user: record}).items() if seat.role}
        elif isinstance(record, Proposed):
            self.proposals = {user: one for user, one in (self.proposals | {record.user: record}).items() if one.hero}
        elif isinstance(record, Moved):
            self._move(record)
        elif record.to and record.is_forward:
            self.went_on = record.to, self.head
        self.length += 1

    def timed(self, record: Record) -> Record:
        """Give a new record its time, if this fight is part of a campaign."""
        is_linked = self.header.campaign or self.went_on or isinstance(record, Left)
        return replace(record, time=time.time_ns() // 1000) if is_linked else record

    def undo(self) -> Moved:
        """Return the record that takes back the latest action. In the set-up, it takes back one typed roll."""
        head = self.head
        target = self.branched_from or head.amend_to_undo or head.parent or head.before_answer
        if target is None:
            going_back = "; `previous` goes back to the fight before this one" if self.header.campaign else ""
            raise Refused(f"There is nothing to undo{going_back}")
        return self.move("undo", target)

    def back(self) -> Moved:
        """Return the record that takes back the latest answer, or else the latest action."""
        if self.head.before_answer:
            return self.move("undo", self.head.before_answer)
        return self.cancel() if self.head.asking and self.head.parent else self.undo()

    def redo(self) -> Moved:
        """Return the record that brings back what was last undone."""
        if self.undone is None:
            raise Refused("There is nothing to redo")
        return self.move("redo", self.undone.action)

    def cancel(self) -> Moved:
        """Return the record that drops the unfinished action."""
        if not self.head.asking:
            raise Refused(NOTHING_TO_CANCEL)
        if self.head.parent is None:
            raise Refused("The fight needs an order, so initiative cannot be dropped; `roll` lets the app roll it")
        return self.move("cancel", self.head.parent)

    def move(self, by: Literal["undo", "redo", "cancel", "branch"], target: Action) -> Moved:
        is_last = self.by_record[target.record] is target
        return Moved(self.length + 1, by, target.record, None if is_last else target.number)

    def _add_action(self, action: Action) -> None:
        self.by_record[action.record] = action
        if self.actions and action.parent is self.actions[-1]:
            self.actions.append(action)
        elif self.actions and action.before_answer is self.actions[-1]:
            self.actions[-1] = action
        else:
            self._set_head(action)
        self.undone = self.branched_from = None

    def _amend(self, record: Amended) -> None:
        if record.first < 0 or not record.actions:
            raise ValueError("an amend replaces nothing")
        action = self.actions[record.first].parent
        interrupts = self.head.asking and [one.command for one in record.actions] == [record.command, self.head.command]
        for played in record.actions:
            amends = None if interrupts and played is record.actions[0] else self.head
            action = replace(_action_from(action, played, self.opening, None), record=record.n, amends=amends)
        assert action is not None
        self._add_action(replace(action, drawn=max(action.drawn, record.drawn), was_interrupted=interrupts))

    def _move(self, record: Moved) -> None:
        target = self.by_record[record.to]
        while record.action not in (None, target.number):
            if target.parent is None:
                raise ValueError(f"there is no action {record.action}")
            target = target.parent
        # Redo can bring back a cancelled action only if dice were thrown in it.
        if record.by == "undo" or (record.by == "cancel" and any(isinstance(one, Throw) for one in self.head.answers)):
            self.undone = Undone(self.head, self.undone)
        elif record.by == "redo":
            self.undone = self.undone.below if self.undone else None
        else:
            self.undone = self.head.undone_before if record.by == "cancel" else None
        self.branched_from = self.head if record.by == "branch" else None
        self.take_back = None
        self._set_head(target)

    def _set_head(self, target: Action) -> None:
        """Make `target` the latest action of the current fight."""
        new: list[Action] = []
        shared: Action | None = target
        while shared and not self.is_current(shared):
            new.append(shared)
            shared = shared.parent
        self.actions[shared.number + 1 if shared else 0 :] = reversed(new)

    def is_current(self, action: Action) -> bool:
        """Return whether the action is in the current fight, and not on a branch."""
        return action.number < len(self.actions) and self.actions[action.number] is action


def action_at(line: list[Action], number: int) -> Action:
    if not 0 <= number < len(line):
        last = len(line) - 1
        raise AffrayError(f"This fight has {count_of(last, 'action')}; give a number from 0 to {last}")
    return line[number]


def _action_from(head: Action | None, record: Played, opening: Fight, undone: Undone | None) -> Action:
    """Return the action that results from playing the record after `head`."""
    if (record.command is None) != bool(head and head.asking):
        raise ValueError("a question and its answer do not match")
    fight = head.fight if head else opening
    for event in record.events:
        fight = event.apply(fight)
    n, answers, events, asking = record.n, record.answers, record.events, record.asking
    drawn = head.drawn if head else 0
    for answer in answers:
        drawn += len(answer.faces) if isinstance(answer, Throw) else 0
    if head and record.command is None:
        answers, events = head.answers + answers, head.events + events
        return replace(
            head,
            secret_wait=record.secret_wait,
            early=head.early + record.early,
            record=n,
            answers=answers,
            events=events,
            asking=asking,
            fight=fight,
            drawn=drawn,
            before_answer=head,
        )
    number = head.number + 1 if head else 0
    return Action(
        n,
        number,
        record.command or "",
        answers,
        events,
        asking,
        fight,
        drawn,
        head,
        None,
        undone,
        record.by,
        None,
        record.secret_wait,
        record.early,
    )
