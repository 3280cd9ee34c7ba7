"""What a rule can stop to ask: dice or a choice. A question is addressed to a combatant, never to a screen."""

from typing import Any, Generic, Protocol, TypeVar

from msgspec import Struct

T = TypeVar("T")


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
    """It stands for the combatant that it is `about`, and each seat's view describes them as it may."""
    zone: str = ""
    """It stands for the square that is its label, and is picked on the map. This is how that square is shaded."""

    @property
    def spoken(self) -> str:
        """Its shortest spelling."""
        return self.aliases[0] if self.is_target else self.answer


class Choice(Struct, frozen=True):
    who: int
    title: str
    rule: str
    options: tuple[Option[Any], ...]
    suggested: str
    """The answer that Enter gives."""


class Dice(Struct, frozen=True):
    who: int
    title: str
    rule: str
    dice: tuple[int, ...]
    """The sides of each die."""


Question = Choice | Dice


class Answerer(Protocol):
    """Drives a rule. A table answers from its log and its users; odds or a simulation can answer for themselves."""

    forced: bool
    """Whether the GM has forced an answer, which also overrules whatever would refuse the rest of the action."""

    def throw(self, question: Dice) -> tuple[int, ...]: ...

    def choose(self, question: Choice) -> Option[Any]: ...
