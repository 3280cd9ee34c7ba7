"""Gear changing hands. An item's wear is part of the item, so it goes along (G15, G17)."""

from affray.commands.words import Words
from affray.errors import Refused
from affray.fight.play import Play
from affray.rules.grit.rolls import Character
from affray.rules.grit.sheet import HANDS, SLOTS, Accessory, Armor, Item, Sheet, Slot, Weapon

_OWN_SLOT: dict[type[Item], Slot] = {Weapon: "weapon", Armor: "armor", Accessory: "accessory"}


def swap(play: Play[Sheet], words: Words) -> None:
    words.finish()
    who = play.actor
    held, second = who.sheet.weapon, who.sheet.anything
    if not isinstance(second, Weapon):
        raise Refused(f"{who.name} has no second weapon; one is carried in the `anything` slot")
    who.change(weapon=second, anything=None if held == HANDS else held)
    play.tell("G17", who, f" takes up {second.name}" + ("" if held == HANDS else f" in place of {held.name}"))


def give(play: Play[Sheet], words: Words) -> None:
    receiver = words.fighter(play)
    item = _hand_over(play.actor, receiver, words)
    play.tell("G15", play.actor, f" gives {item.name} to ", receiver)


def take(play: Play[Sheet], words: Words) -> None:
    owner = words.fighter(play)
    resists = owner.state == "up" and not owner.is_ally_of(play.actor)
    play.require(not resists, f"{owner.name} is up, and will not part with it")
    item = _hand_over(owner, play.actor, words)
    play.tell("G15", play.actor, f" takes {item.name} from ", owner)


def _hand_over(owner: Character, receiver: Character, words: Words) -> Item:
    if owner.id == receiver.id:
        raise Refused(f"Name someone other than {owner.name}")
    carried = {slot: item for slot in SLOTS if (item := owner.sheet.item(slot)) and item != HANDS}
    if not carried:
        raise Refused(f"{owner.name} carries nothing")
    slots: dict[str, Slot] = {item.name: slot for slot, item in carried.items()} | {slot: slot for slot in carried}
    slot = slots[words.choice(f"something that {owner.name} carries", slots)]
    words.finish()
    item = carried[slot]
    own = _OWN_SLOT[type(item)]
    into: Slot = own if receiver.sheet.item(own) in (None, HANDS) else "anything"
    if displaced := receiver.sheet.item(into) if into == "anything" else None:
        owner.play.require(False, f"{receiver.name} has no free slot, and would lose {displaced.name}")
    owner.change(**{slot: HANDS if slot == "weapon" else None})
    receiver.change(**{into: item})
    return item
