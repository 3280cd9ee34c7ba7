"""The answerer that a simulation uses."""

import random
from collections.abc import Callable
from typing import Any

from affray.dice.faces import Faces
from affray.fight.questions import Choice, Dice, Option


class RandomAnswerer:
    """Rolls every die, and takes every suggestion."""

    forced = False

    def __init__(self) -> None:
        self.source = random.Random()
        self._uniform = self.source.random
        self.throws = 0

    def choose(self, question: Choice) -> Option[Any]:
        return question.advised()

    def decide(self, line: Callable[[], str]) -> str:
        return line()

    def throw(self, question: Dice) -> Faces:
        self.throws += 1
        faces: Faces = ()
        uniform = self._uniform
        for sides in question.dice:
            faces += (int(uniform() * sides) + 1,)
        return faces
