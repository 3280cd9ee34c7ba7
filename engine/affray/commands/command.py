"""The description of a command, from which dispatch, completion, help and keys are all made."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from msgspec import Struct

from affray.commands.words import Words, quoted
from affray.fight.play import Play
from affray.fight.state import Step

Completions = Sequence[str] | Callable[[Play[Any]], Iterable[str]]


class Command(Struct, frozen=True):
    usage: str
    """Its verb, then its arguments."""
    summary: str
    run: Callable[[Play[Any], Words], None]
    completions: tuple[Completions, ...] = ()
    """What each argument may be. The last goes for any further ones."""
    acted: bool = False
    """A combatant does it: the one whose turn it is, or the one named before a colon."""
    step: Step | None = None
    key: str = ""
    label: str = ""
    """Its name beside the key."""
    wants_text: bool = False
    """Its key opens the command line with the verb filled in, instead of playing it."""

    @property
    def verb(self) -> str:
        return self.usage.partition(" ")[0]


def names(play: Play[Any]) -> list[str]:
    return [quoted(fighter.name) for fighter in play.everyone()]
