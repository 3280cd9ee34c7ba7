"""The creation rules (G1, G16). Breaking one is a warning, never a refusal (T7)."""

from affray.fight.state import HouseRules
from affray.rules.grit.sheet import SLOTS, STATS, STOCK_ARMOR, STOCK_WEAPONS, TYPES, Armor, Sheet, Weapon

_HERO_DICE = [4, 6, 6, 8]
_GEAR_POINTS = 3
_ARMOR_COST = {10: 0.5, 8: 1, 6: 2, 4: 3}


def warnings(sheet: Sheet, hero: bool, house_rules: HouseRules) -> list[str]:
    found = []
    dice = sorted(sheet.rested.die(stat) for stat in STATS)
    if hero and dice != _HERO_DICE:
        found.append(f"a hero has one d4, two d6 and one d8, and this one has {', '.join(f'd{die}' for die in dice)}")
    for item in map(sheet.item, SLOTS):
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
    """Stock is exempt, and stays so as it wears."""
    stock = (STOCK_WEAPONS if isinstance(item, Weapon) else STOCK_ARMOR).get(item.name.lower())
    return stock is not None and all(mine <= its for mine, its in zip(_costs(item), _costs(stock), strict=True))
