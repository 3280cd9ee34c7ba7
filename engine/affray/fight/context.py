"""The circumstances in which a rule runs: why the fight is being played, and who is acting in it.

A `Play` has one `Context` and one `Mode`. The context is frozen, and says who acts, who caused it, what is secret and
which effect is running. `Play.within` changes it for a block. The mode is a table, a trial, a simulation or a
rehearsal, and `Play.trial` takes back whatever its block does.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from msgspec import Struct

from affray.fight.effect import When
from affray.fight.questions import Asking
from affray.fight.state import Condition, Fight
from affray.fight.tape import Tape

if TYPE_CHECKING:
    from affray.fight.play import Fighter

Mode = Literal["table", "trial", "simulation", "rehearsal"]
"""A `trial` finds odds, and is taken back. A `rehearsal` plays an effect's lines only to find their mistakes."""

THE_RULES = -1
"""The cause of what a rule does by itself, as at the start of a turn."""


class Moment(Struct):
    """X1: something that is about to happen. A reaction's lines may change it."""

    when: When
    kinds: tuple[str, ...] = ()
    amounts: tuple[int, ...] = ()
    """The harm of each kind. A reaction that is for only some of them narrows `kinds` as it acts."""
    matters: Callable[[], bool] | None = None
    """Whether a change that has just been made to conditions could change how it comes out."""
    facts: tuple[str, ...] = ()
    is_negated: bool = False
    halvings: int = 0


class Exchange(Struct, frozen=True):
    """The attack that is being rolled."""

    attacker: int
    targets: tuple[int, ...]
    cover: tuple[Condition, ...] = ()
    """P2: what the attacker has while it is rolled."""
    weapon: str = ""
    facts: tuple[str, ...] = ()
    """What an `if` may ask of it, such as `melee`."""


class RunningEffect(Struct):
    """The effect whose lines are being played."""

    name: str
    bearer: Fighter[Any] | None
    names: Mapping[str, Sequence[Fighter[Any]]]
    """Whom words such as `self` and `target` name."""
    is_secret: bool = False
    renumberings: int = 0
    do: Sequence[str] = ()
    dealt: list[tuple[object, int]] = []
    """The intent and the result of each `damage` so far, which `half` refers to."""
    moment: Moment | None = None
    sustained_by: int | None = None
    weapon: str = ""
    """What its bearer has hit with."""
    is_magical: bool = False
    harm: int = 1
    kind: str = ""
    """The harm that set it off, for `{harm}` and `{kind}` in its lines."""


class Blow(Struct, frozen=True):
    """Where the present blow began. `affray.fight.blows` reads from this what the blow has done so far."""

    before: Fight
    start: int
    """How many events the action had by then."""
    set_off: set[tuple[object, ...]] = set()
    """The effects on `hurt` that it has already set off."""


class Context(Struct, frozen=True):
    """`Play.within` changes it for a part of an action."""

    before: Fight
    """The fight as the present command began."""
    actor: int | None = None
    """Who acts without using a step, as after `NAME:`. With None, whoever has the turn acts."""
    cause: int | None = None
    """Whose choice this is: a combatant's, `THE_RULES`, or with None the GM's own."""
    forced: bool = False
    secret: bool = False
    """Whether every line of the log is for the GM alone."""
    unseen: frozenset[int] = frozenset()
    """The hidden combatants, whom a player's action must ignore."""
    effect: RunningEffect | None = None
    by_a_player: bool = False
    asking: Asking = Asking()
    blow: Blow | None = None
    reaches: list[int] | None = None
    """When this is a list, each reach that a rule requires is added to it, and is not enforced."""
    is_fresh: bool = False
    """Whether the line has just been typed. One from a save was accepted once, and is read less strictly."""
    has_earlier_rules: bool = False
    """Whether this action was left unfinished in a save of format 3, and so goes on by the rules that began it."""
    renumbers: bool = False
    """Whether a foe who comes into sight takes the name that the players know."""
    exchange: Exchange | None = None
    against: tuple[str, ...] = ()
    """What the check that is being rolled is against, such as `magic` or `frightened`."""
    is_reacting: bool = False
    kind_of_harm: str = ""
    """What the GM has called some harm, in a game that has no kinds of its own."""
    tape: Tape | None = None
    """If there is one, it keeps or gives the answers, so that a rule can look again with the same dice."""


class Changes(TypedDict, total=False):
    """The fields of a `Context`, so that a change to one is checked."""

    before: Fight
    actor: int | None
    cause: int | None
    forced: bool
    secret: bool
    unseen: frozenset[int]
    effect: RunningEffect | None
    by_a_player: bool
    asking: Asking
    blow: Blow | None
    reaches: list[int] | None
    is_fresh: bool
    has_earlier_rules: bool
    renumbers: bool
    exchange: Exchange | None
    against: tuple[str, ...]
    is_reacting: bool
    kind_of_harm: str
    tape: Tape | None
