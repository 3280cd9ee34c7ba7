"""The one roll: 2d(6-1) and modifiers, with its criticals, fumbles and underdogs (B1 to B6, B15, B16)."""

from collections.abc import Sequence

from msgspec import Struct

from affray.fight.events import Tone
from affray.fight.notation import read_notation
from affray.fight.turns import lose_turn
from affray.rules.bs.sheet import Ability, Character, modifier
from affray.text import number, signed, terms_text

Term = tuple[int, str]


class Roll(Struct, frozen=True):
    """A roll that is about to be made."""

    ability: Ability | None
    terms: tuple[Term, ...]
    karma: int | None = None
    """B15: it is added at a key moment, and then the players never see the sum."""

    def __str__(self) -> str:
        return f"2d(6-1){signed(sum(amount for amount, _ in self.terms))}"


class Outcome(Struct, frozen=True):
    total: int | None
    """None for a roll that fails whatever its total."""
    working: str
    fumble: bool = False
    critical: bool = False

    def beats(self, dc: int) -> bool:
        return self.total is not None and self.total > dc


def ability_roll(who: Character, ability: Ability, *kinds: str, bonus: Sequence[Term] = (), key: bool = False) -> Roll:
    """B3: the ability's modifier, then skill or stance, then statuses."""
    own = (modifier(who.sheet.score(ability)), ability[:3].upper())
    return Roll(ability, (own, *bonus, *who.modifiers(ability, *kinds)), who.sheet.karma if key else None)


def luck_roll(who: Character) -> Roll:
    return Roll(None, tuple(who.modifiers("luck")), who.sheet.karma)


def skill_bonus(who: Character, skill: str) -> list[Term]:
    return [(who.sheet.rank(skill), skill)] if skill else []


def make(who: Character, rule: str, purpose: str, roll: Roll) -> Outcome:
    if roll.ability and who.sheet.score(roll.ability) == 0:
        return Outcome(None, f"{roll.ability.title()} 0, so no roll")
    overcharge = who.sheet.overcharge
    if overcharge:
        who.change(overcharge=0)
        who.play.tell("B16", who, "'s overcharge goes into this roll", tone="note")
    pips = who.roll(rule, f"{who.name} {purpose}: {roll}, by the pips", 6, 6)
    values, bonus_dice, critical = _values(pips), overcharge, False
    if pips == (1, 1):
        who.play.tell("B4", who, " fumbles", working="pips 1, 1 are two zeros", tone="grave")
        return Outcome(None, _faces(pips), fumble=True)
    if pips == (2, 2):
        who.play.tell("B6", who, " is the underdog, and rolls again", working="pips 2, 2 are double ones", tone="note")
        pips = who.roll("B6", f"{who.name} rolls again as the underdog: 2d(6-1), by the pips", 6, 6)
        values, threshold = _values(pips), who.play.house_rule("underdog_threshold")
        if sum(values) < threshold:
            who.play.tell("B6", who, " fumbles", working=f"{sum(values)} is under {threshold}", tone="grave")
            return Outcome(None, _faces(pips), fumble=True)
        bonus_dice += 1
    elif pips == (6, 6) and _can_crit(who, roll.ability):
        who.play.tell("B5", who, " rolls a critical", working="pips 6, 6 are a natural 10", tone="good")
        bonus_dice, critical = bonus_dice + 1, True
    if bonus_dice:
        why = "B16" if bonus_dice == overcharge else "B5" if critical else "B6"
        pips += who.roll(why, f"{who.name} adds {bonus_dice}d(6-1), by the pips", *[6] * bonus_dice)
    terms = (*roll.terms, (roll.karma or 0, "karma"))
    total = sum(_values(pips)) + sum(amount for amount, _ in terms)
    return Outcome(total, f"{_faces(pips)}{terms_text(terms)} = {number(total)}", critical=critical)


def _can_crit(who: Character, ability: Ability | None) -> bool:
    if ability is None:
        return False
    score = who.sheet.score(ability)
    return (score if who.play.house_rule("crit_needs") == "score" else modifier(score)) >= 1


def _values(pips: Sequence[int]) -> list[int]:
    return [face - 1 for face in pips]


def _faces(pips: Sequence[int]) -> str:
    """B2: what the dice show, then what that is worth."""
    return f"({', '.join(map(str, pips))} → {' + '.join(map(str, _values(pips)))})"


def check(who: Character, rule: str, doing: Sequence[str | Character], roll: Roll, dc: int | None) -> Outcome:
    """B3: it must be over the DC. With no DC, the GM reads the total."""
    outcome = make(who, rule, "rolls" if dc is None else f"must beat {number(dc)}", roll)
    passed = dc is not None and outcome.beats(dc)
    result = "succeeds" if passed else "fails" if dc is not None or outcome.total is None else ""
    tone: Tone = "good" if passed else "bad" if result else ""
    working = outcome.working + ("" if dc is None else f" against DC {number(dc)}")
    secret = roll.karma is not None
    who.play.tell(rule, who, *doing, working=working, result=result, tone=tone, secret_working=secret)
    _pay_for_fumble(who, outcome)
    return outcome


def contest(
    challenger: Character, rule: str, doing: Sequence[str | Character], roll: Roll, defender: Character, defense: Roll
) -> Outcome | None:
    """B3: the challenger's total is the number to match. Returns their roll if they won."""
    play, secret = challenger.play, roll.karma is not None
    challenge = make(challenger, rule, "rolls", roll)
    failed = "fails" if challenge.total is None else ""
    tone: Tone = "bad" if failed else ""
    play.tell(rule, challenger, *doing, working=challenge.working, result=failed, tone=tone, secret_working=secret)
    if challenge.total is None:
        _pay_for_fumble(challenger, challenge)
        return None
    answer = make(defender, rule, "defends" if secret else f"defends, needing {number(challenge.total)}", defense)
    held = answer.beats(challenge.total - 1)
    play.tell(
        rule,
        defender,
        " defends",
        working=f"{answer.working} against {number(challenge.total)}",
        result="holds" if held else "fails",
        tone="good" if held else "bad",
        secret_working=secret,
    )
    return None if held else challenge


def _pay_for_fumble(who: Character, outcome: Outcome) -> None:
    if outcome.fumble and lose_turn(who):
        who.play.tell("B4", who, " loses the rest of the turn", tone="bad")


def roll_amount(who: Character, rule: str, purpose: str, dice: str) -> tuple[int, str]:
    """Damage or healing, which knows no criticals or fumbles. Returns it with its working."""
    notation = read_notation(dice)
    faces = who.roll(rule, f"{who.name} rolls {purpose}: {dice}, by the pips", *notation.dice) if notation.dice else ()
    total, working = notation.read(faces)
    return total, f"{dice} {working}" if faces else dice
