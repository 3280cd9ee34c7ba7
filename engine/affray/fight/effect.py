"""An effect is a special, the definition of a condition, or an event. Saves hold these Structs, so names are fixed."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from affray.battlefield.areas import Area

When = Literal[
    "use",
    "turn start",
    "turn end",
    "hit",
    "hurt",
    "falls",
    "round",
    "every round",
    "half fall",
    "enter",
    "opens",
    "trigger",
    "half",
    "always",
    "would be hit",
    "would be hurt",
    "would fail",
    "enemy leaves",
    "enemy comes",
    "after a turn",
    "turn starts nearby",
]
MOMENTS: tuple[When, ...] = (
    "would be hit",
    "would be hurt",
    "would fail",
    "enemy leaves",
    "enemy comes",
    "after a turn",
)
"""X1: at each of these, a rule waits while a special is offered to its bearer."""
EffectStep = Literal["move", "combat", "prep", "bonus", "free", "reaction"]
Offering = Literal["", "ask", "always", "never"]
"""Whether a reaction is asked about. It is empty until its owner says."""
Forbidden = Literal["reactions", "second attack", "both actions"]
SIZES = {"tiny": 1, "small": 1, "medium": 1, "large": 2, "huge": 3, "gargantuan": 4}
"""P1: how many squares across each is."""
SPEED = ("squares of speed",)
"""P5: the `rolls` of a modifier to speed. No kind of roll has spaces in its name."""


class Modifier(Struct, frozen=True, omit_defaults=True):
    amount: int
    rolls: tuple[str, ...] = ()
    """The kinds of roll that it applies to. With none, it applies to all."""
    word: str = ""
    """One of the rule set's `modifier_words`, such as `advantage`, which it has instead of an amount.

    For speed, it is `0` or `half`.
    """
    dice: str = ""
    """Dice that are rolled for the amount, which then gives only the sign."""


class Effect(Struct, frozen=True, omit_defaults=True):
    name: str
    when: When
    do: tuple[str, ...] = ()
    otherwise: tuple[str, ...] = field(default=(), name="else")
    last: tuple[str, ...] = field(default=(), name="finally")
    targets: str = ""
    area: Area | None = None
    range: int | None = None
    weapon: Any = None
    """The weapon as the file wrote it."""
    resist: str = ""
    step: EffectStep = "combat"
    uses: int | None = None
    recharge: int | None = None
    used: int = 0
    """How many times it has been used since the last rest. It is counted only if there is a limit."""
    is_charged: bool = True
    secret: bool = False
    cost: Annotated[int, Meta(ge=0)] = 0
    pool: str = ""
    """X4: the pool that its cost comes out of."""
    offer: Offering = ""
    only_if: tuple[str, ...] = field(default=(), name="if")
    only_with: str = field(default="", name="with")
    kinds: tuple[str, ...] = ()
    stopped_by: tuple[str, ...] = ()
    sustained: bool = False
    magical: bool = False
    shares: str = ""
    """The specials that have the same word here are spent and recharged together."""
    immune_after: Literal["", "passing", "once"] = ""

    # P6: these belong to an effect that leaves a zone.

    lasts: str = ""
    ground: Literal["", "difficult"] = ""
    blocks_sight: bool = False

    # These belong to the definition of a condition.

    ends: str = ""
    worsens: str = ""
    """The condition that takes its place, if the check that `ends` it is failed."""
    skips_turn: bool = False
    forbids: tuple[Forbidden, ...] = ()
    modifiers: tuple[Modifier, ...] = ()
    """A special has these too, if it acts `always` or when its bearer `would be hit`."""
    duration: str = ""
    """How long the condition lasts if it is given with no duration."""
    on_the_spot: bool = False
    """Whether a `condition` command defined it."""

    # These belong to an event.

    round: int = 0
    renumberings: Annotated[int, Meta(ge=0)] = 0
    """How many `former_names` the fight had when this was written. Its lines go on meaning whom they meant then."""
    watched: str = ""
    """The names of those whose fall or move sets it off."""
    squares: str = ""
    """The square, the rectangle or the room that sets it off."""

    @property
    def takes(self) -> EffectStep:
        """F1: a bonus action is the prep step."""
        return "prep" if self.step == "bonus" else self.step

    @property
    def is_ready(self) -> bool:
        return self.is_charged and (self.uses is None or self.used < self.uses)

    @property
    def is_at_will(self) -> bool:
        """Whether it is a special that can take the combat step of every turn, with a target that its user picks."""
        has_no_limit = self.uses is None and self.recharge is None and not (self.cost or self.sustained)
        has_no_limit &= not (self.only_if or self.immune_after)
        return has_no_limit and self.when == "use" and self.step == "combat" and not (self.area or self.targets)

    @property
    def picks_its_targets(self) -> bool:
        """Whether `target` in its `if` is each one whom it might affect, and not whoever set it off."""
        return self.when in ("use", "after a turn") or (self.when != "always" and bool(self.area or self.targets))

    @property
    def is_offered(self) -> bool:
        """Whether its bearer chooses to use it when its time comes. What has a price is never spent unasked."""
        return self.when in MOMENTS or (self.when != "use" and (self.step == "reaction" or self.cost > 0))

    @property
    def lines(self) -> tuple[str, ...]:
        return self.do + self.otherwise + self.last

    @property
    def has_test(self) -> bool:
        """Whether an attack or a check decides who gets `do` and who gets `else`."""
        return self.weapon is not None or bool(self.resist)


class Item(Struct, frozen=True, omit_defaults=True):
    name: str
    special: Effect | None = None
    light: Annotated[int, Meta(ge=0)] = 0
