"""Reads an item from an encounter file, where it is a stock name or a table."""

import re
from collections.abc import Mapping
from typing import TypeVar

from msgspec.structs import replace

from affray.rules.grit.items import (
    ACCESSORY_KINDS,
    HANDS,
    STOCK_ARMOR,
    STOCK_WEAPONS,
    TYPES,
    X_SPELLINGS,
    Accessory,
    Armor,
    Item,
    Weapon,
)
from affray.ruleset import one_of
from affray.ruleset.readers import BadValue, is_nothing, keys_of, read_table, word, written_as
from affray.ruleset.wording import closest, hint, quote_value

T = TypeVar("T", Weapon, Armor)


def _stock_or_custom(raw: object, stock: Mapping[str, T], blank: T) -> T:
    """A table with a stock name and no types is that stock item, with changes."""
    if not isinstance(raw, dict):
        if word(raw) not in stock:
            raise BadValue(f"is unknown: there is no stock {quote_value(raw)}; {hint(str(raw), stock)}")
        return stock[word(raw)]
    given = read_table(raw, keys_of(type(blank)))
    if not given.keys().isdisjoint(TYPES):
        return replace(blank, **given)
    if given.get("name", "").lower() not in stock:
        near = closest(given.get("name", ""), stock)
        fix = f"did you mean the stock `{near}`?" if near else "give `blunt`, `pierce`, `slash` or `energy`"
        raise BadValue(f"has no types, and no stock item has its name; {fix}")
    return replace(stock[given.pop("name").lower()], **given)


@written_as(one_of(*STOCK_WEAPONS), keys_of(Weapon))
def read_weapon(raw: object) -> Weapon:
    weapon = HANDS if is_nothing(raw) else _stock_or_custom(raw, STOCK_WEAPONS, Weapon("Weapon"))
    if not weapon.types():
        raise BadValue('is "x" for every type, so it could never be used; give one type a value')
    return weapon


@written_as(one_of(*STOCK_ARMOR, "none"), keys_of(Armor))
def read_armor(raw: object) -> Armor | None:
    if is_nothing(raw):
        return None
    armor = _stock_or_custom(raw, STOCK_ARMOR, Armor("Armor"))
    return armor if armor.durability else replace(armor, **dict.fromkeys(TYPES))


@written_as(one_of(*ACCESSORY_KINDS, "none"), keys_of(Accessory))
def read_accessory(raw: object) -> Accessory | None:
    if is_nothing(raw):
        return None
    if not isinstance(raw, dict) and word(raw) not in ACCESSORY_KINDS:
        raise BadValue(f'is {quote_value(raw)}; write a table such as {{ name = "Fox charm", kind = "dodge" }}')
    given = read_table(raw if isinstance(raw, dict) else {"kind": raw}, keys_of(Accessory))
    if "kind" not in given:
        raise BadValue(f"needs a `kind`, one of {', '.join(ACCESSORY_KINDS)}")
    return Accessory(**{"name": "Accessory", **given})


@written_as(read_weapon, read_armor, read_accessory)
def read_anything(raw: object) -> Item | None:
    """G17: how the item is written shows what it is. Armor has dice where a weapon has numbers."""
    if isinstance(raw, dict):
        given = {word(key): word(value) for key, value in raw.items()}
        types = [given[kind] for kind in TYPES if kind in given]
        has_dice = any(re.match("1?d", value) for value in types)
        is_ruined = all(value in X_SPELLINGS for value in types)
        is_armor = (has_dice or is_ruined) if types else given.get("name") in STOCK_ARMOR
        is_accessory = "kind" in given
    else:
        is_armor, is_accessory = word(raw) in STOCK_ARMOR, is_nothing(raw) or word(raw) in ACCESSORY_KINDS
        if not (is_armor or is_accessory or word(raw) in STOCK_WEAPONS):
            fix = hint(str(raw), [*STOCK_WEAPONS, *STOCK_ARMOR])
            raise BadValue(f"is unknown: there is no stock {quote_value(raw)}; {fix}")
    item = read_accessory(raw) if is_accessory else read_armor(raw) if is_armor else read_weapon(raw)
    return None if item == HANDS else item
