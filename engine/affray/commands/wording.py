"""Puts a line in the form that a save holds, where its verb can be found without knowing who is in the fight.

That tells an actor (`Tunnel Rat: attack`) from a command (`tunnel left: quietly`).
"""

import contextlib
import re
from typing import Any

from affray.base.errors import Refused
from affray.base.text import fold, quote_value, quoted
from affray.commands.everyday import MAY_BE_REWORDED, WHOLE_LINES, as_a_command
from affray.commands.lines import head_of
from affray.fight.play import Play
from affray.language.name_text import read_only_name, whole_name
from affray.language.scope import Scope, scope_of
from affray.language.tokens import Tokens, is_quoted

_FORCE = re.compile("force ", re.IGNORECASE)


def plain_line(text: str, play: Play[Any]) -> str:
    """Return the line with a verb that Affray knows, if its words say which, and with any actor's name in quotes."""
    scope = scope_of(play)
    text = _with_actor_quoted(text, scope) if ":" in text else WHOLE_LINES.get(text.lower(), text)
    head = head_of(text, scope.rules)
    if head.verb and (head.command is None or head.verb in MAY_BE_REWORDED):
        with contextlib.suppress(Refused):
            return head.prefixes + as_a_command(head, play, scope)
    return text


def _with_actor_quoted(text: str, scope: Scope) -> str:
    starts = [0, force.end()] if (force := _FORCE.match(text)) else [0]
    for start in starts:
        # The last colon is tried first, since a name may have a colon in it.
        for colon in reversed([found.start() for found in re.finditer(":", text)]):
            typed, rest = text[start:colon].strip(), text[colon + 1 :].strip()
            if head_of(text, scope.rules).actor == typed:
                return text
            if name := _actor_name(typed, rest, scope):
                bare_name = quoted(name).strip('"')
                return f'{text[:start]}"{bare_name}": {rest}'
    return text


def _actor_name(typed: str, rest: str, scope: Scope) -> str | None:
    for name in scope.names:
        if fold(name) == fold(typed):
            return name
    # Part of a name counts only if a command follows the colon, so `try troll: grit` is still the command `try`.
    if head_of(rest, scope.rules).command:
        with contextlib.suppress(Refused):
            return read_only_name(Tokens(typed), scope).parts[0].text
    return None


def doubt_a_name_as_verb(text: str, scope: Scope) -> None:
    """Refuse a command's line that also starts with a combatant's whole name, as `out rider hold` does."""
    head = head_of(text, scope.rules)
    if not scope.is_strict or head.actor is not None or not head.action:
        return
    line, arguments = Tokens(f"{head.verb} {head.rest}"), Tokens(head.rest)
    name = whole_name(line, scope)
    if name is None or fold(name) == fold(head.verb) or is_quoted(arguments.peek()):
        return
    # A name alone does nothing, so `kill joy` is plainly a command when someone else is called Joy.
    if not whole_name(arguments, scope) or arguments:
        message = f"{quote_value(head.verb)} is a command, and also starts the name {name}. To have {name} act, "
        repairs = (name, f"{name}:"), (name, f"{head.verb} {quoted(name)}")
        scope.doubt(f"{message}type `{name}: COMMAND`; to name them, `{head.verb} {quoted(name)}`", name, *repairs)
