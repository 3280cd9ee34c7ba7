"""The `destiny` rule set: a pool of d10s, and two chances to cheat fate."""

from functools import partial

from affray.base.values import one_of, yes_or_no
from affray.rules.destiny import attack, checks, drawing, health, spending
from affray.rules.destiny.creation import BLUEPRINT, warnings
from affray.rules.destiny.gear import GEAR
from affray.rules.destiny.keys import KEYS, read_sheet, unused, write_sheet
from affray.rules.destiny.rulings import RULINGS
from affray.rules.destiny.sheet import KINDS, STATS, Shared, Sheet
from affray.rules.destiny.tactics import DestinyTactics
from affray.ruleset.command import Command, names
from affray.ruleset.movement import move
from affray.ruleset.protocol import HouseRule, RuleSet

_HOUSE_RULES = {
    "courage": HouseRule(True, yes_or_no, "Whether Courage is a stat"),
    "destiny_reach": HouseRule(
        "possible",
        one_of("possible", "dice"),
        "The most hits that Destiny gives: `possible`, two a die, or `dice`, one",
    ),
}

_COMMANDS = (
    Command(
        "attack [TARGET [surprise|ranged] [telekinesis] [STAT] [TRAIT]]",
        "Attack them; alone, it asks whom and how",
        attack.attack,
        (names, (*attack.ATTACK_WORDS, *STATS)),
        acted=True,
        step="combat",
        key="a",
        label="attack",
    ),
    Command(
        "aid [TARGET [telekinesis] [STAT] [TRAIT]]",
        "Give first aid",
        checks.aid,
        (names, ("telekinesis", *STATS)),
        acted=True,
        step="combat",
        key="f",
        label="aid",
    ),
    Command(
        "check [STAT[+STAT] [TRAIT] [need N | vs NAME [STAT]] [STEP]]",
        "Roll for hits, or contest someone; it takes no step unless one is named",
        checks.check,
        (STATS, lambda play: ("need", "vs", "telekinesis", "combat", *STATS, *names(play))),
        acted=True,
        key="c",
        label="check",
        anytime=True,
    ),
    Command("fly [SQUARE [sprint] | TEXT]", "Move on the wing", partial(move, fly=True), acted=True, step="move"),
    *GEAR.commands(),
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
    keys = KEYS
    commands = _COMMANDS
    house_rules = _HOUSE_RULES
    rulings = RULINGS
    roll_kinds = (*KINDS, *STATS)
    shared = Shared()
    blueprint = BLUEPRINT
    tactics = DestinyTactics()

    read_sheet = staticmethod(read_sheet)
    unused = staticmethod(unused)
    write_sheet = staticmethod(write_sheet)
    warnings = staticmethod(warnings)
    draw_sheet = staticmethod(drawing.draw_sheet)
    draw_shared = staticmethod(GEAR.draw_pile)
    cannot_fly = staticmethod(health.cannot_fly)
    initiative = staticmethod(checks.initiative)
    damage = staticmethod(health.damage)
    heal = staticmethod(health.heal)
    kill = staticmethod(health.kill)
    rest = staticmethod(health.rest)
    revive = staticmethod(health.revive)
    arrive = staticmethod(health.arrive)
    settle = staticmethod(health.settle)
