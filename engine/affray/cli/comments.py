"""Comments in scripts. A `#` starts a comment, unless it is in quotes or is part of a name."""

import re
from collections.abc import Callable
from typing import Any

from affray.base import limits
from affray.base.errors import Refused
from affray.base.text import clean, quote_value
from affray.fight.play import Play
from affray.fight.state import Fight
from affray.language.tokens import QUOTED
from affray.language.words import Words
from affray.ruleset.registry import read_only_play

_QUOTE_OR_SIGN = re.compile(rf"(?<![^\s,:=])(?:{QUOTED})|(?P<sign>#)")


def without_comment(line: str, fight: Fight, warn: Callable[[str], object]) -> str:
    """Return the line without its comment. A Markdown fence, as in a pasted script, counts as a comment."""
    if line.lstrip().startswith(("```", "~~~")):
        return ""
    if len(line) > 2 * limits.COMMAND_LENGTH or "#" not in line:
        return line.partition("#")[0]
    play, line = read_only_play(fight), clean(line)
    for found in _QUOTE_OR_SIGN.finditer(line):
        before, after = line[: found.start()], line[found.end() :]
        if not found["sign"] or _is_in_a_name(before, after, play):
            continue
        if before and (number := re.match("[0-9]+", after)):
            if _is_combatant_number(before, number[0], play):
                continue
            warn(f"{quote_value('#' + after)} is taken as a comment, since nobody here has that number")
        return before
    return line


def _is_in_a_name(before: str, after: str, play: Play[Any]) -> bool:
    for name in (fighter.name.lower() for fighter in play.everyone()):
        for sign in re.finditer("#", name):
            if before.lower().endswith(name[: sign.start()]) and after.lower().startswith(name[sign.end() :]):
                return True
    return False


def _is_combatant_number(before: str, number: str, play: Play[Any]) -> bool:
    """Return whether the last words before the `#` and the number after it name a combatant, as in `kill guard #2`."""
    words = re.findall(r"[^\s,:]+", before)
    for length in range(1, min(len(words), 4) + 1):
        try:
            Words(" ".join((*words[-length:], number))).only_fighter(play)
        except Refused:
            continue
        return True
    return False
