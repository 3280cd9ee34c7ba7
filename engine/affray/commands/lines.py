"""Reads a line: `[force] [secret] [NAMES:] VERB WORDS`. This is the one place where text becomes an intent.

A line is read once, and no word is dropped. `read_line` is a pure function of the text and a `Scope`, which holds only
the names, kinds and conditions that reading may depend on. An intent names combatants by a `Selector`, which is
resolved as the line is played, and writes itself back as a line that reads the same. A rule set's own command is given
`Words` instead, and is refused if it leaves any.
"""

import contextlib
import re
from functools import lru_cache
from typing import Any

from msgspec import Struct

from affray.base.errors import NotUnderstood, Refused
from affray.base.text import SECRETLY, closest, quote_value
from affray.commands.registry import all_commands
from affray.commands.table_commands import SECRET
from affray.language.intent import Instead, OwnWords
from affray.language.name_text import read_names
from affray.language.scope import Scope
from affray.language.selectors import NOBODY
from affray.language.tokens import QUOTED, Tokens, outside_quotes
from affray.ruleset.command import Command
from affray.ruleset.line import Line
from affray.ruleset.rule_set import RuleSet

_ACTOR = re.compile(rf'((?:{QUOTED}|[^:"])+?) ?: ?(.*)')
_FORCE = re.compile(r"force\b ?", re.IGNORECASE)
_SECRET = re.compile("secret(?:ly)? (?=[^:])", re.IGNORECASE)


class Head(Struct, frozen=True):
    """The start of a line, which can be read without knowing who is in the fight."""

    forced: bool
    secret: bool
    actor: str | None
    verb: str
    rest: str
    command: Command | None

    @property
    def prefixes(self) -> str:
        """All that comes before the verb, with `secret` for a `secretly` that came later."""
        return "force " * self.forced + "secret " * self.secret + (f"{self.actor}: " if self.actor else "")

    @property
    def action(self) -> Command | None:
        """The command, if it is an action in the fight."""
        return self.command if self.command and not self.command.at_table else None


@lru_cache(maxsize=4096)
def head_of(text: str, rules: RuleSet[Any]) -> Head:
    commands = all_commands(rules)
    forced, secret, text = _without_prefixes(text, rules)
    actor, named = None, _ACTOR.fullmatch(text)
    # A colon after a verb belongs to its text. `party` is also a side, and `wording` puts any such name in quotes.
    if named and ((first := named[1].partition(" ")[0].lower()) not in commands or first == "party"):
        actor = named[1]
        forced_again, secret_again, text = _without_prefixes(named[2], rules)
        forced, secret = forced or forced_again, secret or secret_again
    verb, _, rest = text.partition(" ")
    if verb.partition(":")[0].lower() in commands and ":" in verb:
        verb, _, rest = (part.strip() for part in text.partition(":"))
    command = commands.get(verb.lower())
    if command and not command.at_table and (command.secrecy == "allowed" or command.read is None):
        while found := SECRETLY.search(outside_quotes(rest)):
            secret, rest = True, (rest[: found.start()] + rest[found.end() :]).strip()
    return Head(forced, secret, actor, verb.lower(), rest, command)


def _without_prefixes(text: str, rules: RuleSet[Any]) -> tuple[bool, bool, str]:
    """Return whether the text starts with `force`, whether `secret` comes next, and the rest of it."""
    if force := _FORCE.match(text):
        text = text[force.end() :]
    secret = _SECRET.match(text) if all_commands(rules)["secret"] is SECRET else None
    return bool(force), bool(secret), text[secret.end() :] if secret else text


@lru_cache(maxsize=16_384)
def read_line(text: str, scope: Scope) -> Line:
    """Return what the text asks for, with every word of it used, or else refuse it."""
    head, actor = head_of(text, scope.rules), NOBODY
    command = head.command
    if command is None:
        raise _unknown_verb(head, scope)
    if head.actor is not None:
        if not (command.acted or command.does == "talk" or command.at_table):
            message = f"No combatant does `{command.verb}`; leave out the name and the colon"
            raise NotUnderstood(message, head.actor, (text.partition(command.verb)[0], ""))
        words = Tokens(head.actor, f"NAME: {command.usage}")
        actor = read_names(words, scope)
        words.finish()
    if head.secret and command.secrecy == "never":
        raise Refused(
            f"`{command.verb}` cannot be secret; a roll, a check and a condition can. Words in quotes are text"
        )
    words = Tokens(head.rest, command.usage)
    intent = (command.read or OwnWords.read)(words, scope)
    words.finish()
    if isinstance(intent, Instead):
        return read_line(head.prefixes + intent.command, scope)
    return Line(command, intent, actor, head.forced, head.secret)


def _unknown_verb(head: Head, scope: Scope) -> Refused:
    verb, words = head.verb, Tokens(f"{head.verb} {head.rest}")
    if not verb:
        return Refused("A command is missing at the end; the form is `[force] [NAME:] COMMAND`")
    with contextlib.suppress(Refused):
        who = read_names(words, scope)
        if (later := words.peek().lower()) in all_commands(scope.rules):
            words.skip()
            repair = f"{head.verb} {head.rest}", f"{later} {who} {words.peek_rest()}"
            return NotUnderstood(f"Put `{later}` before the names", later, repair)
        forms = f"`{who}: COMMAND` to have them act, or the command first, as in `damage {who} 2`"
        cause = f"{quote_value(words.peek())} is not a command" if words else "A command is missing"
        return NotUnderstood(f"{cause}; type {forms}", words.peek())
    alike = [one for one in all_commands(scope.rules) if one[0] == verb[0] or len(one) == len(verb)]
    near = None if verb == "help" else closest(verb, alike)
    fix = f"did you mean `{near}`?" if near else "`?` in the app lists the commands"
    message = f"{quote_value(verb)} is not a command, and no question is open; {fix}"
    return NotUnderstood(message, verb, *([(verb, near)] if near else []))


def place_of(word: str, text: str) -> tuple[int, int] | None:
    """Return where a refused word stands in the line. If it is there twice, the later one is meant."""
    pattern = r"\s*".join(map(re.escape, word.split()))
    for form in (rf"(?<!\w){pattern}(?!\w)", pattern) if pattern else ():
        if found := list(re.finditer(form, text, re.IGNORECASE)):
            return found[-1].span()
    return None


def add_offer(refusal: NotUnderstood, text: str, scope: Scope, repairs_left: int = 3) -> None:
    """Give the refusal the first of its repairs that makes a line which is understood."""
    for old, new in refusal.repairs:
        if refusal.offer or not (place := place_of(old, text)):
            continue
        repaired = " ".join(f"{text[: place[0]]}{new}{text[place[1] :]}".split()).replace(" ,", ",").rstrip(",")
        with contextlib.suppress(Refused):
            try:
                read_line(repaired, scope)
                refusal.offer = repaired if repaired != text else ""
            except NotUnderstood as further:
                if repairs_left:
                    add_offer(further, repaired, scope, repairs_left - 1)
                refusal.offer = further.offer
