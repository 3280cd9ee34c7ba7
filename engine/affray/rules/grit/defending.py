"""The defender's question: the defenses on offer, what each would roll, and which to suggest."""

from collections.abc import Hashable, Iterator
from fractions import Fraction
from functools import partial

from msgspec.structs import replace

from affray.base.text import number
from affray.fight.odds import chances, kept
from affray.fight.questions import Odds, Option
from affray.rules.grit.accessories import improvements, ready, variation
from affray.rules.grit.defense import Blow, Plan, armor_roll, best_armor, dodge, highest_that_holds, holds, parry, tank
from affray.rules.grit.rolls import Character, Roll
from affray.rules.grit.sheet import HANDS, DamageType, Slot, Stat

_LANDS: dict[Hashable, Fraction] = {}
_SAFEST: dict[Hashable, str] = {}
_OFFERS: dict[Hashable, list[Option[Plan]]] = {}


def defend(defender: Character, blow: Blow) -> str | None:
    """G5: returns the defense that failed, or None if it held."""
    plain = defenses(defender, blow.kind)
    plan = _choose(defender, blow, "G5", "defends", plain, _safest(defender, blow, plain))
    if not plan.attempts:
        defender.play.tell("G5", defender, " makes no defense")
    return None if holds(defender, blow, plan) else plan.defense


def guard_weapon(defender: Character, blow: Blow) -> bool:
    """G19: a forced parry, with nothing but the weapon at stake. Returns whether it held."""
    return holds(
        defender, blow, _choose(defender, blow, "G19", "guards their weapon", guards(defender, blow.kind), "parry")
    )


def defenses(defender: Character, kind: DamageType) -> list[Option[Plan]]:
    known = defender.sheet, defender.combatant.conditions, kind
    return _OFFERS.get(known) or kept(
        _OFFERS,
        known,
        [
            Option("dodge", dodge(defender, kind), "Dodge", "d"),
            *_parries(defender, kind),
            Option("tank", tank(defender, kind), "Tank", "t"),
            Option("none", Plan("none", ()), "None", "o"),
        ],
    )


def guards(defender: Character, kind: DamageType) -> list[Option[Plan]]:
    return [replace(one, value=Plan("parry", one.value.attempts[:1])) for one in _parries(defender, kind)]


def _parries(defender: Character, kind: DamageType) -> list[Option[Plan]]:
    """The smaller die is the parry on offer. The other stat can be named."""
    best: Stat = "deft" if defender.sheet.deft < defender.sheet.grit else "grit"
    other: Stat = "grit" if best == "deft" else "deft"
    return [
        Option("parry", parry(defender, kind, best), "Parry", "p", aliases=(f"parry {best}",)),
        Option(f"parry {other}", parry(defender, kind, other)),
    ]


def lands(defender: Character, blow: Blow, plan: Plan) -> Fraction:
    """The chance that the defense fails. Only its dice and the number to make bear on that, so it is found once."""
    known = highest_that_holds(defender, blow), *[(one.roll.die, one.roll.modifier) for one in plan.attempts]
    if known not in _LANDS:
        kept(_LANDS, known, chances(defender.play, partial(holds, defender, blow, plan)).get(False, Fraction()))
    return _LANDS[known]


def _may_wear(defender: Character, blow: Blow, plan: Plan) -> bool:
    parried = plan.attempts[:1]
    return plan.defense == "parry" and defender.sheet.weapon != HANDS and bool(lands(defender, blow, Plan("", parried)))


def _safest(defender: Character, blow: Blow, plain: list[Option[Plan]]) -> str:
    """Of equal chances, the one that risks no weapon; of those, a tank, after which durability can take the blow."""

    def risk(option: Option[Plan]) -> tuple[float, bool, bool]:
        plan = option.value
        return float(lands(defender, blow, plan)), _may_wear(defender, blow, plan), option.answer != "tank"

    known = defender.sheet, defender.combatant.conditions, blow.kind, highest_that_holds(defender, blow)
    return _SAFEST.get(known) or kept(_SAFEST, known, min((one for one in plain if one.label), key=risk).answer)


def _choose(defender: Character, blow: Blow, rule: str, verb: str, plain: list[Option[Plan]], best: str) -> Plan:
    weapon, limit = defender.sheet.weapon, highest_that_holds(defender, blow)

    def describe(option: Option[Plan]) -> Option[Plan]:
        plan = option.value
        rolls = ", then ".join(str(attempt.roll) for attempt in plan.attempts) or "the blow lands"
        wear = "may break" if weapon.durability == 1 and not weapon.best_value() else "may chip"
        warning = wear * _may_wear(defender, blow, plan)
        return replace(option, detail=rolls, warning=warning, odds=lambda: Odds(lands(defender, blow, plan)))

    options = plain
    if defender.sheet.accessories():
        options = plain + [one for option in plain for one in _with_accessories(defender, blow, option)]
    if defender.play.narrating:
        options = [describe(option) for option in options]
    title = f"{defender.name} {verb} against {blow.kind} {number(blow.total)}, needing {number(limit)} or less"
    return defender.choose(rule, title, options, best)


def _with_accessories(defender: Character, blow: Blow, option: Option[Plan]) -> Iterator[Option[Plan]]:
    """G18: each accessory on the first roll that it can help. It is spent only if that roll is made."""
    sheet, attempts = defender.sheet, option.value.attempts

    def swapped(place: int, roll: Roll) -> Plan:
        changed = replace(attempts[place], roll=roll)
        return Plan(option.value.defense, (*attempts[:place], changed, *attempts[place + 1 :]))

    offered: set[Slot] = set()
    for place, attempt in enumerate(attempts):
        for slot, accessory, roll in improvements(defender, attempt.roll):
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
