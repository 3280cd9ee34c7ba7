"""The tree of everything that was played, and the line through it that is the fight as it stands."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from affray.base.errors import AffrayError, Refused
from affray.base.text import count_of
from affray.fight.answers import Answer, Throw
from affray.fight.events import Event
from affray.fight.state import Fight
from affray.history.records import Amended, DiceChosen, Header, Moved, Played, Player, Record, Seated


class Undone(Struct, frozen=True, eq=False):
    """A stack of what redo brings back. It is linked, so that keeping an old stack costs nothing."""

    action: Action
    below: Undone | None


class Action(Struct, frozen=True, eq=False, gc=False):
    """One command with its answers so far. Each further answer makes a new Action with the same number."""

    record: int
    number: int
    command: str
    answers: tuple[Answer, ...]
    events: tuple[Event, ...]
    asking: bool
    fight: Fight
    """The state after it."""
    drawn: int
    """How many dice this line of play has thrown."""
    parent: Action | None
    before_answer: Action | None
    undone_before: Undone | None
    """What could be redone when it began, which `cancel` restores."""
    by: Player | None
    amends: Action | None = None
    """If an amend made it, the head that the amend left, which is where undo goes."""


class History:
    def __init__(self, header: Header) -> None:
        self.header = header
        self.opening = Fight.opening(header.encounter)
        self.dice = header.dice
        self.length = 0
        self.line: list[Action] = []
        """Indexed by action number. The set-up is action 0."""
        self.undone: Undone | None = None
        self.by_record: dict[int, Action] = {}
        self.branched_from: Action | None = None
        """Just after a return to a branch, the head that it left, which is where undo goes."""
        self.seats: dict[str, Seated] = {}

    @property
    def head(self) -> Action:
        return self.line[-1]

    @property
    def settled(self) -> Fight:
        """The fight without any unfinished action."""
        return self.fight_before(self.head) if self.head.asking else self.head.fight

    def fight_before(self, action: Action) -> Fight:
        return action.parent.fight if action.parent else self.opening

    def add(self, record: Record) -> None:
        """Raises ValueError or LookupError for a record that cannot follow those before it."""
        if record.n != self.length + 1:
            raise ValueError(f"record {record.n} stands where record {self.length + 1} should")
        if isinstance(record, Played):
            self._arrive(_after(self.line[-1] if self.line else None, record, self.opening, self.undone))
        elif isinstance(record, Amended):
            self._amend(record)
        elif isinstance(record, DiceChosen):
            self.dice = record.mode
        elif isinstance(record, Seated):
            self.seats = {user: seat for user, seat in (self.seats | {record.user: record}).items() if seat.role}
        else:
            self._move(record)
        self.length += 1

    def undo(self) -> Moved:
        """In the set-up, which cannot itself be taken back, this takes back one typed roll."""
        head = self.head
        target = self.branched_from or head.amends or head.parent or head.before_answer
        if target is None:
            raise Refused("There is nothing to undo")
        return self.move("undo", target)

    def back(self) -> Moved:
        if self.head.before_answer:
            return self.move("undo", self.head.before_answer)
        return self.cancel() if self.head.asking and self.head.parent else self.undo()

    def redo(self) -> Moved:
        if self.undone is None:
            raise Refused("There is nothing to redo")
        return self.move("redo", self.undone.action)

    def cancel(self) -> Moved:
        if not self.head.asking:
            raise Refused("No action is unfinished; `undo` takes back a finished one")
        if self.head.parent is None:
            raise Refused("The fight needs an order, so initiative cannot be dropped; `roll` lets the app roll it")
        return self.move("cancel", self.head.parent)

    def move(self, by: Literal["undo", "redo", "cancel", "branch"], target: Action) -> Moved:
        is_last = self.by_record[target.record] is target
        return Moved(self.length + 1, by, target.record, None if is_last else target.number)

    def _arrive(self, action: Action) -> None:
        self.by_record[action.record] = action
        self._follow(action)
        self.undone = self.branched_from = None

    def _amend(self, record: Amended) -> None:
        if record.first < 0 or not record.actions:
            raise ValueError("an amend replaces nothing")
        action = self.line[record.first].parent
        for played in record.actions:
            action = replace(_after(action, played, self.opening, None), record=record.n, amends=self.head)
        assert action is not None
        self._arrive(replace(action, drawn=max(action.drawn, record.drawn)))

    def _move(self, record: Moved) -> None:
        target = self.by_record[record.to]
        while record.action not in (None, target.number):
            if target.parent is None:
                raise ValueError(f"there is no action {record.action}")
            target = target.parent
        # An action that is cancelled once dice have been thrown is worth being able to bring back.
        if record.by == "undo" or (record.by == "cancel" and any(isinstance(one, Throw) for one in self.head.answers)):
            self.undone = Undone(self.head, self.undone)
        elif record.by == "redo":
            self.undone = self.undone.below if self.undone else None
        else:
            self.undone = self.head.undone_before if record.by == "cancel" else None
        self.branched_from = self.head if record.by == "branch" else None
        self._follow(target)

    def _follow(self, target: Action) -> None:
        new: list[Action] = []
        shared: Action | None = target
        while shared and not self.holds(shared):
            new.append(shared)
            shared = shared.parent
        self.line[shared.number + 1 if shared else 0 :] = reversed(new)

    def holds(self, action: Action) -> bool:
        """Whether it is in the fight as it stands."""
        return action.number < len(self.line) and self.line[action.number] is action


def action_at(line: list[Action], number: int) -> Action:
    if not 0 <= number < len(line):
        last = len(line) - 1
        raise AffrayError(f"This fight has {count_of(last, 'action')}; give a number from 0 to {last}")
    return line[number]


def _after(head: Action | None, record: Played, opening: Fight, undone: Undone | None) -> Action:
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
            head, record=n, answers=answers, events=events, asking=asking, fight=fight, drawn=drawn, before_answer=head
        )
    number = head.number + 1 if head else 0
    return Action(n, number, record.command or "", answers, events, asking, fight, drawn, head, None, undone, record.by)
