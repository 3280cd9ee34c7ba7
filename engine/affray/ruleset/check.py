"""The flow of a check: with what, against which number or rival, and in which step."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from affray.base.errors import NotUnderstood, Refused
from affray.base.text import quoted
from affray.fight.context import Moment
from affray.fight.odds import as_one, odds_to_show
from affray.fight.places import ANY_DISTANCE
from affray.fight.play import Fighter, Play
from affray.fight.questions import Odds, Option
from affray.fight.second_look import Take, look_again, would_come_to
from affray.fight.state import STEPS, Step
from affray.fight.turns import use_step
from affray.language.words import Words
from affray.ruleset.command import Command, names
from affray.ruleset.targets import opponents, target_options

S = TypeVar("S")
W = TypeVar("W")


class Trial(Struct, Generic[S, W], frozen=True):
    """A check that is about to be rolled."""

    way: W
    difficulty: int | None = None
    rival: Fighter[S] | None = None
    rival_way: W | None = None
    """None unless the command says how the rival resists."""
    step: Step | None = None


class Check(ABC, Generic[S, W]):
    """`W` is the game's own description of what is rolled, such as a stat."""

    rule: str
    difficulty_word = "dc"
    difficulty_means = "the DC"
    difficulty_range = (-100, 1000)
    usual_answer = ""
    """The suggested one of `difficulties`, if not the first."""
    morale = ""
    """What `morale` checks, in the words of the `check` command, if the GM does not say."""
    search = ""
    """The default of the house rule `search`, in the same words. With none, a search always succeeds."""
    wrestle = ""
    """P4: what a shove, a grab and an escape are contests of, in the same words. With none, the app asks."""
    is_made_when_down = False
    """Whether someone who is down still rolls against an effect's `resist`."""

    @abstractmethod
    def read(self, who: Fighter[S], words: Words) -> W:
        """Take the first words of the command."""

    def read_more(self, who: Fighter[S], words: Words, way: W) -> W | None:
        """Take a later word that changes the roll. Return None if the next word is not such a word."""
        return None

    def read_rival(self, rival: Fighter[S], words: Words, way: W | None) -> W | None:
        """Like `read_more`, for the words after `vs NAME` that say how the rival resists."""
        return None

    def known_words(self, who: Fighter[S]) -> Sequence[str]:
        """Return the game's words, which a misspelled one is compared with."""
        return ()

    def is_a_save(self, way: W) -> bool:
        """Return whether a special's `if = "save"` holds."""
        return True

    @abstractmethod
    def against_number(self, who: Fighter[S], trial: Trial[S, W]) -> None:
        """Roll, log and score a check that has no rival."""

    @abstractmethod
    def against_rival(self, who: Fighter[S], rival: Fighter[S], trial: Trial[S, W]) -> None:
        """Roll, log and score a contest."""

    # The rest shapes the questions that a bare command asks.

    @abstractmethod
    def ask(self, who: Fighter[S]) -> W:
        """Ask what is rolled."""

    def difficulties(self, who: Fighter[S], way: W) -> list[Option[Trial[S, W]]]:
        """Return the numbers to offer. Rivals and odds are added to them. With none, nothing more is asked."""
        return []

    def title(self, who: Fighter[S], way: W) -> str:
        return f"What must {who.name} roll?"

    def reach(self, way: W) -> int:
        return ANY_DISTANCE

    def odds(self, who: Fighter[S], trial: Trial[S, W]) -> Odds:
        return odds_to_show(who.play, partial(self._make, who, trial))

    def with_odds(self, who: Fighter[S], option: Option[W]) -> Option[W]:
        """For `ask`: return the option with the odds of a check that has no number and no rival."""
        return replace(option, odds=partial(self.odds, who, Trial(option.value)), odds_are="succeeds")

    def resolve(self, who: Fighter[S], trial: Trial[S, W]) -> None:
        if trial.rival:
            self.against_rival(who, trial.rival, trial)
        else:
            self.against_number(who, trial)

    def _make(self, who: Fighter[S], trial: Trial[S, W]) -> None:
        """X1: resolve the check, and let whoever would fail it react. A secret roll must change nothing."""
        play, effects = who.play, who.play.effects
        may_react = effects and "would fail" in play.fight.features and not play.context.secret
        if not (
            effects and may_react and any(one and effects.could_answer(one, "would fail") for one in (who, trial.rival))
        ):
            self.resolve(who, trial)
            return

        def passes() -> bool | None:
            self.resolve(who, trial)
            return play.scored.hit if play.scored else None

        with (take := Take(play)).recording():
            has_passed = passes()
        loser, other = (trial.rival, who) if has_passed else (who, trial.rival)
        moment = Moment("would fail", matters=lambda: would_come_to(play, passes, take) != has_passed)
        moment.facts = ("save",) * (trial.rival is None and self.is_a_save(trial.way))
        if has_passed is None or loser is None or not effects.offer(moment, loser, other):
            return
        score = play.scored
        if moment.is_negated or look_again(play, passes, take) != has_passed:
            play.tell("X1", loser, " succeeds after all", tone="good")
            play.scored = score and replace(score, hit=not has_passed)

    def passes(self, who: Fighter[S], trial: Trial[S, W]) -> bool:
        """Make the check in the middle of another rule, whose score it leaves alone."""
        play, score = who.play, who.play.scored

        def made() -> bool:
            with play.within(tape=None, exchange=None):
                self._make(who, trial)
            has_passed, play.scored = bool(play.scored and play.scored.hit), score
            return has_passed

        return as_one(who, made)

    def contest_of_strength(self, who: Fighter[S], rival: Fighter[S]) -> bool:
        """P4: return whether they win a contest of strength."""
        way = self._read_trial(who, Words(self.wrestle)).way if self.wrestle else self.ask(who)
        self._make(who, Trial(way, rival=rival))
        return bool(who.play.scored and who.play.scored.hit)

    def command(self, usage: str, summary: str, stats: Sequence[str]) -> Command:
        """Return the command, with the key `c`. `stats` completes its first word."""

        def later_words(play: Play[S]) -> list[str]:
            own = [word for one in play.with_visible_sheets() for word in self.known_words(one)]
            return [self.difficulty_word, "vs", "combat", *map(quoted, own), *names(play)]

        return Command(usage, summary, self, (stats, later_words), acted=True, key="c", label="check", anytime=True)

    def __call__(self, play: Play[S], words: Words) -> None:
        who = play.actor
        # `dex save, dc13` is `dex dc 13`.
        text = re.sub(rf"(?i)\b({self.difficulty_word})[:=]?(?=[0-9])", r"\1 ", words.rest(unquote=False))
        words = words.with_text(text)
        self._make(who, self._read_trial(who, words) if words else self.ask_trial(who))

    def _read_trial(self, who: Fighter[S], words: Words) -> Trial[S, W]:
        trial: Trial[S, W] = Trial(self.read(who, words))
        while words:
            trial = self._read_next(who, words, trial)
        if trial.rival and trial.rival.id == who.id:
            raise Refused(f"Name someone else for {who.name} to contest")
        if trial.rival and trial.difficulty is not None:
            raise Refused(f"A contest is against the other's roll; leave out `{self.difficulty_word}`")
        return trial

    def _read_next(self, who: Fighter[S], words: Words, trial: Trial[S, W]) -> Trial[S, W]:
        if trial.difficulty is None and words.take([self.difficulty_word]):
            return replace(trial, difficulty=words.number(self.difficulty_means, *self.difficulty_range))
        if trial.rival is None and words.take(["vs", "against"]):
            return replace(trial, rival=words.fighter(who.play))
        if trial.step is None and (step := words.take(STEPS[:-1])):
            use_step(who.play, step)
            return replace(trial, step=step)
        if trial.rival and (way := self.read_rival(trial.rival, words, trial.rival_way)) is not None:
            return replace(trial, rival_way=way)
        if (way := self.read_more(who, words, trial.way)) is not None:
            return replace(trial, way=way)
        if words.keyword(",", "save", "saving throw", "check", "with"):
            return trial
        if trial.difficulty is None and (number := words.peek()).isdigit():
            message = (
                f"{number} could be what was rolled; for the number to reach, put `{self.difficulty_word}` before it"
            )
            raise NotUnderstood(message, number, (number, f"{self.difficulty_word} {number}"))
        words.finish([self.difficulty_word, "vs", *STEPS[:-1], *self.known_words(who)])
        return trial

    def ask_trial(self, who: Fighter[S]) -> Trial[S, W]:
        way = self.ask(who)
        numbers = self.difficulties(who, way)
        if not numbers:
            return Trial(way)
        odds = partial(self.odds, who)
        options = [
            one if one.value.difficulty is None else replace(one, odds=partial(odds, one.value), odds_are="succeeds")
            for one in numbers
        ]
        contests = ((one, Trial(way, rival=one)) for one in opponents(who))
        options += target_options(
            who, contests, reach=self.reach(way), group="contest someone", odds=odds, odds_are="wins"
        )
        return who.choose(self.rule, self.title(who, way), options, self.usual_answer)
