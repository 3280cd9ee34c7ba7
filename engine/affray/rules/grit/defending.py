"""The defender's question: the defenses on offer, what each would roll, and which to suggest."""

from collections.abc import Iterator
from math import prod

from msgspec.structs import replace

from affray.fight.questions import Option
from affray.rules.grit.accessories import improvements, ready, variation
from affray.rules.grit.defense import Blow, Plan, armor_roll, best_armor, dodge, highest_that_holds, holds, parry, tank
from affray.rules.grit.rolls import Character, Roll
from affray.rules.grit.sheet import HANDS, Slot, Stat
from affray.text import number


def defend(defender: Character, blow: Blow) -> str | None:
    """G5: returns the defense that failed, or None if it held."""
    plan = _choose(defender, blow, "G5", "defends", _options(defender, blow))
    if not plan.attempts:
        defender.play.tell("G5", defender, " makes no defense")
    return None if holds(defender, blow, plan) else plan.defense


def guard_weapon(defender: Character, blow: Blow) -> None:
    """G19: a forced parry, with nothing but the weapon at stake."""
    parries = [replace(one, value=Plan("parry", one.value.attempts[:1])) for one in _parries(defender, blow)]
    holds(defender, blow, _choose(defender, blow, "G19", "guards their weapon", parries))


def _options(defender: Character, blow: Blow) -> list[Option[Plan]]:
    return [
        Option("dodge", dodge(defender, blow), "Dodge", "d"),
        *_parries(defender, blow),
        Option("tank", tank(defender, blow), "Tank", "t"),
        Option("none", Plan("none", ()), "None", "o"),
    ]


def _parries(defender: Character, blow: Blow) -> list[Option[Plan]]:
    """The smaller die is the parry on offer. The other stat can be named."""
    best: Stat = "deft" if defender.sheet.deft < defender.sheet.grit else "grit"
    other: Stat = "grit" if best == "deft" else "deft"
    return [
        Option("parry", parry(defender, blow, best), "Parry", "p", aliases=(f"parry {best}",)),
        Option(f"parry {other}", parry(defender, blow, other)),
    ]


def _choose(defender: Character, blow: Blow, rule: str, verb: str, plain: list[Option[Plan]]) -> Plan:
    sheet, limit = defender.sheet, highest_that_holds(defender, blow)

    def lands(plan: Plan) -> float:
        return prod(1 - attempt.roll.chance(limit) for attempt in plan.attempts)

    def describe(option: Option[Plan]) -> Option[Plan]:
        attempts = option.value.attempts
        rolls = ", then ".join(str(attempt.roll) for attempt in attempts) or "the blow lands"
        at_risk = sheet.weapon != HANDS and any(one.risks_weapon and one.roll.chance(limit) < 1 for one in attempts)
        wear = "may break" if sheet.weapon.durability == 1 and not sheet.weapon.best_value() else "may chip"
        return replace(option, detail=f"hit {lands(option.value):4.0%}  {rolls}", warning=wear if at_risk else "")

    plain = [describe(option) for option in plain]
    options = plain + [describe(one) for option in plain for one in _with_accessories(defender, blow, option)]
    # Of equal chances, the one that risks no weapon; of those, a tank, after which durability can take the blow.
    safest = min(
        (option for option in plain if option.label),
        key=lambda option: (round(lands(option.value), 9), bool(option.warning), option.answer != "tank"),
    )
    return defender.choose(
        rule,
        f"{defender.name} {verb} against {blow.kind} {number(blow.total)}, needing {number(limit)} or less",
        options,
        safest.answer,
    )


def _with_accessories(defender: Character, blow: Blow, option: Option[Plan]) -> Iterator[Option[Plan]]:
    """G18: each accessory on the first roll that it can help. It is spent only if that roll is made."""
    sheet, attempts = defender.sheet, option.value.attempts

    def swapped(place: int, roll: Roll) -> Plan:
        changed = replace(attempts[place], roll=roll)
        return Plan(option.value.defense, (*attempts[:place], changed, *attempts[place + 1 :]))

    offered: set[Slot] = set()
    for place, attempt in enumerate(attempts):
        for slot, accessory, roll in improvements(sheet, attempt.roll):
            if slot not in offered:
                offered.add(slot)
                yield variation(option, slot, accessory, swapped(place, roll), "")
    armor = best_armor(sheet, blow.kind)
    if armor and armor.resistance.die < 10 and attempts and attempts[-1].rule == "G8":
        for slot, accessory in ready(sheet, "combat", "defend")[:1]:
            braced = swapped(len(attempts) - 1, replace(armor_roll(defender, armor), spends=slot))
            answer, *aliases = (f"{said} brace" for said in (option.answer, *option.aliases))
            group = f"brace with {accessory.name}"
            yield replace(option, answer=answer, aliases=tuple(aliases), value=braced, group=group)
