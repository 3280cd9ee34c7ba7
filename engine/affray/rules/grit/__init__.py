"""The `grit` rule set: stats are dice, and low is good."""

from msgspec.structs import replace

from affray.rules.grit import accessories, checks, creation, drawing, sheet, wounds
from affray.rules.grit.attack_menu import GuidedAttack, Sunder
from affray.rules.grit.gear import GEAR, Loot, swap
from affray.rules.grit.items import TYPES, Weapon
from affray.rules.grit.rulings import RULINGS
from affray.rules.grit.sheet import STATS, Character, Sheet
from affray.rules.grit.tactics import GritTactics
from affray.ruleset import Command, HouseRule, RuleSet, names, one_of

_HOUSE_RULES = {
    "ties": HouseRule("defender", one_of("defender", "attacker"), "Who wins a tie: `defender` or `attacker`"),
    "perish": HouseRule("unconscious", one_of("unconscious", "dead"), "What GRIT d10 means: `unconscious` or `dead`"),
    "accessory_stat_limit": HouseRule("d6", one_of("d6", "d8"), "The best die that a `stat` accessory gives"),
}

_COMMANDS = (
    GuidedAttack().command(
        "attack [TARGET [TYPE...] [weapon] [accessory]]",
        (*TYPES, "weapon", "accessory"),
        "Attack them, or their weapon; alone, it asks whom and how",
    ),
    checks.GritAid().command("aid [TARGET [accessory]]", ("accessory",)),
    checks.GritCheck().command(
        "check [STAT [need N | vs NAME [STAT]] [accessory] [STEP]]",
        "Roll a stat against the chart; it takes no step unless one is named",
        STATS,
    ),
    Command(
        "sunder [TARGET]",
        "Attack their weapon, and be asked how",
        Sunder(),
        (names, ()),
        acted=True,
        step="combat",
        key="k",
        label="aim at weapon",
        offered=Sunder().is_offered,
    ),
    Command(
        "swap",
        "Take up the second weapon, as prep",
        swap,
        acted=True,
        step="prep",
        key="w",
        label="swap",
        offered=lambda play: isinstance(play.actor.sheet.anything, Weapon),
    ),
    *GEAR.commands(),
)


class Grit(RuleSet[Sheet]):
    sheet_type = Sheet
    health_rules = wounds.WOUNDS
    house_rules = _HOUSE_RULES
    commands = _COMMANDS
    rulings = RULINGS
    rolls_dice_modifiers = True
    roll_kinds = ("attack", "defense", "dodge", "parry", "tank", "armor", "check", "aid", "initiative", *STATS, *TYPES)
    low_is_good = True
    shared = Loot()
    builder_form = creation.GritForm()
    tactics = GritTactics()
    defenses = ("dodge", "parry", "tank")

    read_sheet = staticmethod(sheet.read_sheet)
    unused = staticmethod(sheet.unused)
    before_set = staticmethod(sheet.before_set)
    warnings = staticmethod(creation.warnings)
    draw_sheet = staticmethod(drawing.draw_sheet)
    draw_shared = staticmethod(GEAR.draw_pile)
    initiative = staticmethod(checks.initiative)
    rest = staticmethod(wounds.rest)
    new_scene = staticmethod(accessories.renew)

    def sheet_for_next_fight(self, who: Character) -> Sheet:
        """G18: the next encounter is a new scene."""
        return replace(who.sheet, **accessories.unused_again(who.sheet))
