"""Gear changing hands. An item's wear is part of the item, so it goes along (G15, G17)."""

from affray.base.errors import Refused
from affray.fight.play import Play
from affray.rules.grit.rolls import Character
from affray.rules.grit.sheet import HANDS, SLOTS, Accessory, Armor, Item, Sheet, Slot, Weapon
from affray.ruleset.gear import Gear
from affray.ruleset.words import Words

_OWN_SLOT: dict[type[Item], Slot] = {Weapon: "weapon", Armor: "armor", Accessory: "accessory"}


def swap(play: Play[Sheet], words: Words) -> None:
    words.finish()
    who = play.actor
    held, second = who.sheet.weapon, who.sheet.anything
    if not isinstance(second, Weapon):
        raise Refused(f"{who.name} has no second weapon; one is carried in the `anything` slot")
    who.change(weapon=second, anything=None if held == HANDS else held)
    play.tell("G17", who, f" takes up {second.name}" + ("" if held == HANDS else f" in place of {held.name}"))


class GritGear(Gear[Sheet, Item]):
    rule = "G15"

    def carried(self, sheet: Sheet) -> list[tuple[str, Item]]:
        return [(slot, item) for slot in SLOTS if (item := sheet.item(slot)) and item != HANDS]

    def remove(self, owner: Character, thing: Item) -> None:
        slot = next(slot for slot in reversed(SLOTS) if owner.sheet.item(slot) is thing)
        owner.change(**{slot: HANDS if slot == "weapon" else None})

    def receive(self, owner: Character, thing: Item) -> Item | None:
        """Into its own slot, or else the fourth. With both full, it takes the place of its own kind."""
        own = _OWN_SLOT[type(thing)]
        held = owner.sheet.item(own)
        if held in (None, HANDS) or owner.sheet.anything:
            owner.change(**{own: thing})
            return None if held == HANDS else held
        owner.change(anything=thing)
        return None


GEAR = GritGear()
