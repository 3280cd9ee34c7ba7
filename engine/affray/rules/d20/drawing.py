"""A `d20` sheet as the screen shows it."""

from affray.rules.d20.health import HitPoints, death_saves
from affray.rules.d20.sheet import STATS, TRAITS, Sheet
from affray.ruleset import Cell, HouseRules, SheetView, written_fields
from affray.ruleset.wording import join_words


def draw_sheet(sheet: Sheet, house_rules: HouseRules) -> SheetView:
    hp, is_rolled = HitPoints().points(sheet), isinstance(sheet.hp, int)
    text = f"HP {hp}/{sheet.max_hp}" if is_rolled else f"HP {sheet.hp}"
    vitals = [Cell(text, "worn" if hp < sheet.max_hp else "label", is_health=True), Cell(f"AC {sheet.ac}", "label")]
    if sheet.temp_hp:
        vitals.append(Cell(f"{sheet.temp_hp} temporary HP", is_health=True))
    if is_rolled and not hp:
        vitals.append(Cell(death_saves(sheet), "worn", is_health=True))
    stats = [Cell(f"{stat[:3].upper()} {sheet.modifier(stat):+}".replace("-", "−")) for stat in STATS]
    lines = [Cell(f"{weapon.name}: {weapon}") for weapon in sheet.armory()]
    for trait in TRAITS:
        if kinds := getattr(sheet, trait):
            lines.append(Cell(f"{trait.title()} to {join_words(kinds, 'and')}", "faint"))
    tables = ((tuple(vitals),), (tuple(stats[:3]), tuple(stats[3:])))
    return SheetView(hp, sheet.max_hp, f"AC {sheet.ac}", tables, tuple(lines), fields=written_fields(sheet))
