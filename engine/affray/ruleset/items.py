"""What a combatant carries, and finding the item that some words mean."""

import re
from collections.abc import Sequence
from itertools import product
from typing import Any

from affray.base import limits
from affray.base.errors import Refused
from affray.base.text import begins, begins_later_word, fold, is_plural_of
from affray.fight.effect import Item
from affray.fight.items import count_and_noun, count_in, is_called, noun_of, with_added, without
from affray.fight.perception import is_secret
from affray.fight.play import Fighter
from affray.fight.state import Combatant, Fight


def _on_the_sheet(who: Combatant) -> tuple[str, ...] | None:
    """A game may keep plain items on its own sheet, as `bs` does. Return those, or None if it does not."""
    held = getattr(who.sheet, "items", None)
    return held if isinstance(held, tuple) and all(isinstance(one, str) for one in held) else None


def items_of(who: Fighter[Any]) -> tuple[Item, ...]:
    return items_held_by(who.combatant)


def items_held_by(one: Combatant) -> tuple[Item, ...]:
    return (*map(Item, _on_the_sheet(one) or ()), *one.items)


def store_items(who: Fighter[Any], items: Sequence[Item]) -> None:
    if len(items) > max(limits.ITEMS, len(items_of(who))):
        raise Refused(f"{who.name} cannot carry more than {limits.ITEMS} different items; `drop` or `give` one")
    if (on_the_sheet := _on_the_sheet(who.combatant)) is not None:
        plain = tuple(item.name for item in items if item == Item(item.name))
        items = [item for item in items if item != Item(item.name)]
        if plain != on_the_sheet:
            who.change(items=plain)
    if tuple(items) != who.combatant.items:
        who.update(items=tuple(items))


def add_item(who: Fighter[Any], item: Item) -> None:
    store_items(who, with_added(items_of(who), item))


def remove_item(who: Fighter[Any], held: Item, count: int) -> None:
    store_items(who, without(items_of(who), held, count))


def is_defeated(one: Combatant) -> bool:
    return not one.hidden and (one.state in ("down", "dead") or one.reason == "surrendered")


def fallen_to_loot(fight: Fight) -> Sequence[int]:
    """Return the defeated whose things can be picked up: in camp all, and while exploring those in sight."""
    if not fight.exploring:
        return fight.fallen
    return [who for who in fight.aside if is_defeated(fight.combatants[who]) and not is_secret(fight, who)]


def find_item(items: Sequence[Item], typed: str, where: str) -> tuple[Item, int] | None:
    """Return the item that is meant, and how many of it. With no number, `arrows` are all and `arrow` is one.

    `where` begins the refusal for too high a number, as in "Kira has".
    """
    typed = typed.strip().strip('"“”')
    if exact := next((item for item in items if fold(item.name) == fold(typed)), None):
        return exact, count_in(exact)
    count, noun = count_and_noun(
        re.sub("^(?:all(?: of)?(?: the| his| her| their)?|the) ", "", re.sub("^(?:an?|one) ", "1 ", typed))
    )
    noun = noun.strip('"“”')
    found = [item for item in items if is_called(item, noun)]
    begun = [item for item in items if len(noun) > 2 and _fits(noun_of(item), noun)]
    if not found and len({fold(noun_of(item)) for item in begun}) != 1:
        return None
    held = max(found or begun, key=count_in)
    if count == 0:
        raise Refused("Give a number of 1 or more")
    if count is not None and count > count_in(held):
        raise Refused(f"{where} only {held.name}")
    is_one = any(is_plural_of(own, said) for own, said in product(noun_of(held).split(), noun.split()))
    return held, count or (1 if is_one else count_in(held))


def _fits(name: str, typed: str) -> bool:
    return begins(name, typed) or begins_later_word(name, typed)
