"""A `destiny` character, and what Destiny can still change. Saves hold these Structs, so the names are fixed."""

from typing import Annotated, Literal, cast, get_args

from msgspec import Meta, Struct

from affray.fight.play import Fighter, Play
from affray.fight.state import HouseRules, State

Stat = Literal["mind", "body", "grace", "courage"]
STATS: tuple[Stat, ...] = get_args(Stat)
KINDS = ("attack", "melee", "surprise", "ranged", "telekinesis", "aid", "check", "contest")
Count = Annotated[int, Meta(ge=0, le=10_000)]


class Trait(Struct, frozen=True):
    """D11: a kind of creature, a piece of gear or a secret."""

    name: str
    dice: int = 0
    rolls: tuple[str, ...] = ()
    """The stats and kinds of action that get its dice. With none, it gives them when an action names it."""


class Sheet(Struct, frozen=True):
    mind: Count
    body: Count
    grace: Count
    courage: Count
    health: Count
    own_max_health: Count | None
    """Replaces Body + 2, for a creature that the GM has made tougher."""
    destiny: Count
    traits: tuple[Trait, ...]

    @property
    def max_health(self) -> int:
        return self.own_max_health or self.body + 2

    @property
    def can_fly(self) -> bool:
        """D10."""
        return self.has("winged") and 2 * self.health >= self.max_health

    def score(self, stat: Stat) -> int:
        return cast(int, getattr(self, stat))

    def has(self, trait: str) -> bool:
        return any(one.name.lower() == trait for one in self.traits)


Character = Fighter[Sheet]


def stats_in_play(house_rules: HouseRules) -> tuple[Stat, ...]:
    return STATS if house_rules["courage"] else STATS[:-1]


class Effect(Struct, frozen=True, gc=False):
    """What an action did to one combatant, so that it can be put right."""

    who: int
    health_lost: int
    state_before: State
    state_after: State


class Latest(Struct, frozen=True, gc=False):
    """D7: the latest rolled action or hazard."""

    kind: Literal["", "attack", "aid", "check", "contest", "hazard"] = ""
    roller: int | None = None
    target: int | None = None
    dice: int = 0
    need: int = 1
    hits: int = 0
    target_dice: int = 0
    target_hits: int = 0
    effects: tuple[Effect, ...] = ()


class Shared(Struct, frozen=True, gc=False):
    latest: Latest = Latest()
    things: tuple[Trait, ...] = ()


def remember(play: Play[Sheet], latest: Latest) -> None:
    play.share(Shared(latest, play.shared.things))
