"""Things changing hands, as prep. A game says where its sheet keeps them, and the commands are the same in all."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from affray.base.errors import Refused
from affray.base.text import quoted
from affray.fight.effect import Item
from affray.fight.places import require_reach
from affray.fight.play import Fighter, Play
from affray.fight.questions import Option
from affray.ruleset.command import Command, names
from affray.ruleset.words import Words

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

    def name(self, thing: T | Item) -> str:
        return str(getattr(thing, "name", thing))

    def pile(self, play: Play[S], *things: T) -> None:
        play.share(replace(play.shared, things=(*play.shared.things, *things)))

    def draw_pile(self, shared: Any) -> dict[str, list[str]]:
        return {"loot": [self.name(thing) for thing in shared.things]}

    def commands(self) -> tuple[Command, ...]:
        def held(play: Play[S]) -> list[str]:
            found = (pair for one in play.with_visible_sheets() for pair in self.carried(one.sheet))
            items = (item.name for one in play.with_visible_sheets() for item in one.combatant.items)
            return [
                *map(quoted, (*(said for word, thing in found for said in (word, self.name(thing)) if said), *items))
            ]

        def piled(play: Play[S]) -> list[str]:
            return [quoted(self.name(thing)) for thing in play.shared.things]

        return (
            Command("drop THING", "Put something on the loot pile", self._drop, (held, ()), True, "prep"),
            Command("give TARGET THING", "Hand something over", self._give, (names, held, ()), True, "prep"),
            Command(
                "take TARGET THING", "Take from an ally or the fallen", self._take, (names, held, ()), True, "prep"
            ),
            Command(
                "loot [THING]",
                "Pick something up from the loot pile",
                self._loot,
                (piled, ()),
                acted=True,
                step="prep",
                key="t",
                label="loot",
                offered=lambda play: bool(play.shared.things),
            ),
        )

    def _drop(self, play: Play[S], words: Words) -> None:
        thing = self._part_with(play.actor, words)
        if isinstance(thing, Item):
            raise Refused(f"The loot pile cannot hold {thing.name}; `give` it to someone")
        self.pile(play, thing)
        play.tell(self.rule, play.actor, f" drops {self.name(thing)}")

    def _give(self, play: Play[S], words: Words) -> None:
        receiver = self._other(play, words)
        thing = self._part_with(play.actor, words)
        play.tell(self.rule, play.actor, f" gives {self.name(thing)} to ", receiver)
        self._hand_to(receiver, thing)

    def _take(self, play: Play[S], words: Words) -> None:
        owner = self._other(play, words)
        willing = owner.state != "up" or owner.is_ally_of(play.actor)
        play.require(willing, f"{owner.name} is up, and will not part with it")
        thing = self._part_with(owner, words)
        play.tell(self.rule, play.actor, f" takes {self.name(thing)} from ", owner)
        self._hand_to(play.actor, thing)

    def _loot(self, play: Play[S], words: Words) -> None:
        who, things = play.actor, list(play.shared.things)
        if not things:
            raise Refused("The loot pile is empty")
        by_name = self._by_name(things)
        if words:
            thing = by_name[words.choice("something in the loot pile", by_name)]
            words.finish()
        else:
            options = (
                Option(f"take {name}", thing, name, str(place) if place < 10 else "", aliases=(name,))
                for place, (name, thing) in enumerate(by_name.items(), 1)
            )
            thing = who.choose(self.rule, f"What does {who.name} pick up?", options)
        things.remove(thing)
        play.share(replace(play.shared, things=tuple(things)))
        play.tell(self.rule, who, f" picks up {self.name(thing)}")
        self._hand_to(who, thing)

    def _other(self, play: Play[S], words: Words) -> Fighter[S]:
        other = words.fighter(play)
        if other.id == play.actor.id:
            raise Refused(f"Name someone other than {other.name}")
        play.require(other.state != "out" or other.combatant.reason == "surrendered", f"{other.name} is not here")
        require_reach(play.actor, other)
        return other

    def _by_name(self, things: Iterable[T]) -> Mapping[str, T]:
        return {self.name(thing): thing for thing in things}

    def _part_with(self, owner: Fighter[S], words: Words) -> T | Item:
        carried: list[tuple[str, Any]] = [*self.carried(owner.sheet), *(("", item) for item in owner.combatant.items)]
        if not carried:
            raise Refused(f"{owner.name} carries nothing")
        known = {**self._by_name(thing for _, thing in carried), **{word: thing for word, thing in carried if word}}
        thing: T | Item = known[words.choice(f"something that {owner.name} carries", known)]
        words.finish()
        if isinstance(thing, Item):
            items = list(owner.combatant.items)
            items.remove(thing)
            owner.update(items=tuple(items))
        else:
            self.remove(owner, thing)
        return thing

    def _hand_to(self, who: Fighter[S], thing: T | Item) -> None:
        if isinstance(thing, Item):
            who.update(items=(*who.combatant.items, thing))
        elif (displaced := self.receive(who, thing)) is not None:
            self.pile(who.play, displaced)
            who.play.tell(self.rule, who, f" drops {self.name(displaced)} to make room")
