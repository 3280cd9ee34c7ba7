"""The `grit` rule set: stats are dice, and low is good."""

from affray.base.values import one_of
from affray.rules.grit import accessories, checks, creation, drawing, gear, wounds
from affray.rules.grit.attack import attack, is_a_duel_with_the_armed, sunder
from affray.rules.grit.keys import KEYS, before_set, carry_on, read_sheet, unused, write_sheet
from affray.rules.grit.rulings import RULINGS
from affray.rules.grit.sheet import STATS, TYPES, Loot, Sheet, Weapon
from affray.rules.grit.tactics import GritTactics
from affray.ruleset.command import Command, names
from affray.ruleset.protocol import HouseRule, RuleSet

_HOUSE_RULES = {
    "ties": HouseRule("defender", one_of("defender", "attacker"), "Who wins a tie: `defender` or `attacker`"),
    "perish": HouseRule("unconscious", one_of("unconscious", "dead"), "What GRIT d10 means: `unconscious` or `dead`"),
    "accessory_stat_limit": HouseRule("d6", one_of("d6", "d8"), "The best die that a `stat` accessory gives"),
}

_COMMANDS = (
    Command(
        "attack [TARGET [TYPE...] [weapon] [accessory]]",
        "Attack them, or their weapon; alone, it asks whom and how",
        attack,
        (names, (*TYPES, "weapon", "accessory")),
        acted=True,
        step="combat",
        key="a",
        label="attack",
    ),
    Command(
        "aid [TARGET [accessory]]",
        "Give first aid",
        checks.aid,
        (names, ("accessory",)),
        acted=True,
        step="combat",
        key="f",
        label="aid",
    ),
    Command(
        "check [STAT [need N | vs NAME [STAT]] [accessory] [STEP]]",
        "Roll a stat against the chart; it takes no step unless one is named",
        checks.check,
        (STATS, lambda play: ("need", "vs", "accessory", "combat", *names(play), *STATS)),
        acted=True,
        key="c",
        label="check",
        anytime=True,
    ),
    Command(
        "sunder [TARGET]",
        "Attack their weapon, and be asked how",
        sunder,
        (names, ()),
        acted=True,
        step="combat",
        key="k",
        label="aim at weapon",
        offered=is_a_duel_with_the_armed,
    ),
    Command(
        "swap",
        "Take up the second weapon, as prep",
        gear.swap,
        acted=True,
        step="prep",
        key="w",
        label="swap",
        offered=lambda play: isinstance(play.actor.sheet.anything, Weapon),
    ),
    *gear.GEAR.commands(),
)


class Grit(RuleSet[Sheet]):
    sheet_type = Sheet
    keys = KEYS
    house_rules = _HOUSE_RULES
    commands = _COMMANDS
    rulings = RULINGS
    roll_kinds = ("attack", "defense", "dodge", "parry", "tank", "armor", "check", "aid", "initiative", *STATS, *TYPES)
    low_is_good = True
    shared = Loot()
    blueprint = creation.BLUEPRINT
    tactics = GritTactics()
    defenses = ("dodge", "parry", "tank")

    read_sheet = staticmethod(read_sheet)
    unused = staticmethod(unused)
    before_set = staticmethod(before_set)
    write_sheet = staticmethod(write_sheet)
    warnings = staticmethod(creation.warnings)
    draw_sheet = staticmethod(drawing.draw_sheet)
    draw_shared = staticmethod(gear.GEAR.draw_pile)
    carry_on = staticmethod(carry_on)
    is_critical = staticmethod(checks.is_critical)
    initiative = staticmethod(checks.initiative)
    damage = staticmethod(wounds.damage)
    heal = staticmethod(wounds.heal)
    rest = staticmethod(wounds.rest)
    revive = staticmethod(wounds.revive)
    arrive = staticmethod(wounds.arrive)
    settle = staticmethod(wounds.settle)
    new_scene = staticmethod(accessories.renew)
