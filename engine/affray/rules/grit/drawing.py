"""A `grit` sheet as the screen shows it."""

from affray.rules.grit.items import HANDS, TYPES, Accessory, Armor, Weapon
from affray.rules.grit.sheet import STATS, Sheet
from affray.rules.grit.wounds import WOUNDS
from affray.ruleset import Cell, HouseRules, SheetView, written_fields

_HELPS_WITH = {"stat": "any stat, or cancels a wound", "noncombat": "any check", "combat": "attack or defense"}


def draw_sheet(sheet: Sheet, house_rules: HouseRules) -> SheetView:
    worn = sheet.worn_stats()
    stats = tuple(Cell(f"{stat.upper()} d{sheet.die(stat)}", "worn" if stat in worn else "") for stat in STATS)
    gear = [(slot, item) for slot, item in sheet.items() if isinstance(item, Weapon | Armor)]
    heading = tuple(Cell(text, "faint") for text in ("", *TYPES, "dur"))
    lines = [_accessory(item) for _, item in sheet.accessories()]
    lines += [Cell(f"{item.name}: {traits}", "faint") for slot, item in gear if (traits := _traits(item, slot))]
    if worn:
        lines.append(
            Cell("Rested: " + ", ".join(f"{stat.upper()} d{sheet.rested.die(stat)}" for stat in worn), "faint")
        )
    return SheetView(
        health=WOUNDS.points(sheet),
        max_health=WOUNDS.maximum(sheet),
        summary=f"GRIT d{sheet.grit}",
        tables=((stats,), (heading, *(_row(item) for _, item in gear))),
        lines=tuple(lines),
        tags=("minion",) if sheet.minion else (),
        fields=written_fields(sheet),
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


def _traits(item: Weapon | Armor, slot: str) -> str:
    traits = {f"dodge +{item.dodge_penalty}": item.dodge_penalty > 0}
    if isinstance(item, Weapon):
        traits |= {f"range {item.range}": item.range > 1, "multi": item.multi, "stowed (swap)": slot == "anything"}
    return ", ".join(trait for trait, applies in traits.items() if applies)
