"""Whether a fight goes on, when the enemies who are left have not yet come."""

from affray.effects.lines import verb_of
from affray.fight.state import Fight


def is_contested(fight: Fight) -> bool:
    sides = fight.sides_up()
    return len(sides) > 1 or (bool(sides) and are_enemies_coming(fight, sides.pop()))


def are_enemies_coming(fight: Fight, side: str) -> bool:
    """Whoever an event will `add` in a later round is taken for an enemy."""
    if not fight.has_effects:
        return False
    everyone = (fight.combatants[who] for who in fight.order)
    if any(one.arrives and one.side != side for one in everyone):
        return True
    timed = (one for one in fight.events if one.when in ("round", "every round") and one.uses and one.is_ready)
    return any(verb_of(line) == "add" for event in timed for line in event.lines)
