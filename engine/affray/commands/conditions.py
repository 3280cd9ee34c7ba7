"""T9: the GM gives and clears conditions."""

import re
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from affray.commands.command import Command, names
from affray.commands.leftovers import point_out
from affray.commands.words import Words
from affray.encounter.condition_text import Written, read_condition
from affray.encounter.values import Wrong
from affray.errors import Refused
from affray.fight import conditions
from affray.fight.play import Fighter, Play
from affray.fight.state import Condition, Until
from affray.text import begins, fold, hint, listing, quoted, shown

_COMMON = ("prone", "stunned", "blinded", "bleeding", "frightened", "poisoned", "blessed")
_THIS_TURN = ("turn", "this", "current")
_THE_BEARERS = ("their", "his", "her", "its", "next", "turn")
"""The words for a turn of whoever has the condition."""
_KEYWORDS = ("and", "adv", "advantage", "dis", "disadvantage", "minute", "minutes", "hour", "hours", "dc", "secret")


def timed(play: Play[Any], written: Written, known: Mapping[str, Fighter[Any]]) -> Condition:
    """The condition with its end fixed in this fight. `known` gives words, such as `target`, that stand for names."""
    if written.rounds:
        return replace(written.condition, until=conditions.for_rounds(play.fight, written.rounds))
    if written.whose_turn is None:
        return written.condition
    fight, said = play.fight, written.whose_turn.lower()
    if said in ("round", "the round", "this round", "next round"):
        # The start of the next round is the end of this one.
        is_later = said == "next round" and written.edge == "end"
        return replace(written.condition, until=Until(max(fight.round, 1) + is_later))
    if said in _THIS_TURN and written.edge == "end" and fight.turn is not None:
        whose = play.fighters[fight.turn]
    else:
        whose = known.get(said) or Words(written.whose_turn).only_fighter(play)
    until = conditions.to_turn(fight, whose.id, written.edge, not_this_one=written.not_this_one or said == "next")
    return replace(written.condition, until=until)


def _condition(play: Play[Any], words: Words) -> None:
    fighters = words.fighters(play)
    if not words:
        raise words.refusal("Name the condition")
    typed = words.rest(unquote=False)
    try:
        written = read_condition(typed, play.rules.roll_kinds)
    except Wrong as wrong:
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
