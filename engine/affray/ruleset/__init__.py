"""All that a rule set needs from Affray. The names in `__all__` are public: see docs/rule-sets.md."""

from affray.base.values import one_of, whole_number, yes_or_no
from affray.fight.play import Fighter, Play
from affray.fight.questions import Option
from affray.ruleset.command import Command, names
from affray.ruleset.protocol import HouseRule, RuleSet
from affray.ruleset.sheet_view import Cell, Ruling, SheetView
from affray.ruleset.targets import pick_target
from affray.ruleset.words import Words

__all__ = [
    "Cell",
    "Command",
    "Fighter",
    "HouseRule",
    "Option",
    "Play",
    "RuleSet",
    "Ruling",
    "SheetView",
    "Words",
    "names",
    "one_of",
    "pick_target",
    "whole_number",
    "yes_or_no",
]
