"""One die with its modifier. Low is good."""

from msgspec import Struct
from msgspec.structs import replace

from affray.fight.play import Fighter
from affray.rules.grit.sheet import AccessoryKind, Die, Sheet, Slot, Stat
from affray.text import signed

Character = Fighter[Sheet]

SUCCESS = 4
"""G2: the highest face that succeeds, where nothing opposes the roll."""


class Roll(Struct, frozen=True):
    """A roll that is about to be made. The same value describes it in a question and is then rolled."""

    name: str
    die: Die
    modifier: int = 0
    source: str = ""
    """Where the modifier comes from."""
    helped_by: tuple[AccessoryKind, ...] = ()
    spends: Slot | None = None
    """The accessory that is used up when it is rolled."""

    def __str__(self) -> str:
        return f"{self.name} d{self.die}{signed(self.modifier)}"

    def chance(self, at_most: int) -> float:
        return min(max(at_most - self.modifier, 0), self.die) / self.die


def stat_roll(sheet: Sheet, stat: Stat, *helped_by: AccessoryKind, modifier: int = 0, source: str = "") -> Roll:
    return Roll(stat.upper(), sheet.die(stat), modifier, source, ("stat", *helped_by))


def make(who: Character, rule: str, purpose: str, roll: Roll) -> tuple[int, str]:
    """Roll it. Returns the total, and the working that shows how it came about."""
    if roll.spends:
        spend(who, roll.spends)
    (face,) = who.roll(rule, f"{who.name} {purpose}: {roll}", roll.die)
    total, working = face + roll.modifier, f"{roll.name} d{roll.die} ({face})"
    if roll.modifier:
        working += f"{signed(roll.modifier)} {roll.source} = {number(total)}"
    return total, working


def spend(who: Character, slot: Slot) -> None:
    accessory = dict(who.sheet.accessories())[slot]
    who.change(**{slot: replace(accessory, used=True)})
    who.play.tell("G18", who, f" uses {accessory.name}")


def number(total: int) -> str:
    return str(total).replace("-", "−")
