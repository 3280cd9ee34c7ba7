"""A simulation's memory of what a rule did with given dice, which is quicker to repeat than to work out again."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any, TypeVar

from msgspec import Struct

from affray.fight.cache import cache_key
from affray.fight.events import Event, SharedSet, SheetChanged, Stepped
from affray.fight.play import Play
from affray.fight.questions import Dice, Faces

T = TypeVar("T")

_MOST_REMEMBERED = 30_000
"""About 25 MB. Past it nothing more is remembered, so that a long simulation does not grow."""


class _Result(Struct):
    value: Any
    events: list[Event]
    """The events to play again, one by one."""
    sheets: Sequence[tuple[int, Any, bytes]] = ()
    values: dict[str, Any] = {}
    """With `sheets`, what the other events came to, which is put in place at once."""


class _Fork(Struct):
    question: Dice
    after: "dict[Hashable, _Fork | _Result]"
    """For each thing that the rule can see in the faces, its next roll or its result."""


class Repeater:
    """The part of an answerer that throws dice. Repeating a rule changes neither its dice nor its results."""

    def __init__(self, roll: Callable[[Dice], Faces]) -> None:
        self._roll = roll
        self._known: dict[Hashable, _Fork | _Result] = {}
        self._remembered = 0
        self._to_reuse: list[Faces] = []
        self._thrown: list[tuple[Dice, Faces]] | None = None
        """The throws so far of the outermost rule that is being remembered."""

    def throw(self, question: Dice) -> Faces:
        faces = self._to_reuse.pop(0) if self._to_reuse else self._roll(question)
        if self._thrown is not None:
            self._thrown.append((question, faces))
        return faces

    def repeat(
        self, play: Play[Any], key: Hashable, run: Callable[..., T], *given: object, target: int | None = None
    ) -> T:
        """Return `run(*given)`, on which nothing bears but its dice and what `key` stands for.

        `target` is the id of the only combatant whose whole sheet is in the key, if there is one.
        """
        known, thrown = self._known.get(key), []
        throw = self._roll if self._thrown is None else self.throw
        while type(known) is _Fork:
            thrown.append(faces := throw(known.question))
            known = known.after.get(known.question.sees(faces))
        if type(known) is not _Result:
            return self._run_and_remember(play, key, partial(run, *given), thrown, target)
        if known.values or known.sheets:
            play.skip_to(known.sheets, known.values)
        for event in known.events:
            play.emit(event)
        value: T = known.value
        return value

    def _run_and_remember(
        self, play: Play[Any], key: Hashable, run: Callable[[], T], thrown: list[Faces], target: int | None
    ) -> T:
        """Run the rule from its start, with the dice that were `thrown` in looking for its result."""
        outer = self._thrown
        if outer is not None:
            del outer[len(outer) - len(thrown) :]
        self._to_reuse[:0] = thrown
        own: list[tuple[Dice, Faces]] = []
        self._thrown, start = own, len(play.events)
        value = run()
        self._thrown = outer
        if outer is not None:
            outer += own
        result = _Result(value, play.events[start:])
        if target is not None:
            if any(type(event) is SheetChanged and event.who != target for event in result.events):
                return value
            # Effects find the harm in a game with its own `damage` from the changes of its sheets, so those stay.
            result = _folded(result, play) if play.rules.health_rules else result
        if self._remembered < _MOST_REMEMBERED:
            self._remember(key, own, result)
        return value

    def _remember(self, key: Hashable, thrown: list[tuple[Dice, Faces]], result: _Result) -> None:
        branches, branch = self._known, key
        for question, faces in thrown:
            fork = branches.setdefault(branch, _Fork(question, {}))
            assert isinstance(fork, _Fork), "the same dice led to a roll once and to none another time"
            branches, branch = fork.after, question.sees(faces)
        branches[branch] = result
        self._remembered += 1


def _folded(result: _Result, play: Play[Any]) -> _Result:
    """Replace the commonest events with what they came to. A sheet that is used again keeps its hash, too."""
    events, sheets, values = [], {}, dict[str, Any]()
    for event in result.events:
        if type(event) is SheetChanged:
            # A later change of state or of conditions clears the key again.
            sheets[event.who] = event.who, play.fighters[event.who].sheet, cache_key(play.fighters[event.who])
        elif type(event) is SharedSet:
            values["shared"] = event.value
        elif type(event) is Stepped:
            values["step"], values["attacks_made"] = event.step, 0
        else:
            events.append(event)
    return _Result(result.value, events, tuple(sheets.values()), values)
