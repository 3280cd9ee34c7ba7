"""P5: how far someone can move, with what their conditions do to it."""

from typing import Any

from affray.fight.effect import SPEED
from affray.fight.events import Walked
from affray.fight.play import Fighter


def speed_of(who: Fighter[Any], flying: bool = False) -> int:
    """Return their run or their flight, in squares. Numbers are added before it is halved."""
    speed, cost = _speed_and_cost(who, flying)
    return speed // cost


def _speed_and_cost(who: Fighter[Any], flying: bool) -> tuple[int, int]:
    """Half speed makes each square cost 2, so that a turn's movement adds up if it begins or ends midway."""
    one = who.combatant
    speed = (one.fly_speed if flying or one.aloft else 0) or one.speed
    if not (held := who.in_force()):
        return speed, 1
    changes = [modifier for condition in held for modifier in condition.modifiers if modifier.rolls == SPEED]
    words = {modifier.word for modifier in changes}
    return 0 if "0" in words else max(speed + sum(modifier.amount for modifier in changes), 0), 1 + ("half" in words)


def counts_movement(who: Fighter[Any]) -> bool:
    """F1: return whether this is their own free turn, whose movement is added up."""
    play = who.play
    is_their_turn = play.fight.turn == who.id and play.context.actor is None and not play.fight.ended
    return play.rules.has_free_turns and is_their_turn and not play.context.effect


def movement_left(who: Fighter[Any], flying: bool = False, dashes: bool = False) -> int:
    """Return it in half squares."""
    speed, cost = _speed_and_cost(who, flying)
    walked = who.play.fight.walked if speed and counts_movement(who) else 0
    return max(2 * speed * (1 + dashes) - walked, 0) // cost


def spend_movement(who: Fighter[Any], half_squares: int) -> None:
    if half_squares and counts_movement(who):
        who.play.emit(Walked(half_squares * _speed_and_cost(who, flying=False)[1]))


def has_not_moved(who: Fighter[Any]) -> bool:
    return who.play.fight.walked <= 0
