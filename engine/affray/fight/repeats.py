"""A simulation's memory of what a rule did with given dice, which is quicker to repeat than to work out again."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from msgspec import Struct

from affray.dice.faces import Faces
from affray.fight.events import Event
from affray.fight.play import Play
from affray.fight.questions import Dice

T = TypeVar("T")
Tree = dict[Hashable, Any]
"""For each key, a `Fork` or else a result."""

MOST_REMEMBERED = 40_000
"""About 25 MB. A memory that has more results starts afresh, so that a long simulation does not grow."""


class _Result(Struct):
    value: Any
    events: list[Event]


class Fork(Struct):
    question: Dice
    after: Tree
    """For each thing that the rule can see in the faces, its next roll or its result."""


class Join(Struct):
    """A point in a rule after which only `value` and the events so far matter, and not the dice that led to them."""

    value: Hashable
    events: int
    """How many events the action had by then."""


Throws = list[tuple[Dice, Faces] | Join]


class Repeater:
    """The part of an answerer that throws dice. Repeating a rule changes neither its dice nor its results."""

    def __init__(self, roll: Callable[[Dice], Faces]) -> None:
        self.roll = roll
        self._known: Tree = {}
        self._remembered = 0
        self._to_reuse: list[Faces] = []
        self._thrown: Throws | None = None
        """The throws so far of the outermost rule that is being remembered."""

    def throw(self, question: Dice) -> Faces:
        faces = self._to_reuse.pop(0) if self._to_reuse else self.roll(question)
        if self._thrown is not None:
            self._thrown.append((question, faces))
        return faces

    def repeat(self, play: Play[Any], key: Hashable, run: Callable[[], T]) -> T:
        """Return `run()`, on which nothing bears but its dice and what `key` stands for."""
        known, thrown = self._known.get(key), []
        throw = self.roll if self._thrown is None else self.throw
        while type(known) is Fork:
            thrown.append(faces := throw(known.question))
            known = known.after.get(known.question.sees(faces))
        if known is None:
            start = len(play.events)
            value, throws = self.run_again(run, thrown)
            if self._remembered >= MOST_REMEMBERED:
                self._known, self._remembered = {}, 0
            plant(self._known, key, throws, _Result(value, play.events[start:]), play, start)
            self._remembered += 1
            return value
        for event in known.events:
            play.emit(event)
        value = known.value
        return value

    def join(self, play: Play[Any], value: Hashable) -> None:
        if self._thrown is not None:
            self._thrown.append(Join(value, len(play.events)))

    def run_again(self, run: Callable[[], T], thrown: list[Faces]) -> tuple[T, Throws]:
        """Run the rule from its start, with the dice that were `thrown` in looking for its result."""
        outer = self._thrown
        if outer is not None:
            del outer[len(outer) - len(thrown) :]
        self._to_reuse[:0] = thrown
        own: Throws = []
        self._thrown = own
        try:
            return run(), own
        finally:
            self._thrown = outer
            if outer is not None:
                outer += own


def plant(root: Tree, key: Hashable, throws: Throws, result: T, play: Play[Any], start: int) -> T:
    """Put the result at the end of these throws, unless one is there, and return the one that is there now.

    The rule's events are those of `play` from `start` on. Paths share all that follows equal joins.
    """
    tree, branch, links = root, key, []
    for throw in throws:
        if isinstance(throw, Join):
            key = key, throw.value, repr(play.events[start : throw.events])
            links.append((tree, branch, key))
            tree, branch = root, key
        else:
            fork = tree.get(branch) or tree.setdefault(branch, Fork(throw[0], {}))
            assert isinstance(fork, Fork), "the same dice led to a roll once and to none another time"
            tree, branch = fork.after, throw[0].sees(throw[1])
    planted: T = tree.setdefault(branch, result)
    for tree, branch, joined in reversed(links):
        tree[branch] = root[joined]
    return planted
