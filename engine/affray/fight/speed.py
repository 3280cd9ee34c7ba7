"""P5: how far someone can move, with what their conditions do to it."""

from typing import Any

from affray.fight.effect import SPEED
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
