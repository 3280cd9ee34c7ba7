"""The records that make up a save, one on each line. Their tags and field names are the format in docs/saves.md."""

from hashlib import sha256
from typing import Literal

from msgspec import Struct

from affray.dice.seeded import DiceMode
from affray.fight.answers import Answer, Early
from affray.fight.events import Event
from affray.fight.state import Encounter

FORMAT = 4
SecretWait = Literal["", "in a turn", "between turns"]
Role = Literal["gm", "player", "spectator"]


class Link(Struct, frozen=True):
    """Names another save of the same campaign."""

    file: str
    """Its name in this save's folder, or else its absolute path, when the link was made. It is empty if not saved."""
    id: str
    """Its header's `id`, by which it is found."""
    title: str


class Campaign(Struct, frozen=True):
    """What a fight that followed another knows of those before it."""

    previous: Link
    first: Link
    number: int
    """This fight's place in the campaign, counting from 1."""
    dead: tuple[str, ...] = ()
    auto_foes: bool = False


class Header(Struct, frozen=True, omit_defaults=True):
    affray: int
    """The format's version. It comes first, so that a save can be recognized by its first bytes."""
    created: str
    seed: int
    dice: DiceMode
    encounter: Encounter
    campaign: Campaign | None = None
    fight_id: str = ""
    folder: str = ""
    """Where the save was made, so that its encounter's links can follow if the folder is moved."""

    @property
    def id(self) -> str:
        """The same in every copy of the save. Formats before 4 have no `fight_id`."""
        return self.fight_id or sha256(f"{self.created} {self.seed}".encode()).hexdigest()[:16]


class _Timed(Struct, frozen=True, kw_only=True):
    time: int = 0
    """In a campaign, when it was written, in microseconds since 1970. A file's own time is lost when it is copied."""


class _Record(_Timed, frozen=True, omit_defaults=True, tag_field="record"):
    n: int
    """The record's number, counting from 1, so that a lost or repeated line is noticed."""


class Player(Struct, frozen=True):
    """The player who gave a command. The command is played without the hidden combatants, except the player's own."""

    user: str
    own: tuple[int, ...]


class Played(_Record, frozen=True, tag="played"):
    """A command or an answer, with everything that followed from it up to the next question."""

    command: str | None = None
    """This is None for an answer, which continues the unfinished action."""
    answers: tuple[Answer, ...] = ()
    events: tuple[Event, ...] = ()
    asking: bool = False
    by: Player | None = None
    secret_wait: SecretWait = ""
    """Whether the open question is one that players must not know of, and if so when it came."""
    early: tuple[Early, ...] = ()
    """Each is also among the `answers` of a later record, once its turn has come."""


class Amended(_Record, frozen=True, tag="amended"):
    """An amend, which replaces action `first` and all later ones. It is one line, so it is never half saved."""

    command: str
    first: int
    actions: tuple[Played, ...]
    drawn: int
    """How many of the app's dice have been seen so far, so that none of them comes up again."""


class Moved(_Record, frozen=True, tag="moved"):
    """The fight goes to the moment after record `to`. Nothing is erased."""

    by: Literal["undo", "redo", "cancel", "branch"]
    to: int
    action: int | None = None
    """If record `to` is an amend, the number of the action to go to. None means its last action."""


class DiceChosen(_Record, frozen=True, tag="dice"):
    """A change of who rolls the dice. It is a setting of the table, so undo does not affect it."""

    mode: DiceMode


class Seated(_Record, frozen=True, tag="seat"):
    """A seat is granted, or revoked if there is no `role`. Undo does not affect seats."""

    user: str
    role: Role | None = None
    own: tuple[tuple[int, str], ...] = ()
    """Each combatant's id and the name that they arrived with, since after an undo the id may be someone else's."""


class Left(_Record, frozen=True, tag="left"):
    """The table goes between this fight and the one that follows it, or with `is_forward` false the one before."""

    to: Link | None = None
    is_forward: bool = False


class Proposed(_Record, frozen=True, tag="proposal"):
    """A player offers a hero for the GM to accept. With no `hero`, the offer is settled. Undo does not affect it."""

    user: str
    name: str = ""
    hero: str = ""
    """The hero's table, as TOML on one line."""


Record = Played | Amended | Moved | DiceChosen | Seated | Left | Proposed
