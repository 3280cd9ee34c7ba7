"""D7: the latest roll or hazard, which Destiny can still change. Saves hold these Structs, so the names are fixed."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from affray.rules.destiny.sheet import Sheet, Trait
from affray.ruleset import Play, State

_MOST_OTHERS = 20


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


class Shared(Struct, frozen=True, gc=False, omit_defaults=True):
    latest: Latest = Latest()
    things: tuple[Trait, ...] = ()
    others: tuple[Latest, ...] = ()
    """What else Destiny can still change: the rest of a group's checks, and the harm that effects have done since."""


def remember(play: Play[Sheet], latest: Latest) -> None:
    shared: Shared = play.shared
    if play.in_effect:
        # E6: an effect's harm is a hazard, and leaves the latest action open.
        if harm := tuple(one for one in latest.effects if play.fighters[one.who].sheet.destiny):
            play.share(replace(shared, others=(*shared.others, Latest("hazard", effects=harm))[-_MOST_OTHERS:]))
    elif latest.kind == "check" and play.has_shared:
        play.share(Shared(latest, shared.things, (*shared.others, shared.latest)[-_MOST_OTHERS:]))
    else:
        play.share(Shared(latest, shared.things))
