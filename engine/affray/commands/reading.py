"""Says how a line that is still being typed would be read."""

import contextlib
from typing import Any

from msgspec import Struct

from affray.base.errors import NotUnderstood, Refused
from affray.base.text import join_words
from affray.commands.dispatch import run_line
from affray.commands.lines import add_offer, place_of, read_line
from affray.commands.wording import doubt_a_name_as_verb, plain_line
from affray.fight.answers import Roller, TableAnswerer, Unanswered
from affray.fight.play import Play
from affray.language.intent import OwnWords
from affray.language.scope import scope_of
from affray.ruleset.action import Aimed
from affray.ruleset.line import Line


class Reading(Struct, frozen=True):
    text: str = ""
    """The line as it is understood, or nothing."""
    marked: tuple[int, int] | None = None
    """Where the word stands that is not understood."""
    offer: str = ""
    """The nearest line that would be."""


def reading_of(text: str, play: Play[Any]) -> Reading:
    """The play is used up, since a rule set's own words can only be read by starting to play them."""
    play.set_context(is_fresh=True)
    scope, plain = scope_of(play), plain_line(" ".join(text.split()), play)
    try:
        doubt_a_name_as_verb(plain, scope)
        line = read_line(plain, scope)
        said = f"{line}{_members(line, play)}"
        if isinstance(line.intent, OwnWords | Aimed) and not line.command.at_table:
            _start_to_play(plain, play)
    except NotUnderstood as refusal:
        add_offer(refusal, plain, scope)
        return Reading("", place_of(refusal.word, text), refusal.offer)
    except Refused:
        return Reading()
    return Reading("" if line.command.at_table else said)


def _members(line: Line, play: Play[Any]) -> str:
    """Say who is in the line's group, if it has one."""
    for selector in (line.actor, *line.intent.selectors()):
        if selector.left_out or any(part.by != "name" for part in selector.parts):
            with contextlib.suppress(Refused):
                return f" ({join_words((one.name for one in selector.all(play)), 'and', 4)})"
    return ""


def _start_to_play(text: str, play: Play[Any]) -> None:
    play.answerer = TableAnswerer((), None, Roller(0, 0, lambda _: False))
    try:
        run_line(play, text)
    except NotUnderstood:
        raise
    except (Unanswered, Refused):
        return
