"""G18: once a scene, an accessory makes one die a class better. It is offered inside the question that it affects."""

from collections.abc import Iterator
from typing import Any, TypeVar

from msgspec.structs import replace

from affray.base.text import fold
from affray.fight.questions import Option
from affray.rules.grit.rolls import Character, Roll
from affray.rules.grit.sheet import Accessory, AccessoryKind, Sheet, Slot, better

T = TypeVar("T")

_NO_BETTER_THAN_D6: tuple[AccessoryKind, ...] = ("combat", "attack", "defend")


def ready(sheet: Sheet, *kinds: str) -> list[tuple[Slot, Accessory]]:
    return [(slot, one) for slot, one in sheet.accessories() if not one.used and one.kind in kinds]


def improvements(who: Character, roll: Roll) -> Iterator[tuple[Slot, Accessory, Roll]]:
    """Each accessory that can help with the roll, and the roll as it would make it."""
    for slot, accessory in ready(who.sheet, *roll.helped_by):
        if accessory.kind == "stat":
            best_die = 8 if who.play.house_rule("accessory_stat_limit") == "d8" else 6
        else:
            best_die = 6 if accessory.kind in _NO_BETTER_THAN_D6 else 4
        if roll.die > best_die:
            yield slot, accessory, replace(roll, die=better(roll.die), spends=slot)


def names_for(slot: Slot, accessory: Accessory) -> tuple[str, ...]:
    """The plain word `accessory` finds one in the fourth slot too."""
    return tuple(dict.fromkeys((slot, "accessory", accessory.name)))


def variation(option: Option[Any], slot: Slot, accessory: Accessory, value: T, detail: str) -> Option[T]:
    """The same answer with the accessory's name after it."""
    spellings = [f"{said} {word}" for said in (option.answer, *option.aliases) for word in names_for(slot, accessory)]
    group = f"use {accessory.name}" + (" (the second)" if slot == "anything" else "")
    return replace(option, answer=spellings[0], aliases=tuple(spellings[1:]), group=group, value=value, detail=detail)


def accessory_words(sheet: Sheet) -> list[str]:
    return ["accessory", *(word for slot, one in sheet.accessories() for word in names_for(slot, one))]


def improved_by(who: Character, word: str | None, roll: Roll) -> Roll:
    """The roll, helped by the accessory that a command named, if it named one."""
    if word is None:
        return roll
    for slot, accessory, improved in improvements(who, roll):
        if fold(word) in map(fold, names_for(slot, accessory)):
            return improved
    who.play.require(False, f"{who.name} has no unused accessory that makes this {roll.name} d{roll.die} better")
    return replace(roll, die=better(roll.die))


def renew(who: Character) -> None:
    for slot, accessory in who.sheet.accessories():
        if accessory.used:
            who.change(**{slot: replace(accessory, used=False)})
            who.play.tell("G18", who, f" can use {accessory.name} again")
