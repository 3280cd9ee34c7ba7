"""The commands that anyone can use under any rule set: `prep`, `try` and `next`."""

from collections.abc import Iterable
from typing import Any, Self

from affray.base.text import begins, fold, name_parts, quote_value
from affray.commands import treasure
from affray.fight.events import Ended
from affray.fight.play import Play
from affray.fight.turns import pass_turn, require_someone_up, require_turns
from affray.language.free_text import check_text, in_quotes, read_text
from affray.language.intent import Instead, Intent, OwnWords
from affray.language.scope import Scope, scope_of
from affray.language.tokens import Tokens, is_quoted, outside_quotes, unquoted
from affray.ruleset.command import Command
from affray.ruleset.line import Line
from affray.ruleset.rule_set import RuleSet, check_command, rules_of

NO_TURN_FROM_AN_EFFECT = "to take a turn away, give a condition that `skips turn`"
_CHECK_WORDS = ("dc", "need", "vs")
_ARTICLES = ("the", "a", "an", "my", "his", "her", "their", "its")


def _preps(rules: RuleSet[Any]) -> list[Command]:
    return [one for one in (*rules.commands, *treasure.COMMANDS) if one.step == "prep"]


class Prep(Intent, frozen=True):
    note: str = ""
    is_bare: bool = False
    """Whether the note was typed without quotes, and starts with the verb of another prep."""

    @classmethod
    def read(cls, words: Tokens, scope: Scope) -> Intent:
        ahead = words.copy()
        verb = ahead.keyword(*(one.verb for one in _preps(scope.rules)))
        if verb and not ahead:
            return Instead(words.rest())
        return cls(read_text(words, scope, "the note", names=False), bool(verb))

    def words(self) -> Iterable[object]:
        return [self.note if self.is_bare else in_quotes(self.note)]


class Try(Intent, frozen=True):
    described: str
    check: str = ""

    @classmethod
    def read(cls, words: Tokens, scope: Scope) -> Self:
        typed = words.rest(unquote=False)
        colon = outside_quotes(typed).rfind(":")
        described, check = (typed[:colon].strip(), typed[colon + 1 :].strip()) if colon >= 0 else (typed, "")
        if not described:
            raise words.refusal("Say what they try")
        if check and check_command(scope.rules) is None:
            scope.doubt(f"These rules have no `check`, so {quote_value(check)} would not be used", check)
        if name := _first_name(named := Tokens(described), scope):
            scope.doubt(
                f"To have {name} try it, put `{name}:` first. If it is only text, put it in quotes", named.peek()
            )
        what = "the description (a check goes after a colon)"
        check_text(scope, described, what, keywords=_CHECK_WORDS, names=False)
        return cls(unquoted(described), check)

    def words(self) -> Iterable[object]:
        return [in_quotes(self.described, "") + (f": {self.check}" if self.check or '"' in self.described else "")]


def _first_name(words: Tokens, scope: Scope) -> str | None:
    typed = "" if is_quoted(words.peek()) else fold(words.peek())
    return next((name for name in scope.names if typed in (fold(name), *name_parts(name)) and words.peek(1)), None)


def _prep(play: Play[Any], intent: Prep) -> None:
    if intent.is_bare and _names_a_thing(play, Tokens(intent.note)):
        doubt = f"{quote_value(intent.note)} would be only a note; without `prep` before it, it is a command"
        scope_of(play).doubt(doubt, intent.note, (f"prep {intent.note}", intent.note))
    play.tell("T1", play.actor, f" prepares: {intent.note}" if intent.note else " prepares")


def _names_a_thing(play: Play[Any], words: Tokens) -> bool:
    """Return whether a verb is followed by something that a prep can take: `drop rope` is, and `take cover` is not."""
    words.skip()
    words.take(_ARTICLES)
    sources = (source for one in _preps(rules_of(play)) for source in one.completions)
    things = [thing for source in sources for thing in (source(play) if callable(source) else source)]
    return any(begins(one, words.peek()) or fold(words.peek()) in name_parts(one) for one in things)


def _next(play: Play[Any], _: Intent) -> None:
    require_turns(play.fight)
    require_someone_up(play)
    if play.fight.ended:
        play.require(False, "The fight has ended")
        play.emit(Ended(False))
    pass_turn(play)


def _try(play: Play[Any], intent: Try) -> None:
    play.tell("T7", play.actor, f" tries: {intent.described}")
    if check := check_command(rules_of(play)):
        Line(check, OwnWords(intent.check)).run(play)


TRY = Command(
    "try TEXT [: CHECK]",
    "Describe anything else that they try. The app asks for the check, unless one follows a colon",
    _try,
    acted=True,
    key="i",
    label="improvise",
    prompts="text",
    read=Try.read,
    secrecy="allowed",
)
PREP = Command(
    "prep [TEXT]", "Do something small", _prep, (), True, "prep", "p", "prep", prompts="text", read=Prep.read
)
NEXT = Command(
    "next",
    "End the turn",
    _next,
    key="n",
    label="next",
    offered=lambda play: not play.fight.ended,
    read=Intent.read,
    not_in_effects=NO_TURN_FROM_AN_EFFECT,
)
