"""The plain data that a screen draws. Combatants appear by name, because ids would reveal how many are hidden."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from affray.battlefield.areas import Area as Area
from affray.battlefield.grid import WALL, with_signs
from affray.commands.complete import Completion as Completion
from affray.dice.seeded import DiceMode
from affray.fight.events import Tone
from affray.fight.state import Pool, Setting, State, Step
from affray.history.records import Role
from affray.ruleset.sheet_view import Cell as Cell
from affray.ruleset.sheet_view import Ruling as Ruling
from affray.ruleset.sheet_view import SheetView as SheetView


class ConditionView(Struct, frozen=True):
    name: str
    effect: str
    duration: str
    rounds: int | None
    """How many rounds are left, if the duration was given in rounds."""
    quiet: bool
    secret: bool = False


class SpecialView(Struct, frozen=True):
    name: str
    when: str
    does: str
    status: str
    """Its uses and its recharge, in words."""
    is_ready: bool
    uses_left: int | None
    secret: bool


class ZoneView(Struct, frozen=True):
    name: str
    squares: tuple[tuple[int, int, int], ...]
    """A row's number, and where a stretch of its squares starts and stops."""
    duration: str = ""
    is_aura: bool = False
    seen: tuple[tuple[int, int, int], ...] | None = None
    """For the GM: the squares that the party sees of it, if that is not all of them."""


class EventView(Struct, frozen=True):
    name: str
    when: str
    squares: str = ""
    """The square or the rectangle whose entering sets it off, if any."""

    def __str__(self) -> str:
        return f"{self.when}: {self.name}"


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
    """One of `unhurt`, `hurt` and `badly hurt`. This is all that a player learns of a foe's sheet."""
    sheet: SheetView | None
    conditions: tuple[ConditionView, ...]
    holding: bool
    auto: bool
    seen_as: str = ""
    """The name that the players see, if it differs from `name`. Only the GM is told."""
    specials: tuple[SpecialView, ...] = ()
    """Only the GM and the combatant's own player are told of these."""
    items: tuple[str, ...] = ()
    attacks: int = 1
    immune: tuple[str, ...] = ()
    arrives: int | None = None
    temperament: tuple[str, ...] = ()
    """Only the GM is told."""
    aware: bool = True
    calm: bool = False
    in_sight: bool = True
    """For the GM: whether the party sees them."""
    light: int = 0
    darkvision: int = 0
    size: int = 1
    aloft: bool = False
    over_a_chasm: bool = False
    has_readied: bool = False
    reach: int = 1
    routine: tuple[str, ...] = ()
    pools: tuple[Pool, ...] = ()
    has_reaction: bool | None = None
    """It is None if they have no use for one, or if that is a secret."""
    facts: tuple[str, ...] = ()
    """What their sheet says of them besides the rule set's own part, in short phrases."""

    def remarks(self, conditions: bool = True) -> list[str]:
        """Return the remarks that follow the combatant's name in the order."""
        state = {"up": "", "down": "unconscious", "dead": "dead", "out": self.reason or "out"}[self.state]
        remarks = [state] if state else []
        if self.holding:
            remarks.append("holding")
        flags = {"aloft": self.aloft, "over a chasm": self.over_a_chasm, "readied": self.has_readied}
        remarks += [remark for remark, is_so in flags.items() if is_so]
        for one in self.conditions:
            if conditions and not one.quiet:
                remarks.append(f"{one.name} {one.rounds}" if one.rounds else one.name)
        if self.hidden and not self.arrives:
            remarks.append("hidden")
        if self.state == "up" and not self.aware:
            remarks.append("calm" if self.calm else "unaware")
        elif self.state == "up" and not (self.in_sight or self.hidden):
            remarks.append("unseen")
        if self.seen_as:
            remarks.append(f"seen as {self.seen_as}")
        return list(dict.fromkeys(remarks))


class OptionView(Struct, frozen=True):
    answer: str
    label: str
    key: str
    detail: str
    warning: str
    group: str
    about: str | None
    zone: str = ""
    has_foresight: bool = False
    """Whether `Advice` may say what it would lead to."""


class QuestionView(Struct, frozen=True):
    who: str
    title: str
    rule: str
    suggested: str
    options: tuple[OptionView, ...] = ()
    dice: tuple[int, ...] = ()
    area: Area | None = None
    """The area that is being aimed, if the options are where to aim it."""
    group: tuple[str, ...] = ()
    """For the GM: those whose faces may be typed on one line, in order."""


class Offer(Struct, frozen=True):
    user: str
    hero: CombatantView
    warnings: tuple[str, ...]
    """The creation rules that the hero breaks."""


class Shortcut(Struct, frozen=True):
    key: str
    label: str
    verb: str
    prompts: str
    open: bool
    """Whether the command's step is still open in this turn."""
    offered: bool
    line: str = ""
    """What the key sends, if that is more than the verb."""
    in_a_question: bool = False
    """Whether the key works while a question is open."""
    selected_as: Literal["", "doer", "name"] = ""
    """How the selected combatant comes into the line: before a colon, or after the verb."""
    doers: tuple[str, ...] = ()
    """If only some could do it, their names. The first of them does it, unless another of them is selected."""


class DoorView(Struct, frozen=True):
    at: str
    locked: bool = False
    secret: bool = False


class RoomView(Struct, frozen=True):
    name: str
    at: tuple[str, ...]
    dark: bool = False


class Fog(Struct, frozen=True):
    in_sight: tuple[tuple[int, int, int], ...]
    """The squares that the seat's side sees now: a row's number, and where a stretch of them starts and stops."""
    party_map: tuple[str, ...] = ()
    """For the GM: the map as the party knows it."""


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
    attacks_left: int = 0
    """How many more attacks the combat step has, once the first of several is made."""
    just_hit: str | None = None
    """Whom the latest action hit or hurt."""
    coming: tuple[EventView, ...] = ()
    """For the GM: the events and arrivals that are still to come, soonest first."""
    reminders: tuple[str, ...] = ()
    in_camp: bool = False
    fight_number: int = 1
    """This fight's place in its campaign."""
    exploring: bool = False
    aside: tuple[CombatantView, ...] = ()
    """Those in a dungeon who are not in the order: the unaware, and whoever an earlier fight left."""
    fog: Fog | None = None
    doors: tuple[DoorView, ...] = ()
    """The doors that are locked or secret. A player is told only of those that the party has found locked."""
    rooms: tuple[RoomView, ...] = ()
    """Only the GM is told."""
    read_aloud: tuple[str, ...] = ()
    """The text of each room that the latest action brought into sight."""
    zones: tuple[ZoneView, ...] = ()
    turn_left: tuple[tuple[str, bool], ...] = ()
    """F1: in a game with free turns, each part of the turn, and whether any of it is left."""
    awaited: tuple[str, ...] = ()
    """While several are being asked at once, those who have not yet answered."""
    answered: "tuple[Line, ...]" = ()
    """What the early answers of this seat's combatants have come to, until their turn comes in the log."""
    up_next: str | None = None

    # A seat fills in the fields below. A replay leaves them at their defaults.

    number: int = 0
    """The view's number. A command is sent with it, so that a command for an outdated view can be refused."""
    role: Role = "gm"
    own: tuple[str, ...] = ()
    played_by: str = ""
    """For the GM of a shared table: who plays the combatant being waited for, and whether they are connected."""
    asking: tuple[str, ...] = ()
    """For the owner of a shared table: each request for a seat that has come from a browser."""
    notice: str = ""
    """For the GM of a shared table: what has happened to the save since their last command."""
    saved: bool = False
    save: str | None = None
    shortcuts: tuple[Shortcut, ...] = ()
    undo: str | None = None
    """A one-line description of the action that undo would take back."""
    redo: str | None = None
    may_cancel: bool = False
    """For a player: whether the question that they are asked is part of their own action."""
    may_go_back: bool = False
    """For a player: whether `back` would return to a choice of theirs on which no dice have been rolled."""
    lacks_a_hero: bool = False
    """Whether this is a player's seat that plays nobody. Its role is a spectator's until it has a hero."""
    take_back: str = ""
    """A player's request to take back dice, as a sentence for the GM or for that player."""
    offers: tuple[Offer, ...] = ()
    """The heroes whom players have made, and who wait for the GM's answer. A player sees only their own."""

    @property
    def has_turns(self) -> bool:
        return not (self.in_camp or self.exploring)

    @property
    def present(self) -> tuple[CombatantView, ...]:
        return self.combatants + self.aside

    @property
    def is_up_to_them(self) -> bool:
        """Whether the table is waiting for this player."""
        return self.role == "player" and (
            self.question is not None or (self.turn in self.own and not self.waiting and not self.ended)
        )


class MapScene(Struct, frozen=True):
    """What a map shows, in a fight or in the builder."""

    terrain: tuple[str, ...]
    tokens: tuple[CombatantView, ...]
    turn: str | None = None
    waiting: str | None = None
    traps: tuple[str, ...] = ()
    """Each square or rectangle that sets an event off."""
    starts: tuple[str, ...] = ()
    """The squares on which the party starts."""
    shows_awaited: bool = False
    """Whether those who arrive in a later round are shown on their squares."""
    fog: Fog | None = None
    doors: tuple[DoorView, ...] = ()
    rooms: tuple[RoomView, ...] = ()
    zones: tuple[ZoneView, ...] = ()

    @classmethod
    def of(cls, view: View) -> "MapScene":
        traps = tuple(one.squares for one in view.coming if one.squares)
        shown = view.fog, view.doors, view.rooms, view.zones
        return cls(view.map, view.present, view.turn, view.waiting, traps, (), False, *shown)

    def as_the_party_knows_it(self) -> "MapScene":
        """Return the GM's scene without its secrets."""
        tokens = tuple(one for one in self.tokens if one.in_sight and not one.hidden)
        terrain = (
            self.fog.party_map
            if self.fog
            else with_signs(self.terrain, {one.at: WALL for one in self.doors if one.secret})
        )
        zones = tuple(replace(one, squares=one.squares if one.seen is None else one.seen) for one in self.zones)
        return MapScene(terrain, tokens, self.turn, self.waiting, fog=self.fog and Fog(self.fog.in_sight), zones=zones)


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
        """The line's text, without its working or its result."""
        stop = next((place - 1 for place, span in enumerate(self.spans) if span.style in ("working", "result")), None)
        return "".join(span.text for span in self.spans[:stop])


class Roll(Struct, frozen=True):
    who: str
    dice: tuple[int, ...]
    faces: tuple[int, ...]


class Blow(Struct, frozen=True):
    source: str
    """It is empty if the seat does not see one."""
    target: str
    change: int
    """To their health."""


class Entry(Struct, frozen=True):
    """One action in the log."""

    number: int
    lines: tuple[Line, ...]
    rolls: tuple[Roll, ...] = ()
    blows: tuple[Blow, ...] = ()


class Handbook(Struct, frozen=True):
    commands: tuple[tuple[str, str], ...]
    house_rules: tuple[tuple[str, str], ...]
    rulings: tuple[Ruling, ...]
    other_words: dict[str, str]
    """For each verb, the other words that a GM might search for."""


class Reply(Struct, frozen=True):
    """What a line produced besides its entry in the log."""

    message: str
    warnings: list[str] = []

    @property
    def text(self) -> str:
        return "\n".join(filter(None, (self.message, *(f"Warning: {warning}" for warning in self.warnings))))
