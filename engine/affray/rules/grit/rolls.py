"""One die with its modifier. Low is good."""

from operator import itemgetter

from msgspec import Struct
from msgspec.structs import replace

from affray.rules.grit.items import Die
from affray.rules.grit.sheet import Anyone, Character, Slot, Stat
from affray.ruleset import ModifierDice, roll_die, roll_modifiers
from affray.ruleset.wording import number, signed, terms_text

SUCCESS = 4
"""G2: the highest total that succeeds, where nothing opposes the roll."""


class Roll(Struct, frozen=True):
    """A roll that is about to be made. The same value describes it in a question and is then rolled."""

    name: str
    die: Die
    terms: tuple[tuple[int, str], ...] = ()
    """Each modifier, and where it comes from."""
    kinds: tuple[str, ...] = ()
    """What the roll is for, which decides the accessories that can help it."""
    spends: Slot | None = None
    """The accessory that is used up when it is rolled."""
    more: ModifierDice = ()

    @property
    def modifier(self) -> int:
        # Most rolls have only their gear's term.
        return self.terms[0][0] if len(self.terms) == 1 else sum(map(itemgetter(0), self.terms))

    def faces_over(self, total: int) -> int:
        return min(max(self.die + self.modifier - total, 0), self.die)

    def __str__(self) -> str:
        return f"{self.name} d{self.die}{signed(self.modifier)}"


def stat_roll(who: Anyone, stat: Stat, *kinds: str, gear: tuple[int, str] = (0, "")) -> Roll:
    terms, more = (gear, *who.modifiers(stat, *kinds)), who.modifier_dice(stat, *kinds)
    return Roll(stat.upper(), who.sheet.die(stat), terms, ("stat", *kinds), None, more)


def make(who: Character, rule: str, purpose: str, roll: Roll, need: int | None = None) -> tuple[int, str]:
    """Return the total and the working. Give `need` if the rule only asks whether the total is that or less."""
    if roll.spends:
        spend(who, roll.spends)
    modifier = roll.modifier
    if not (who.play.narrating or roll.more):
        return roll_die(who, rule, "", roll.die, None if need is None else need - modifier) + modifier, ""
    if need is None:
        face = roll_die(who, rule, f"{who.name} {purpose}: {roll}", roll.die)
    else:
        title = f"{who.name} {purpose}, needing {number(need)} or less: {roll}"
        face = roll_die(who, rule, title, roll.die, at_most=None if roll.more else need - modifier)
    rolled = roll_modifiers(who, rule, roll.more)
    total, terms = face + modifier + sum(amount for amount, _ in rolled), terms_text((*roll.terms, *rolled))
    return total, f"{roll.name} d{roll.die} ({face})" + (f"{terms} = {number(total)}" if terms else "")


def succeeds(who: Character, rule: str, purpose: str, roll: Roll, *words: str | Character) -> bool:
    """Make a roll that nobody opposes, and log it with `words` after their name."""
    total, working = make(who, rule, purpose, roll, SUCCESS)
    passed = total <= SUCCESS
    working, result = f"{working} against {SUCCESS}", "succeeds" if passed else "fails"
    who.play.tell(rule, who, *words, working=working, result=result, tone="good" if passed else "bad")
    who.play.score(passed)
    return passed


def spend(who: Character, slot: Slot) -> None:
    accessory = getattr(who.sheet, slot)
    who.change(**{slot: replace(accessory, used=True)})
    who.play.tell("G18", who, f" uses {accessory.name}")
