"""A `destiny` sheet as the screen shows it."""

from affray.rules.destiny.sheet import Sheet, Trait, stats_in_play
from affray.ruleset import Cell, HouseRules, SheetView, written_fields
from affray.ruleset.wording import join_words


def draw_sheet(sheet: Sheet, house_rules: HouseRules) -> SheetView:
    stats = tuple(Cell(f"{stat.title()} {sheet.score(stat)}") for stat in stats_in_play(house_rules))
    is_hurt = sheet.health < sheet.max_health
    health = Cell(f"Health {sheet.health}/{sheet.max_health}", "worn" if is_hurt else "", is_health=True)
    destiny = Cell(f"Destiny {sheet.destiny}", "label" if sheet.destiny else "faint")
    return SheetView(
        health=sheet.health,
        max_health=sheet.max_health,
        summary=f"Destiny {sheet.destiny}" if sheet.destiny else "",
        tables=((stats,), ((health, destiny),)),
        lines=tuple(_trait(trait, sheet) for trait in sheet.traits),
        fields=written_fields(sheet) | {"max_health": sheet.max_health, "can_fly": sheet.can_fly},
    )


def _trait(trait: Trait, sheet: Sheet) -> Cell:
    if trait.dice:
        dice = f"{trait.dice:+}d10".replace("-", "−")
        return Cell(f"{trait.name}: {dice} {f'to {join_words(trait.rolls)}' if trait.rolls else 'when named'}")
    if trait.name.lower() == "winged":
        return Cell("Winged: can fly") if sheet.can_fly else Cell("Winged: grounded under half health", "worn")
    return Cell("Unicorn: telekinesis, each stat as 1" if trait.name.lower() == "unicorn" else trait.name)
