"""The keys that a combatant has under every rule set."""

from typing import Any

from affray.base.values import Reader, distance, likely_feet, name, square, text, written_as, yes_or_no


@written_as(name)
def _side(raw: object) -> str:
    # A side is put in lower case, so that `Party` and `party` are not enemies.
    return name(raw).lower()


_SQUARES = distance(0, 100)


@written_as(distance(0, 500))
def squares_or_feet(raw: object) -> int:
    return _SQUARES(f"{feet} ft" if (feet := likely_feet(raw)) else raw)


COMBATANT_KEYS: dict[str, Reader[Any]] = {
    "name": name,
    "side": _side,
    "hero": yes_or_no,
    "hidden": yes_or_no,
    "notes": text,
    "at": square,
    "speed": squares_or_feet,
    "flies": yes_or_no,
    "together": yes_or_no,
    "auto": yes_or_no,
}
