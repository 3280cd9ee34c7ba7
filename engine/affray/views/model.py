"""The plain data that a screen draws. Combatants appear by name: an id would count the hidden ones."""

from typing import Literal

from msgspec import Struct

from affray.commands.complete import Completion as Completion
from affray.fight.dice import DiceMode
from affray.fight.events import Tone
from affray.fight.state import Setting, State, Step
from affray.history.records import Role
from affray.ruleset.sheet_view import Cell as Cell
from affray.ruleset.sheet_view import Ruling as Ruling
from affray.ruleset.sheet_view import SheetView as SheetView


class ConditionView(Struct, frozen=True):
    name: str
    effect: str
    duration: str
    rounds: int | None
    """How many are left, if it was given in rounds."""
    quiet: bool


class CombatantView(Struct, frozen=True):
    name: str
    side: str
    hero: bool
    friendly: bool
    state: State
    reason: str
    hidden: bool
    at: str | None
    notes: str
    hurt: str
    """`unhurt`, `hurt` or `badly hurt`: all that a player learns of a foe's sheet."""
    sheet: SheetView | None
    conditions: tuple[ConditionView, ...]
    holding: bool
    auto: bool
    seen_as: str = ""
    """For the GM, what the players call them, if it differs."""

    def remarks(self, conditions: bool = True) -> list[str]:
        """What stands after them in the order."""
        state = {"up": "", "down": "unconscious", "dead": "dead", "out": self.reason or "out"}[self.state]
        held = (one for one in self.conditions if conditions and not one.quiet)
        named = (f"{one.name} {one.rounds}" if one.rounds else one.name for one in held)
        alias = self.seen_as and f"seen as {self.seen_as}"
        return [one for one in (state, "holding" * self.holding, *named, "hidden" * self.hidden, alias) if one]


class OptionView(Struct, frozen=True):
    answer: str
    label: str
    key: str
    detail: str
    warning: str
    group: str
    about: str | None
    zone: str = ""


class QuestionView(Struct, frozen=True):
    who: str
    title: str
    rule: str
    suggested: str
    options: tuple[OptionView, ...] = ()
    dice: tuple[int, ...] = ()


class Shortcut(Struct, frozen=True):
    key: str
    label: str
    verb: str
    prompts: str
    open: bool
    """Whether its step is still to come."""
    offered: bool
    line: str = ""
    """What the key sends, if that is more than the verb."""
    in_a_question: bool = False
    """Whether it works while a question is open."""


class View(Struct, frozen=True):
    title: str
    notes: str
    rules: str
    house_rules: dict[str, Setting]
    dice: DiceMode
    round: int
    turn: str | None
    step: Step
    doing: Step | None
    """The step that an unfinished action is using."""
    ended: bool
    standing: str
    combatants: tuple[CombatantView, ...]
    map: tuple[str, ...]
    shared: dict[str, list[str]]
    question: QuestionView | None
    waiting: str | None
    """Whom the open question is for, whether or not this seat may answer it."""
    log_length: int

    # The rest is a seat's, and a replay has none of it.

    number: int = 0
    """A command names the view that it was made against."""
    role: Role = "gm"
    own: tuple[str, ...] = ()
    played_by: str = ""
    """For the GM of a shared table, who has the seat of whomever the fight is waiting on, and whether they are here."""
    notice: str = ""
    """For the GM of a shared table, what has become of the save since their last command."""
    saved: bool = False
    save: str | None = None
    shortcuts: tuple[Shortcut, ...] = ()
    undo: str | None = None
    """The action that undo would take back, in a line."""
    redo: str | None = None

    @property
    def is_up_to_them(self) -> bool:
        """Whether the table is waiting for this player."""
        return self.role == "player" and (
            self.question is not None or (self.turn in self.own and not self.waiting and not self.ended)
        )


class Span(Struct, frozen=True):
    text: str
    style: Literal["", "friend", "foe", "working", "result"] = ""


class Line(Struct, frozen=True):
    spans: tuple[Span, ...]
    rule: str
    tone: Tone
    begins_round: int | None = None
    """The round's number, if this line announces a new round."""

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)

    @property
    def brief(self) -> str:
        """Without its working or its result."""
        stop = next((place - 1 for place, span in enumerate(self.spans) if span.style in ("working", "result")), None)
        return "".join(span.text for span in self.spans[:stop])


class Entry(Struct, frozen=True):
    """One action in the log."""

    number: int
    lines: tuple[Line, ...]


class Handbook(Struct, frozen=True):
    commands: tuple[tuple[str, str], ...]
    house_rules: tuple[tuple[str, str], ...]
    rulings: tuple[Ruling, ...]
    other_words: dict[str, str]
    """By verb, what else a GM might call it."""


class Listing(Struct, frozen=True):
    """A save or an encounter on the home screen."""

    path: str
    title: str
    detail: str
    is_example: bool = False


class Reply(Struct, frozen=True):
    """What a line produced besides its entry in the log."""

    message: str
    warnings: list[str] = []

    @property
    def text(self) -> str:
        return "\n".join(filter(None, (self.message, *(f"Warning: {warning}" for warning in self.warnings))))


class Advice(Struct, frozen=True):
    """The odds for an open question. They come apart from the view, so that a key never waits for them."""

    best: str
    odds: dict[str, str]
    """By answer. Those of a question for dice are under `roll`."""


class Section(Struct, frozen=True):
    title: str
    lines: tuple[str, ...]


class ForecastView(Struct, frozen=True):
    played: int
    fights: int
    running: bool
    headline: str
    verdict: str = ""
    tables: tuple[Section, ...] = ()
    tactics: str = ""


class Branch(Struct, frozen=True):
    number: int
    first: int
    """Its first action that the fight as it stands does not have."""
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
    """Each with the whole `amend` line that makes it. With none, the new value is typed after `prefix`."""
    prefix: str = ""


class ConflictView(Struct, frozen=True):
    problem: str
    choices: tuple[tuple[str, str], ...]
    """Each with what to add to the `amend` line. The first is the usual one."""
    dice_prefix: str = ""
    """What to add before typed faces, if it is dice that are needed."""


class Preview(Struct, frozen=True):
    """What an amend would change."""

    outcome: tuple[str, ...]
    replayed: tuple[tuple[int, tuple[Line, ...], tuple[Line, ...]], ...]
    """Each action that reads differently: its number, and its lines before and after."""
    conflicts: tuple[ConflictView, ...]


class Viewpoint(Struct, frozen=True):
    """How a replay is watched: as whose player, if not as the seat itself, and on which branch."""

    player: str | None = None
    branch: int | None = None


class Mark(Struct, frozen=True):
    entry: int
    kind: Literal["critical", "knockout", "death"]


class Timeline(Struct, frozen=True):
    """Moments are numbered as the entries of the log are."""

    length: int
    rounds: tuple[tuple[int, int], ...]
    """The entry at which each begins, and its number."""
    turns: tuple[int, ...]
    marks: tuple[Mark, ...]
    is_gms: bool
    """Whether the seat may watch as others, see branches, and play on."""
    branches: tuple[Branch, ...] = ()


class SeatHolder(Struct, frozen=True):
    user: str
    seat: str
    screens: int
    """How many of theirs are connected."""


class Attendance(Struct, frozen=True):
    """Who has a seat, for the GM."""

    table: str | None
    """Its name, once it is shared."""
    holders: tuple[SeatHolder, ...]
    waiting: tuple[str, ...] = ()
    """The guests who have connected and have no seat, such as `guest sam`."""
    invited: tuple[str, ...] = ()
    """The other invited guests who have no seat."""
