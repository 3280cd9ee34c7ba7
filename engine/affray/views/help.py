"""Builds the help for a fight: its commands, its current house rules, and its rules."""

from typing import Any

from affray.commands.registry import all_commands
from affray.fight.state import Fight
from affray.ruleset.common import house_rules_of, rulings_of
from affray.ruleset.rule_set import RuleSet
from affray.views.model import Handbook

_SEARCH_WORDS = {
    "add": "reinforcements spawn summon late player join arrive monster npc",
    "amend": "correct fix edit change misread",
    "at": "timer countdown event later schedule",
    "auto": "automatic foes",
    "autopilot": "ai play monster npc turn tactics",
    "camp": "between downtime",
    "clear": "cure remove status",
    "condition": "effect buff debuff prone stun poison burn regenerate",
    "damage": "hurt wound area trap hazard fall",
    "drop": "disarm gear",
    "flee": "run away escape retreat",
    "gain": "treasure gold money reward",
    "hide": "secret invisible",
    "hold": "delay wait ready",
    "initiative": "group reroll",
    "morale": "rout break courage",
    "odds": "chance probability percent",
    "order": "reorder sort initiative",
    "party": "export save carry",
    "place": "token position push shove",
    "remove": "delete",
    "revive": "resurrect wake",
    "seat": "share host player ssh invite",
    "set": "edit override",
    "side": "switch team ally betray",
    "stepin": "resume delay interrupt",
    "surprise": "ambush",
    "take": "disarm steal gear",
    "terrain": "wall door chasm difficult",
    "then": "next fight campaign continue",
    "trigger": "spring trap event",
    "try": "improvise stunt",
    "use": "spell breath potion ability fireball power item",
}


def handbook(rules: RuleSet[Any], fight: Fight) -> Handbook:
    commands = [(command.usage, command.summary) for command in all_commands(rules).values()]
    out_of_turn = ("NAME: COMMAND", "Act out of turn, using no step. A group can make a check: `foes: check ...`")
    house_rules = (
        (f"{key} = {str(fight.house_rules[key]).lower()}", rule.summary) for key, rule in house_rules_of(rules).items()
    )
    return Handbook(
        (*commands, out_of_turn),
        tuple(house_rules),
        rulings_of(rules),
        _SEARCH_WORDS,
    )
