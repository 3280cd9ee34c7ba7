"""What a rule can stop to ask: dice or a choice. A question is addressed to a combatant, never to a screen."""

from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from typing import Any, Generic, Literal, Protocol, TypeVar

from msgspec import Struct

from affray.base.errors import Refused
from affray.battlefield.areas import Area
from affray.battlefield.grid import Point
from affray.dice.faces import Faces

T = TypeVar("T")
Unit = Literal["", "damage", "healing", "hits", "total"]


class Score(Struct, frozen=True, gc=False):
    """What an action came to, for odds to count."""

    hit: bool | None
    """None where only the GM can say."""
    amount: int | None
    unit: Unit


class Odds(Struct, frozen=True):
    hit: Fraction | None
    unit: Unit = ""
    amounts: dict[int | None, Fraction] = {}
    """None stands for a roll that fails with no total."""
    fells: Fraction = Fraction()
    depth: int = 0
    """For dice that can be rolled again without end, how many such rolls were followed. Otherwise 0."""
    samples: int = 0
    """If the dice could fall in too many ways to count, how many tries these odds are estimated from. Otherwise 0."""

    @property
    def mean(self) -> Fraction:
        return sum((amount * chance for amount, chance in self.amounts.items() if amount), Fraction())


class Foresight(Struct, frozen=True):
    facts: Sequence[tuple[str, str]]
    """Each is a label and a value, such as `crosses` and `Flames`."""
    path: Sequence[Point] = ()


class Asking(Struct, frozen=True, gc=False):
    """The circumstances in which a rule asks its questions."""

    secret: bool = False
    """Only the GM answers, and no player learns that the table is waiting."""
    between_turns: bool = False
    is_set_off: bool = False
    """The question comes from an effect that was set off, so the odds of the whole action say nothing about it."""
    group: tuple[int, ...] = ()
    """The ids of several who roll one after another. The GM may type all of their faces on one line."""


class Option(Struct, Generic[T], frozen=True):
    answer: str
    """The words that choose it, as typed and as logged."""
    value: T
    """What the rule gets back."""
    label: str = ""
    """An option with no label can be typed but is not listed."""
    key: str = ""
    detail: str = ""
    """What it would do."""
    warning: str = ""
    group: str = ""
    """Variations, such as the same answers with an accessory, are listed apart under this heading."""
    aliases: tuple[str, ...] = ()
    barred: str = ""
    """Why a rule forbids it. The GM can force it."""
    about: int | None = None
    """The other combatant whose name or sheet it gives away."""
    is_target: bool = False
    """Whether choosing it targets the combatant in `about`, whom each seat's view describes in its own way."""
    zone: str = ""
    """If set, the option is picked on the map, at the square in its label. The zone says how to shade that square."""
    odds: Callable[[], Odds] | None = None
    """Works out the odds. It is called only to show them, or to find the best answer."""
    odds_are: str = "hit"
    """What the chance is a chance of."""
    odds_are_secret: bool = False
    """Whether the odds depend on a secret, though the rest of the option does not."""
    foresee: Callable[[], "Foresight"] | None = None
    """Works out what it would lead to. Like the odds, it is called only to show that."""

    @property
    def spoken(self) -> str:
        """The shortest words that choose this option."""
        return self.aliases[0] if self.is_target else self.answer


class Choice(Struct, frozen=True):
    who: int
    title: str
    rule: str
    options: tuple[Option[Any], ...]
    suggested: str
    """The usual answer, which costs nothing to find."""
    best: Callable[[], str] | None = None
    """The answer that the odds favor."""
    imposed: bool = False
    """Whether the question comes from someone else's action, as a defense does."""
    asking: Asking = Asking()
    area: Area | None = None
    """If the question is where to aim an area, that area."""

    def advised(self) -> Option[Any]:
        try:
            answer = (self.best and self.best()) or self.suggested
        except Refused:
            answer = self.suggested
        return next(option for option in self.options if option.answer == answer)


class Dice(Struct, frozen=True, gc=False):
    who: int
    title: str
    rule: str
    dice: tuple[int, ...]
    """The sides of each die."""
    sees: Callable[[Faces], Hashable] = tuple
    """All that the rule reads from the faces, such as `sum`. Odds try one throw of each kind that it tells apart.

    It is also given the first few faces alone. Those that look alike must stay so, whatever is thrown after them.
    """
    shorthand: Callable[[str], Faces | None] | None = None
    """Reads another way to give the roll, such as `2 hits`. It returns None for any other text."""
    asking: Asking = Asking()
    fixed: bool = False
    """No modifier can take a die from this roll, which makes its odds quicker to count when someone may react."""


Question = Choice | Dice


class Answerer(Protocol):
    """Drives a rule. A table answers from its log and its users; odds or a simulation can answer for themselves."""

    forced: bool
    """Whether the GM has forced an answer, which also overrules whatever would refuse the rest of the action."""

    def throw(self, question: Dice) -> tuple[int, ...]: ...

    def choose(self, question: Choice) -> Option[Any]: ...

    def decide(self, line: Callable[[], str]) -> str:
        """Return the autopilot's next command. A table logs it, so that playing the action again gives the same one."""
