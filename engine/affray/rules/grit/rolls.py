"""One die with its modifier. Low is good."""

from collections.abc import Callable, Hashable
from functools import cache, lru_cache

from msgspec import Struct
from msgspec.structs import replace

from affray.base.text import number, signed, terms_text
from affray.fight.play import Fighter
from affray.fight.questions import Faces
from affray.rules.grit.sheet import Die, Sheet, Slot, Stat

Character = Fighter[Sheet]

SUCCESS = 4
"""G2: the highest face that succeeds, where nothing opposes the roll."""

_ALSO_HELPED_BY = {"attack": ("combat",), "defense": ("combat", "defend"), "check": ("noncombat",)}


class Roll(Struct, frozen=True):
    """A roll that is about to be made. The same value describes it in a question and is then rolled."""

    name: str
    die: Die
    terms: tuple[tuple[int, str], ...] = ()
    """Each modifier, and where it comes from."""
    helped_by: tuple[str, ...] = ()
    spends: Slot | None = None
    """The accessory that is used up when it is rolled."""

    @property
    def modifier(self) -> int:
        return sum([amount for amount, _ in self.terms])

    def __str__(self) -> str:
        return f"{self.name} d{self.die}{signed(self.modifier)}"


def stat_roll(who: Character, stat: Stat, *kinds: str, gear: tuple[int, str] = (0, "")) -> Roll:
    """`kinds` say what the roll is for, which decides the conditions and accessories that bear on it."""
    return Roll(stat.upper(), who.sheet.die(stat), (gear, *who.modifiers(stat, *kinds)), helpers("stat", *kinds))


@cache
def helpers(*kinds: str) -> tuple[str, ...]:
    """G18: the kinds of accessory that help with a roll of these kinds."""
    return (*kinds, *(helper for kind in kinds for helper in _ALSO_HELPED_BY.get(kind, ())))


def make(who: Character, rule: str, purpose: str, roll: Roll) -> tuple[int, str]:
    """Roll it. Returns the total, and the working that shows how it came about."""
    face, total = _throw(who, rule, purpose, roll, tuple)
    return total, _working(who, roll, face, total)


def pass_or_fail(who: Character, rule: str, purpose: str, roll: Roll, need: int) -> tuple[int, str]:
    """As `make`, for a rule that reads no more from the total than whether it is `need` or less."""
    face, total = _throw(who, rule, f"{purpose}, needing {number(need)} or less", roll, _at_most(need - roll.modifier))
    return total, _working(who, roll, face, total)


@lru_cache(maxsize=256)
def _at_most(face: int) -> Callable[[Faces], bool]:
    return lambda faces: faces[0] <= face


def _throw(who: Character, rule: str, purpose: str, roll: Roll, sees: Callable[[Faces], Hashable]) -> tuple[int, int]:
    if roll.spends:
        spend(who, roll.spends)
    (face,) = who.roll(rule, f"{who.name} {purpose}: {roll}" if who.play.narrating else "", roll.die, sees=sees)
    return face, face + roll.modifier


def _working(who: Character, roll: Roll, face: int, total: int) -> str:
    terms = terms_text(roll.terms) if who.play.narrating else ""
    return f"{roll.name} d{roll.die} ({face})" + (f"{terms} = {number(total)}" if terms else "")


def spend(who: Character, slot: Slot) -> None:
    accessory = dict(who.sheet.accessories())[slot]
    who.change(**{slot: replace(accessory, used=True)})
    who.play.tell("G18", who, f" uses {accessory.name}")
