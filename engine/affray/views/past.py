"""The plain data with which a screen looks back: recaps, branches, amends and replays."""

from typing import Literal

from msgspec import Struct

from affray.views.model import Line


class Story(Struct, frozen=True):
    """One fight, told in plain sentences."""

    title: str
    outcome: str
    moments: tuple[str, ...] = ()
    """What the table would talk about, in the order in which it happened."""
    afterward: tuple[str, ...] = ()


class Retelling(Struct, frozen=True):
    stories: tuple[Story, ...]
    markdown: str
    gaps: tuple[str, ...] = ()
    """Why any earlier fights are left out."""
    is_provisional: bool = False
    """Whether a forecast is still looking for a turning point, so that asking again soon may give a better story."""


class Branch(Struct, frozen=True):
    number: int
    first: int
    """The number of the branch's first action that is not in the current fight."""
    last: int
    summary: str

    @property
    def span(self) -> str:
        return f"action {self.first}" if self.first == self.last else f"actions {self.first} to {self.last}"


class Part(Struct, frozen=True):
    """Something in an action that an amend can change."""

    label: str
    value: str
    choices: tuple[tuple[str, str], ...] = ()
    """Pairs of a label and its whole `amend` line. If there are none, the new value is typed after `prefix`."""
    prefix: str = ""


class ConflictView(Struct, frozen=True):
    problem: str
    choices: tuple[tuple[str, str], ...]
    """Pairs of a label and the text to add to the `amend` line. The first choice is the default."""
    dice_prefix: str = ""
    """The text to add before the typed faces, if the action needs dice."""


class Preview(Struct, frozen=True):
    """What an amend would change."""

    outcome: tuple[str, ...]
    replayed: tuple[tuple[int, tuple[Line, ...], tuple[Line, ...]], ...]
    """Each action that reads differently: its number, and its lines before and after."""
    conflicts: tuple[ConflictView, ...]


class Viewpoint(Struct, frozen=True):
    """How a replay is watched: as which combatant's player (None for the seat itself), and on which branch."""

    player: str | None = None
    branch: int | None = None


class Mark(Struct, frozen=True):
    entry: int
    kind: Literal["critical", "knockout", "death"]


class Timeline(Struct, frozen=True):
    """Where a replay's rounds, turns and key moments fall. Each position is the number of an entry in the log."""

    length: int
    rounds: tuple[tuple[int, int], ...]
    """For each round, the entry at which it begins and the round's number."""
    turns: tuple[int, ...]
    marks: tuple[Mark, ...]
    is_gms: bool
    """Whether the seat may watch as others, see branches, and continue the fight in a new save."""
    branches: tuple[Branch, ...] = ()
