"""Uses the fight's names to tell an actor (`Tunnel Rat: attack`) from a command (`tunnel left: quietly`)."""

import re
from typing import Any

from affray.base.errors import Refused
from affray.base.text import fold, quoted
from affray.commands.dispatch import TABLE_COMMANDS, commands_of, parse
from affray.fight.play import Play
from affray.language.words import Words
from affray.ruleset.rule_set import rules_of

_FORCE = re.compile("force ", re.IGNORECASE)


def with_actor_quoted(line: str, play: Play[Any]) -> str:
    """Return the line with its actor's name in quotes, if the name could otherwise be read as a command.

    Later code can then split the line without knowing the names, even when the line comes from a save.
    """
    starts = [0, force.end()] if (force := _FORCE.match(line)) else [0]
    for start in starts:
        # The last colon is tried first, since a name may have a colon in it.
        for colon in reversed([found.start() for found in re.finditer(":", line)]):
            typed, rest = line[start:colon].strip(), line[colon + 1 :].strip()
            if parse(line, rules_of(play)).actor == typed and typed.partition(" ")[0].lower() not in TABLE_COMMANDS:
                return line
            if name := _actor_name(typed, rest, play):
                bare_name = quoted(name).strip('"')
                return f'{line[:start]}"{bare_name}": {rest}'
    return line


def _actor_name(typed: str, rest: str, play: Play[Any]) -> str | None:
    for fighter in play.everyone():
        if fold(fighter.name) == fold(typed):
            return fighter.name
    # Part of a name counts only if a command follows the colon, so `try troll: grit` is still the command `try`.
    verb = parse(rest, rules_of(play)).verb
    if verb not in commands_of(rules_of(play)) and verb not in TABLE_COMMANDS:
        return None
    try:
        return Words(typed).only_fighter(play).name
    except Refused:
        return None
