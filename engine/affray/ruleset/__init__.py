"""All that a rule set needs from Affray. The names in `__all__` are public: see docs/kit.md."""

from affray.base.errors import Refused
from affray.base.values import one_of, whole_number, yes_or_no
from affray.fight.events import Tone
from affray.fight.gather import gather
from affray.fight.health import Harm, Health, harm, harm_in_parts, heal, health_of, kill
from affray.fight.play import Fighter, Play, Word
from affray.fight.questions import Option
from affray.fight.snapshot import ModifierDice, Snapshot
from affray.fight.state import HouseRules, State
from affray.language.free_text import point_out, rest_as_text
from affray.language.words import Words
from affray.ruleset import conditions, odds, readers, squares, turns, wording
from affray.ruleset.action import FirstAid, Variation
from affray.ruleset.attack import Attack, finish_off
from affray.ruleset.check import Check, Trial
from affray.ruleset.command import Command, names
from affray.ruleset.dice import roll_dice, roll_die, roll_each, roll_hits, roll_modifiers, rolled_modifiers
from affray.ruleset.fields import Key, written_fields
from affray.ruleset.form import Budget, Chosen, Field, Form
from affray.ruleset.gear import Gear
from affray.ruleset.rule_set import HouseRule, RuleSet
from affray.ruleset.sheet_view import Cell, Ruling, SheetView
from affray.ruleset.special import Special
from affray.ruleset.tactics import Deed, Judge, Tactics, named
from affray.ruleset.targets import pick_actor, pick_target

__all__ = [
    "Attack",
    "Budget",
    "Cell",
    "Check",
    "Chosen",
    "Command",
    "Deed",
    "Field",
    "Fighter",
    "FirstAid",
    "Form",
    "Gear",
    "Harm",
    "Health",
    "HouseRule",
    "HouseRules",
    "Judge",
    "Key",
    "ModifierDice",
    "Option",
    "Play",
    "Refused",
    "RuleSet",
    "Ruling",
    "SheetView",
    "Snapshot",
    "Special",
    "State",
    "Tactics",
    "Tone",
    "Trial",
    "Variation",
    "Word",
    "Words",
    "conditions",
    "finish_off",
    "gather",
    "harm",
    "harm_in_parts",
    "heal",
    "health_of",
    "kill",
    "named",
    "names",
    "odds",
    "one_of",
    "pick_actor",
    "pick_target",
    "point_out",
    "readers",
    "rest_as_text",
    "roll_dice",
    "roll_die",
    "roll_each",
    "roll_hits",
    "roll_modifiers",
    "rolled_modifiers",
    "squares",
    "turns",
    "whole_number",
    "wording",
    "written_fields",
    "yes_or_no",
]
