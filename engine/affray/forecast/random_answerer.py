"""A simulation's answerer, and its memory of attacks."""

import random
from collections.abc import Callable, Hashable
from math import floor
from typing import Any

from msgspec import Struct

from affray.commands.dispatch import run_command
from affray.fight.events import Event
from affray.fight.play import Fighter
from affray.fight.questions import Choice, Dice, Faces, Option

_MOST_REMEMBERED = 30_000
"""About 25 MB. Past it nothing more is remembered, so that a long simulation does not grow."""


class _Fork(Struct):
    question: Dice
    after: "dict[Hashable, _Fork | list[Event]]"
    """By what the rule sees of the faces: its next roll, or all that it did."""


class RandomAnswerer:
    """Rolls every die, and takes every suggestion."""

    forced = False

    def __init__(self) -> None:
        self.source = random.Random()
        self._attacks: dict[Hashable, _Fork | list[Event]] = {}
        self._remembered = 0
        self._already: list[Faces] = []
        self._thrown: list[tuple[Dice, Faces]] | None = None

    def throw(self, question: Dice) -> Faces:
        faces = self._already.pop(0) if self._already else self._roll(question)
        if self._thrown is not None:
            self._thrown.append((question, faces))
        return faces

    def choose(self, question: Choice) -> Option[Any]:
        return question.advised()

    def decide(self, line: Callable[[], str]) -> str:
        return line()

    def attack(self, me: Fighter[Any], target: Fighter[Any], line: str) -> None:
        """Play the line. The same dice are thrown, with the same results, whether or not it has been seen before."""
        play = me.play
        alike = line, me.id, me.sheet, me.combatant.conditions, target.sheet, target.combatant.conditions, target.state
        known, already = self._attacks.get(alike), []
        while isinstance(known, _Fork):
            already.append(faces := self._roll(known.question))
            known = known.after.get(known.question.sees(faces))
        if known is not None:
            for event in known:
                play.emit(event)
            return
        thrown: list[tuple[Dice, Faces]] = []
        self._already, self._thrown, start = already, thrown, len(play.events)
        run_command(play, line)
        self._thrown = None
        if self._remembered < _MOST_REMEMBERED:
            self._remember(alike, thrown, play.events[start:])

    def _remember(self, alike: Hashable, thrown: list[tuple[Dice, Faces]], events: list[Event]) -> None:
        branches, branch = self._attacks, alike
        for question, faces in thrown:
            fork = branches.setdefault(branch, _Fork(question, {}))
            assert isinstance(fork, _Fork), "the same dice led to a roll once and to none another time"
            branches, branch = fork.after, question.sees(faces)
        branches[branch] = events
        self._remembered += 1

    def _roll(self, question: Dice) -> Faces:
        faces: Faces = ()
        for sides in question.dice:
            faces += (floor(self.source.random() * sides) + 1,)
        return faces
