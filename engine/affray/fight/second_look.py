"""X1: after a reaction, a rule looks again at a roll, with the dice that it already has.

A `Tape` keeps the answers to the roll, and that part is run again with them, so a game has no second copy of its
defense. The same look, in a trial, tells whether a reaction could matter at all.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Any, TypeVar

from msgspec.structs import replace

from affray.fight.events import SheetChanged, Told
from affray.fight.odds import sample
from affray.fight.play import Play
from affray.fight.tape import Tape

T = TypeVar("T")


class Take:
    """The answers to a part of a rule, and what that part spent."""

    def __init__(self, play: Play[Any]) -> None:
        self.tape, self._play = Tape(), play
        self.spent: dict[int, dict[str, Any]] = {}
        """By id, each field of a sheet that it changed, with its value from before."""

    @contextmanager
    def recording(self) -> Iterator[None]:
        play, before, start = self._play, self._play.fight.combatants, len(self._play.events)
        with play.within(tape=self.tape):
            yield
        for event in play.events[start:]:
            if type(event) is SheetChanged:
                was = {field: getattr(before[event.who].sheet, field) for field in event.values}
                self.spent.setdefault(event.who, {}).update(was)


def look_again(play: Play[Any], run: Callable[[], T], *takes: Take) -> T:
    """Return what the parts would have come to, as things now are. This changes nothing but the log."""
    fight, start = play.fight, len(play.events)
    everyone, told = list(fight.combatants), [one for one in play.events if type(one) is Told][-10:]
    for take in reversed(takes):
        for who, fields in take.spent.items():
            everyone[who] = replace(everyone[who], sheet=replace(everyone[who].sheet, **fields))
    play.rewind(replace(fight, combatants=tuple(everyone)))
    try:
        with play.within(tape=Tape(*(take.tape for take in takes))):
            return run()
    finally:
        # A line that follows a change tells of that change, which is taken back.
        events = pairwise((Told(()), *play.events[start:]))
        play.events[start:] = [one for last, one in events if type(last) is type(one) is Told and one not in told]
        play.rewind(fight)


def would_come_to(play: Play[Any], run: Callable[[], T], *takes: Take) -> T | None:
    """Like `look_again`, but nobody is asked. Return None if that would take dice that have not been rolled."""
    found: list[T] = []
    with play.trial():
        has_thrown = sample(play, lambda: found.append(look_again(play, run, *takes)))
    return None if has_thrown else found[0]
