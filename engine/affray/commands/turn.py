"""What anyone can do under any rule set: prep, improvise, roll, and end the turn."""

import re
from typing import Any

from affray.commands.command import Command
from affray.commands.words import Words
from affray.encounter.notation import read_notation
from affray.encounter.values import Wrong
from affray.errors import Refused
from affray.fight.events import Ended
from affray.fight.play import Play
from affray.fight.turns import pass_turn, require_someone_up
from affray.text import number


def _prep(play: Play[Any], words: Words) -> None:
    note = words.rest()
    play.tell("T1", play.actor, f" prepares: {note}" if note else " prepares")


def _next(play: Play[Any], words: Words) -> None:
    words.finish()
    require_someone_up(play)
    if play.fight.ended:
        play.require(False, "The fight has ended")
        play.emit(Ended(False))
    pass_turn(play)


def _try(play: Play[Any], words: Words) -> None:
    described, colon, how = words.text().rpartition(":")
    described, how = (described, how) if colon else (how, "")
    if not described.strip():
        raise words.refusal("Say what they try")
    play.tell("T7", play.actor, f" tries: {described.strip()}")
    if check := next((command for command in play.rules.commands if command.verb == "check"), None):
        check.run(play, Words(how.strip(), check.usage))


def _roll(play: Play[Any], words: Words) -> None:
    # What follows the dice, such as `fire damage`, says what they are for.
    typed, _, label = re.sub(r" (?=[^\W\d]{2})(?!k[hl]|d[hl])", "\n", words.rest(), count=1).partition("\n")
    if not re.search("d", typed, re.IGNORECASE):
        raise Refused("No dice are being asked for. `roll 3d6+2` rolls freely, and `dice typed` makes the app ask")
    try:
        notation = read_notation(typed)
    except Wrong as wrong:
        raise Refused(f"The roll {wrong}") from None
    who = play.actor
    total, working = notation.read(
        who.roll("", f"{who.name} rolls {notation.text}", *notation.dice, sees=notation.seen)
    )
    play.score(None, total, "total")
    play.tell("", who, f" rolls {notation.text} {label}".rstrip(), working=working, result=f"total {number(total)}")


ROLL = Command(
    "roll [FACE...] | roll DICE",
    "Answer a question for dice, or with no faces let the app roll; with none open, roll such as `4d6kh3`",
    _roll,
    (("3d6+2", "4d6kh3", "5d10>=8", "2d(6-1)"), ()),
    acted=True,
    needs_up=False,
    anytime=True,
)
TRY = Command(
    "try TEXT [: CHECK]",
    "Something else: describe it, then give what `check` takes after a colon, or be asked",
    _try,
    acted=True,
    key="i",
    label="improvise",
    prompts="text",
)
PREP = Command("prep [TEXT]", "Do something small", _prep, (), True, "prep", "p", "prep", prompts="text")
NEXT = Command("next", "End the turn", _next, key="n", label="next", offered=lambda play: not play.fight.ended)
