"""The defender's question: the defenses on offer, the chance that each fails, and which to suggest."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from math import prod

from msgspec.structs import replace

from affray.rules.grit.accessories import improvements, name_of, ready, variation
from affray.rules.grit.blow_menu import cheapest_cost
from affray.rules.grit.defense import Blow, Plan, armor_roll, best_armor, dodge, highest_that_holds, parry, tank
from affray.rules.grit.items import HANDS, DamageType
from affray.rules.grit.judgment import after_a_failed_parry, after_using
from affray.rules.grit.rolls import Roll
from affray.rules.grit.sheet import Build, Character, Stat
from affray.ruleset import Option
from affray.ruleset.odds import Odds
from affray.ruleset.wording import number


def ask_defense(defender: Character, blow: Blow) -> Plan:
    limit = highest_that_holds(defender, blow.total)
    rule, verb = ("G19", "guards their weapon") if blow.at_weapon else ("G5", "defends")
    options, suggested = _offer(defender.snapshot, blow.kind, blow.at_weapon, limit)
    needs = defender.play.narrating and f"{verb} against {blow.kind} {number(blow.total)}, needing {number(limit)}"
    return defender.choose(rule, f"{defender.name} {needs} or less" if needs else "", options, suggested)


def chance_to_fail(plan: Plan, limit: int) -> Fraction:
    rolls = [attempt.roll for attempt in plan.attempts]
    return Fraction(prod([roll.faces_over(limit) for roll in rolls]), prod([roll.die for roll in rolls]))


@lru_cache(maxsize=8192)
def least_chance_to_fail(defender: Build, kind: DamageType, at_weapon: bool, limit: int) -> Fraction:
    plans = [one.value for one in defenses(defender, kind, at_weapon) if one.label]
    # Fractions are slow, so only the least is made one.
    return chance_to_fail(min(plans, key=lambda plan: _roughly(plan, limit)), limit)


def _roughly(plan: Plan, limit: int) -> float:
    return prod([attempt.roll.faces_over(limit) / attempt.roll.die for attempt in plan.attempts])


@lru_cache(maxsize=8192)
def defenses(defender: Build, kind: DamageType, at_weapon: bool) -> list[Option[Plan]]:
    """The parry on offer uses the smaller die, and the other stat can be named."""
    best: Stat = "deft" if defender.sheet.deft < defender.sheet.grit else "grit"
    other: Stat = "grit" if best == "deft" else "deft"
    parries = [
        Option("parry", parry(defender, kind, best), "Parry", "p", aliases=(f"parry {best}",)),
        Option(f"parry {other}", parry(defender, kind, other)),
    ]
    if at_weapon:
        # G19: the parry is forced, and armor does not protect a weapon.
        return [replace(one, value=Plan("parry", one.value.attempts[:1])) for one in parries]
    return [
        Option("dodge", dodge(defender, kind), "Dodge", "d"),
        *parries,
        Option("tank", tank(defender, kind), "Tank", "t"),
        Option("none", Plan("none", ()), "None", "o"),
    ]


@lru_cache(maxsize=8192)
def _offer(defender: Build, kind: DamageType, at_weapon: bool, limit: int) -> tuple[Sequence[Option[Plan]], str]:
    """Return the options, and the answer that keeps the most of the defender's worth."""
    weapon = defender.sheet.weapon
    wear = "may break" if weapon.durability == 1 and not weapon.best_value() else "may chip"

    def describe(option: Option[Plan]) -> Option[Plan]:
        plan = option.value
        may_wear = weapon != HANDS and any(one.risks_weapon and one.roll.faces_over(limit) for one in plan.attempts)
        return replace(option, warning=wear if may_wear else "", odds=lambda: Odds(chance_to_fail(plan, limit)))

    def kept(option: Option[Plan]) -> tuple[float, bool]:
        share, reached = 1.0, 1.0
        for attempt in option.value.attempts:
            if attempt.roll.spends:
                share -= share * reached * (1 - after_using(defender, attempt.roll.spends, kind))
            reached *= attempt.roll.faces_over(limit) / attempt.roll.die
            if attempt.risks_weapon:
                share -= share * reached * (1 - after_a_failed_parry(defender))
        lost = 0 if at_weapon else 1 - cheapest_cost(defender, kind, option.value.defense)[0]
        return round(share * (1 - reached * lost), 9), option.answer == "tank"

    options = _every_defense(defender, kind, at_weapon)
    return [describe(one) for one in options], max((one for one in options if one.label), key=kept).answer


@lru_cache(maxsize=8192)
def _every_defense(defender: Build, kind: DamageType, at_weapon: bool) -> list[Option[Plan]]:
    """Return the defenses with and without accessories, each with its rolls in words."""
    plain = defenses(defender, kind, at_weapon)
    options = plain + [one for option in plain for one in _with_accessories(defender, kind, option)]
    rolls = (", then ".join(str(attempt.roll) for attempt in one.value.attempts) for one in options)
    return [replace(one, detail=text or "the blow lands") for one, text in zip(options, rolls, strict=True)]


def _with_accessories(defender: Build, kind: DamageType, option: Option[Plan]) -> Iterator[Option[Plan]]:
    """G18: each accessory goes on the first roll that it can help. It is spent only if that roll is made."""
    attempts, offered = option.value.attempts, set()

    def with_roll(place: int, roll: Roll) -> Plan:
        changed = replace(attempts[place], roll=roll)
        return Plan(option.value.defense, (*attempts[:place], changed, *attempts[place + 1 :]))

    for place, attempt in enumerate(attempts):
        for slot, roll in improvements(defender, attempt.roll):
            if slot not in offered:
                offered.add(slot)
                yield variation(defender, slot, option, with_roll(place, roll))
    for slot in ready(defender.sheet, "combat", "defend")[:1]:
        armor = best_armor(defender.sheet, kind)
        if armor and armor.resistance.die < 10 and attempts and attempts[-1].rule == "G8":
            braced = with_roll(len(attempts) - 1, replace(armor_roll(defender, armor), spends=slot))
            answer, *aliases = (f"{said} brace" for said in (option.answer, *option.aliases))
            group = f"brace with {name_of(defender, slot)}"
            yield replace(option, answer=answer, aliases=tuple(aliases), value=braced, group=group)
