"""The ways to take a blow that has landed, other than as a wound (G11, G12, G18)."""

from collections.abc import Callable

from msgspec.structs import replace

from affray.rules.grit.defense import Protection
from affray.rules.grit.items import TYPES, DamageType, worse
from affray.rules.grit.rolls import Roll, spend, succeeds
from affray.rules.grit.sheet import Character, Slot, Stat


def shift(defender: Character, stat: Stat, roll: Roll, wound: Callable[[], None]) -> None:
    """G12: on a success the other stat takes the wound."""
    if not succeeds(defender, "G12", "shifts the wound", roll, " shifts the wound"):
        wound()
        return
    die = defender.sheet.die(stat)
    defender.change(**{stat: worse(die)})
    defender.play.tell("G12", defender, " is shaken", working=f"{stat.upper()} d{die} → d{worse(die)}", tone="bad")


def dent(defender: Character, armor: Protection, kind: DamageType) -> None:
    """G11: that type's die is a class worse for good. Forced past d10, it is x."""
    was = armor.resistance
    now = replace(was, die=worse(was.die)) if was.die < 10 else None
    defender.change(**{armor.slot: replace(armor.piece, **{kind: now})})
    working = f"{kind} {was} → {now or 'x'}"
    defender.play.tell("G11", defender, f"'s {armor.piece.name} takes the blow", working=working, tone="bad")


def batter(defender: Character, armor: Protection) -> None:
    """G11: the armor loses one durability. At 0 it protects against nothing."""
    was = armor.piece
    now = replace(was, durability=was.durability - 1)
    defender.change(**{armor.slot: now if now.durability else replace(now, **dict.fromkeys(TYPES))})
    fate = "takes the blow" if now.durability else "takes the blow and is ruined"
    working = f"durability {was.durability} → {now.durability}"
    defender.play.tell("G11", defender, f"'s {was.name} {fate}", working=working, tone="bad")


def ward(defender: Character, slot: Slot) -> None:
    """G18: an accessory for any stat cancels one wound, even a fatal one."""
    spend(defender, slot)
    defender.play.tell("G18", defender, " is spared the wound", tone="good")
