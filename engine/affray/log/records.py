"""The lines of a save. Their tags and field names are the format (docs/saves.md)."""

from typing import Literal

from msgspec import Struct

from affray.fight.answers import Answer
from affray.fight.dice import DiceMode
from affray.fight.events import Event
from affray.fight.state import Encounter

FORMAT = 1


class Header(Struct, frozen=True):
    affray: int
    """The format version. It comes first, so that a save is known by its first bytes."""
    created: str
    seed: int
    dice: DiceMode
    encounter: Encounter


class _Record(Struct, frozen=True, omit_defaults=True, tag_field="record"):
    n: int
    """Counts from 1, so that a lost or repeated line is noticed."""


class Played(_Record, frozen=True, tag="played"):
    """A command, or a reply to a question, with all that followed from it up to the next question."""

    command: str | None = None
    """None for a reply, which carries on the unfinished action."""
    answers: tuple[Answer, ...] = ()
    events: tuple[Event, ...] = ()
    asking: bool = False


class Moved(_Record, frozen=True, tag="moved"):
    """The head goes to the moment after record `to`. Nothing is erased."""

    by: Literal["undo", "redo", "cancel"]
    to: int


class DiceChosen(_Record, frozen=True, tag="dice"):
    """Who rolls from here on. It is how the table plays and no part of the fight, so undo leaves it be."""

    mode: DiceMode


Record = Played | Moved | DiceChosen
