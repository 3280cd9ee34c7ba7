"""The lines that the autopilot gives. A table writes each back as text, and a simulation plays it as it is.

A table logs that text among the action's answers, so a change of tactics alters no save.
"""

from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from typing import Any

from affray.base.text import quoted
from affray.effects.runners import runners_of
from affray.fight.play import Fighter, Play
from affray.language.intent import Intent, OwnWords
from affray.language.scope import scope_of
from affray.language.selectors import Part, Selector
from affray.ruleset.action import Aimed, TargetedAction
from affray.ruleset.command import Command
from affray.ruleset.line import Line
from affray.ruleset.rule_set import RuleSet, rules_of
from affray.ruleset.tactics import Deed


def order(play: Play[Any], verb: str, intent: Intent) -> Line:
    return Line(runners_of(play).commands_of(rules_of(play))[verb], intent)


def whom(who: Fighter[Any]) -> Selector:
    return _in_quotes(who.name_in_commands)


def _in_quotes(name: str) -> Selector:
    """No word after the name can then be taken for more of it."""
    return Selector((Part("name", name, in_quotes=True),), is_single=True)


def read_order(play: Play[Any], text: str) -> Line:
    return runners_of(play).read_line(text, scope_of(play))


def order_for(deed: Deed, target: Fighter[Any]) -> Line:
    play = target.play
    aimed = _aimed(runners_of(play).commands_of, play.rules, deed, target.name)
    return aimed or read_order(play, deed.line(target))


@lru_cache(maxsize=4096)
def _aimed(commands_of: Callable[[Any], Mapping[str, Command]], rules: object, deed: Deed, name: str) -> Line | None:
    command = commands_of(rules).get(deed.verb)
    is_aimed = command and deed.aim != "self" and isinstance(command.run, TargetedAction)
    return Line(command, Aimed(_in_quotes(name), deed.words)) if command and is_aimed else None


def order_to_use(play: Play[Any], name: str, aim: str) -> Line:
    verb, _, special = words_to_use(rules_of(play), name).partition(" ")
    return order(play, verb, OwnWords(f"{special} {aim}".strip()))


@lru_cache(maxsize=1024)
def words_to_use(rules: RuleSet[Any], name: str) -> str:
    return f"{'special' if any(command.verb == 'use' for command in rules.commands) else 'use'} {quoted(name)}"


def is_among(start: str, given: Collection[Line]) -> bool:
    """Return whether any of the lines starts with this verb, and with any further words that it has."""
    verb, _, more = start.partition(" ")
    return any(one.command.verb == verb and (not more or f"{one.intent} ".startswith(f"{more} ")) for one in given)
