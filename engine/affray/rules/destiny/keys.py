"""A `destiny` sheet as an encounter file writes it, in both directions."""

from collections.abc import Mapping
from typing import Any

from affray.base import values
from affray.base.values import BadValue, Reader, list_of, one_of, read_table, whole_number
from affray.rules.destiny.sheet import KINDS, STATS, Sheet, Trait

_TRAIT_KEYS: dict[str, Reader[Any]] = {
    "name": values.name,
    "dice": whole_number(-20, 20),
    "for": list_of(one_of(*STATS, *KINDS)),
}


@values.written_as(one_of("winged", "unicorn"), values.name, _TRAIT_KEYS)
def _trait(raw: object) -> Trait:
    if not isinstance(raw, dict):
        parts = [part.strip() for part in values.name(raw).lower().split(",")]
        if parts[1:] and {"winged", "unicorn"} & set(parts):
            raise BadValue('has several in one pair of quotes; write a list, such as ["winged", "unicorn"]')
        return Trait(values.name(raw))
    given = read_table(raw, _TRAIT_KEYS)
    if "name" not in given:
        raise BadValue('has a trait with no name; write { name = "Lockpicks", dice = 1 }')
    return Trait(given["name"], given.get("dice", 1 if "for" in given else 0), given.get("for", ()))


KEYS: dict[str, Reader[Any]] = {
    **dict.fromkeys(STATS, whole_number(1, 50)),
    "health": whole_number(0, 10_000),
    "max_health": whole_number(1, 10_000),
    "destiny": whole_number(0, 100),
    "traits": values.list_or_none(_trait),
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


def unused(given: Mapping[str, Any]) -> list[str]:
    is_over = given.get("health", 0) > given.get("max_health", 10_000)
    return ["`health` is over `max_health`, and is lowered to it"] * is_over


def write_sheet(sheet: Sheet) -> dict[str, Any]:
    traits = [{"name": t.name, "dice": t.dice, "for": list(t.rolls)} if t.dice else t.name for t in sheet.traits]
    return {
        **{stat: sheet.score(stat) for stat in STATS},
        "health": sheet.health,
        "max_health": sheet.own_max_health,
        "destiny": sheet.destiny,
        "traits": traits,
    }
