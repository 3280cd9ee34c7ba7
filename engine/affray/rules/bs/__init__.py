"""The `bs` rule set: 2d(6-1) and a modifier."""

from typing import Any

from msgspec.structs import replace

from affray.base.values import one_of, whole_number, yes_or_no
from affray.fight import conditions
from affray.fight.events import Told
from affray.fight.state import Combatant, Condition
from affray.rules.bs import combat, creation, drawing, gear, health, powers
from affray.rules.bs.commands import COMMANDS
from affray.rules.bs.keys import KEYS, read_sheet, unused, write_sheet
from affray.rules.bs.rulings import RULINGS
from affray.rules.bs.sheet import ABILITIES, MORTAL_SOUL, ROLL_KINDS, Character, Loot, Sheet
from affray.rules.bs.tactics import BSTactics
from affray.ruleset.protocol import HouseRule, RuleSet

_HOUSE_RULES = {
    "crit_needs": HouseRule("modifier", one_of("modifier", "score"), "What must be 1 or more for a critical"),
    "crit_strips": HouseRule(True, yes_or_no, "Whether a felling critical scatters the target's gear"),
    "underdog_threshold": HouseRule(5, whole_number(0, 11), "An underdog's second roll under this is a fumble"),
    "dodge_bonus": HouseRule(2, whole_number(0, 100), "Added to a dodger's defense rolls"),
    "parry_bonus": HouseRule(3, whole_number(0, 100), "Added to a parrier's defense rolls against melee"),
    "tank_soak": HouseRule(3, whole_number(0, 100), "Taken off each hit on someone tanking"),
    "fate_rate": HouseRule(1, whole_number(0, 100), "The Fate that a rainbow point sells for"),
}


class BS(RuleSet[Sheet]):
    sheet_type = Sheet
    keys = KEYS
    commands = COMMANDS
    house_rules = _HOUSE_RULES
    rulings = RULINGS
    roll_kinds = (*ROLL_KINDS, *ABILITIES)
    shared = Loot()
    blueprint = creation.BLUEPRINT
    tactics = BSTactics()

    read_sheet = staticmethod(read_sheet)
    unused = staticmethod(unused)
    write_sheet = staticmethod(write_sheet)
    warnings = staticmethod(creation.warnings)
    draw_sheet = staticmethod(drawing.draw_sheet)
    draw_shared = staticmethod(gear.GEAR.draw_pile)
    initiative = staticmethod(combat.initiative)
    break_tie = staticmethod(combat.break_tie)
    damage = staticmethod(health.damage)
    heal = staticmethod(health.heal)
    revive = staticmethod(health.revive)
    rest = staticmethod(powers.rest)

    def carry_on(self, combatant: Combatant) -> dict[str, Any]:
        """Who starts a fight is that fight's affair, and a Mortal Soul that was cleared stays cleared."""
        mortal = not combatant.sheet.human or any(one.name == MORTAL_SOUL for one in combatant.conditions)
        return write_sheet(replace(combatant.sheet, aggressor=False, mortal_soul=mortal))

    def is_critical(self, told: Told) -> bool:
        return told.rule == "B5" or told.words[-1:] == (" fumbles",)

    def arrive(self, who: Character) -> None:
        if who.sheet.hp is None:
            health.roll_starting_hp(who)
        _settle_soul(who)
        self.settle(who, who.sheet)

    def settle(self, who: Character, before: Sheet) -> None:
        if who.sheet.human != before.human:
            _settle_soul(who)
        health.settle(who, before)
        powers.settle(who)


def _settle_soul(who: Character) -> None:
    """B13: it comes with being human, and after that it is the GM's to clear."""
    soul = conditions.find(who, MORTAL_SOUL)
    if who.sheet.human and who.sheet.mortal_soul and not soul:
        conditions.give(who, Condition(MORTAL_SOUL, quiet=True), "B13")
    elif soul and soul.quiet and not who.sheet.human:
        conditions.end(who, soul, "B13")
