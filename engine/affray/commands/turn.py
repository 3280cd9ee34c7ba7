"""Commands that carry a turn along."""

from typing import Any

from affray.commands.command import Command
from affray.commands.words import Words
from affray.fight.events import Ended
from affray.fight.play import Play
from affray.fight.turns import pass_turn, require_someone_up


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


MOVE = Command("move [TEXT]", "Move, and note where", _move, (), True, "move", "m", "move", wants_text=True)
PREP = Command("prep [TEXT]", "Do something small", _prep, (), True, "prep", "p", "prep", wants_text=True)
NEXT = Command("next", "End the turn", _next, key="n", label="next turn")
