"""The answerer that a simulation uses."""

import random
from collections.abc import Callable
from functools import partial
from math import floor
from typing import Any

from affray.commands.dispatch import run_alone
from affray.fight.play import Fighter
from affray.fight.questions import Choice, Dice, Faces, Option
from affray.fight.repeats import Repeater


class RandomAnswerer(Repeater):
    """Rolls every die, and takes every suggestion."""

    forced = False

    def __init__(self) -> None:
        super().__init__(self._random_faces)
        self.source = random.Random()
        self._uniform = self.source.random

    def choose(self, question: Choice) -> Option[Any]:
        return question.advised()

    def decide(self, line: Callable[[], str]) -> str:
        return line()

    def act_on(self, me: Fighter[Any], target: Fighter[Any], line: str) -> None:
        """Play a command on which nothing bears but the dice and these two combatants."""
        play, fight = me.play, me.play.fight
        alike: tuple[object, ...]
        alike = line, me.id, me.sheet, me.combatant.conditions, target.sheet, target.combatant.conditions, target.state
        if fight.has_effects and play.effects:
            # What the attack sets off depends on more than these two, so it is not remembered.
            alike += (fight.attacks_made, me.combatant.attacks, target.id, target.combatant.immune)
            play.effects.watch(partial(self.repeat, play, alike, run_alone, play, line))
        else:
            self.repeat(play, (alike, fight.attacks_made) if fight.attacks_made else alike, run_alone, play, line)

    def _random_faces(self, question: Dice) -> Faces:
        faces: Faces = ()
        for sides in question.dice:
            faces += (floor(self._uniform() * sides) + 1,)
        return faces
