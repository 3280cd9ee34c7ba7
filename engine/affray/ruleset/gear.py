"""Where a game's sheet keeps the things that can change hands."""

from collections.abc import Callable, Mapping
from typing import Any, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from affray.fight.play import Fighter, Play
from affray.ruleset.command import Command
from affray.ruleset.trading import Trading

S = TypeVar("S")
T = TypeVar("T")


class Gear(Struct, Generic[S, T], frozen=True):
    """`T` is a thing that is carried. The loot pile is the field `things` of the rule set's shared state."""

    rule: str
    slots: Mapping[str, type] = {}
    """Each field of the sheet that holds one thing, and the type of thing that it takes."""
    bags: Mapping[str, type] = {}
    """The same, for each field that holds a tuple of things."""
    empty: Mapping[str, object] = {}
    """What a slot holds when it is empty, if that is not None."""
    is_fixed: Callable[[T], bool] = lambda _: False
    """Whether a thing is part of its owner, and cannot change hands."""

    def carried(self, sheet: S) -> list[tuple[str, T]]:
        """Return each thing after its slot, or after nothing if it is in a bag."""
        worn = [(slot, getattr(sheet, slot)) for slot in self.slots if not self._is_empty(sheet, slot)]
        packed = [("", thing) for bag in self.bags for thing in getattr(sheet, bag)]
        return [(slot, thing) for slot, thing in worn + packed if not self.is_fixed(thing)]

    def remove(self, owner: Fighter[S], thing: T) -> None:
        for slot in reversed(list(self.slots)):
            if getattr(owner.sheet, slot) is thing:
                owner.change(**{slot: self.empty.get(slot)})
                return
        bag = next(bag for bag in self.bags if thing in getattr(owner.sheet, bag))
        things = list(getattr(owner.sheet, bag))
        things.remove(thing)
        owner.change(**{bag: tuple(things)})

    def receive(self, owner: Fighter[S], thing: T) -> T | None:
        """Put it in an empty slot, or else in a bag, or else in a full slot. Return whatever it displaced."""
        slots = [slot for slot, kind in self.slots.items() if isinstance(thing, kind)]
        free = [slot for slot in slots if self._is_empty(owner.sheet, slot)]
        bags = [bag for bag, kind in self.bags.items() if isinstance(thing, kind)]
        if free:
            owner.change(**{free[0]: thing})
        elif bags:
            owner.change(**{bags[0]: (*getattr(owner.sheet, bags[0]), thing)})
        else:
            displaced: T = getattr(owner.sheet, slots[0])
            owner.change(**{slots[0]: thing})
            return displaced
        return None

    def _is_empty(self, sheet: S, slot: str) -> bool:
        return bool(getattr(sheet, slot) == self.empty.get(slot))

    def name(self, thing: T) -> str:
        return str(getattr(thing, "name", thing))

    def pile(self, play: Play[S], *things: T) -> None:
        play.share(replace(play.shared, things=(*play.shared.things, *things)))

    def draw_pile(self, shared: Any) -> dict[str, list[str]]:
        return {"loot": [self.name(thing) for thing in shared.things]}

    def commands(self) -> tuple[Command, ...]:
        return Trading(self).commands()
