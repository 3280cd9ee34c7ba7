"""The house rules and the help that every rule set shares."""

from typing import Any

from affray.base.values import one_of
from affray.ruleset.rule_set import HouseRule, RuleSet
from affray.ruleset.sheet_view import Ruling

_HOUSE_RULES = {
    "initiative": HouseRule(
        "rules", one_of("rules", "listed"), "`rules` rolls for the order; `listed` keeps the file's"
    )
}

_RULINGS = (
    Ruling(
        "T1",
        "Steps",
        "A turn goes move, combat, prep. Skip any you like, but there is no going back to an earlier step. "
        "The turn lasts until `next`.",
    ),
    Ruling(
        "T2",
        "Turns and rounds",
        "`next` hands the turn on, past anyone who is not up, and a new round starts when everyone has had their "
        "place. Changing the order in mid-round never costs or gains anyone a turn.",
    ),
    Ruling(
        "T3",
        "Up, down, dead, out",
        "Only someone who is up takes turns. The down are unconscious; the out have fled, given up or are away. "
        "All of them stay in the order, and `revive` brings any of them back for their next place.",
    ),
    Ruling(
        "T4",
        "Ending a fight",
        "The app says when a single side is left up, and play goes on, for first aid or looting, until the GM "
        "says `end`.",
    ),
    Ruling(
        "T5",
        "The order",
        "The rule set decides the order, unless the house rule `initiative` is `listed`, which keeps the file's. "
        "Latecomers are placed the same way.",
    ),
    Ruling(
        "T6",
        "What takes a step",
        "Attacking and first aid take the combat step. A check is free unless a step is named after it. With "
        "`NAME:` before it, any action is played out of turn and takes no step.",
    ),
    Ruling(
        "T7",
        "The GM outranks the rules",
        "`force` plays a command or an answer that a rule refuses, and `set` changes any value. Each goes in the "
        "log and can be undone.",
    ),
    Ruling("T8", "No needless questions", "When just one answer is legal, the app gives it without asking."),
    Ruling(
        "T9",
        "Conditions",
        "A condition has any name, and may modify rolls. It lasts until cleared, for some rounds, or to the start or "
        "end of someone's turn, even a turn that is skipped. Rounds are counted from the turn in which it was given.",
    ),
    Ruling(
        "T10",
        "Movement and reach",
        "On a map, a walk is 2 squares, a run 7 and a sprint 21. Difficult ground costs double and easy ground half. "
        "A diagonal costs the same, but cannot cut a wall's corner. A sprint keeps off difficult ground and gives up "
        "the combat step. Walls and standing enemies block the way; flyers ignore the ground. Melee and first aid "
        "reach 1 square, and a ranged weapon its range, with no wall between. With no map, everything is in reach.",
        invented="the squares, and the sprint's price",
    ),
    Ruling(
        "T11",
        "Conditions and the order",
        "Holding a turn, stepping in and changing the order never change how many of its bearer's turns a condition "
        "covers. A held turn ends when it is played, or when its place comes again. When the fight ends, so does "
        "every condition that has a duration.",
    ),
)


def house_rules_of(rules: RuleSet[Any]) -> dict[str, HouseRule]:
    return {**_HOUSE_RULES, **rules.house_rules}


def rulings_of(rules: RuleSet[Any]) -> tuple[Ruling, ...]:
    return (*rules.rulings, *_RULINGS)
