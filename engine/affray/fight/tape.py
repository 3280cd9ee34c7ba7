"""X1: keeps the answers to a part of a rule, so that the part can be run again with the same dice."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from affray.dice.faces import Faces
from affray.fight.questions import Answerer, Choice, Dice, Option


class Tape:
    def __init__(self, *earlier: "Tape") -> None:
        """It gives the answers on the `earlier` tapes, as far as they fit, before it asks for any."""
        self._throws: list[tuple[Dice, Faces]] = []
        self._choices: list[tuple[int, str]] = []
        self._throws_left = [one for tape in earlier for one in tape._throws]
        self._choices_left = [one for tape in earlier for one in tape._choices]

    def throw(self, question: Dice, answerer: Answerer) -> Faces:
        faces = self._thrown_before(question)
        if more := question.dice[len(faces) :]:
            # Odds must tell more throws apart: the number that a lone die needs may change, and a pool may shrink.
            sees = question.sees if question.fixed else _at_each_length(question.sees)
            asked = replace(question, dice=more, sees=tuple if len(more) == 1 else sees)
            new = answerer.throw(replace(asked, shorthand=None) if faces else asked)
            faces = (*faces, *new) if faces else new
        self._throws.append((question, faces))
        return faces

    def _thrown_before(self, question: Dice) -> Faces:
        """Return the faces of the next such roll. If the roll has gained or lost dice, it keeps the first ones."""
        for place, (earlier, faces) in enumerate(self._throws_left):
            if (earlier.who, earlier.rule, earlier.dice[:1]) == (question.who, question.rule, question.dice[:1]):
                del self._throws_left[place]
                return faces if earlier.dice == question.dice else tuple(faces[: len(question.dice)])
        return ()

    def choose(self, question: Choice, answerer: Answerer) -> Option[Any]:
        chosen = next((one for one in question.options if (question.who, one.answer) in self._choices_left), None)
        if chosen:
            self._choices_left.remove((question.who, chosen.answer))
        chosen = chosen or answerer.choose(question)
        self._choices.append((question.who, chosen.answer))
        return chosen


@lru_cache(maxsize=64)
def _at_each_length(sees: Callable[[Faces], Hashable]) -> Callable[[Faces], Hashable]:
    """Odds are cached by this function, so the same `sees` must give the same one."""
    return lambda faces: tuple(sees(faces[: last + 1]) for last in range(len(faces)))
