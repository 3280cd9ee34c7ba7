"""A `destiny` sheet as an encounter file writes it, and the creation rules (D1, D11)."""

from collections.abc import Mapping
from typing import Any

from affray.blueprint import Blueprint, Budget, Chosen, Field
from affray.encounter import values
from affray.encounter.values import Reader, Wrong, list_of, one_of, read_table, whole_number
from affray.fight.state import HouseRules
from affray.rules.destiny.sheet import KINDS, STATS, Sheet, Trait, stats_in_play
from affray.text import closest

_TRAIT_KEYS: dict[str, Reader[Any]] = {
    "name": values.name,
    "dice": whole_number(-20, 20),
    "for": list_of(one_of(*STATS, *KINDS)),
}


def _trait(raw: object) -> Trait:
    if not isinstance(raw, dict):
        return Trait(values.name(raw))
    given = read_table(raw, _TRAIT_KEYS)
    if "name" not in given:
        raise Wrong('has a trait with no name; write { name = "Lockpicks", dice = 1 }')
    return Trait(given["name"], given.get("dice", 1 if "for" in given else 0), given.get("for", ()))


KEYS: dict[str, Reader[Any]] = {
    **dict.fromkeys(STATS, whole_number(1, 50)),
    "health": whole_number(0, 10_000),
    "max_health": whole_number(1, 10_000),
    "destiny": whole_number(0, 100),
    "traits": lambda raw: () if values.is_nothing(raw) else list_of(_trait)(raw),
}


def read_sheet(given: Mapping[str, Any], hero: bool) -> Sheet:
    stats = {stat: given.get(stat, 1) for stat in STATS}
    usual = stats["body"] + 2
    health = given.get("health", given.get("max_health", usual))
    # `health = 12` on an ogre means an ogre of 12, not one of 5 who is somehow past it.
    own_max = given.get("max_health", health if health > usual else None)
    return Sheet(
        **stats,
        health=health,
        own_max_health=own_max,
        destiny=given.get("destiny", 2 if hero else 0),
        traits=given.get("traits", ()),
    )


def write_sheet(sheet: Sheet) -> dict[str, Any]:
    traits = [{"name": t.name, "dice": t.dice, "for": list(t.rolls)} if t.dice else t.name for t in sheet.traits]
    return {
        **{stat: sheet.score(stat) for stat in STATS},
        "health": sheet.health,
        "max_health": sheet.own_max_health,
        "destiny": sheet.destiny,
        "traits": traits,
    }


def warnings(sheet: Sheet, hero: bool, house_rules: HouseRules) -> list[str]:
    found = [
        f"the trait `{trait.name}` does nothing; did you mean `{near}`?"
        for trait in sheet.traits
        if (near := closest(trait.name, ("winged", "unicorn"))) and not trait.dice and not sheet.has(near)
    ]
    if not hero:
        return found
    scores = [sheet.score(stat) for stat in stats_in_play(house_rules)]
    budget = 10 if house_rules["courage"] else 8
    if sum(scores) != budget:
        found.append(f"a hero's stats total {budget}, and this one's total {sum(scores)}")
    if max(scores) > 5:
        found.append(f"a hero's stats go up to 5, and this one has a {max(scores)}")
    if sheet.max_health != sheet.body + 2:
        found.append(f"a hero's health is Body + 2, which is {sheet.body + 2}, not {sheet.max_health}")
    if sheet.destiny > 2:
        found.append(f"a hero starts with 2 Destiny, not {sheet.destiny}")
    return found


def _fields(chosen: Chosen) -> list[Field]:
    stats = (Field(stat, stat.title(), (1, 2, 3, 4, 5), usual) for stat, usual in zip(STATS, (2, 3, 3, 2), strict=True))
    return [*stats, Field("traits", "Kind", ("plain", "winged", "unicorn"), "plain")]


def _table(chosen: Chosen) -> dict[str, Any]:
    return {key: [value] if key == "traits" else value for key, value in chosen.items() if value != "plain"}


BLUEPRINT = Blueprint(
    _fields, _table, lambda sheet: [Budget("Stat points", sum(map(sheet.score, STATS)), 10, exact=True)]
)
