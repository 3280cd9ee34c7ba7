"""What a rule may do with steps and turns."""

from affray.fight.speed import has_not_moved, movement_left, speed_of, spend_movement
from affray.fight.state import Step
from affray.fight.turns import give_back_turn, is_open, lose_turn, use_step, was_skipped
from affray.ruleset.routine import is_left as is_in_routine

__all__ = [
    "STEPS",
    "give_back_turn",
    "has_not_moved",
    "is_in_routine",
    "is_open",
    "lose_turn",
    "movement_left",
    "speed_of",
    "spend_movement",
    "use_step",
    "was_skipped",
]

STEPS: tuple[Step, ...] = ("move", "combat", "prep")
