"""Answers: reading a typed one, and driving a rule from those already in the log."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from msgspec import Struct

from affray.base.errors import Overrulable, Refused
from affray.base.text import begins, begins_later_word, closest, fold, join_words, quote_value, without_number_sign
from affray.dice.faces import CountedHits, Faces, first_of_several, read_faces
from affray.dice.seeded import draw
from affray.fight.questions import Choice, Dice, Option, Question


class Throw(Struct, frozen=True, omit_defaults=True):
    who: int
    dice: tuple[int, ...]
    faces: tuple[int, ...]
    typed: bool = False
    counted: bool = False
    """The table gave only the number of hits, and these faces stand in for it."""
    secret: bool = False

    @property
    def as_given(self) -> Faces:
        return CountedHits(self.faces) if self.counted else self.faces


Answer = str | Throw
_FORCE = re.compile("force ", re.IGNORECASE)


class Unanswered(Exception):
    """Abandons a rule at a question that only a person can answer."""

    def __init__(self, question: Question) -> None:
        self.question = question


class Diverged(Exception):
    """The recorded answers do not fit the questions that the rule now asks."""


class Roller(Struct):
    """The app's dice, and whose questions it answers without being asked."""

    seed: int
    drawn: int
    rolls_for: Callable[[int], bool]
    chooses_for: Callable[[int], bool] = lambda _: False


class TableAnswerer:
    """Gives the recorded answers, then the new reply, then the app's dice, and then stops the rule."""

    def __init__(self, recorded: Sequence[Answer], reply: str | None, roller: Roller, by_the_gm: bool = False) -> None:
        self._recorded = iter(recorded)
        self._reply = reply
        self._roller = roller
        self._by_the_gm = by_the_gm
        self.spare_faces = ""
        """The rest of a line of faces that the GM typed for a group."""
        self.forced = False
        self.given: list[Answer] = []
        """The answers that were not yet recorded."""

    def throw(self, question: Dice) -> tuple[int, ...]:
        recorded = next(self._recorded, None)
        if recorded is not None:
            if isinstance(recorded, str) or recorded.dice != question.dice:
                raise Diverged
            return recorded.as_given
        reply, self._reply = self._reply, None
        if reply is None and not self._roller.rolls_for(question.who):
            if not (self.spare_faces and question.asking.group):
                raise Unanswered(question)
            reply = f"roll {self.spare_faces}"
        if reply and self._by_the_gm and question.asking.group:
            reply, self.spare_faces = first_of_several(reply, question)
        return self.roll(reply or "roll", question)

    def roll(self, reply: str, question: Dice) -> tuple[int, ...]:
        roller, typed = self._roller, Faces()
        if reply != "roll":
            with _reading_an_answer():
                typed = read_faces(reply, question)
        faces = typed or tuple(draw(roller.seed, roller.drawn + n, sides) for n, sides in enumerate(question.dice))
        roller.drawn += len(faces)
        is_counted = isinstance(faces, CountedHits)
        self.given.append(Throw(question.who, question.dice, faces, bool(typed), is_counted, question.asking.secret))
        return faces

    def choose(self, question: Choice) -> Option[Any]:
        recorded = next(self._recorded, None)
        if recorded is not None:
            for option in question.options:
                if recorded in (option.answer, f"force {option.answer}"):
                    self.forced = self.forced or recorded != option.answer
                    return option
            raise Diverged
        reply, self._reply = self._reply, None
        if reply is None and not self._roller.chooses_for(question.who):
            raise Unanswered(question)
        reply = question.advised().answer if reply is None else reply
        return self.take(reply, question)

    def take(self, reply: str, question: Choice) -> Option[Any]:
        forced = None if exact_option(reply, question) else _FORCE.match(reply)
        with _reading_an_answer():
            option = _match(reply[forced.end() :] if forced else reply, question)
            if option.barred and not forced:
                raise Overrulable(option.barred)
        self.forced = self.forced or bool(forced)
        self.given.append(f"force {option.answer}" if forced else option.answer)
        return option

    def decide(self, line: Callable[[], str]) -> str:
        recorded = next(self._recorded, None)
        if isinstance(recorded, Throw):
            raise Diverged
        if recorded is None:
            self.given.append(recorded := line())
        return recorded


@contextmanager
def _reading_an_answer() -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        refusal.stops_effects = True
        raise


def exact_option(typed: str, question: Choice) -> Option[Any] | None:
    for option in question.options:
        if any(fold(typed) == fold(spelling) for spelling in (option.answer, *option.aliases)):
            return option
    return None


def _match(typed: str, question: Choice) -> Option[Any]:
    options = question.options
    if exact := exact_option(typed, question) or exact_option(without_number_sign(typed), question):
        return exact
    begun = [option for option in options if any(begins(word, typed) for word in (option.answer, *option.aliases))]
    later = typed.lower().removeprefix("target ")
    begun = begun or [one for one in options if one.is_target and begins_later_word(one.spoken, later)]
    legal = [option for option in begun if not option.barred]
    # `dod` means the plain dodge, though it also begins each variation of it.
    fits = [option for option in legal if option.label and not option.group] or legal or begun
    if len(fits) == 1:
        return fits[0]
    if fits:
        raise Refused(f"{quote_value(typed)} fits several answers; say {join_words(option.spoken for option in fits)}")
    answers = [option.spoken for option in options if option.label and not option.barred and not option.group]
    near = closest(typed, answers)
    fix = f"did you mean `{near}`?" if near else f"say {join_words([*answers, 'cancel'])}"
    raise Refused(f"A question is open, and {quote_value(typed)} does not answer it; {fix}")
