"""Answers the questions of an action that an amend plays again: with the GM's new lines, or else as before.

An old roll is reused only for the rule that it was made for, which is learned by running the old action once more.
"""

import contextlib
import re
from collections.abc import Callable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from affray.base.errors import Overrulable, Refused
from affray.commands.lines import head_of
from affray.dice.faces import Faces
from affray.fight.answers import Answer, Diverged, Roller, TableAnswerer, Throw, Unanswered
from affray.fight.play import Play
from affray.fight.questions import Choice, Dice, Option, Question
from affray.fight.state import STEPS
from affray.history.run_action import perform, play_for
from affray.history.tree import Action, History
from affray.ruleset.rule_set import rules_of

SAME = "same"
"""In an amend, this word stands for the old command or for one old answer."""
_FACES = re.compile(r"(roll\b)?[0-9, ]*(hits?)?", re.IGNORECASE)


class Asked(Struct, frozen=True, eq=False):
    """An old answer, with the question that it answered."""

    answer: Answer
    question: Question | None
    """This is None if the answer is a command that the autopilot gave."""

    @property
    def target(self) -> int | None:
        """The id of the combatant whom this answer chose as a target, if it chose one."""
        options = self.question.options if isinstance(self.question, Choice) else ()
        return next((one.about for one in options if one.is_target and one.answer == self.answer), None)


class Original(Struct, frozen=True):
    """How an action first went: its questions and answers, and the id of the combatant who acted."""

    asked: list[Asked]
    actor: int | None


def old_answers_of(history: History, action: Action) -> Original:
    """Run the old action once more, to learn which question each of its answers belongs to.

    If the rules have changed since the action was saved, the earlier ones are tried too. If neither fits, the list
    stops at the first difference.
    """
    original = _answers_by_rules(history, action, has_earlier_rules=False)
    if len(original.asked) == len(action.answers):
        return original
    return max(original, _answers_by_rules(history, action, has_earlier_rules=True), key=lambda one: len(one.asked))


def _answers_by_rules(history: History, action: Action, has_earlier_rules: bool) -> Original:
    play = play_for(history.fight_before(action), action.by, has_earlier_rules)
    play.answerer = recorder = _QuestionRecorder(action.answers)
    with contextlib.suppress(Refused, Diverged):
        perform(play, action.command)
    return Original([Asked(*pair) for pair in zip(action.answers, recorder.questions, strict=False)], play.action_of)


class _QuestionRecorder(TableAnswerer):
    """Gives an action its recorded answers, and keeps the questions that they answer."""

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
    """Answers each question with the GM's next line if that fits, or else with an old answer.

    Each line is removed from the front of `lines` when it is used. When nothing fits, `fallback_answer` is asked.

    An old roll is reused only for the rule that it was made for. `changed` is true in the action that the GM is
    amending. There, an old roll also passes to a new target or a new defense, so that changing one of those is not a
    way to roll again.
    """

    def __init__(
        self,
        play: Play[Any],
        old_answers: Original,
        lines: list[str],
        roller: Roller,
        fallback_answer: Callable[[Question], str],
        changed: bool,
    ) -> None:
        super().__init__((), None, roller)
        self._is_unchanged = True
        """Whether the GM's lines have changed nothing so far."""
        self.unused = list(old_answers.asked)
        self._play, self._actor, self._lines, self._fallback_answer, self._changed = (
            play,
            old_answers.actor,
            lines,
            fallback_answer,
            changed,
        )

    def throw(self, question: Dice) -> Faces:
        if self._lines and _FACES.fullmatch(self._lines[0]):
            faces, self._is_unchanged = self.roll(self._lines.pop(0), question), False
            self._use_old_roll(question)
            return faces
        self._skip_same()
        old = self._use_old_roll(question)
        if old and old.dice == question.dice:
            self.given.append(replace(old, who=question.who, secret=question.asking.secret))
            return old.as_given
        app_may_roll = self._changed and self._roller.rolls_for(question.who)
        return self.roll("roll" if app_may_roll else self._fallback_answer(question), question)

    def choose(self, question: Choice) -> Option[Any]:
        old = self._use(
            lambda one: (
                isinstance(one.question, Choice)
                and one.question.rule == question.rule
                and self._has_same_answerer(one.question, question)
            )
        )
        if self._lines and not self._skip_same():
            try:
                option = self.take(self._lines[0], question)
            except Overrulable:
                raise
            except Refused:
                # The line may be for a later question, or be the next command.
                pass
            else:
                del self._lines[0]
                self._is_unchanged = False
                return option
        if old and isinstance(old.answer, str):
            for option in question.options:
                if old.answer == f"force {option.answer}" or (old.answer == option.answer and not option.barred):
                    return self.take(old.answer, question)
            if old.target is not None:
                self.unused.append(old)
        if self._roller.chooses_for(question.who):
            return self.take(question.advised().answer, question)
        return self.take(self._fallback_answer(question), question)

    def decide(self, line: Callable[[], str]) -> str:
        """Return the autopilot's next command.

        The autopilot's old move and attack are kept. It decides its later commands again, by calling `line`, because
        they may no longer be needed.
        """
        old = self._use(lambda one: one.question is None)
        before = old.answer if old and isinstance(old.answer, str) else ""
        if (
            self._lines
            and not self._skip_same()
            and self._step_index(self._lines[0]) <= self._latest_step_replacing(before)
        ):
            decided, self._is_unchanged = self._lines.pop(0), False
        else:
            decided = before if old and self._is_unchanged and self._play.fight.step in ("move", "combat") else line()
        self.given.append(decided)
        return decided

    def _latest_step_replacing(self, old: str) -> int:
        """Return the latest step of a turn from which a GM's line may replace this old command.

        A line replaces the old command of its own step. It does not replace an earlier step, such as a move, or a
        command that belongs to no step, such as `reveal`.
        """
        if not old:
            return len(STEPS) - 1
        place = self._step_index(old)
        return place if place < len(STEPS) else -1

    def _step_index(self, line: str) -> int:
        """Return the index of the line's step in a turn. A line that no combatant performs comes after every step."""
        command = head_of(line, rules_of(self._play)).action
        if command is None or not command.acted or _FACES.fullmatch(line):
            return len(STEPS)
        return STEPS.index(command.step or "combat")

    def _skip_same(self) -> bool:
        """Remove the GM's next line if it is `same`, and return whether it was."""
        if is_same := bool(self._lines) and self._lines[0].lower() == SAME:
            del self._lines[0]
        return is_same

    def _has_same_answerer(self, old: Question, new: Question) -> bool:
        """Return whether both questions are for the same combatant.

        In the amended action it is enough that both are for the actor, or both for someone else.
        """
        if not self._changed or self._actor is None:
            return old.who == new.who
        return (old.who == self._actor) == (new.who == self._play.action_of)

    def _use_old_roll(self, new: Dice) -> Throw | None:
        """Use up and return the old roll that was made for this question, if there is one."""

        def fits(one: Asked, same_rule: bool) -> bool:
            old = one.question
            return (
                isinstance(old, Dice)
                and self._has_same_answerer(old, new)
                and (old.rule == new.rule if same_rule else old.dice == new.dice)
            )

        found = self._use(lambda one: fits(one, True))
        if found is None and self._changed and new.who != self._play.action_of:
            found = self._use(lambda one: fits(one, False))
        return found.answer if found and isinstance(found.answer, Throw) else None

    def _use(self, fits: Callable[[Asked], bool]) -> Asked | None:
        """Remove and return the first unused old answer that fits."""
        found = next(filter(fits, self.unused), None)
        if found:
            self.unused.remove(found)
        return found


def leave_open(question: Question) -> str:
    raise Unanswered(question)
