"""Tells `Tunnel Rat: attack` from `tunnel left: quietly`, which takes knowing who is in the fight."""

import re
from typing import Any

from affray.base.errors import Refused
from affray.base.text import fold, quoted
from affray.commands.dispatch import TABLE_COMMANDS, commands_of, parse
from affray.fight.play import Play
from affray.ruleset.protocol import rules_of
from affray.ruleset.words import Words

_FORCE = re.compile("force ", re.IGNORECASE)


def with_actor_quoted(line: str, play: Play[Any]) -> str:
    """The line with its actor's name in quotes, if the name could otherwise be read as a command.

    Every later reader of the line, and the save, can then split it without knowing any name.
    """
    starts = [0, force.end()] if (force := _FORCE.match(line)) else [0]
    for start in starts:
        # The last colon first, since a name may hold one.
        for colon in reversed([found.start() for found in re.finditer(":", line)]):
            typed, rest = line[start:colon].strip(), line[colon + 1 :].strip()
            if parse(line, rules_of(play)).actor == typed and typed.partition(" ")[0].lower() not in TABLE_COMMANDS:
                return line
            if name := _name(typed, rest, play):
                return f'{line[:start]}"{quoted(name).strip(chr(34))}": {rest}'
    return line


def _name(typed: str, rest: str, play: Play[Any]) -> str | None:
    for fighter in play.everyone():
        if fold(fighter.name) == fold(typed):
            return fighter.name
    # Part of a name will do only before a command, so that `try troll: grit` stays what it seems.
    verb = parse(rest, rules_of(play)).verb
    if verb not in commands_of(rules_of(play)) and verb not in TABLE_COMMANDS:
        return None
    try:
        return Words(typed).only_fighter(play).name
    except Refused:
        return None
