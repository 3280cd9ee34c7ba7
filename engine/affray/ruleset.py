"""All that a rule set needs from Affray. The names in `__all__` are public: see docs/rule-sets.md."""

from affray.commands.command import Command, names
from affray.commands.targets import pick_target
from affray.commands.words import Words
from affray.encounter.values import one_of, whole_number, yes_or_no
from affray.fight.play import Fighter, Play
from affray.fight.questions import Option
from affray.rules.protocol import HouseRule, RuleSet
from affray.views.model import Cell, Ruling, SheetView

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
