"""What an effect's lines mean, which is the same however they are worded.

The lines are read once, and the bearer is called `self` whatever name they were given. What a line does comes from its
command's `does`.
"""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any

from msgspec.structs import replace

from affray.base.errors import Refused
from affray.effects.runners import runners_of
from affray.fight.context import RunningEffect
from affray.fight.effect import Effect
from affray.fight.effect_text import with_harm
from affray.fight.play import Fighter, Play
from affray.language.intent import OwnWords
from affray.language.name_text import read_names
from affray.language.scope import Scope, effect_scope
from affray.language.selectors import NOBODY, SELF, TARGET, Part, Selector
from affray.language.tokens import Tokens
from affray.ruleset.command import Command
from affray.ruleset.line import Line

_UNREAD = Command("", "Stands for a line that names someone who is gone, or whom an earlier line will add", print)
_ALLIES = Selector((Part("bearer", "allies"),))


class Lines:
    """Some lines that have been read. The bearer is `self` in them, whatever name they were given."""

    def __init__(self, lines: list[Line]) -> None:
        self.each = lines
        parts = {part for line in lines for part in line.parts()}
        self.names_target, self.names_self = TARGET in parts, SELF in parts
        self.names_others = bool(parts - {TARGET, SELF})
        self.does = [line.command.does for line in lines]

    def only(self, test: Callable[[Line], object]) -> "Lines":
        return Lines([line for line in self.each if test(line)])

    @cached_property
    def texts(self) -> tuple[str, ...]:
        return tuple(map(str, self.each))

    @cached_property
    def acting(self) -> "Lines":
        return self.only(lambda line: line.command.does not in ("talk", "nothing"))

    @cached_property
    def changing(self) -> "Lines":
        """Those that change how someone fights, or whether they do. So may a game's own command with no actor."""
        return self.only(
            lambda line: (
                line.command.does in ("change", "kill")
                or not (line.command.read or line.command.acted or line.command.own or line.command is _UNREAD)
            )
        )

    @cached_property
    def on_others(self) -> "Lines":
        """Those that harm or heal someone other than the target."""
        return self.only(lambda line: line.command.does in ("harm", "heal") and line.whom.parts != (TARGET,))

    @cached_property
    def on_target(self) -> "Lines":
        """Those that can bear on the target's health."""
        return self.only(lambda line: line.names(TARGET) or line.command.does in ("", "change"))

    @cached_property
    def on_self(self) -> "Lines":
        """The same, when the target is the bearer."""
        return self.only(lambda line: line in self.on_target.each or SELF in line.whom.parts)


class Meaning:
    """An effect as it has been read."""

    def __init__(self, do: list[Line], otherwise: list[Line], targets: Selector, low_is_good: bool) -> None:
        self.do, self.otherwise, self.lines = Lines(do), Lines(otherwise), Lines([*do, *otherwise])
        self.targets = targets
        self.is_on_self = targets.parts == (SELF,)
        on_target = [line for line in do if line.names(TARGET)]
        self.helps = targets == _ALLIES or all(line.helps(low_is_good) for line in on_target)


def meaning_of(effect: Effect, play: Play[Any], bearer: Fighter[Any] | None = None) -> Meaning:
    if play.fight.former_names:
        # The lines go on meaning whom they meant when they were written.
        with play.within(effect=RunningEffect(effect.name, bearer, {}, renumberings=effect.renumberings)):
            scope, name = effect_scope(play), bearer.name_in_commands if bearer else ""
    else:
        scope, name = effect_scope(play), bearer.name if bearer else ""
    return _meaning(runners_of(play).read_line, scope, effect.do + effect.last, effect.otherwise, effect.targets, name)


def read_effect_line(text: str, play: Play[Any]) -> Line:
    return _read(runners_of(play).read_line, text, effect_scope(play))


@lru_cache(maxsize=1024)
def read_targets(text: str, scope: Scope) -> Selector:
    words = Tokens(text)
    found = read_names(words, scope)
    words.finish()
    return found


@lru_cache(maxsize=4096)
def _meaning(
    read: Callable[[str, Scope], Line], scope: Scope, do: tuple[str], otherwise: tuple[str], targets: str, bearer: str
) -> Meaning:
    def with_self(selector: Selector) -> Selector:
        return selector.with_parts(lambda part: SELF if part == Part("name", bearer) else part)

    try:
        named = with_self(read_targets(targets, scope)) if targets else NOBODY
    except Refused:
        named = NOBODY
    first, second = ([_read(read, text, scope).with_selectors(with_self) for text in one] for one in (do, otherwise))
    return Meaning(first, second, named, scope.rules.low_is_good)


def _read(read: Callable[[str, Scope], Line], text: str, scope: Scope) -> Line:
    text = with_harm(text)
    try:
        return read(text, scope)
    except Refused:
        return Line(_UNREAD, replace(OwnWords.read(Tokens(text.replace(":", " ")), scope), text=text))


def needs_a_target(effect: Effect, bearer: Fighter[Any]) -> bool:
    return effect.weapon is not None or meaning_of(effect, bearer.play, bearer).lines.names_target


def is_helpful(effect: Effect, bearer: Fighter[Any]) -> bool:
    """Return whether the effect is meant for allies. It only decides whom to offer first, and whom to avoid."""
    return not effect.has_test and meaning_of(effect, bearer.play, bearer).helps


def most_blows(effect: Effect, meaning: Meaning) -> int:
    """Return how many times the effect can harm one target. No target gets both `do` and `else`."""
    return max(meaning.do.does.count("harm"), meaning.otherwise.does.count("harm")) + (effect.weapon is not None)


def is_like_a_weapon(effect: Effect, bearer: Fighter[Any]) -> bool:
    """Return whether the special can be used in every turn, for one blow at one target and at no cost."""
    meaning = meaning_of(effect, bearer.play, bearer)
    lines = meaning.lines.acting
    is_simple = all(line.names(TARGET) for line in lines.each) and not (lines.names_self or lines.names_others)
    only_harms = len(lines.each) == lines.does.count("harm") + len(lines.changing.each)
    return effect.is_at_will and is_simple and only_harms and most_blows(effect, meaning) == 1
