"""The creation rules (G1, G16). They warn and never refuse (T7), and they are the builder's budgets."""

from typing import Any

from affray.rules.grit.items import ACCESSORY_KINDS, STOCK_ARMOR, STOCK_WEAPONS, TYPES, Armor, Weapon
from affray.rules.grit.sheet import STATS, Sheet
from affray.ruleset import Budget, Chosen, Field, Form, HouseRules

_HERO_DICE = [4, 6, 6, 8]
_GEAR_POINTS = 3
_ARMOR_COST = {10: 0.5, 8: 1, 6: 2, 4: 3}
_NO_KEY = (("weapon", "custom"), ("armor", "custom"), ("armor", "none"), ("accessory.kind", "none"), ("minion", False))
"""The builder's choices that add no key to the file."""


def warnings(sheet: Sheet, hero: bool, house_rules: HouseRules) -> list[str]:
    found = []
    dice = sorted(sheet.rested.die(stat) for stat in STATS)
    if hero and dice != _HERO_DICE:
        found.append(f"a hero has one d4, two d6 and one d8, and this one has {', '.join(f'd{die}' for die in dice)}")
    for _, item in sheet.items():
        if not isinstance(item, Weapon | Armor):
            continue
        cost = sum(_costs(item))
        if isinstance(item, Weapon) and any(item.value(kind) == 4 for kind in TYPES):
            found.append(f"{item.name} has a value of 4, and the most that points can buy is 3")
        if hero and cost > _GEAR_POINTS and not _is_stock(item):
            found.append(f"{item.name} costs {cost:g} points, and custom gear has {_GEAR_POINTS}")
    return found


def _costs(item: Weapon | Armor) -> list[float]:
    if isinstance(item, Weapon):
        return [0 if value is None else value or 0.5 for value in map(item.value, TYPES)]
    return [_ARMOR_COST[resistance.die] if resistance else 0 for resistance in map(item.against, TYPES)]


def _is_stock(item: Weapon | Armor) -> bool:
    """Return whether this is a stock item, even a worn one. The creation rules do not apply to those."""
    stock = (STOCK_WEAPONS if isinstance(item, Weapon) else STOCK_ARMOR).get(item.name.lower())
    return stock is not None and all(mine <= its for mine, its in zip(_costs(item), _costs(stock), strict=True))


class GritForm(Form[Sheet]):
    def fields(self, chosen: Chosen, declared: list[Field]) -> list[Field]:
        usual_dice = [f"d{die}" for die in _HERO_DICE] if chosen["hero"] else ["d6"] * 4
        fields = [
            Field(stat, stat.upper(), ("d4", "d6", "d8"), die) for stat, die in zip(STATS, usual_dice, strict=True)
        ]
        fields += _item_fields(chosen, "weapon", [*STOCK_WEAPONS], ("x", 0, 1, 2, 3), (1, 2, "x", "x"))
        grades = ("x", "d10", "d8", "d6", "d4")
        fields += _item_fields(chosen, "armor", [*STOCK_ARMOR, "none"], grades, ("d8", "d8", "d8", "x"))
        fields.append(Field("accessory.kind", "Accessory", ("none", *ACCESSORY_KINDS), "none"))
        if chosen.get("accessory.kind", "none") != "none":
            fields.append(Field("accessory.name", "  name", (), "Charm"))
        return fields if chosen["hero"] else [*fields, Field("minion", "Minion", (False, True), False)]

    def table(self, chosen: Chosen) -> dict[str, Any]:
        return super().table({key: value for key, value in chosen.items() if (key, value) not in _NO_KEY})

    def budgets(self, sheet: Sheet) -> list[Budget]:
        dice = [sheet.die(stat) for stat in STATS]
        array = [Budget(f"d{die} stats", dice.count(die), _HERO_DICE.count(die), exact=True) for die in (4, 6, 8)]
        custom = (item for item in (sheet.weapon, sheet.armor) if item and not _is_stock(item))
        return array + [Budget(f"{type(item).__name__} points", sum(_costs(item)), _GEAR_POINTS) for item in custom]


def _item_fields(
    chosen: Chosen, slot: str, stock: list[str], grades: tuple[int | str, ...], usual: tuple[int | str, ...]
) -> list[Field]:
    fields = [Field(slot, slot.title(), (*stock, "custom"), stock[0] if chosen["hero"] else stock[-1])]
    if chosen.get(slot) == "custom":
        fields.append(Field(f"{slot}.name", "  name", (), slot.title()))
        fields += [Field(f"{slot}.{kind}", f"  {kind}", grades, one) for kind, one in zip(TYPES, usual, strict=True)]
    return fields
