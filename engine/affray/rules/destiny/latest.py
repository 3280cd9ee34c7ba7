"""D7: the latest roll or hazard, which Destiny can still change. Saves hold these Structs, so the names are fixed."""

from typing import Literal

from msgspec import Struct

from affray.rules.destiny.sheet import Sheet, Trait
from affray.ruleset import Play, State


class Effect(Struct, frozen=True, gc=False):
    """What an action did to one combatant, so that it can be put right."""

    who: int
    health_lost: int
    state_before: State
    state_after: State


class Latest(Struct, frozen=True, gc=False):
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
