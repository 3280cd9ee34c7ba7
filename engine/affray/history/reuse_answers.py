"""Playing one action again for an amend: with what the GM now says, and otherwise with its own dice and answers."""

import contextlib
import re
from collections.abc import Callable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from affray.base.errors import Overrulable, Refused
from affray.commands.dispatch import commands_of, parse
from affray.fight.answers import Answer, Diverged, Roller, TableAnswerer, Throw, Unanswered
from affray.fight.play import Play
from affray.fight.questions import Choice, Dice, Faces, Option, Question
from affray.fight.state import STEPS
from affray.history.run_action import perform, play_for
from affray.history.tree import Action, History
from affray.ruleset.protocol import rules_of

SAME = "same"
_FACES = re.compile(r"(roll\b)?[0-9, ]*(hits?)?", re.IGNORECASE)


class Asked(Struct, frozen=True, eq=False):
    answer: Answer
    question: Question | None
    """None for a command of the autopilot's."""

    @property
    def target(self) -> int | None:
        options = self.question.options if isinstance(self.question, Choice) else ()
        return next((one.about for one in options if one.is_target and one.answer == self.answer), None)


class Original(Struct, frozen=True):
    asked: list[Asked]
    actor: int | None


def original(history: History, action: Action) -> Original:
    """What each of its answers was an answer to. If the rules have since changed, the list stops where they differ."""
    play = play_for(history.fight_before(action), action.by)
    play.answerer = listener = _Listener(action.answers)
    with contextlib.suppress(Refused, Diverged):
        perform(play, action.command)
    return Original([Asked(*pair) for pair in zip(action.answers, listener.questions, strict=False)], play.acting)


class _Listener(TableAnswerer):
    def __init__(self, recorded: tuple[Answer, ...]) -> None:
        super().__init__(recorded, None, Roller(0, 0, lambda _: False))
        self.questions: list[Question | None] = []

    def throw(self, question: Dice) -> Faces:
        faces = super().throw(question)
        self.questions.append(question)
        return faces

    def choose(self, question: Choice) -> Option[Any]:
        option = super().choose(question)
        self.questions.append(question)
        return option

    def decide(self, line: Callable[[], str]) -> str:
        decided = super().decide(line)
        self.questions.append(None)
        return decided


class AnswerReuser(TableAnswerer):
    """Takes the GM's lines from the front of their list as far as they fit, and calls `stuck` when nothing does.

    An old roll serves only the rule that it was made for. In the action that is `changed`, it also passes to a new
    target or a new defense, so that changing one is no way to roll again.
    """

    def __init__(
        self,
        play: Play[Any],
        was: Original,
        lines: list[str],
        roller: Roller,
        stuck: Callable[[Question], str],
        changed: bool,
    ) -> None:
        super().__init__((), None, roller)
        self._as_it_was = True
        self.unused = list(was.asked)
        self._play, self._actor, self._lines, self._stuck, self._changed = play, was.actor, lines, stuck, changed

    def throw(self, question: Dice) -> Faces:
        if self._lines and _FACES.fullmatch(self._lines[0]):
            faces, self._as_it_was = self.roll(self._lines.pop(0), question), False
            self._old_roll(question)
            return faces
        self._skip_same()
        old = self._old_roll(question)
        if old and old.dice == question.dice:
            self.given.append(replace(old, who=question.who))
            return old.as_given
        is_free = self._changed and self._roller.rolls_for(question.who)
        return self.roll("roll" if is_free else self._stuck(question), question)

    def choose(self, question: Choice) -> Option[Any]:
        old = self._use(
            lambda one: (
                isinstance(one.question, Choice)
                and one.question.rule == question.rule
                and self._is_theirs(one.question, question)
            )
        )
        if self._lines and not self._skip_same():
            try:
                option = self.take(self._lines[0], question)
            except Overrulable:
                raise
            except Refused:
                # It may be for a later question, or be the next command.
                pass
            else:
                del self._lines[0]
                self._as_it_was = False
                return option
        if old and isinstance(old.answer, str):
            for option in question.options:
                if old.answer == f"force {option.answer}" or (old.answer == option.answer and not option.barred):
                    return self.take(old.answer, question)
            if old.target is not None:
                self.unused.append(old)
        if self._roller.chooses_for(question.who):
            return self.take(question.advised().answer, question)
        return self.take(self._stuck(question), question)

    def decide(self, line: Callable[[], str]) -> str:
        """Its old move and attack stand. What follows is thought out again, since it may no longer be due."""
        old = self._use(lambda one: one.question is None)
        before = old.answer if old and isinstance(old.answer, str) else ""
        if self._lines and not self._skip_same() and self._place_in_turn(self._lines[0]) <= self._room_at(before):
            decided, self._as_it_was = self._lines.pop(0), False
        else:
            decided = before if old and self._as_it_was and self._play.fight.step in ("move", "combat") else line()
        self.given.append(decided)
        return decided

    def _room_at(self, old: str) -> int:
        """A line of the GM's takes the place of the old one in its own step, and leaves a move or a `reveal` be."""
        place = self._place_in_turn(old)
        return len(STEPS) - 1 if not old else place if place < len(STEPS) else -1

    def _place_in_turn(self, line: str) -> int:
        """By its step. A line that is nobody's act comes after them all."""
        command = commands_of(rules_of(self._play)).get(parse(line, rules_of(self._play)).verb)
        if command is None or not command.acted or _FACES.fullmatch(line):
            return len(STEPS)
        return STEPS.index(command.step or "combat")

    def _skip_same(self) -> bool:
        if is_same := bool(self._lines) and self._lines[0].lower() == SAME:
            del self._lines[0]
        return is_same

    def _is_theirs(self, old: Question, new: Question) -> bool:
        if not self._changed or self._actor is None:
            return old.who == new.who
        return (old.who == self._actor) == (new.who == self._play.acting)

    def _old_roll(self, new: Dice) -> Throw | None:
        def fits(one: Asked, same_rule: bool) -> bool:
            old = one.question
            return (
                isinstance(old, Dice)
                and self._is_theirs(old, new)
                and (old.rule == new.rule if same_rule else old.dice == new.dice)
            )

        found = self._use(lambda one: fits(one, True))
        if found is None and self._changed and new.who != self._play.acting:
            found = self._use(lambda one: fits(one, False))
        return found.answer if found and isinstance(found.answer, Throw) else None

    def _use(self, fits: Callable[[Asked], bool]) -> Asked | None:
        found = next(filter(fits, self.unused), None)
        if found:
            self.unused.remove(found)
        return found


def leave_open(question: Question) -> str:
    raise Unanswered(question)
