"""The commands that anyone can use under any rule set: `prep`, `try` and `next`."""

import re
from typing import Any

from affray.base.errors import Refused
from affray.base.text import quote_value
from affray.fight.events import Ended
from affray.fight.play import Play
from affray.fight.turns import NO_TURNS_IN_CAMP, pass_turn, require_someone_up
from affray.language.words import QUOTED, Words
from affray.ruleset.command import Command
from affray.ruleset.leftovers import point_out, reads_as_prep_command, rest_as_text
from affray.ruleset.rule_set import check_command, rules_of

_COLON = re.compile(rf"(?<!\w)(?:{QUOTED})|:")
_CHECK_WORDS = ("dc", "need", "vs")


def _prep(play: Play[Any], words: Words) -> None:
    if reads_as_prep_command(play, words, rules_of(play).commands):
        play.warn(f"{quote_value(words.peek_rest())} is only a note here; without `prep` before it, it is a command")
    note = rest_as_text(play, words, "the note", names=False)
    play.tell("T1", play.actor, f" prepares: {note}" if note else " prepares")


def _next(play: Play[Any], words: Words) -> None:
    words.finish()
    if play.fight.in_camp:
        raise Refused(NO_TURNS_IN_CAMP)
    require_someone_up(play)
    if play.fight.ended:
        play.require(False, "The fight has ended")
        play.emit(Ended(False))
    pass_turn(play)


def _try(play: Play[Any], words: Words) -> None:
    typed = words.text()
    colons = [found.start() for found in _COLON.finditer(typed) if found[0] == ":"]
    described, how = (typed[: colons[-1]], typed[colons[-1] + 1 :]) if colons else (typed, "")
    if not described.strip():
        raise words.refusal("Say what they try")
    point_out(play, described, "the description (a check goes after a colon)", keywords=_CHECK_WORDS, names=False)
    play.tell("T7", play.actor, f" tries: {described.strip()}")
    if check := check_command(rules_of(play)):
        check.run(play, Words(how.strip(), check.usage))
    elif how.strip():
        play.warn(f"These rules have no `check`, so {quote_value(how)} is not used")


TRY = Command(
    "try TEXT [: CHECK]",
    "Improvise: describe the action, and after a colon give what `check` takes, or the app asks",
    _try,
    acted=True,
    key="i",
    label="improvise",
    prompts="text",
)
PREP = Command("prep [TEXT]", "Do something small", _prep, (), True, "prep", "p", "prep", prompts="text")
NEXT = Command("next", "End the turn", _next, key="n", label="next", offered=lambda play: not play.fight.ended)
