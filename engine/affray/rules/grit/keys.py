"""A `grit` sheet as an encounter file writes it, in both directions."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from msgspec.structs import asdict, replace

from affray.base import values
from affray.base.text import closest, hint, listing, shown
from affray.base.values import (
    BadValue,
    Reader,
    canonical_key,
    is_nothing,
    one_of,
    read_table,
    table_of,
    whole_number,
    word,
    written_as,
)
from affray.fight.state import Combatant
from affray.rules.grit.sheet import (
    ACCESSORY_KINDS,
    DICE,
    HANDS,
    SLOTS,
    STATS,
    STOCK_ARMOR,
    STOCK_WEAPONS,
    TYPES,
    Accessory,
    Armor,
    Die,
    Item,
    Resistance,
    Sheet,
    Stats,
    Weapon,
)

Gear = TypeVar("Gear", Weapon, Armor)

_X = ("x", "×", "-", "none")


@written_as(one_of(*(f"d{die}" for die in DICE)))
def _die(raw: object) -> Die:
    for die in DICE:
        if word(raw).replace(" ", "") in (f"{die}", f"d{die}", f"1d{die}"):
            return die
    raise BadValue(f"is {shown(raw)}, which is not one of d4, d6, d8, d10")


@written_as(whole_number(0, 4), one_of("x"))
def _weapon_value(raw: object) -> int | None:
    if word(raw) in _X:
        return None
    try:
        return whole_number(0, 4)(raw)
    except BadValue:
        raise BadValue(f'is {shown(raw)}; a weapon\'s value is 0 to 4, or "x"') from None


@written_as(one_of("x", *(f"d{die}" for die in DICE), *(f"d{die}-{by}" for by in range(1, 10) for die in DICE)))
def _resistance(raw: object) -> Resistance | None:
    if word(raw) in _X:
        return None
    die, dash, upgrades = word(raw).partition("-")
    try:
        return Resistance(_die(die), whole_number(0, 9)(upgrades) if dash else 0)
    except BadValue:
        raise BadValue(f'is {shown(raw)}; armor is d4, d6, d8, d10, an upgraded die such as "d6-1", or "x"') from None


_WEAPON_KEYS: dict[str, Reader[Any]] = {
    "name": values.name,
    **dict.fromkeys(TYPES, _weapon_value),
    "durability": whole_number(1, 4),
    "dodge_penalty": whole_number(0, 9),
    "range": values.distance(1, 1000),
    "multi": values.yes_or_no,
}
_ARMOR_KEYS: dict[str, Reader[Any]] = {
    "name": values.name,
    **dict.fromkeys(TYPES, _resistance),
    "durability": whole_number(0, 4),
    "dodge_penalty": whole_number(0, 9),
}
_ACCESSORY_KEYS: dict[str, Reader[Any]] = {
    "name": values.name,
    "kind": one_of(*ACCESSORY_KINDS),
    "used": values.yes_or_no,
}


def _gear(raw: object, stock: Mapping[str, Gear], keys: Mapping[str, Reader[Any]], blank: Gear) -> Gear:
    """A stock name or a table. A table with a stock name and no types is that stock item, with changes."""
    if not isinstance(raw, dict):
        if word(raw) not in stock:
            raise BadValue(f"is unknown: there is no stock {shown(raw)}; {hint(str(raw), stock)}")
        return stock[word(raw)]
    given = read_table(raw, keys)
    if not given.keys().isdisjoint(TYPES):
        return replace(blank, **given)
    if given.get("name", "").lower() not in stock:
        near = closest(given.get("name", ""), stock)
        mend = f"did you mean the stock `{near}`?" if near else "give `blunt`, `pierce`, `slash` or `energy`"
        raise BadValue(f"has no types, and no stock item has its name; {mend}")
    return replace(stock[given.pop("name").lower()], **given)


@written_as(one_of(*STOCK_WEAPONS), _WEAPON_KEYS)
def _weapon(raw: object) -> Weapon:
    weapon = HANDS if is_nothing(raw) else _gear(raw, STOCK_WEAPONS, _WEAPON_KEYS, Weapon("Weapon"))
    if not weapon.types():
        raise BadValue('is "x" for every type, so it could never be used; give one type a value')
    return weapon


@written_as(one_of(*STOCK_ARMOR, "none"), _ARMOR_KEYS)
def _armor(raw: object) -> Armor | None:
    if is_nothing(raw):
        return None
    armor = _gear(raw, STOCK_ARMOR, _ARMOR_KEYS, Armor("Armor"))
    return armor if armor.durability else replace(armor, **dict.fromkeys(TYPES))


@written_as(one_of(*ACCESSORY_KINDS, "none"), _ACCESSORY_KEYS)
def _accessory(raw: object) -> Accessory | None:
    if is_nothing(raw):
        return None
    if not isinstance(raw, dict) and word(raw) not in ACCESSORY_KINDS:
        raise BadValue(f'is {shown(raw)}; write a table such as {{ name = "Fox charm", kind = "dodge" }}')
    given = read_table(raw if isinstance(raw, dict) else {"kind": raw}, _ACCESSORY_KEYS)
    if "kind" not in given:
        raise BadValue(f"needs a `kind`, one of {', '.join(ACCESSORY_KINDS)}")
    return Accessory(**{"name": "Accessory", **given})


@written_as(_weapon, _armor, _accessory)
def _anything(raw: object) -> Item | None:
    """G17: what it is shows in how it is written. Armor has dice where a weapon has numbers."""
    if not isinstance(raw, dict):
        if is_nothing(raw) or word(raw) in ACCESSORY_KINDS:
            return _accessory(raw)
        if word(raw) in STOCK_ARMOR:
            return _armor(raw)
        if word(raw) in STOCK_WEAPONS:
            return _second_weapon(raw)
        raise BadValue(f"is unknown: there is no stock {shown(raw)}; {hint(str(raw), [*STOCK_WEAPONS, *STOCK_ARMOR])}")
    given = {canonical_key(key): word(value) for key, value in raw.items()}
    if "kind" in given:
        return _accessory(raw)
    types = [given[kind] for kind in TYPES if kind in given]
    has_dice = any(re.match("1?d", value) for value in types)
    ruined = bool(types) and all(value in _X for value in types)
    stock_armor = not types and given.get("name") in STOCK_ARMOR
    return _armor(raw) if has_dice or ruined or stock_armor else _second_weapon(raw)


def _second_weapon(raw: object) -> Weapon | None:
    weapon = _weapon(raw)
    return None if weapon == HANDS else weapon


KEYS: dict[str, Reader[Any]] = {
    **dict.fromkeys(STATS, _die),
    "rested": table_of(dict.fromkeys(STATS, _die)),
    "minion": values.yes_or_no,
    "weapon": _weapon,
    "armor": _armor,
    "accessory": _accessory,
    "anything": _anything,
}


def read_sheet(given: Mapping[str, Any], hero: bool) -> Sheet:
    dice = {stat: given.get(stat, 6) for stat in STATS}
    rested = {stat: min(die, given.get("rested", {}).get(stat, die)) for stat, die in dice.items()}
    # Someone who starts at GRIT d10 must have a die to wake to.
    rested["grit"] = min(rested["grit"], 8)
    return Sheet(
        **dice,
        rested=Stats(**rested),
        minion=given.get("minion", False),
        weapon=given.get("weapon", HANDS),
        armor=given.get("armor"),
        accessory=given.get("accessory"),
        anything=given.get("anything"),
    )


def unused(given: Mapping[str, Any]) -> list[str]:
    worse = (stat for stat, die in given.get("rested", {}).items() if die > given.get(stat, 6))
    said = [f"`rested.{stat}` is worse than `{stat}` itself, and is not used" for stat in worse]
    weapon = given.get("weapon", HANDS)
    lost = [kind for kind in STOCK_WEAPONS.get(weapon.name.lower(), weapon).types() if kind not in weapon.types()]
    return said + [f"unlike the stock one, this {weapon.name} is x for {listing(lost, 'and')}"] * bool(lost)


def before_set(written: dict[str, Any], path: Sequence[str]) -> None:
    """Ruined armor is x for every type, so giving it a die also gives it 1 durability."""
    item = written[path[0]]
    if path[-1] in TYPES and isinstance(item, dict) and item.get("durability") == 0:
        item["durability"] = 1


def write_sheet(sheet: Sheet) -> dict[str, Any]:
    return {
        **{stat: f"d{sheet.die(stat)}" for stat in STATS},
        "rested": {stat: f"d{sheet.rested.die(stat)}" for stat in STATS},
        "minion": sheet.minion,
        **{slot: _write_item(sheet.item(slot)) for slot in SLOTS},
    }


def carry_on(combatant: Combatant) -> dict[str, Any]:
    """G18: the next encounter is a new scene."""
    sheet: Sheet = combatant.sheet
    return write_sheet(replace(sheet, **{slot: replace(one, used=False) for slot, one in sheet.accessories()}))


def _write_item(item: Item | None) -> dict[str, Any] | None:
    if item is None:
        return None
    return {key: "x" if v is None else str(v) if isinstance(v, Resistance) else v for key, v in asdict(item).items()}
