"""E9: an attack with all that its hit sets off, or one effect with all of its lines, is one blow to each target.

A blow is only a starting point. Comparing the present with the fight as the blow began tells whether it has already
felled someone. So odds, which run a rule many times, have nothing to reset, and a plug-in has nothing to call.
"""

from collections.abc import Sequence
from typing import Any

from affray.fight.context import Blow
from affray.fight.events import Doubled, Event, Hit
from affray.fight.play import Fighter, Play


def new_blow(play: Play[Any]) -> Blow | None:
    return None if play.context.has_earlier_rules else Blow(play.fight, len(play.events))


def present_blow(play: Play[Any]) -> Blow | None:
    """Return the blow that is under way, or else a new one."""
    return play.context.blow or new_blow(play)


def has_done_its_worst(target: Fighter[Any]) -> bool:
    """Return whether the present blow has felled them, or has harmed them where they lay. If so, log that it stops."""
    play = target.play
    if play.context.blow is None or target.state != "down":
        return False
    known = play.context.blow.before.combatants
    was = known[target.id] if target.id < len(known) else None
    if was and was.state == "down" and not play.rules.health_rules.is_nearer_death(was.sheet, target.sheet):
        return False
    play.tell("E9", target, " is down, and the same blow does no more")
    return True


def note_critical(attacker: Fighter[Any]) -> None:
    """Say that the attacker's latest hit doubles dice."""
    play = attacker.play
    hit = [one.who for one in _so_far(play) if type(one) is Hit and one.source == attacker.id]
    if hit and not is_critical(play.fighters[hit[-1]]):
        play.emit(Doubled(hit[-1]))


def is_critical(target: Fighter[Any]) -> bool:
    """Return whether the present blow hit them with a critical that doubles dice."""
    return Doubled(target.id) in _so_far(target.play)


def _so_far(play: Play[Any]) -> Sequence[Event]:
    return play.events[play.context.blow.start :] if play.context.blow else ()
