"""G18: once a scene, an accessory makes one die a class better. It is offered inside the question that it affects."""

from collections.abc import Iterator
from typing import Any, TypeVar

from msgspec.structs import replace

from affray.rules.grit.items import Accessory, better
from affray.rules.grit.rolls import Roll
from affray.rules.grit.sheet import Anyone, Character, Sheet, Slot
from affray.ruleset import Option
from affray.ruleset.wording import fold

T = TypeVar("T")

_ALSO_HELPED_BY = {"attack": ("combat",), "defense": ("combat", "defend")}
_NO_BETTER_THAN_D6 = ("combat", "attack", "defend")


def ready(sheet: Sheet, *kinds: str) -> list[Slot]:
    return [slot for slot, one in sheet.accessories() if not one.used and one.kind in kinds]


def improvements(who: Anyone, roll: Roll) -> Iterator[tuple[Slot, Roll]]:
    """Yield the slot of each accessory that can help with the roll, and the roll as it would make it."""
    for slot, accessory in who.sheet.accessories():
        if accessory.kind == "stat":
            best_die = 8 if who.house_rule("accessory_stat_limit") == "d8" else 6
        else:
            best_die = 6 if accessory.kind in _NO_BETTER_THAN_D6 else 4
        fits = any(accessory.kind in (kind, *_ALSO_HELPED_BY.get(kind, ())) for kind in roll.kinds)
        if fits and not accessory.used and roll.die > best_die:
            yield slot, replace(roll, die=better(roll.die), spends=slot)


def improved_by(who: Character, word: str | None, roll: Roll) -> Roll:
    """Return the roll, helped by the accessory that a command named, if it named one."""
    if word is None:
        return roll
    for slot, improved in improvements(who, roll):
        if fold(word) in map(fold, names_for(who, slot)):
            return improved
    who.play.require(False, f"{who.name} has no unused accessory that makes this {roll.name} d{roll.die} better")
    return replace(roll, die=better(roll.die))


def names_for(who: Anyone, slot: Slot) -> tuple[str, ...]:
    """The plain word `accessory` finds one in the fourth slot too."""
    return tuple(dict.fromkeys((slot, "accessory", name_of(who, slot))))


def name_of(who: Anyone, slot: Slot) -> str:
    return dict(who.sheet.accessories())[slot].name


def accessory_words(who: Character) -> list[str]:
    return ["accessory", *(word for slot, _ in who.sheet.accessories() for word in names_for(who, slot))]


def heading(who: Anyone, slot: Slot) -> str:
    return f"use {name_of(who, slot)}" + (" (the second)" if slot == "anything" else "")


def variation(who: Anyone, slot: Slot, option: Option[Any], value: T, detail: str = "") -> Option[T]:
    """Return the same answer with the accessory's name after it."""
    answer, *aliases = (f"{said} {word}" for said in (option.answer, *option.aliases) for word in names_for(who, slot))
    return replace(option, answer=answer, aliases=tuple(aliases), group=heading(who, slot), value=value, detail=detail)


def unused_again(sheet: Sheet) -> dict[str, Accessory]:
    return {slot: replace(one, used=False) for slot, one in sheet.accessories() if one.used}


def renew(who: Character) -> None:
    for slot, accessory in unused_again(who.sheet).items():
        who.change(**{slot: accessory})
        who.play.tell("G18", who, f" can use {accessory.name} again")
