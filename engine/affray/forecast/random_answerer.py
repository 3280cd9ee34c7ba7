"""The answerer that a simulation uses."""

import random
from collections.abc import Callable
from functools import partial
from math import floor
from typing import Any

from affray.commands.dispatch import run_alone
from affray.fight.cache import cache_key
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
        play, fight, theirs = me.play, me.play.fight, target.combatant
        mine = me.cache_key or cache_key(me)
        alike = line, me.id, mine, theirs.sheet, theirs.conditions, theirs.state, fight.attacks_made
        if fight.has_effects and play.effects:
            # What the attack sets off depends on more than these two, so it is not remembered.
            key = alike, me.combatant.attacks, target.id, theirs.immune
            play.effects.watch(partial(self.repeat, play, key, run_alone, play, line, target=target.id))
        else:
            self.repeat(play, alike, run_alone, play, line, target=target.id)

    def _random_faces(self, question: Dice) -> Faces:
        faces: Faces = ()
        uniform = self._uniform
        for sides in question.dice:
            faces += (floor(uniform() * sides) + 1,)
        return faces
