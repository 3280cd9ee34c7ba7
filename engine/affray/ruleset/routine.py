"""X7: the attacks of one combat step, each of which is made at most once."""

from functools import lru_cache
from typing import Any

from affray.base.text import fold, join_words
from affray.fight.events import Stepped
from affray.fight.play import Fighter
from affray.fight.state import Combatant

ANY_ATTACK = "attack"
"""In a routine, this stands for the game's own attack, made in any way."""
Routine = tuple[str, ...]
_MADE = "made"


def choices_in(entry: str) -> list[str]:
    """A weapon's own name may have an `or` in it."""
    return list(dict.fromkeys((entry, *entry.split(" or "))))


def _fits(entry: str, name: str, is_a_special: bool) -> bool:
    return any(fold(one) == fold(name) or (fold(one) == ANY_ATTACK and not is_a_special) for one in choices_in(entry))


@lru_cache(maxsize=1024)
def _after(routines: tuple[Routine, ...], name: str, is_a_special: bool) -> tuple[Routine, ...]:
    """Return what could be left of the routines after this attack. It may count as any entry that it fits."""
    places = ((one, place) for one in routines for place, entry in enumerate(one) if _fits(entry, name, is_a_special))
    return tuple(dict.fromkeys(one[:place] + one[place + 1 :] for one, place in places))


def _made(who: Fighter[Any]) -> list[str]:
    return sorted(mark for one, mark in who.play.fight.marks if one == who.id and mark.startswith(f"{_MADE} "))


def _left(who: Fighter[Any]) -> tuple[Routine, ...] | None:
    """Return each way in which the step could go on. Return None if no routine is being followed."""
    play, left = who.play, who.combatant.routines
    if not left or play.context.actor is not None or play.fight.turn != who.id or play.fight.ended:
        return None
    for _, _, kind, name in (mark.split(" ", 3) for mark in _made(who)):
        left = _after(left, name, kind == "special")
    return left


def length_with(one: Combatant, name: str, is_a_special: bool = False) -> int:
    """Return how many attacks their longest routine with this one has, or 0 if none has it."""
    return max((len(rest) + 1 for rest in _after(one.routines, name, is_a_special)), default=0)


def is_left(who: Fighter[Any], name: str, is_a_special: bool = False) -> bool:
    """Return whether this attack is still to be made in their routine. With no routine, any attack is."""
    left = _left(who)
    return left is None or bool(_after(left, name, is_a_special))


def take(who: Fighter[Any], name: str, is_a_special: bool = False) -> None:
    """Count an attack. One that is not in a routine takes the whole step."""
    if (left := _left(who)) is None:
        return
    made, rest = len(_made(who)), _after(left, name, is_a_special)
    if rest:
        who.mark(f"{_MADE} {made} {'special' if is_a_special else 'attack'} {name}")
    elif made:
        names = dict.fromkeys(entry for one in left for entry in one)
        only = "only " + join_words(names, "or" if left[1:] else "and") if names else "nothing"
        who.play.require(False, f"{who.name}'s routine has {only} left")
    if not any(rest) and who.play.fight.step == "combat" and not (made and not rest):
        who.play.emit(Stepped("prep"))
