"""The tree of everything that was played, and the line through it that is the fight as it stands."""

from __future__ import annotations

from msgspec import Struct

from affray.errors import AffrayError, Refused
from affray.fight.answers import Answer, Throw
from affray.fight.events import Event
from affray.fight.state import Fight
from affray.log.records import DiceChosen, Header, Moved, Played, Record
from affray.text import count_of


class Undone(Struct, frozen=True, eq=False):
    """A stack of what redo brings back. It is linked, so that keeping an old stack costs nothing."""

    action: Action
    below: Undone | None


class Action(Struct, frozen=True, eq=False):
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


class History:
    def __init__(self, header: Header) -> None:
        self.header = header
        self.opening = Fight.opening(header.encounter)
        self.dice = header.dice
        self.length = 0
        self.line: list[Action] = []
        """Indexed by action number. The set-up is action 0."""
        self.undone: Undone | None = None
        self._by_record: dict[int, Action] = {}

    @property
    def head(self) -> Action:
        return self.line[-1]

    @property
    def settled(self) -> Fight:
        """The fight without any unfinished action."""
        return self.fight_before(self.head) if self.head.asking else self.head.fight

    def after(self, actions: int | None) -> Action:
        """With no number, the head."""
        if actions is not None and not 0 <= actions < len(self.line):
            last = len(self.line) - 1
            raise AffrayError(f"This fight has {count_of(last, 'action')}; give a number from 0 to {last}")
        return self.line[-1 if actions is None else actions]

    def fight_before(self, action: Action) -> Fight:
        return action.parent.fight if action.parent else self.opening

    def add(self, record: Record) -> None:
        """Raises ValueError or LookupError for a record that cannot follow those before it."""
        if record.n != self.length + 1:
            raise ValueError(f"record {record.n} stands where record {self.length + 1} should")
        if isinstance(record, Played):
            self._play(record)
        elif isinstance(record, DiceChosen):
            self.dice = record.mode
        else:
            self._move(record)
        self.length += 1

    def undo(self) -> Moved:
        """In the set-up, which cannot itself be taken back, this takes back one typed roll."""
        target = self.head.parent or self.head.before_answer
        if target is None:
            raise Refused("There is nothing to undo")
        return Moved(self.length + 1, "undo", target.record)

    def back(self) -> Moved:
        earlier = self.head.before_answer
        if earlier:
            return Moved(self.length + 1, "undo", earlier.record)
        return self.cancel() if self.head.asking and self.head.parent else self.undo()

    def redo(self) -> Moved:
        if self.undone is None:
            raise Refused("There is nothing to redo")
        return Moved(self.length + 1, "redo", self.undone.action.record)

    def cancel(self) -> Moved:
        if not self.head.asking:
            raise Refused("No action is unfinished; `undo` takes back a finished one")
        if self.head.parent is None:
            raise Refused("The fight needs an order, so initiative cannot be dropped; `roll` lets the app roll it")
        return Moved(self.length + 1, "cancel", self.head.parent.record)

    def _play(self, record: Played) -> None:
        head = self.line[-1] if self.line else None
        if (record.command is None) != bool(head and head.asking):
            raise ValueError("a question and its answer do not match")
        fight = head.fight if head else self.opening
        for event in record.events:
            fight = event.apply(fight)
        drawn = (head.drawn if head else 0) + sum(len(one.faces) for one in record.answers if isinstance(one, Throw))
        n, answers, events, asking = record.n, record.answers, record.events, record.asking
        if head and record.command is None:
            answers, events = head.answers + answers, head.events + events
            number, command, parent, earlier, undone = head.number, head.command, head.parent, head, head.undone_before
        else:
            number, command, parent, earlier, undone = len(self.line), record.command or "", head, None, self.undone
        action = Action(n, number, command, answers, events, asking, fight, drawn, parent, earlier, undone)
        self._by_record[n] = action
        self.line[number:] = [action]
        self.undone = None

    def _move(self, record: Moved) -> None:
        target = self._by_record[record.to]
        # An action that is cancelled once dice have been thrown is worth being able to bring back.
        if record.by == "undo" or (record.by == "cancel" and any(isinstance(one, Throw) for one in self.head.answers)):
            self.undone = Undone(self.head, self.undone)
        elif record.by == "redo":
            self.undone = self.undone.below if self.undone else None
        else:
            self.undone = self.head.undone_before
        new: list[Action] = []
        shared: Action | None = target
        while shared and not (shared.number < len(self.line) and self.line[shared.number] is shared):
            new.append(shared)
            shared = shared.parent
        self.line[shared.number + 1 if shared else 0 :] = reversed(new)
