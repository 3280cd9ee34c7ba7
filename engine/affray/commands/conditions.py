"""T9: the GM gives and clears conditions."""

import re
from typing import Any

from msgspec.structs import replace

from affray.base.errors import Refused
from affray.base.text import begins, fold, hint, listing, quoted, shown
from affray.base.values import BadValue
from affray.fight import conditions
from affray.fight.condition_text import read_condition
from affray.fight.play import Play
from affray.ruleset.command import Command, names
from affray.ruleset.durations import timed
from affray.ruleset.leftovers import point_out
from affray.ruleset.words import Words

_COMMON = ("prone", "stunned", "blinded", "bleeding", "frightened", "poisoned", "blessed")
_THE_BEARERS = ("their", "his", "her", "its", "next", "turn")
"""The words for a turn of whoever has the condition."""
_KEYWORDS = ("and", "adv", "advantage", "dis", "disadvantage", "minute", "minutes", "hour", "hours", "dc", "secret")


def _condition(play: Play[Any], words: Words) -> None:
    fighters = words.fighters(play)
    if not words:
        raise words.refusal("Name the condition")
    typed = words.rest(unquote=False)
    try:
        written = read_condition(typed, play.rules.roll_kinds)
    except BadValue as wrong:
        raise Refused(f"The condition {wrong}") from None
    name = written.condition.name
    unquoted = re.sub('^["“].*?["”]', "", typed[: len(name) + 2]) if typed[0] in '"“' else name
    point_out(play, unquoted, "the condition's name", keywords=_KEYWORDS, numbers=True)
    for fighter in fighters:
        conditions.give(fighter, timed(play, written, dict.fromkeys(_THE_BEARERS, fighter)))


def _clear(play: Play[Any], words: Words) -> None:
    fighters = words.fighters(play)
    typed = words.rest()
    held = [(fighter, one) for fighter in fighters for one in fighter.combatant.conditions]
    known = list(dict.fromkeys(one.name for _, one in held))
    if not known:
        raise Refused(f"{listing((one.name for one in fighters), 'and', 4)}: there is no condition to clear")
    if typed:
        fits = [name for name in known if fold(name) == fold(typed)] or [name for name in known if begins(name, typed)]
        if len({fold(name) for name in fits}) != 1:
            raise Refused(f"{shown(typed)} is not one of their conditions; {hint(typed, known)}")
    else:
        # What someone is by nature, such as mortal, goes only when it is named.
        fits = [one.name for _, one in held if not one.quiet]
        if not fits:
            raise Refused(f"Name the condition to clear: {listing(known)}")
    for fighter, condition in held:
        if condition.name in fits:
            conditions.end(fighter, condition)


def _held(play: Play[Any]) -> list[str]:
    return [quoted(one.name) for fighter in play.everyone() for one in fighter.combatant.conditions]


_CONDITION = Command(
    "condition NAMES NAME [+N [ROLLS]] [for N rounds | until start|end of NAME]",
    "Give them a condition, which may modify rolls and end by itself",
    _condition,
    (names, lambda play: (*_held(play), *_COMMON), lambda play: ("for", "until", *play.rules.roll_kinds)),
    key="s",
    label="condition",
    prompts="target",
)
COMMANDS = (
    _CONDITION,
    replace(_CONDITION, usage="status NAMES NAME ...", summary="Another word for `condition`", key=""),
    Command("clear NAMES [NAME]", "End that condition, or all of them", _clear, (names, _held)),
)
