"""The description of a command, from which dispatch, completion, help and keys are all made."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal

from msgspec import Struct

from affray.base.text import quoted
from affray.fight.play import Fighter, Play
from affray.fight.state import Fight, Step
from affray.language.intent import Intent
from affray.language.scope import Scope
from affray.language.selectors import BY_CHECK
from affray.language.tokens import Tokens

Completions = Sequence[str] | Callable[[Play[Any]], Iterable[str]]


class Command(Struct, frozen=True):
    usage: str
    """Its verb, then its arguments."""
    summary: str
    run: Callable[[Play[Any], Any], None]
    """It is given the intent that `read` made. With no `read`, it is given `Words`."""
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
    prompts: Literal["", "text", "target", "names", "square"] = ""
    """Its key opens the command line instead of playing it: with the verb, or also the shown combatant's name.

    With `names`, the key first lists the combatants, of whom several can be marked. With `square`, a square is
    first picked on the map.
    """
    asks: Callable[[Play[Any]], bool] | None = None
    """Whether it would now ask a question of its own, which its key prefers to a prompt."""
    offered: Callable[[Play[Any]], bool | str] | None = None
    """Whether its key is worth showing now, or the label to show it with. The key works either way."""
    applies: Callable[[Fight], bool] | None = None
    """Whether this fight has any use for its key, which then takes the place of an earlier command's."""
    needs_doer: bool = True
    """If not, it can be given while nobody has the turn, with no name before it."""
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
    read: Callable[[Tokens, Scope], Intent] | None = None
    """Reads the words after the verb."""
    does: Literal["", "harm", "heal", "restore", "kill", "change", "move", "summon", "talk", "nothing"] = ""
    """What it does in an effect. A `change` is to how or whether someone fights, and `restore` is any other help."""
    secrecy: Literal["never", "allowed", "own"] = "never"
    """Whether `secret` may come before it. With `own`, the command also reads such words itself, and logs that."""
    takes_group: bool = False
    """Several combatants may be named before the colon, and each does it."""
    not_in_effects: str = ""
    """If an effect may not use it, why not, or what to write instead."""
    at_table: bool = False
    """It is no action in the fight, so `affray.table.router` plays it."""
    at_any_time: bool = False
    """Like `anytime`, for one that is no roll."""
    replaces_an_attack: bool = False
    """F2: with free turns, it can be one of several `attacks`, though not one in a routine."""

    @property
    def verb(self) -> str:
        return self.usage.partition(" ")[0]


def names(play: Play[Any]) -> list[str]:
    return [quoted(fighter.name) for fighter in play.present()]


def names_and_groups(play: Play[Any]) -> list[str]:
    sides = dict.fromkeys(quoted(one.combatant.side) for one in play.everyone())
    return [*names(play), *sides, "all", *(word for word, ids in zip(BY_CHECK, play.fight.checked, strict=True) if ids)]
