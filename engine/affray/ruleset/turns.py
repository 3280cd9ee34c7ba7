"""What a rule may do with steps and turns."""

from affray.fight.state import Step
from affray.fight.turns import give_back_turn, is_open, lose_turn, use_step, was_skipped
from affray.ruleset.routine import is_left as is_in_routine

__all__ = ["STEPS", "give_back_turn", "is_in_routine", "is_open", "lose_turn", "use_step", "was_skipped"]

STEPS: tuple[Step, ...] = ("move", "combat", "prep")
