"""The creation rules (B17, B18, B21). They warn and never refuse (T7), and are the builder's budget."""

from typing import Any

from affray.base.text import closest
from affray.fight.state import HouseRules
from affray.rules.bs.sheet import ABILITIES, Sheet
from affray.ruleset.forms import Blueprint, Budget, Chosen, Field, nested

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
    skill = sheet.weapon.skill if sheet.weapon else ""
    near = closest(skill, sheet.skills) if skill and skill not in sheet.skills else None
    slips = [f"the weapon's skill `{skill}` is not one of theirs; did you mean `{near}`?"] if near else []
    if not hero:
        return slips
    ranks = {**sheet.skills, **{name: power.rank for name, power in sheet.powers.items()}}
    found = [barred for skill, rank in ranks.items() if (barred := barred_rank(sheet, skill, rank))]
    found += [f"the feat {feat.name} needs {unmet}" for feat in sheet.feats if (unmet := sheet.unmet(feat))]
    total = points_spent(sheet) + sheet.rainbow
    if sheet.level == 1 and total > RAINBOW_POINTS:
        found.append(f"a new hero has {RAINBOW_POINTS} rainbow points, and this one comes to {total}")
    return found + slips


def _fields(chosen: Chosen) -> list[Field]:
    scores, ranks = tuple(range(6, 16)), (0, 1, 2)
    return [
        *(Field(ability, ability.title(), scores, usual) for ability, usual in zip(ABILITIES, (10, 6, 8), strict=True)),
        Field("weapon.skill", "Weapon skill", (), "blades"),
        Field("rank", "  rank", ranks, 1),
        Field("skill", "Other skill", (), "first aid"),
        Field("other_rank", "  rank", ranks, 0),
        Field("feats", "Feat", (), ""),
        Field("wealth", "Wealth", tuple(range(8)), 0),
        Field("hp", "HP", ("rolled", "child", "adult", "athlete"), "rolled", random=False),
        Field("weapon.name", "Weapon", (), "Sword"),
        Field("weapon.damage", "  damage", ("1d(6-1)+1", "2d(6-1)", "2d(6-1)+1", "3d(6-1)"), "2d(6-1)"),
        Field("armor.soak", "Armor's soak", (0, 1, 2, 3), 0, random=False),
    ]


def _table(chosen: Chosen) -> dict[str, Any]:
    given: dict[str, Any] = dict(chosen)
    ranks = {given.get("weapon.skill"): given.pop("rank"), given.pop("skill", ""): given.pop("other_rank")}
    given["skills"] = {skill: rank for skill, rank in ranks.items() if skill and rank}
    given["feats"] = [given["feats"]] if "feats" in given else []
    return nested({key: value for key, value in given.items() if value and value != "rolled"})


BLUEPRINT = Blueprint(_fields, _table, lambda sheet: [Budget("Rainbow points", points_spent(sheet), RAINBOW_POINTS)])
