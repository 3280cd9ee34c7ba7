"""The one roll: 2d(6-1) and modifiers, with its criticals, fumbles and underdogs (B1 to B6, B15, B16)."""

from collections.abc import Hashable, Sequence
from functools import cache, partial

from msgspec import Struct
from msgspec.structs import replace

from affray.rules.bs.sheet import Ability, Character, Sheet, modifier
from affray.ruleset import ModifierDice, Tone, Word, roll_dice, roll_modifiers, turns
from affray.ruleset.odds import as_one
from affray.ruleset.wording import number, signed, terms_text

Term = tuple[int, str]
Doing = Sequence[Word[Sheet]]
"""What the log says after the name of whoever rolls."""


class Roll(Struct, frozen=True):
    """A roll that is about to be made."""

    ability: Ability | None
    terms: tuple[Term, ...]
    karma: int | None = None
    """B15: it is added at a key moment, and then the players never see the sum."""
    passed_by: str = ""
    """B21: the feat that passes it with no dice, if it is against a DC."""
    more: ModifierDice = ()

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
    """B3: the roll adds the ability's modifier, a skill or a stance, and statuses."""
    return Roll(
        ability,
        (_own_term(ability, who.sheet.score(ability)), *bonus, *who.modifiers(ability, *kinds)),
        who.sheet.karma if key else None,
        more=who.modifier_dice(ability, *kinds),
    )


@cache
def _own_term(ability: Ability, score: int) -> Term:
    return modifier(score), ability[:3].upper()


def luck_roll(who: Character) -> Roll:
    return with_feats(
        who, Roll(None, tuple(who.modifiers("luck")), who.sheet.karma, more=who.modifier_dice("luck")), "luck"
    )


def with_feats(who: Character, roll: Roll, *names: str) -> Roll:
    """Return the roll, marked as passed if they have a feat that passes checks of one of these names."""
    feats = (one for one in who.sheet.feats if one.passes and one.passes in names and not who.sheet.unmet(one))
    return replace(roll, passed_by=next((one.name for one in feats), ""))


def skill_bonus(who: Character, skill: str) -> list[Term]:
    return [(who.sheet.rank(skill), skill)] if skill else []


def make(who: Character, rule: str, purpose: str, roll: Roll, only_beating: int | None = None) -> Outcome:
    """Give `only_beating` if the caller only asks whether the total is over that."""

    def seen(outcome: Outcome) -> Hashable:
        return (
            (outcome.total, outcome.fumble, outcome.critical) if only_beating is None else outcome.beats(only_beating)
        )

    # Odds ask nobody, and count a roll only once if its title is always the same.
    return as_one(who, partial(_make, who, rule, purpose if who.play.narrating else "", roll), seen)


def _make(who: Character, rule: str, purpose: str, roll: Roll) -> Outcome:
    if roll.ability and who.sheet.score(roll.ability) == 0:
        return Outcome(None, f"{roll.ability.title()} 0, so no roll")
    overcharge = who.sheet.overcharge
    if overcharge:
        who.change(overcharge=0)
        who.play.tell("B16", who, "'s overcharge goes into this roll", tone="note")
    title = f"{who.name} {purpose}: {roll}, by the pips" if purpose else ""
    pips = who.roll(rule, title, 6, 6, sees=_sum_and_doubles, fixed=True)
    bonus_dice, critical = overcharge, False
    if pips == (1, 1):
        who.play.tell("B4", who, " fumbles", working="pips 1, 1 are two zeros", tone="grave", critical=True)
        return Outcome(None, _faces(pips), fumble=True)
    if pips == (2, 2):
        who.play.tell("B6", who, " is the underdog, and rolls again", working="pips 2, 2 are double ones", tone="note")
        title = f"{who.name} rolls again as the underdog: 2d(6-1), by the pips"
        pips = who.roll("B6", title, 6, 6, sees=sum, fixed=True)
        values, threshold = _values(pips), who.play.house_rule("underdog_threshold")
        if sum(values) < threshold:
            who.play.tell(
                "B6", who, " fumbles", working=f"{sum(values)} is under {threshold}", tone="grave", critical=True
            )
            return Outcome(None, _faces(pips), fumble=True)
        bonus_dice += 1
    elif pips == (6, 6) and _can_crit(who, roll.ability):
        who.play.tell("B5", who, " rolls a critical", working="pips 6, 6 are a natural 10", tone="good", critical=True)
        bonus_dice, critical = bonus_dice + 1, True
    if bonus_dice:
        why = "B16" if bonus_dice == overcharge else "B5" if critical else "B6"
        title = f"{who.name} adds {bonus_dice}d(6-1), by the pips"
        pips += who.roll(why, title, *[6] * bonus_dice, sees=sum, fixed=True)
    terms = (*roll.terms, *(roll_modifiers(who, rule, roll.more) if roll.more else ()), (roll.karma or 0, "karma"))
    total = sum(pips) - len(pips) + sum([amount for amount, _ in terms])
    # Odds tell nothing, and count quicker if equal totals are equal outcomes.
    working = f"{_faces(pips)}{terms_text(terms)} = {number(total)}" if who.play.narrating else ""
    return Outcome(total, working, critical=critical)


def _sum_and_doubles(pips: tuple[int, ...]) -> tuple[int, bool]:
    return sum(pips), pips == (2, 2)


def _can_crit(who: Character, ability: Ability | None) -> bool:
    if ability is None:
        return False
    score = who.sheet.score(ability)
    return (score if who.play.house_rule("crit_needs") == "score" else modifier(score)) >= 1


def _values(pips: Sequence[int]) -> list[int]:
    return [face - 1 for face in pips]


def _faces(pips: Sequence[int]) -> str:
    """B2: return what the dice show, and then what that is worth."""
    return f"({', '.join(map(str, pips))} → {' + '.join(map(str, _values(pips)))})"


def check(who: Character, rule: str, doing: Doing, roll: Roll, dc: int | None) -> Outcome:
    """B3: the total must be over the DC. With no DC, the GM reads the total."""
    if roll.passed_by:
        who.play.tell("B21", who, *doing, working=f"{roll.passed_by} needs no roll", result="succeeds", tone="good")
        who.play.score(True)
        return Outcome((dc or 0) + 1, "")
    outcome = make(who, rule, "rolls" if dc is None else f"must beat {number(dc)}", roll)
    passed = dc is not None and outcome.beats(dc)
    result = "succeeds" if passed else "fails" if dc is not None or outcome.total is None else ""
    tone: Tone = "good" if passed else "bad" if result else ""
    working = outcome.working + ("" if dc is None else f" against DC {number(dc)}")
    secret = roll.karma is not None
    who.play.tell(rule, who, *doing, working=working, result=result, tone=tone, secret_working=secret)
    who.play.score(None if dc is None else passed, outcome.total, "total")
    _pay_for_fumble(who, outcome)
    return outcome


def beats(who: Character, rule: str, doing: Doing, roll: Roll, dc: int) -> bool:
    """Make a check for a rule that goes on to something else if it succeeds."""

    def passes() -> bool:
        passed = check(who, rule, doing, roll, dc).beats(dc)
        who.play.score(passed)
        return passed

    return as_one(who, passes, bool)


def challenge(who: Character, rule: str, doing: Doing, roll: Roll) -> Outcome | None:
    """B3: the first half of a contest. Return None if the roll fails whatever the other rolls."""
    outcome = make(who, rule, "rolls", roll)
    failed, secret = outcome.total is None, roll.karma is not None
    if who.play.narrating:
        tell = partial(who.play.tell, rule, who, *doing, working=outcome.working, secret_working=secret)
        tell(result="fails" if failed else "", tone="bad" if failed else "")
    _pay_for_fumble(who, outcome)
    return None if failed else outcome


def resists(who: Character, rule: str, roll: Roll, challenge: Outcome) -> bool:
    """B3: the second half. The defender must match the challenger's total."""
    total, secret = challenge.total or 0, roll.karma is not None
    answer = make(who, rule, "defends" if secret else f"defends, needing {number(total)}", roll, only_beating=total - 1)
    held = answer.beats(total - 1)
    if who.play.narrating:
        working = f"{answer.working} against {number(total)}"
        tell = partial(who.play.tell, rule, who, " defends", working=working, secret_working=secret)
        tell(result="holds" if held else "fails", tone="good" if held else "bad")
    return held


def contest(who: Character, rule: str, doing: Doing, roll: Roll, rival: Character, theirs: Roll) -> Outcome | None:
    """Return the challenger's roll if they won. For odds all wins are one, since a critical only scatters gear."""

    def both_roll() -> Outcome | None:
        outcome = challenge(who, rule, doing, roll)
        return None if outcome is None or resists(rival, rule, theirs, outcome) else outcome

    won = as_one(who, both_roll, bool)
    who.play.score(won is not None)
    return won


def _pay_for_fumble(who: Character, outcome: Outcome) -> None:
    if outcome.fumble and turns.lose_turn(who):
        who.play.tell("B4", who, " loses the rest of the turn", tone="bad")


def roll_amount(who: Character, rule: str, purpose: str, dice: str) -> tuple[int, str]:
    """Return the total and the working of a roll that has no criticals or fumbles, such as damage."""
    return roll_dice(who, rule, f"{who.name} rolls {purpose}: {dice}, by the pips", dice)
