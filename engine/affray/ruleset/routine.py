"""X7: the attacks of one combat step, each of which is made at most once."""

from typing import Any

from affray.base.text import fold, join_words
from affray.fight.events import Stepped
from affray.fight.play import Fighter

ANY_ATTACK = "attack"
"""In a routine, this stands for the game's own attack, made in any way."""


def _left(who: Fighter[Any]) -> dict[int, str] | None:
    """Return the attacks that are left, by their place. Return None if no routine is being followed."""
    play, routine = who.play, who.combatant.routine
    if not routine or play.context.actor is not None or play.fight.turn != who.id or play.fight.ended:
        return None
    return {place: name for place, name in enumerate(routine) if not who.has_mark(f"attack {place}")}


def _place_of(name: str, entries: dict[int, str], is_a_special: bool) -> int | None:
    names = [fold(name)] if is_a_special else [fold(name), ANY_ATTACK]
    return next((place for wanted in names for place, entry in entries.items() if fold(entry) == wanted), None)


def has(routine: tuple[str, ...], name: str, is_a_special: bool = False) -> bool:
    return _place_of(name, dict(enumerate(routine)), is_a_special) is not None


def is_left(who: Fighter[Any], name: str, is_a_special: bool = False) -> bool:
    """Return whether this attack is still to be made in their routine. With no routine, any attack is."""
    left = _left(who)
    return left is None or _place_of(name, left, is_a_special) is not None


def names_left(who: Fighter[Any]) -> list[str]:
    return list((_left(who) or {}).values())


def take(who: Fighter[Any], name: str, is_a_special: bool = False) -> None:
    """Count an attack. One that is not in the routine takes the whole step."""
    if (left := _left(who)) is None:
        return
    if (place := _place_of(name, left, is_a_special)) is not None:
        who.mark(f"attack {place}")
    elif len(left) < len(who.combatant.routine):
        rest = "only " + join_words(left.values(), "and") if left else "nothing"
        who.play.require(False, f"{who.name}'s routine has {rest} left")
    elif who.play.fight.step == "combat":
        who.play.emit(Stepped("prep"))
