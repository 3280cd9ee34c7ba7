"""Puts a line in the form that a save holds, where its verb can be found without knowing who is in the fight.

That tells an actor (`Tunnel Rat: attack`) from a command (`tunnel left: quietly`), and understands `orc takes 5`.
"""

import contextlib
import re
from typing import Any

from affray.base.errors import Refused
from affray.base.text import fold, quote_value, quoted
from affray.commands.lines import Head, head_of
from affray.commands.registry import all_commands
from affray.fight.play import Play
from affray.language.name_text import read_names, read_only_name, starts_with_a_name, whole_name
from affray.language.scope import Scope, scope_of
from affray.language.tokens import Tokens, is_quoted

_FORCE = re.compile("force ", re.IGNORECASE)
_OTHER_VERBS = {
    **dict.fromkeys(("dmg", "dam", "hurt", "harm", "deal"), "damage"),
    **dict.fromkeys(("cond", "conditions"), "condition"),
    **dict.fromkeys(("atk", "attacks"), "attack"),
    **dict.fromkeys(("init",), "initiative"),
    **dict.fromkeys(("spawn", "summon"), "add"),
    **dict.fromkeys(("unhide",), "reveal"),
}
_NAMES_MAY_COME_LAST = {verb: verb for verb in ("give", "gain", "condition", "status", "clear")} | {"remove": "clear"}
_WHOLE_LINES = dict.fromkeys(("end turn", "next turn", "end of turn", "pass", "done"), "next") | {
    **dict.fromkeys(("end fight", "end the fight", "end combat"), "end"),
    "make camp": "camp",
}
_DONE_TO_THEM = {
    **dict.fromkeys(("takes", "take", "suffers", "suffer"), "damage"),
    **dict.fromkeys(("heals", "heal", "regains", "regain", "recovers"), "heal"),
    **dict.fromkeys(("gains", "gain", "gets", "get", "finds", "find"), "gain"),
    **dict.fromkeys(("loses", "lose", "spends", "pays"), "lose"),
    **dict.fromkeys(("dies", "die", "is dead", "are dead", "is killed"), "kill"),
    **dict.fromkeys(("flees", "flee", "runs away", "run away"), "flee"),
    **dict.fromkeys(("surrenders", "surrender"), "surrender"),
    **dict.fromkeys(("is", "are", "falls", "fall"), "condition"),
}


def plain_line(text: str, play: Play[Any]) -> str:
    """Return the line with a verb that Affray knows, if its words say which, and with any actor's name in quotes."""
    scope = scope_of(play)
    text = _with_actor_quoted(text, scope) if ":" in text else text
    head, commands = head_of(text, scope.rules), all_commands(scope.rules)
    if head.actor is None and text.lower() in _WHOLE_LINES:
        return _WHOLE_LINES[text.lower()]
    if head.verb in _NAMES_MAY_COME_LAST:
        with contextlib.suppress(Refused):
            return _with_the_names_first(text, head, scope)
    if head.action or not head.verb or (head.command and head.verb != "party"):
        return text
    start = text.lower().rindex(f"{head.verb} {head.rest}".strip().lower())
    prefix, said = text[:start], text[start:]
    if (verb := _OTHER_VERBS.get(head.verb, "")) in commands and not whole_name(Tokens(said), scope):
        return f"{prefix}{verb} {head.rest}".strip()
    if head.actor is None:
        with contextlib.suppress(Refused):
            return prefix + _with_the_verb_first(said, play, scope)
    return text


def _with_the_names_first(text: str, head: Head, scope: Scope) -> str:
    """Turn `give 10 gold to bram` into `give bram 10 gold`, and `remove prone from orc` into `clear orc prone`."""
    found, words = re.fullmatch("(.+) (?:to|on|from) (.+)", head.rest, re.IGNORECASE), Tokens(head.rest)
    if found is None or whole_name(words.copy(), scope) or starts_with_a_name(words, scope) or "*" in found[1]:
        return text
    words = Tokens(found[2])
    who = read_names(words, scope)
    words.finish()
    start = text.lower().rfind(f"{head.verb} {head.rest}".lower())
    return text if start < 0 else f"{text[:start]}{_NAMES_MAY_COME_LAST[head.verb]} {who} {found[1]}"


def _with_the_verb_first(text: str, play: Play[Any], scope: Scope) -> str:
    """Turn `orc takes 5` into `damage orc 5`, and `kira attacks orc` into `attack orc` if it is her turn."""
    words, commands = Tokens(text), all_commands(scope.rules)
    who = read_names(words, scope, needs_commas=False)
    ahead = words.copy()
    if verb := _DONE_TO_THEM.get(ahead.keyword(*_DONE_TO_THEM) or ""):
        # `kira takes cover` and `orc is angry` are no commands of the GM's.
        has_an_amount = re.match("[0-9]|d[0-9]|half", ahead.peek())
        condition = ahead.copy()
        condition.keyword("no longer", "not", "now")
        is_known = fold(condition.peek()) in map(fold, (*scope.defined, *scope.held))
        if has_an_amount if verb in ("damage", "heal", "gain", "lose") else is_known or verb != "condition":
            return f"{verb} {who} {ahead.rest(unquote=False)}".strip()
    typed = words.word("what they do").lower()
    for verb in (typed, typed.removesuffix("s"), typed.removesuffix("es"), re.sub("ies$", "y", typed)):
        if verb in commands and (commands[verb].acted or commands[verb].does == "talk") and verb != "take":
            is_in_turn = who.all(play) == [play.turn] and commands[verb].acted
            return f"{'' if is_in_turn else f'{who}: '}{verb} {words.rest(unquote=False)}".strip()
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
