"""The help for a fight: its commands, its house rules as they stand, and its rules."""

from typing import Any

from affray.commands.dispatch import TABLE_COMMANDS, commands_of
from affray.fight.state import Fight
from affray.rules.common import house_rules_of, rulings_of
from affray.rules.protocol import RuleSet
from affray.views.model import Handbook


def handbook(rules: RuleSet[Any], fight: Fight) -> Handbook:
    commands = [(command.usage, command.summary) for command in commands_of(rules).values()]
    out_of_turn = ("NAME: COMMAND", "Act out of turn, using no step")
    house_rules = (
        (f"{key} = {str(fight.house_rules[key]).lower()}", rule.summary) for key, rule in house_rules_of(rules).items()
    )
    return Handbook((*commands, *TABLE_COMMANDS.values(), out_of_turn), tuple(house_rules), rulings_of(rules))
