"""Gear changing hands. An item's wear is part of the item, so it goes along (G15, G17)."""

from msgspec import Struct

from affray.rules.grit.items import HANDS, Accessory, Armor, Item, Weapon
from affray.rules.grit.sheet import Sheet
from affray.ruleset import Gear, Play, Refused, Words

GEAR = Gear[Sheet, Item](
    "G15", {"weapon": Weapon, "armor": Armor, "accessory": Accessory, "anything": object}, empty={"weapon": HANDS}
)


class Loot(Struct, frozen=True):
    things: tuple[Item, ...] = ()


def swap(play: Play[Sheet], words: Words) -> None:
    words.finish()
    who = play.actor
    held, second = who.sheet.weapon, who.sheet.anything
    if not isinstance(second, Weapon):
        raise Refused(f"{who.name} has no second weapon; one is carried in the `anything` slot")
    who.change(weapon=second, anything=None if held == HANDS else held)
    play.tell("G17", who, f" takes up {second.name}" + ("" if held == HANDS else f" in place of {held.name}"))
