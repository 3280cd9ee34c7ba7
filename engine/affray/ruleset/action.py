"""The flow of an action on one target: whom, how, whether it is allowed, and its odds. First aid is one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Generic, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from affray.base.errors import Refused
from affray.fight.odds import odds_to_show
from affray.fight.places import require_reach
from affray.fight.play import Fighter, Play
from affray.fight.questions import Foresight, Odds, Option
from affray.language.intent import Intent
from affray.language.name_text import read_name, starts_with_a_name
from affray.language.scope import Scope, scope_of
from affray.language.selectors import NOBODY, Selector
from affray.language.tokens import Tokens
from affray.language.words import Words
from affray.ruleset.command import Command, Completions, names
from affray.ruleset.targets import best_target, opponents, patients, target_options, with_cancel_first

S = TypeVar("S")
W = TypeVar("W")


class Aimed(Intent, frozen=True):
    """An action on one target. With no target, the app asks."""

    target: Selector = NOBODY
    way: str = ""
    """The words after the name, which the game reads."""

    @classmethod
    def read(cls, words: Tokens, scope: Scope) -> Self:
        if not words:
            return cls()
        if not starts_with_a_name(words, scope):
            words.keyword("at", "on")
        target = read_name(words, scope)
        words.keyword(",", "with", "with the", "with a", "with his", "with her", "with their", "with my", "using")
        return cls(target, words.rest(unquote=False))


class Variation(Struct, Generic[S], frozen=True):
    """Another way to act, offered in the question about the target, under a heading of its own."""

    words: tuple[str, ...]
    """Any of these picks it, after the target's name. The first is passed to `usual`."""
    group: str
    reach: int = 1
    fits: Callable[[Fighter[S]], bool] = lambda _: True


class TargetedAction(ABC, Generic[S, W]):
    """`W` is the game's own description of the way in which the action is done, such as a weapon."""

    rule: str
    verb: str
    helping = False
    always_asks = False
    """Whether it asks how, even when the command names the target."""
    _usage = ""

    @abstractmethod
    def read(self, actor: Fighter[S], target: Fighter[S], words: Words) -> W:
        """Take the words after the target's name, of which there may be none."""

    @abstractmethod
    def resolve(self, actor: Fighter[S], target: Fighter[S], way: W) -> None:
        """Roll the dice and apply the results."""

    def reach(self, actor: Fighter[S]) -> int:
        """Return the furthest that the actor can reach, in squares."""
        return 1

    def reach_of(self, actor: Fighter[S], way: W) -> int:
        return self.reach(actor)

    def require(self, actor: Fighter[S], target: Fighter[S], way: W) -> None:
        """Refuse the action if a rule of the game forbids it. Reach is already checked."""

    # The rest shapes the questions that a bare command asks.

    def usual(self, actor: Fighter[S], target: Fighter[S], word: str) -> W:
        """Return the way whose odds are shown beside the target. `word` is a variation's, or empty."""
        return self.read(actor, target, Words(word))

    def ask(self, actor: Fighter[S], target: Fighter[S], usual: W) -> W:
        """Ask how, once the target is chosen."""
        return usual

    def title(self, actor: Fighter[S]) -> str:
        return f"Whom does {actor.name} {self.verb}?"

    def caution(self, actor: Fighter[S]) -> str:
        """Return a warning to show beside every target."""
        return ""

    def targets(self, actor: Fighter[S]) -> list[Fighter[S]]:
        return patients(actor, self.reach(actor)) if self.helping else opponents(actor, self.reach(actor))

    def variations(self, actor: Fighter[S], targets: Sequence[Fighter[S]]) -> list[Variation[S]]:
        return []

    def odds(self, actor: Fighter[S], target: Fighter[S], way: W) -> Odds:
        play, resolve = actor.play, partial(self.resolve, actor, target, way)
        # What follows a hit, such as a venom, counts toward the odds.
        return odds_to_show(play, partial(play.effects.watch, resolve) if play.effects else resolve)

    def with_odds(self, actor: Fighter[S], target: Fighter[S], options: Sequence[Option[W]]) -> list[Option[W]]:
        """For `ask`: return the options with their odds, which only those who may see the target's sheet get."""
        return [
            replace(one, odds=partial(self._odds_as_they_stand, actor, target, one.value), about=target.id)
            for one in options
        ]

    def __call__(self, play: Play[S], said: Aimed | Words) -> None:
        actor, aimed = play.actor, said if isinstance(said, Aimed) else Aimed.read(said, scope_of(play))
        if not aimed.target.parts:
            self.guide(actor, *self._ask_target(actor))
            return
        target, words = aimed.target.one(play), Words(aimed.way, self._usage)
        if self.always_asks:
            words.finish()
            self.guide(actor, target)
            return
        way = self.read(actor, target, words)
        words.finish()
        self._require_allowed(actor, target, way)
        self._carry_out(actor, target, way)

    def guide(self, actor: Fighter[S], target: Fighter[S], word: str = "") -> None:
        """Ask how, and then do it."""
        usual = self.usual(actor, target, word)
        self._require_allowed(actor, target, usual)
        with self._facing(actor, [target], usual):
            way = self.ask(actor, target, usual) if self._needs_dice(target, usual) else usual
        if self.reach_of(actor, way) < self.reach_of(actor, usual):
            require_reach(actor, target, self.reach_of(actor, way))
        self._carry_out(actor, target, way)

    def _carry_out(self, actor: Fighter[S], target: Fighter[S], way: W) -> None:
        self.resolve(actor, target, way)

    def _facing(self, actor: Fighter[S], targets: Sequence[Fighter[S]], way: W) -> AbstractContextManager[None]:
        """Within this, the modifiers that depend on where they stand are in force."""
        return nullcontext()

    def _odds_as_they_stand(self, actor: Fighter[S], target: Fighter[S], way: W) -> Odds:
        return self.odds(actor, target, way)

    def _foresee(self, actor: Fighter[S], target: Fighter[S], word: str) -> Foresight:
        """Return what is shown beside the target's odds."""
        return Foresight(())

    def _command(self, usage: str, summary: str, words: Completions, key: str, label: str) -> Command:
        self._usage = usage
        return Command(usage, summary, self, (names, words), True, "combat", key, label, read=Aimed.read)

    def _needs_dice(self, target: Fighter[S], way: W) -> bool:
        return True

    def _require_allowed(self, actor: Fighter[S], target: Fighter[S], way: W) -> None:
        if actor.play.fight.map or actor.play.context.reaches is not None or target.combatant.aloft:
            require_reach(actor, target, self.reach_of(actor, way))
        self.require(actor, target, way)

    def _ask_target(self, actor: Fighter[S]) -> tuple[Fighter[S], str]:
        def odds(aim: tuple[Fighter[S], str]) -> Odds:
            target, word = aim
            return self._odds_as_they_stand(actor, target, self.usual(actor, target, word))

        targets = self.targets(actor)
        if not targets:
            raise Refused(f"There is nobody for {actor.name} to {self.verb}")
        listed = partial(target_options, actor, helping=self.helping, odds=odds)
        options: list[Option[tuple[Fighter[S], str]]]
        options = listed(((one, (one, "")) for one in targets), reach=self.reach(actor))
        if caution := self.caution(actor):
            cautioned = (replace(one, warning=one.warning or caution) for one in options if one.is_target)
            options = with_cancel_first(list(cautioned))
        for other in self.variations(actor, targets):
            aims = ((one, (one, other.words[0])) for one in targets if other.fits(one))
            options += listed(aims, reach=other.reach, words=other.words, group=other.group)
        if actor.play.fight.map and actor.play.narrating:
            options = [
                replace(one, foresee=partial(self._foresee, actor, *one.value)) if one.is_target else one
                for one in options
            ]
        best = None if self.helping else partial(best_target, actor, options)
        return actor.choose(self.rule, self.title(actor), options, best=best)


class FirstAid(TargetedAction[S, W]):
    """The autopilot weighs it, for an ally who is down, against all else that the turn could do."""

    verb = "tend"
    helping = True

    def command(self, usage: str = "aid [TARGET]", words: Completions = ()) -> Command:
        """Return the command, with the key `f`. `words` completes what may follow the target."""
        return self._command(usage, "Give first aid", words, "f", "aid")
