"""A `bs` sheet as the screen shows it, with what a fight needs first."""

from collections.abc import Iterator

from affray.rules.bs import gear, powers
from affray.rules.bs.sheet import ABILITIES, RANKS, Ability, Sheet, modifier
from affray.ruleset import Cell, HouseRules, SheetView, written_fields
from affray.ruleset.wording import count_of, number

_SECRET = ("karma", "paragon")


def draw_sheet(sheet: Sheet, house_rules: HouseRules) -> SheetView:
    hp, max_hp, written = sheet.hp or 0, sheet.max_hp or 0, written_fields(sheet)
    hp_text = "HP to be rolled" if sheet.hp is None else f"HP {hp}/{max_hp}"
    health = Cell(hp_text, "worn" if hp < max_hp else "label", is_health=True)
    fate = Cell(f"Fate {sheet.fate}, prolonging life" if sheet.fate else "")
    level, leaning = f"level {sheet.level}", "Paragon" if sheet.paragon > 0 else "Renegade"
    stance = f"{leaning} {abs(sheet.paragon)}" if sheet.paragon else "Neutral"
    secrets = Cell(f"GM only: Karma {number(sheet.karma)}, {stance}", "faint")
    return SheetView(
        health=hp,
        max_health=max_hp,
        summary="",
        tables=((tuple(_ability(sheet, ability) for ability in ABILITIES),), ((health, fate),)),
        lines=(*_unspent_points(sheet), *_in_a_fight(sheet), *(Cell(line, "faint") for line in _between_fights(sheet))),
        tags=(level, "aggressor") if sheet.aggressor else (level,),
        fields={key: value for key, value in written.items() if key not in (*_SECRET, "mortal_soul")}
        | {"mana": written["gauges"], "max_mana": sheet.mana, "net_worth": sheet.net_worth},
        secret_lines=(secrets,) if sheet.karma or sheet.paragon else (),
        secret_fields={key: written[key] for key in _SECRET},
    )


def _ability(sheet: Sheet, ability: Ability) -> Cell:
    score = sheet.score(ability)
    shown = f"{modifier(score):+}".replace("-", "−") if score else "fails"
    return Cell(f"{ability[:3].upper()} {score} ({shown})")


def _unspent_points(sheet: Sheet) -> Iterator[Cell]:
    """Return the lines about unspent points. They come first, since a short sheet loses its last lines."""
    points = {"rainbow": sheet.rainbow, "ability": sheet.ability_points, "skill": sheet.skill_points}
    if any(points.values()):
        yield Cell("Points: " + ", ".join(f"{count} {kind}" for kind, count in points.items() if count), "label")


def _in_a_fight(sheet: Sheet) -> Iterator[Cell]:
    if sheet.overcharge:
        yield Cell(f"Overcharged: +{sheet.overcharge}d(6-1) on the next roll", "label")
    if weapon := sheet.weapon:
        yield Cell(f"{weapon.name}: {gear.describe(weapon)}", "worn" if gear.unusable(sheet, weapon) else "")
    if armor := sheet.armor:
        yield Cell(f"{armor.name}: soak {armor.soak}")
    for name, power in sheet.powers.items():
        left = sheet.gauges.get(name, 0)
        facts = (f"{left}/{sheet.mana}", f"costs {power.cost}", powers.describe(power))
        yield Cell(f"{name.capitalize()}: {', '.join(filter(None, facts))}", "worn" if left < power.cost else "")
    if sheet.skills:
        yield Cell(", ".join(f"{skill.capitalize()} +{rank} {RANKS[rank]}" for skill, rank in sheet.skills.items()))
    for feat in sheet.feats:
        does = filter(None, (feat.permits and f"permits {feat.permits}", feat.passes and f"passes {feat.passes}"))
        yield Cell(f"{feat.name}: {', '.join(does)}", "worn" if sheet.unmet(feat) else "")
    if sheet.items:
        yield Cell(f"Carries {', '.join(sheet.items)}")


def _between_fights(sheet: Sheet) -> Iterator[str]:
    for pantheon, standing in sheet.alignment.items():
        notes = [*map("boon: {}".format, standing.boons), *map("restriction: {}".format, standing.restrictions)]
        yield "; ".join((f"Alignment with {pantheon} {number(standing.level)}", *notes))
    if sheet.wealth:
        yield f"Worth ${sheet.net_worth:,}"
    for ability, banked in sheet.progress.items():
        yield f"Toward {ability.title()} {sheet.score(ability) + 1}: {banked} of {sheet.cost_of_next(ability)}"
    if sheet.gained or sheet.deeds:
        yield f"Toward level {sheet.level + 1}: {sheet.gained} of 3 gained, {count_of(sheet.deeds, 'deed')}"
