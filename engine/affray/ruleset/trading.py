"""Gear and items changing hands, as prep. The commands are the same in every game."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, Protocol

from msgspec.structs import replace

from affray.base.errors import Refused
from affray.base.text import fold, quoted
from affray.fight.effect import Item
from affray.fight.events import TreasureSet
from affray.fight.items import count_in, noun_of, part_of, with_added, without
from affray.fight.places import require_reach
from affray.fight.play import Fighter, Play
from affray.fight.questions import Option
from affray.language.words import Words
from affray.ruleset.command import Command, names
from affray.ruleset.items import add_item, fallen_to_loot, find_item, items_of, remove_item
from affray.ruleset.targets import keys_for

Someone = Fighter[Any]
ITEMS_ONLY = "C3"
"""The rule of the `Gear` that stands in for a game with none, whose shared state is not a loot pile."""


class GearRules(Protocol):
    """What the commands need of a game's `Gear`."""

    @property
    def rule(self) -> str: ...

    def carried(self, sheet: Any) -> list[tuple[str, Any]]: ...

    def remove(self, owner: Someone, thing: Any) -> None: ...

    def receive(self, owner: Someone, thing: Any) -> Any: ...

    def name(self, thing: Any) -> str: ...

    def pile(self, play: Play[Any], *things: Any) -> None: ...


class _Held(NamedTuple):
    """A thing, with the way to take it from where it is."""

    thing: Any
    name: str
    take_away: Callable[[], object]
    slot: str = ""
    detail: str = ""


class _Source(NamedTuple):
    """Somewhere that things can be taken from."""

    gear: Sequence[_Held]
    items: Sequence[Item]
    remove_item: Callable[[Item, int], object]
    holds: str
    """The start of a sentence about what is there."""
    what: str


class Trading:
    def __init__(self, gear: GearRules) -> None:
        self._gear = gear

    def commands(self) -> tuple[Command, ...]:
        def held(play: Play[Any]) -> list[str]:
            return [word for one in play.with_visible_sheets() for word in _words_for(self._carried_by(one))]

        def is_anything_piled(play: Play[Any]) -> bool:
            pile = self._pile(play)
            return bool(pile.gear or pile.items)

        prep = partial(Command, acted=True, step="prep")
        return (
            prep("drop [THING]", "Put something on the loot pile", self._drop, (held, ())),
            prep(
                "give [TARGET [THING]]",
                "Hand something over; `15 gold` is part of `40 gold`",
                self._give,
                (names, held, ()),
                key="G",
                label="give",
                offered=lambda play: play.fight.ended or play.fight.exploring,
            ),
            prep("take TARGET [THING]", "Take from an ally or the fallen", self._take, (names, held, ())),
            prep(
                "loot [THING]",
                "Pick something up from the loot pile",
                self._loot,
                (lambda play: _words_for(self._pile(play)), ()),
                key="t",
                label="loot",
                offered=is_anything_piled,
            ),
        )

    def _drop(self, play: Play[Any], words: Words) -> None:
        if play.fight.field.fog and not play.actor.is_hero and not play.by_a_player:
            unseen = f"The party cannot see {play.actor.name}, and would find it on the loot pile; `lose` takes it away"
            play.require(not play.actor.is_secret, unseen)
        held = self._take_from(self._carried_by(play.actor), words, play.actor, "drop")
        if isinstance(held.thing, Item):
            play.emit(TreasureSet(with_added(play.fight.treasure, held.thing)))
        else:
            self._gear.pile(play, held.thing)
        play.tell(self._gear.rule, play.actor, f" drops {held.name}")

    def _give(self, play: Play[Any], words: Words) -> None:
        receiver = _other(play, words.fighter(play) if words else self._ask_to_whom(play.actor))
        held = self._take_from(self._carried_by(play.actor), words, play.actor, "give")
        play.tell(self._gear.rule, play.actor, f" gives {held.name} to ", receiver)
        self._hand_to(receiver, held.thing)

    def _take(self, play: Play[Any], words: Words) -> None:
        owner = _other(play, words.fighter(play))
        willing = owner.state != "up" or owner.is_ally_of(play.actor)
        play.require(willing, f"{owner.name} is up, and will not part with it")
        is_behind_their_back = play.by_a_player and not play.fight.has_turns and owner.state == "up"
        play.require(not is_behind_their_back, f"{owner.name} is up, and can `give` it")
        held = self._take_from(self._carried_by(owner), words, play.actor, "take")
        play.tell(self._gear.rule, play.actor, f" takes {held.name} from ", owner)
        self._hand_to(play.actor, held.thing)

    def _loot(self, play: Play[Any], words: Words) -> None:
        pile = self._pile(play)
        if not (pile.gear or pile.items):
            raise Refused("The loot pile is empty")
        held = self._take_from(pile, words, play.actor, "pick up")
        play.tell(self._gear.rule, play.actor, f" picks up {held.name}")
        self._hand_to(play.actor, held.thing)

    def _ask_to_whom(self, giver: Someone) -> Someone:
        allies = [one for one in giver.play.everyone() if one is not giver and one.is_ally_of(giver)]
        allies = [one for one in allies if one.state in ("up", "down")]
        if not allies:
            raise Refused(f"{giver.name} has no ally here; name whom to give to")
        keys = keys_for(giver.play, allies)
        options = (Option(one.name, one, one.name, keys.get(one.name, ""), about=one.id) for one in allies)
        return giver.choose(self._gear.rule, f"To whom does {giver.name} give something?", options)

    def _carried_by(self, owner: Someone) -> _Source:
        gear, items = self._gear, items_of(owner)
        things = [
            _Held(thing, gear.name(thing), partial(gear.remove, owner, thing), slot)
            for slot, thing in gear.carried(owner.sheet)
            if not (isinstance(thing, str) and Item(thing) in items)
        ]
        return _Source(
            things, items, partial(remove_item, owner), f"{owner.name} carries", f"something that {owner.name} carries"
        )

    def _pile(self, play: Play[Any]) -> _Source:
        """Whatever the fallen have counts as part of the pile."""
        gear, bodies = self._gear, [play.fighters[who] for who in fallen_to_loot(play.fight)]

        def unpile(thing: object) -> None:
            things = list(play.shared.things)
            things.remove(thing)
            play.share(replace(play.shared, things=tuple(things)))

        def remove(item: Item, count: int) -> None:
            if item in play.fight.treasure:
                play.emit(TreasureSet(without(play.fight.treasure, item, count)))
            else:
                remove_item(next(body for body in bodies if item in items_of(body)), item, count)

        piled = getattr(play.shared, "things", ()) if gear.rule != ITEMS_ONLY else ()
        things = [_Held(thing, gear.name(thing), partial(unpile, thing)) for thing in piled]
        for body in bodies:
            things += [one._replace(slot="", detail=f"from {body.name}") for one in self._carried_by(body).gear]
        items = (*play.fight.treasure, *(item for body in bodies for item in items_of(body)))
        return _Source(things, items, remove, "The loot pile has", "something in the loot pile")

    def _take_from(self, source: _Source, words: Words, taker: Someone, verb: str) -> _Held:
        """Remove and return what the words name. With no words, the taker is asked."""

        def held_item(item: Item, count: int) -> _Held:
            part = part_of(item, count)
            return _Held(part, part.name, partial(source.remove_item, item, count))

        everything = [*(held_item(item, count_in(item)) for item in source.items), *source.gear]
        if not everything:
            raise Refused(f"{source.holds} nothing")
        known = {one.name: one for one in everything} | {one.slot: one for one in everything if one.slot}
        typed = words.peek_rest()
        is_gear = any(fold(typed) in (fold(one.name), fold(one.slot)) for one in source.gear)
        if not words:
            options = (
                Option(f"take {name}", one, name, str(place) if place < 10 else "", one.detail, aliases=(name,))
                for place, (name, one) in enumerate({one.name: one for one in everything}.items(), 1)
            )
            held = taker.choose(self._gear.rule, f"What does {taker.name} {verb}?", options)
            if verb in ("give", "drop") and isinstance(held.thing, Item) and count_in(held.thing) > 1:
                held = held_item(held.thing, _ask_how_many(taker, held.thing, verb))
        elif (
            not is_gear and (found := find_item(source.items, typed, source.holds)) and not _begins_gear(source, typed)
        ):
            held = held_item(*found)
            words.rest()
        else:
            held = known[words.choice(source.what, known)]
            words.finish()
        held.take_away()
        return held

    def _hand_to(self, who: Someone, thing: object) -> None:
        if isinstance(thing, str) and hasattr(who.sheet, "items"):
            thing = Item(thing)
        if isinstance(thing, Item):
            add_item(who, thing)
        elif (displaced := self._gear.receive(who, thing)) is not None:
            self._gear.pile(who.play, displaced)
            who.play.tell(self._gear.rule, who, f" drops {self._gear.name(displaced)} to make room")


def _ask_how_many(who: Someone, item: Item, verb: str) -> int:
    whole = count_in(item)
    counts = dict.fromkeys(count for count in (whole, whole // 2, 1, 5, 10, 100) if count <= whole)
    options = (
        Option(part_of(item, count).name, count, part_of(item, count).name, str(place))
        for place, count in enumerate(counts, 1)
    )
    return who.choose("C3", f"How much does {who.name} {verb}? Type the command for another amount", options)


def _begins_gear(source: _Source, typed: str) -> bool:
    """Return whether the words are only the start of an item's name, and also start the name of some gear."""
    is_whole = any(fold(typed) in (fold(item.name), fold(noun_of(item))) for item in source.items)
    return not is_whole and any(fold(one.name).startswith(fold(typed)) for one in source.gear)


def _words_for(source: _Source) -> list[str]:
    gear = (word for one in source.gear for word in (one.slot, one.name) if word)
    return [*map(quoted, (*gear, *map(noun_of, source.items)))]


def _other(play: Play[Any], other: Someone) -> Someone:
    if other.id == play.actor.id:
        raise Refused(f"Name someone other than {other.name}")
    play.require(other.state != "out" or other.combatant.reason == "surrendered", f"{other.name} is not here")
    require_reach(play.actor, other)
    return other
