"""The lines of a save. Their tags and field names are the format (docs/saves.md)."""

from typing import Literal

from msgspec import Struct

from affray.fight.answers import Answer
from affray.fight.dice import DiceMode
from affray.fight.events import Event
from affray.fight.state import Encounter

FORMAT = 2
Role = Literal["gm", "player", "spectator"]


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


class Player(Struct, frozen=True):
    """Who gave a command from a player's seat. It was played blind to everyone hidden, but for their own."""

    user: str
    own: tuple[int, ...]


class Played(_Record, frozen=True, tag="played"):
    """A command, or a reply to a question, with all that followed from it up to the next question."""

    command: str | None = None
    """None for a reply, which carries on the unfinished action."""
    answers: tuple[Answer, ...] = ()
    events: tuple[Event, ...] = ()
    asking: bool = False
    by: Player | None = None


class Amended(_Record, frozen=True, tag="amended"):
    """Action `first` and all after it are replaced, in one line, so that an amend is saved whole or not at all."""

    command: str
    first: int
    actions: tuple[Played, ...]
    drawn: int
    """How many of the app's dice have now been seen, so that none of them comes up again."""


class Moved(_Record, frozen=True, tag="moved"):
    """The head goes to the moment after record `to`. Nothing is erased."""

    by: Literal["undo", "redo", "cancel", "branch"]
    to: int
    action: int | None = None
    """Which of an amend's actions, if not its last."""


class DiceChosen(_Record, frozen=True, tag="dice"):
    """Who rolls from here on. It is how the table plays and no part of the fight, so undo leaves it be."""

    mode: DiceMode


class Seated(_Record, frozen=True, tag="seat"):
    """A seat is granted, or with no `role` revoked. Like the way of rolling, it is no part of the fight."""

    user: str
    role: Role | None = None
    own: tuple[tuple[int, str], ...] = ()
    """Each combatant's id, and the name that they arrived with: after an undo, the id may be someone else's."""


Record = Played | Amended | Moved | DiceChosen | Seated
