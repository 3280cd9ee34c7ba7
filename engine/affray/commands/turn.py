"""What anyone can do under any rule set: move, prep, roll, and end the turn."""

import re
from typing import Any

from affray.commands.command import Command
from affray.commands.words import Words
from affray.encounter.values import Wrong
from affray.errors import Refused
from affray.fight.events import Ended
from affray.fight.notation import read_notation
from affray.fight.play import Play
from affray.fight.turns import pass_turn, require_someone_up
from affray.text import number


def _move(play: Play[Any], words: Words) -> None:
    note = words.rest()
    play.tell("T1", play.actor, f" moves: {note}" if note else " moves")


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


def _roll(play: Play[Any], words: Words) -> None:
    typed = words.rest()
    if not re.search("d", typed, re.IGNORECASE):
        raise Refused("No dice are being asked for. `roll 3d6+2` rolls freely, and `dice typed` makes the app ask")
    try:
        notation = read_notation(typed)
    except Wrong as wrong:
        raise Refused(f"The roll {wrong}") from None
    who = play.actor
    total, working = notation.read(who.roll("", f"{who.name} rolls {notation.text}", *notation.dice))
    play.tell("", who, f" rolls {notation.text}", working=working, result=f"total {number(total)}")


ROLL = Command(
    "roll [FACE...] | roll DICE",
    "Answer a question for dice, or with no faces let the app roll; with none open, roll such as `4d6kh3`",
    _roll,
    (("3d6+2", "4d6kh3", "5d10>=8", "2d(6-1)"), ()),
    acted=True,
    needs_up=False,
)
MOVE = Command("move [TEXT]", "Move, and note where", _move, (), True, "move", "m", "move", prompts="text")
PREP = Command("prep [TEXT]", "Do something small", _prep, (), True, "prep", "p", "prep", prompts="text")
NEXT = Command("next", "End the turn", _next, key="n", label="next turn", offered=lambda play: not play.fight.ended)
