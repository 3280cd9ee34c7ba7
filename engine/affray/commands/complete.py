"""Completes a half-typed command or answer."""

import re
from collections.abc import Iterable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from affray.base import limits
from affray.base.text import fold, quoted
from affray.commands.lines import head_of
from affray.commands.reading import reading_of
from affray.commands.registry import all_commands
from affray.commands.wording import plain_line
from affray.fight.play import Play
from affray.fight.questions import Choice, Question
from affray.language.tokens import QUOTED
from affray.ruleset.command import names
from affray.ruleset.guard import RuleSetFailed
from affray.ruleset.rule_set import rules_of

_ARGUMENT = re.compile(rf"(?:{QUOTED}|[^\s,]+)(?: [0-9]+\b)?(?! ?,)(?= |$)")
_BEFORE_A_COMMAND = re.compile(r"secret |at round \+?[0-9]+: ", re.IGNORECASE)
_COMMANDS_DURING_A_QUESTION = ("back", "cancel", "undo", "redo", "dice", "force")


class Completion(Struct, frozen=True):
    start: int
    """The position in the text from which a chosen word replaces it."""
    words: tuple[str, ...]
    usage: str = ""
    reading: str = ""
    """How the whole line would be read, if it is understood."""
    marked: tuple[int, int] | None = None
    """Where a word stands that is not understood."""


def complete(play: Play[Any], question: Question | None, text: str) -> Completion:
    """Where a word is not understood, the only completion is the nearest line that would be. The play is used up."""
    found = _complete(play, question, text)
    if question or not text.strip() or len(text) > limits.COMMAND_LENGTH:
        return found
    reading = reading_of(text, play)
    is_being_typed = reading.marked and reading.marked[1] == len(text) and found.words
    if reading.offer and not is_being_typed:
        found = Completion(0, (reading.offer,), found.usage)
    return replace(found, reading=reading.text, marked=reading.marked)


def _complete(play: Play[Any], question: Question | None, text: str) -> Completion:
    if text.lower().startswith("odds "):
        inner = _complete(play, None, text[len("odds ") :])
        return Completion(inner.start + len("odds "), inner.words, inner.usage)
    if question is None and not play.by_a_player and (outer := _BEFORE_A_COMMAND.match(text)):
        inner = _complete(play, None, text[outer.end() :])
        return Completion(inner.start + outer.end(), inner.words, inner.usage)
    if question is not None and not text.lower().startswith("dice "):
        start = len("force ") if text.lower().startswith("force ") else 0
        return Completion(start, _starting_with(_answers(question, forced=bool(start)), text[start:]))
    start = _start_of_last_word(text)
    before = head_of(plain_line(text[:start].lstrip(), play), rules_of(play))
    commands = all_commands(rules_of(play))
    usage = ""
    known: Iterable[str] = ()
    if not before.verb and before.actor is not None:
        known = (verb for verb, command in commands.items() if command.acted)
    elif not before.verb:
        known = (*commands, *(f"{name}:" for name in names(play)))
    elif command := before.command:
        usage = command.usage
        if command.completions:
            given = len(_ARGUMENT.findall(before.rest))
            source = command.completions[min(given, len(command.completions) - 1)]
            try:
                known = source(play) if callable(source) else source
            except RuleSetFailed as failure:
                usage = str(failure)
    return Completion(start, _starting_with(known, text[start:]), usage)


def _start_of_last_word(text: str) -> int:
    if text.count('"') % 2:
        return text.rindex('"')
    return max(text.rfind(separator) for separator in ' ,:"') + 1


def _answers(question: Question, forced: bool) -> list[str]:
    if not isinstance(question, Choice):
        return ["roll", *_COMMANDS_DURING_A_QUESTION]
    options = [option for option in question.options if bool(option.barred) == forced]
    targets = [quoted(option.label) for option in options if option.is_target and not option.group]
    return [*targets, *(option.answer for option in options), *(() if forced else _COMMANDS_DURING_A_QUESTION)]


def _starting_with(known: Iterable[str], typed: str) -> tuple[str, ...]:
    return tuple(word for word in dict.fromkeys(known) if fold(word).startswith(fold(typed)))
