"""The `bs` rule set: 2d(6-1) and a modifier."""

from msgspec.structs import replace

from affray.rules.bs import combat, creation, drawing, gear, powers
from affray.rules.bs.commands import COMMANDS
from affray.rules.bs.rulings import RULINGS
from affray.rules.bs.sheet import MORTAL_SOUL, ROLL_KINDS, Character, Sheet
from affray.rules.bs.tactics import BSTactics
from affray.ruleset import HouseRule, RuleSet, conditions, one_of, whole_number, yes_or_no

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
    health_dice_keys = ("hp", "max_hp")
    health_rules = combat.HitPoints()
    commands = COMMANDS
    house_rules = _HOUSE_RULES
    rulings = RULINGS
    rolls_dice_modifiers = True
    roll_kinds = ROLL_KINDS
    shared = gear.Loot()
    builder_form = creation.BSForm()
    tactics = BSTactics()

    read_sheet = staticmethod(creation.read_sheet)
    unused = staticmethod(creation.unused)
    warnings = staticmethod(creation.warnings)
    draw_sheet = staticmethod(drawing.draw_sheet)
    draw_shared = staticmethod(gear.GEAR.draw_pile)
    initiative = staticmethod(combat.initiative)
    break_tie = staticmethod(combat.break_tie)
    rest = staticmethod(powers.rest)
    specials_of = staticmethod(powers.specials_of)

    def sheet_for_next_fight(self, who: Character) -> Sheet:
        """The aggressor of one fight is not that of the next, and a Mortal Soul that was cleared stays cleared."""
        mortal = not who.sheet.human or conditions.find(who, MORTAL_SOUL) is not None
        return replace(who.sheet, aggressor=False, mortal_soul=mortal)

    def arrive(self, who: Character) -> None:
        if who.sheet.hp is None:
            creation.roll_starting_hp(who)
        _settle_soul(who)
        super().arrive(who)

    def settle(self, who: Character, before: Sheet) -> None:
        if who.sheet.human != before.human:
            _settle_soul(who)
        super().settle(who, before)
        powers.settle(who)


def _settle_soul(who: Character) -> None:
    """B13: a Mortal Soul comes with being human, and after that only the GM clears it."""
    soul = conditions.find(who, MORTAL_SOUL)
    if who.sheet.human and who.sheet.mortal_soul and not soul:
        conditions.give(who, conditions.Condition(MORTAL_SOUL, quiet=True), "B13")
    elif soul and soul.quiet and not who.sheet.human:
        conditions.end(who, soul, "B13")
