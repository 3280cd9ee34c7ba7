"""Wounds, falling and getting better (G12 to G14)."""

from affray.rules.grit.rolls import Character
from affray.rules.grit.sheet import STATS, Sheet, better, worse


def wound(who: Character) -> None:
    """G12: GRIT goes one class worse. G13: any wound kills someone who is down."""
    was = who.sheet.grit
    if who.state == "down" or was == 10:
        who.become("dead")
        who.play.tell("G13", who, " dies of a further wound", tone="grave")
        return
    who.change(grit=worse(was))
    working = f"GRIT d{was} → d{worse(was)}"
    if worse(was) == 10:
        _perish(who, working)
    else:
        who.play.tell("G12", who, " is wounded", working=working, tone="bad")


def _perish(who: Character, working: str) -> None:
    """G13: GRIT has reached d10."""
    dies = who.play.house_rule("perish") == "dead"
    who.become("dead" if dies else "down")
    who.play.tell("G13", who, " dies" if dies else " falls unconscious", working=working, tone="grave")


def damage(who: Character, wounds: int) -> None:
    for _ in range(wounds):
        if who.state == "dead":
            return
        wound(who)


def heal(who: Character, classes: int) -> None:
    """G14: GRIT gets better, but never past its starting die. Someone who is down wakes."""
    sheet = who.sheet
    now = sheet.grit
    for _ in range(min(classes, 3)):
        now = max(better(now), sheet.rested.grit)
    working = f"GRIT d{sheet.grit} → d{now}" if now != sheet.grit else ""
    if working:
        who.change(grit=now)
    if who.state == "down":
        _wake(who, working)
    else:
        who.play.tell("G14", who, " recovers" if working else " has no wound to mend", working=working, tone="good")


def rest(who: Character) -> None:
    """G14: every stat returns to its starting die. Gear stays as it is."""
    sheet = who.sheet
    worn = {stat: sheet.rested.die(stat) for stat in STATS if sheet.die(stat) != sheet.rested.die(stat)}
    working = ", ".join(f"{stat.upper()} d{sheet.die(stat)} → d{die}" for stat, die in worn.items())
    if worn:
        who.change(**worn)
    if who.state == "down":
        _wake(who, working)
    elif worn:
        who.play.tell("G14", who, " is rested", working=working, tone="good")


def revive(who: Character) -> None:
    if who.sheet.grit == 10:
        who.change(grit=8)


def arrive(who: Character) -> None:
    if who.sheet.grit == 10:
        who.become("down")
        who.play.tell("G13", who, " lies unconscious", working="GRIT d10", tone="grave")


def settle(who: Character, before: Sheet) -> None:
    if who.sheet.grit == 10 and who.state == "up":
        _perish(who, "GRIT d10")
    elif before.grit == 10 and who.sheet.grit < 10 and who.state == "down":
        _wake(who, "")


def _wake(who: Character, working: str) -> None:
    who.become("up")
    who.play.tell("G14", who, " comes round", working=working, tone="good")
