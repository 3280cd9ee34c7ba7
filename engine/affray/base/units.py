"""F1: gives a unit to each distance in a file's tables that could be either feet or squares."""

import re
from typing import Any, Literal

from affray.base.values import canonical_key

Unit = Literal["ft", "squares"]
_DISTANCES = ("speed", "fly_speed", "reach", "range", "long_range", "light", "darkvision", "area", "if")
_BARE = re.compile(r"(?i)(?:(?:burst|cone|line|cube|moved) |[0-9]+ ?/ ?)?[0-9]*(?:[1-9]0+|5)")


def with_unit(value: Any, unit: Unit, key: str = "") -> Any:
    """Only a multiple of 5 could be feet. A bare speed is left alone if squares are meant, as its reader can tell."""
    if isinstance(value, dict):
        # The keys of `pools` are the user's own words.
        return {its: one if its == "pools" else with_unit(one, unit, canonical_key(its)) for its, one in value.items()}
    if isinstance(value, list):
        return [with_unit(one, unit, key) for one in value]
    is_a_distance = key in _DISTANCES and not (unit == "squares" and key.endswith("speed"))
    return f"{value} {unit}" if is_a_distance and _BARE.fullmatch(str(value).strip()) else value
