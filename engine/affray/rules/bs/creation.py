"""The creation rules (B17, B18, B21). Breaking one is a warning, never a refusal (T7)."""

from affray.fight.state import HouseRules
from affray.rules.bs.sheet import ABILITIES, Sheet

RAINBOW_POINTS = 9


def points_spent(sheet: Sheet) -> int:
    """What a level 1 sheet cost, leaving out the ability points that were gained in play."""
    abilities = sum(max(sheet.score(ability) - 6, 0) for ability in ABILITIES) - sheet.gained
    ranks = sum(sheet.skills.values()) + sum(power.rank for power in sheet.powers.values())
    return max(abilities, 0) + ranks + len(sheet.feats) + sheet.wealth


def barred_rank(sheet: Sheet, skill: str, rank: int) -> str:
    """B18: why that rank in a skill or a power is out of reach, if it is."""
    if rank > sheet.level + 1:
        return f"rank {rank} in {skill} needs level {rank - 1}"
    if rank == 4 and skill not in sheet.transcended:
        return f"rank 4 in {skill} needs transcendence"
    return ""


def warnings(sheet: Sheet, hero: bool, house_rules: HouseRules) -> list[str]:
    if not hero:
        return []
    ranks = {**sheet.skills, **{name: power.rank for name, power in sheet.powers.items()}}
    found = [barred for skill, rank in ranks.items() if (barred := barred_rank(sheet, skill, rank))]
    found += [f"the feat {feat.name} needs {unmet}" for feat in sheet.feats if (unmet := sheet.unmet(feat))]
    total = points_spent(sheet) + sheet.rainbow
    if sheet.level == 1 and total > RAINBOW_POINTS:
        found.append(f"a new hero has {RAINBOW_POINTS} rainbow points, and this one comes to {total}")
    return found
