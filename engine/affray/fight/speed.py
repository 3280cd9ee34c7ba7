"""P5: how far someone can move, with what their conditions do to it."""

from typing import Any

from affray.fight.effect import SPEED
from affray.fight.events import Walked
from affray.fight.play import Fighter


def speed_of(who: Fighter[Any], flying: bool = False) -> int:
    """Return their run or their flight, in squares. Numbers are added before it is halved."""
    one = who.combatant
    speed = (one.fly_speed if flying or one.aloft else 0) or one.speed
    if not (held := who.in_force()):
        return speed
    changes = [modifier for condition in held for modifier in condition.modifiers if modifier.rolls == SPEED]
    words = {modifier.word for modifier in changes}
    speed = max(speed + sum(modifier.amount for modifier in changes), 0)
    return 0 if "0" in words else speed // 2 if "half" in words else speed


def counts_movement(who: Fighter[Any]) -> bool:
    """F1: return whether this is their own free turn, whose movement is added up."""
    play = who.play
    is_their_turn = play.fight.turn == who.id and play.context.actor is None and not play.fight.ended
    return play.rules.has_free_turns and is_their_turn and not play.context.effect


def movement_left(who: Fighter[Any], flying: bool = False, dashes: bool = False) -> int:
    """Return it in half squares."""
    whole = 2 * speed_of(who, flying) * (1 + dashes)
    return max(whole - who.play.fight.walked, 0) if whole and counts_movement(who) else whole


def spend_movement(who: Fighter[Any], half_squares: int) -> None:
    if half_squares and counts_movement(who):
        who.play.emit(Walked(half_squares))


def has_not_moved(who: Fighter[Any]) -> bool:
    return who.play.fight.walked <= 0
