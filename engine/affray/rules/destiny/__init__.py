"""The `destiny` rule set: a pool of d10s, and two chances to cheat fate."""

from affray.rules.destiny import checks, creation, drawing, health, sheet, spending
from affray.rules.destiny.attack import DestinyAttack
from affray.rules.destiny.latest import Shared
from affray.rules.destiny.rulings import RULINGS
from affray.rules.destiny.sheet import CREATURES, KINDS, STATS, Character, Sheet, Trait
from affray.rules.destiny.tactics import DestinyTactics
from affray.ruleset import Command, Gear, HouseRule, RuleSet, names, one_of, squares, yes_or_no

# D11: gear is a trait, and changes hands as one. Wings and horns stay where they are.
_GEAR = Gear[Sheet, Trait]("D11", bags={"traits": Trait}, is_fixed=lambda trait: trait.name.lower() in CREATURES)

_HOUSE_RULES = {
    "courage": HouseRule(True, yes_or_no, "Whether Courage is a stat"),
    "destiny_reach": HouseRule(
        "possible",
        one_of("possible", "dice"),
        "The most hits that Destiny gives: `possible`, two a die, or `dice`, one",
    ),
}

_COMMANDS = (
    DestinyAttack().command(
        "attack [TARGET [surprise|ranged] [telekinesis] [STAT] [TRAIT]]",
        ("melee", "surprise", "ranged", "telekinesis", *STATS),
        "Attack them; alone, it asks whom and how",
    ),
    checks.DestinyAid().command("aid [TARGET [telekinesis] [STAT] [TRAIT]]", ("telekinesis", *STATS)),
    checks.DestinyCheck().command(
        "check [STAT[+STAT] [TRAIT] [need N | vs NAME [STAT]] [STEP]]",
        "Roll for hits, or contest someone; it takes no step unless one is named",
        STATS,
    ),
    Command("fly [SQUARE [sprint] | TEXT]", "Move on the wing", squares.fly, acted=True, step="move"),
    *_GEAR.commands(),
    Command(
        "destiny [NAME]",
        "Spend a point of Destiny on the latest roll or hazard",
        spending.spend,
        (names,),
        key="d",
        label="Destiny",
        offered=spending.offer,
        own=True,
        in_hindsight=spending.could_spend,
    ),
)


class Destiny(RuleSet[Sheet]):
    sheet_type = Sheet
    health_dice_keys = ("health", "max_health")
    health_rules = health.HEALTH
    commands = _COMMANDS
    house_rules = _HOUSE_RULES
    rulings = RULINGS
    rolls_dice_modifiers = True
    roll_kinds = (*KINDS, *STATS)
    shared = Shared()
    builder_form = creation.DestinyForm()
    tactics = DestinyTactics()

    read_sheet = staticmethod(sheet.read_sheet)
    unused = staticmethod(sheet.unused)
    warnings = staticmethod(creation.warnings)
    draw_sheet = staticmethod(drawing.draw_sheet)
    draw_shared = staticmethod(_GEAR.draw_pile)
    cannot_fly = staticmethod(health.cannot_fly)
    damage = staticmethod(health.hazard)
    kill = staticmethod(health.lethal_hazard)
    settle = staticmethod(health.settle)
    read_effect_weapon = staticmethod(sheet.read_trait)

    def wield_effect_weapon(self, who: Character, weapon: Trait) -> str:
        """D11: a weapon is a trait, whose dice go into this attack. One that is `for` ranged attacks makes a shot."""
        who.change(traits=(*who.sheet.traits, Trait(weapon.name, weapon.dice, ("attack",))))
        return "ranged" if "ranged" in weapon.rolls else ""

    def initiative(self, who: Character) -> tuple[int, ...]:
        """D2: the highest Grace goes first, and on a tie heroes do."""
        return -who.sheet.grace, 0 if who.is_hero else 1
