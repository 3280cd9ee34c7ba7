"""What a rule may do with conditions."""

from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from affray.fight.conditions import definition_for, end, find, give, stopping_condition, with_definition
from affray.fight.play import Fighter
from affray.fight.state import Condition
from affray.fight.ties import let_go
from affray.language.condition_text import read_condition
from affray.language.durations import timed

__all__ = ["Condition", "cannot_act", "end", "find", "give", "let_go", "read", "standard"]

_read_condition = lru_cache(maxsize=256)(read_condition)


def read(text: str, user: Fighter[Any], target: Fighter[Any]) -> Condition:
    """Return the condition that the text describes, as in `dazed -1 until end of target`, starting now."""
    rules = user.play.rules
    written = _read_condition(text, tuple(rules.roll_kinds), tuple(rules.modifier_words))
    return timed(user.play, written, {"user": user, "target": target})


def standard(who: Fighter[Any], name: str) -> Condition:
    """Return the condition as the fight defines it, or else as the common conditions do."""
    bare = Condition(name, ())
    return with_definition(replace(bare, definition=definition_for(who.play, bare)), who.play.fight.definitions)


def cannot_act(who: Fighter[Any]) -> bool:
    return stopping_condition(who) is not None
