"""The description of a command, from which dispatch, completion, help and keys are all made."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal

from msgspec import Struct

from affray.base.text import quoted
from affray.fight.play import Fighter, Play
from affray.fight.state import Step
from affray.language.groups import group_words
from affray.language.words import Words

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
    key_line: str = ""
    """What its key sends, if that is more than the verb."""
    prompts: Literal["", "text", "target", "names"] = ""
    """Its key opens the command line instead of playing it: with the verb, or also the shown combatant's name.

    With `names`, the key first lists the combatants, of whom several can be marked.
    """
    asks: Callable[[Play[Any]], bool] | None = None
    """Whether it would now ask a question of its own, which its key prefers to a prompt."""
    offered: Callable[[Play[Any]], bool | str] | None = None
    """Whether its key is worth showing now, or the label to show it with. The key works either way."""
    needs_up: bool = True
    """Whether whoever does it must be up."""
    anytime: bool = False
    """A player may do it out of turn."""
    own: bool = False
    """Nobody acts it, but it takes a name, and a player may give it for a combatant of their own."""
    gm_only: bool = False
    """A combatant acts it, but no player may give it."""
    before_a_roll: Callable[[Fighter[Any]], bool] | None = None
    """Whether it can be given for this combatant, who is being asked for dice, before they are rolled."""
    in_hindsight: Callable[[Play[Any]], Sequence[Fighter[Any]]] | None = None
    """It changes how the latest roll came out. This says who could now give it."""

    @property
    def verb(self) -> str:
        return self.usage.partition(" ")[0]


def names(play: Play[Any]) -> list[str]:
    return [quoted(fighter.name) for fighter in play.everyone()]


def names_and_groups(play: Play[Any]) -> list[str]:
    return [*names(play), *map(quoted, group_words(play))]
