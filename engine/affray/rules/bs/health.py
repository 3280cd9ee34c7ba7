"""Hit points (B7, B11)."""

from affray.rules.bs.rolls import roll_amount
from affray.rules.bs.sheet import Character, Sheet


def roll_starting_hp(who: Character) -> None:
    """B7: rolled once, and kept."""
    dice = who.sheet.strength // 2 * 2
    total, working = roll_amount(who, "B7", "hit points", f"{dice}d(6-1)") if dice else (0, "")
    hp = max(total, 1)
    who.change(hp=hp, max_hp=hp)
    who.play.tell("B7", who, " rolls hit points", working=f"{working} = {hp}" if working else str(hp))


def damage(who: Character, amount: int) -> None:
    """B11: HP stops at 0, and only an attack kills."""
    before = who.sheet
    hp = max((before.hp or 0) - amount, 0)
    who.change(hp=hp)
    who.play.tell(
        "B11",
        who,
        f" takes {amount} damage",
        working=f"HP {before.hp} → {hp}",
        tone="bad" if amount else "",
        harm=amount,
    )
    settle(who, before)


def heal(who: Character, amount: int) -> None:
    before = who.sheet
    was = before.hp or 0
    hp = min(was + amount, before.max_hp or 1)
    who.change(hp=hp)
    who.play.tell("B11", who, f" heals {hp - was}", working=f"HP {was} → {hp}", tone="good")
    if amount and who.state == "down":
        _wake(who)


def revive(who: Character) -> None:
    if not who.sheet.hp:
        who.change(hp=1)


def settle(who: Character, before: Sheet) -> None:
    if not who.sheet.hp and (who.state == "up" or (who.state == "out" and before.hp)):
        who.become("down")
        who.play.tell("B11", who, " falls unconscious", tone="grave")
    elif who.sheet.hp and not before.hp and who.state == "down":
        _wake(who)


def _wake(who: Character) -> None:
    who.become("up")
    who.play.tell("B11", who, " comes round", tone="good")
