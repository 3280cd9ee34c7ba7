"""A `grit` character. Saves hold these Structs field by field, so the names are fixed."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, get_args

from msgspec import Struct

from affray.rules.grit.item_readers import read_accessory, read_anything, read_armor, read_weapon
from affray.rules.grit.items import HANDS, STOCK_WEAPONS, TYPES, Accessory, Armor, Die, Item, Weapon, read_die
from affray.ruleset import Fighter, Key, Snapshot, readers, wording, yes_or_no

Stat = Literal["grit", "wits", "deft", "lure"]
Slot = Literal["weapon", "armor", "accessory", "anything"]
STATS: tuple[Stat, ...] = get_args(Stat)
SLOTS: tuple[Slot, ...] = get_args(Slot)

_StatDie = Annotated[Die, Key(read_die, write="d{}".format)]


class Stats(Struct, frozen=True):
    grit: _StatDie
    wits: _StatDie
    deft: _StatDie
    lure: _StatDie

    def die(self, stat: Stat) -> Die:
        die: Die = getattr(self, stat)
        return die


class Sheet(Stats, frozen=True, cache_hash=True):
    rested: Annotated[Stats, Key(readers.table_of(readers.keys_of(Stats)))]
    """The dice that they start from. No healing makes a stat better than these."""
    minion: Annotated[bool, Key(yes_or_no)] = False
    weapon: Annotated[Weapon, Key(read_weapon)] = HANDS
    armor: Annotated[Armor | None, Key(read_armor)] = None
    accessory: Annotated[Accessory | None, Key(read_accessory)] = None
    anything: Annotated[Item | None, Key(read_anything)] = None

    def items(self) -> list[tuple[Slot, Item]]:
        return [(slot, item) for slot in SLOTS if (item := getattr(self, slot))]

    def armors(self) -> list[tuple[Slot, Armor]]:
        return [(slot, item) for slot in SLOTS if isinstance(item := getattr(self, slot), Armor)]

    def accessories(self) -> list[tuple[Slot, Accessory]]:
        if self.accessory is None and self.anything is None:
            return []
        return [(slot, item) for slot in SLOTS if isinstance(item := getattr(self, slot), Accessory)]

    def worn_stats(self) -> list[Stat]:
        return [stat for stat in STATS if self.die(stat) > self.rested.die(stat)]


Character = Fighter[Sheet]
Build = Snapshot[Sheet]
"""The menus are worked out from this, so that they can be cached."""
Anyone = Character | Build


def read_sheet(given: Mapping[str, Any], hero: bool) -> Sheet:
    dice: dict[str, Any] = {stat: given.get(stat, 6) for stat in STATS}
    rested = {stat: min(die, given.get("rested", {}).get(stat, die)) for stat, die in dice.items()}
    # Someone who starts at GRIT d10 must have a die to wake to.
    rested["grit"] = min(rested["grit"], 8)
    return Sheet(**{**given, **dice, "rested": Stats(**rested)})


def unused(given: Mapping[str, Any]) -> list[str]:
    worse = (stat for stat, die in given.get("rested", {}).items() if die > given.get(stat, 6))
    found = [f"`rested.{stat}` is worse than `{stat}` itself, and is not used" for stat in worse]
    weapon = given.get("weapon", HANDS)
    if lost := [kind for kind in STOCK_WEAPONS.get(weapon.name.lower(), weapon).types() if kind not in weapon.types()]:
        found.append(f"unlike the stock one, this {weapon.name} is x for {wording.join_words(lost, 'and')}")
    return found


def before_set(written: dict[str, Any], path: Sequence[str]) -> None:
    """Ruined armor is x for every type, so giving it a die also gives it 1 durability."""
    item = written[path[0]]
    if path[-1] in TYPES and isinstance(item, dict) and item.get("durability") == 0:
        item["durability"] = 1
