"""Making a character (B7, B17, B18, B21). The creation rules warn and never refuse (T7)."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from affray.rules.bs.rolls import roll_amount
from affray.rules.bs.sheet import ABILITIES, Character, Sheet
from affray.ruleset import Budget, Chosen, Field, Form, HouseRules
from affray.ruleset.wording import closest

RAINBOW_POINTS = 9
KEPT_POINTS = "a rainbow point that is kept buys less later"


def read_sheet(given: Mapping[str, Any], hero: bool) -> Sheet:
    sheet = Sheet(**given)
    hp = sheet.max_hp if sheet.hp is None else sheet.hp
    # B17: what a new hero has not spent is theirs to keep.
    unspent = max(RAINBOW_POINTS - points_spent(sheet), 0) if hero and sheet.level == 1 else 0
    return replace(
        sheet,
        hp=hp,
        max_hp=None if hp is None else max(sheet.max_hp or 1, hp),
        gauges={power: min(sheet.gauges.get(power, sheet.mana), sheet.mana) for power in sheet.powers},
        weapon=sheet.weapon and replace(sheet.weapon, loaded=min(sheet.weapon.loaded, sheet.weapon.shots)),
        rainbow=given.get("rainbow", unspent),
    )


def unused(given: Mapping[str, Any]) -> list[str]:
    sheet, found = Sheet(**given), []
    for name, left in sheet.gauges.items():
        if name not in sheet.powers:
            found.append(f"`gauges.{name}` is for no power of theirs, and is not used")
        elif left > sheet.mana:
            found.append(f"`gauges.{name}` is over `mana`, and is lowered to it")
    if sheet.weapon and sheet.weapon.loaded > sheet.weapon.shots:
        found.append("`loaded` is over `shots`, and is lowered to it")
    if sheet.max_hp and (sheet.hp or 0) > sheet.max_hp:
        found.append("`hp` is over `max_hp`, which is raised to it")
    return found


def roll_starting_hp(who: Character) -> None:
    """B7: hit points are rolled once, and kept."""
    dice = who.sheet.strength // 2 * 2
    total, working = roll_amount(who, "B7", "hit points", f"{dice}d(6-1)") if dice else (0, "")
    hp = max(total, 1)
    who.change(hp=hp, max_hp=hp)
    who.play.tell("B7", who, " rolls hit points", working=f"{working} = {hp}" if working else str(hp))


def points_spent(sheet: Sheet) -> int:
    """Return what a level 1 sheet cost, leaving out the ability points that were gained in play."""
    abilities = sum(max(sheet.score(ability) - 6, 0) for ability in ABILITIES) - sheet.gained
    ranks = sum(sheet.skills.values()) + sum(power.rank for power in sheet.powers.values())
    return max(abilities, 0) + ranks + len(sheet.feats) + sheet.wealth


def barred_rank(sheet: Sheet, skill: str, rank: int) -> str:
    """B18: return why they cannot have that rank in a skill or a power, or nothing if they can."""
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


class BSForm(Form[Sheet]):
    def fields(self, chosen: Chosen, declared: list[Field]) -> list[Field]:
        scores, ranks = tuple(range(6, 16)), (0, 1, 2)
        return [
            *(
                Field(ability, ability.title(), scores, usual)
                for ability, usual in zip(ABILITIES, (10, 6, 8), strict=True)
            ),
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

    def table(self, chosen: Chosen) -> dict[str, Any]:
        given: dict[str, Any] = dict(chosen)
        ranks = {given.get("weapon.skill"): given.pop("rank"), given.pop("skill", ""): given.pop("other_rank")}
        given["skills"] = {skill: rank for skill, rank in ranks.items() if skill and rank}
        given["feats"] = [given["feats"]] if "feats" in given else []
        return super().table({key: value for key, value in given.items() if value and value != "rolled"})

    def budgets(self, sheet: Sheet) -> list[Budget]:
        return [Budget("Rainbow points", points_spent(sheet), RAINBOW_POINTS, if_left=KEPT_POINTS)]
