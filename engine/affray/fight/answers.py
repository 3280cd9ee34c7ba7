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
from affray.fight.events import Event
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


ALL = "roll all"
"""The GM's answer for everyone who is being asked."""
Spot = tuple[int, int, int]
"""Which of an action's gathers a question is in, whose part of that, and how many questions came before it there."""


class Early(Struct, frozen=True):
    """An answer that came before its turn in a gather."""

    spot: Spot
    answer: Answer


class Ahead(Struct, frozen=True):
    """How far someone has got whose part of a gather is still to come."""

    who: int
    question: Question | None
    events: tuple[Event, ...]
    """What their early answers will lead to."""
    spot: Spot


class Branch(Struct):
    """One combatant's part of a gather."""

    gather: int
    who: int
    is_ahead: bool
    asked: int = 0

    @property
    def spot(self) -> Spot:
        return self.gather, self.who, self.asked


class Unanswered(Exception):
    """Abandons a rule at a question that only a person can answer."""

    def __init__(self, question: Question, spot: Spot | None = None) -> None:
        self.question, self.spot = question, spot
        self.ahead: Sequence[Ahead] = ()


class NotYet(Exception):
    """A part that is tried ahead has come to something that must wait for its turn, such as the app's dice."""


class Diverged(Exception):
    """The recorded answers do not fit the questions that the rule now asks."""


class Roller(Struct):
    """The app's dice, and whose questions it answers without being asked."""

    seed: int
    drawn: int
    rolls_for: Callable[[int], bool]
    chooses_for: Callable[[int], bool] = lambda _: False

    def answers(self, question: Question) -> bool:
        return (self.rolls_for if isinstance(question, Dice) else self.chooses_for)(question.who)


class Gathering(Struct):
    """What an answerer needs in order to take the answers of a gather in any order."""

    roller: Roller
    """As the action began."""
    early: Sequence[Early] = ()
    reply_for: int | None = None
    """Whose question the new reply answers, if not the first one's."""


class TableAnswerer:
    """Gives the recorded answers, then the new reply, then the app's dice, and then stops the rule."""

    def __init__(
        self,
        recorded: Sequence[Answer],
        reply: str | None,
        roller: Roller,
        by_the_gm: bool = False,
        gathering: Gathering | None = None,
    ) -> None:
        self._recorded = iter(recorded)
        self._reply = reply
        self._roller = roller
        self._by_the_gm = by_the_gm
        self._gathering, self._gathers = gathering, 0
        self._branch: Branch | None = None
        self._answered_for_all: int | None = None
        """The gather in which the GM has answered for everyone."""
        self.spare_faces = ""
        """The rest of a line of faces that the GM typed for a group."""
        self.forced = False
        self.given: list[Answer] = []
        """The answers that were not yet recorded."""
        self.given_early: list[Early] = []

    @property
    def can_gather(self) -> bool:
        return bool(self._gathering and not self._branch)

    def begin_gather(self) -> int:
        self._gathers += 1
        return self._gathers

    @contextmanager
    def branch(self, gather: int, who: int, is_ahead: bool = False) -> Iterator[Branch]:
        self._branch = Branch(gather, who, is_ahead)
        try:
            yield self._branch
        finally:
            self._branch = None

    def throw(self, question: Dice) -> tuple[int, ...]:
        answer = self._answer(question)
        if isinstance(answer, str) or answer.dice != question.dice:
            raise Diverged
        return answer.as_given

    def choose(self, question: Choice) -> Option[Any]:
        answer = self._answer(question)
        if (option := _chosen(answer, question)) is None:
            raise Diverged
        self.forced = self.forced or answer != option.answer
        return option

    def _answer(self, question: Question) -> Answer:
        branch = self._branch
        if branch and branch.is_ahead:
            answer = self._answer_ahead(question, branch)
        elif (recorded := next(self._recorded, None)) is not None:
            answer = recorded
        elif early := self._early_answer(question):
            self.given.append(answer := early)
            self._roller.drawn += len(early.faces) if isinstance(early, Throw) else 0
        else:
            self._read(self._next_reply(question), question)
            answer = self.given[-1]
        if branch:
            branch.asked += 1
        return answer

    def _answer_ahead(self, question: Question, branch: Branch) -> Answer:
        assert self._gathering
        if question.who != branch.who or question.asking.secret:
            raise NotYet
        if early := self._early_answer(question):
            return early
        if self._reply is not None and self._gathering.reply_for == branch.who:
            reply, self._reply, drawn = self._reply, None, self._roller.drawn
            self._read(reply, question)
            self._roller.drawn = drawn
            self.given_early.append(Early(branch.spot, self.given.pop()))
            return self.given_early[-1].answer
        raise NotYet if self._gathering.roller.answers(question) else Unanswered(question)

    def _early_answer(self, question: Question) -> Answer | None:
        """An early answer no longer fits if the GM has since changed the roll. It is then asked for again."""
        for one in reversed(self._gathering.early) if self._gathering and self._branch else ():
            if self._branch and one.spot == self._branch.spot and question.who == self._branch.who:
                if isinstance(question, Choice):
                    return one.answer if _chosen(one.answer, question) else None
                return one.answer if isinstance(one.answer, Throw) and one.answer.dice == question.dice else None
        return None

    def _next_reply(self, question: Question) -> str:
        reply, branch = None, self._branch
        if not (self._gathering and self._gathering.reply_for is not None):
            reply, self._reply = self._reply, None
        if reply == ALL:
            self._answered_for_all = branch.gather if branch else None
        is_for_all = reply == ALL or (branch and branch.gather == self._answered_for_all)
        if is_for_all or (reply is None and self._roller.answers(question)):
            return "roll" if isinstance(question, Dice) else question.advised().answer
        is_in_a_group = isinstance(question, Dice) and question.asking.group
        if reply is None and is_in_a_group and self.spare_faces:
            reply = f"roll {self.spare_faces}"
        if reply is None:
            raise Unanswered(question, branch.spot if branch else None)
        if isinstance(question, Dice) and is_in_a_group and reply and self._by_the_gm:
            reply, self.spare_faces = first_of_several(reply, question)
        return reply

    def _read(self, reply: str, question: Question) -> None:
        if isinstance(question, Dice):
            self.roll(reply or "roll", question)
        else:
            self.take(reply, question)

    def roll(self, reply: str, question: Dice) -> tuple[int, ...]:
        roller, typed = self._roller, Faces()
        if reply != "roll":
            with _reading_an_answer():
                typed = read_faces(reply, question)
        faces = typed or tuple(
            draw(roller.seed, self._die(question, n), sides) for n, sides in enumerate(question.dice)
        )
        roller.drawn += len(faces)
        is_counted = isinstance(faces, CountedHits)
        self.given.append(Throw(question.who, question.dice, faces, bool(typed), is_counted, question.asking.secret))
        return faces

    def _die(self, question: Dice, place: int) -> int | str:
        """Whoever is asked in a gather has dice of their own, which do not depend on who rolls first."""
        if self._gathering and self._branch and not self._gathering.roller.answers(question):
            return ".".join(map(str, (self._gathering.roller.drawn, *self._branch.spot, place)))
        return self._roller.drawn + place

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
        if self._branch and self._branch.is_ahead:
            raise NotYet
        recorded = next(self._recorded, None)
        if isinstance(recorded, Throw):
            raise Diverged
        if recorded is None:
            self.given.append(recorded := line())
        return recorded


def _chosen(answer: Answer, question: Choice) -> Option[Any] | None:
    return next((one for one in question.options if answer in (one.answer, f"force {one.answer}")), None)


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
