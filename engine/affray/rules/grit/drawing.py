"""A `grit` sheet as the screen shows it."""

from affray.fight.state import HouseRules
from affray.rules.grit.keys import write_sheet
from affray.rules.grit.sheet import HANDS, SLOTS, STATS, TYPES, Accessory, Armor, Sheet, Weapon
from affray.ruleset.sheet_view import Cell, SheetView

_HELPS_WITH = {"stat": "any stat, or cancels a wound", "noncombat": "any check", "combat": "attack or defense"}


def draw_sheet(sheet: Sheet, house_rules: HouseRules) -> SheetView:
    stats = tuple(
        Cell(f"{stat.upper()} d{sheet.die(stat)}", "worn" if sheet.die(stat) > sheet.rested.die(stat) else "")
        for stat in STATS
    )
    items = [(slot, item) for slot in SLOTS if (item := sheet.item(slot))]
    gear = [(slot, item) for slot, item in items if isinstance(item, Weapon | Armor)]
    heading = tuple(Cell(text, "faint") for text in ("", *TYPES, "dur"))
    worn = [f"{stat.upper()} d{sheet.rested.die(stat)}" for stat in STATS if sheet.die(stat) > sheet.rested.die(stat)]
    lines = [_accessory(item) for _, item in items if isinstance(item, Accessory)]
    lines += [Cell(f"{item.name}: {', '.join(said)}", "faint") for slot, item in gear if (said := _traits(item, slot))]
    if worn:
        lines.append(Cell(f"Rested: {', '.join(worn)}", "faint"))
    return SheetView(
        health=(10 - sheet.grit) // 2,
        max_health=(10 - sheet.rested.grit) // 2,
        summary=f"GRIT d{sheet.grit}",
        tables=((stats,), (heading, *(_row(item) for _, item in gear))),
        lines=tuple(lines),
        tags=("minion",) if sheet.minion else (),
        fields=write_sheet(sheet),
    )


def _row(item: Weapon | Armor) -> tuple[Cell, ...]:
    values = (item.value(kind) if isinstance(item, Weapon) else item.against(kind) for kind in TYPES)
    cells = (Cell("x", "faint") if value is None else Cell(str(value)) for value in values)
    durability = Cell("-", "faint") if item == HANDS else Cell(str(item.durability), "" if item.durability else "worn")
    return Cell(item.name, "label"), *cells, durability


def _accessory(item: Accessory) -> Cell:
    if item.used:
        return Cell(f"{item.name}: used this scene", "faint")
    return Cell(f"{item.name}: {_HELPS_WITH.get(item.kind, item.kind)}")


def _traits(item: Weapon | Armor, slot: str) -> list[str]:
    traits = [f"dodge +{item.dodge_penalty}"] if item.dodge_penalty else []
    if isinstance(item, Weapon):
        traits += [f"range {item.range}"] * (item.range > 1) + ["multi"] * item.multi
        traits += ["stowed (swap)"] * (slot == "anything")
    return traits
