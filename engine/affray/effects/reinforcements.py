"""Whether a fight goes on, when the enemies who are left have not yet come."""

from typing import Any

from affray.effects.meaning import meaning_of
from affray.fight.play import Play


def is_contested(play: Play[Any]) -> bool:
    sides = play.fight.sides_up()
    return len(sides) > 1 or (bool(sides) and are_enemies_coming(play, sides.pop()))


def are_enemies_coming(play: Play[Any], side: str) -> bool:
    """Whoever an event will `add` in a later round is taken for an enemy."""
    fight = play.fight
    if not fight.has_effects:
        return False
    for who in fight.order:
        if (one := fight.combatants[who]).arrives and one.side != side:
            return True
    timed = (one for one in fight.events if one.when in ("round", "every round") and one.uses and one.is_ready)
    return any("summon" in meaning_of(event, play).lines.does for event in timed)
