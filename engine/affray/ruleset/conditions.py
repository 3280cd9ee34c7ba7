"""What a rule may do with conditions."""

from functools import lru_cache
from typing import Any

from affray.fight.conditions import end, find, give
from affray.fight.play import Fighter
from affray.fight.state import Condition
from affray.language.condition_text import read_condition
from affray.language.durations import timed

__all__ = ["Condition", "end", "find", "give", "read"]

_read_condition = lru_cache(maxsize=256)(read_condition)


def read(text: str, user: Fighter[Any], target: Fighter[Any]) -> Condition:
    """Return the condition that the text describes, as in `dazed -1 until end of target`, starting now."""
    rules = user.play.rules
    written = _read_condition(text, tuple(rules.roll_kinds), tuple(rules.modifier_words))
    return timed(user.play, written, {"user": user, "target": target})
