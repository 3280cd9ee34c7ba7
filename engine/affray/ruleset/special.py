"""What the `use` command offers: a special from an encounter file, or one of a game's own, such as a spell."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic, TypeVar

from affray.fight.effect import EffectStep
from affray.fight.play import Fighter
from affray.fight.questions import Odds
from affray.language.words import Words

S = TypeVar("S")


class Special(ABC, Generic[S]):
    """The engine takes its step, and then calls `problem`, `aim`, `pay` and `resolve`, in that order."""

    name: str
    rule = "E3"
    noun = "special"
    step: EffectStep = "combat"
    odds_are = "hit"

    @abstractmethod
    def describe(self, who: Fighter[S]) -> str:
        """Return what it costs and what it does, for the list."""

    def problem(self, who: Fighter[S]) -> str:
        """Return why it cannot be used now, or nothing. The GM can overrule this."""
        return ""

    def caution(self, who: Fighter[S]) -> str:
        """Return a warning for the list, in a few words."""
        return self.problem(who)

    def odds(self, who: Fighter[S]) -> Odds:
        """Return the odds that the list shows, against its likeliest targets."""
        return Odds(None)

    @abstractmethod
    def aim(self, who: Fighter[S], words: Words) -> Sequence[Fighter[S]]:
        """Take the words after its name, or ask. Return its targets."""

    @abstractmethod
    def pay(self, who: Fighter[S], targets: Sequence[Fighter[S]]) -> None:
        """Spend what it costs, and log that it is used."""

    @abstractmethod
    def resolve(self, who: Fighter[S], targets: Sequence[Fighter[S]]) -> None:
        """Roll the dice and apply the results."""
