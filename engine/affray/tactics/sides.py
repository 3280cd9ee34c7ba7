"""Who is on each side, as one side sees it."""

from msgspec import Struct

from affray.effects.reinforcements import are_enemies_coming
from affray.ruleset.rule_set import rules_of
from affray.tactics.extra_threats import ExtraThreat, ExtraThreats
from affray.tactics.trials import Someone
from affray.tactics.worth import is_rank_and_file


class Sides(Struct):
    allies: list[Someone]
    enemies: list[Someone]
    """Those who are up, in sight, and not hidden."""
    fallen: list[Someone]
    """The allies who are down, and worth tending."""
    helpless: list[Someone]
    """The enemies who are down, and are to be finished off."""
    faces_heroes: bool = False
    extras: dict[int, ExtraThreat] = {}
    """What else the fall of an enemy would end, by their id."""


def is_opposed(me: Someone) -> bool:
    """Return whether any enemy is up or still to come, whether or not they are in sight."""
    fight, side = me.play.fight, me.combatant.side
    everyone = map(fight.combatants.__getitem__, fight.order)
    return any(one.side != side and one.state == "up" for one in everyone) or are_enemies_coming(me.play, side)


def sides_of(me: Someone, ruthless: bool, extras: ExtraThreats) -> Sides:
    play, side = me.play, me.combatant.side
    seen = Sides([], [], [], [])
    for who in play.fight.order:
        other = play.fighters[who]
        known = other.combatant
        if known.side != side:
            if other.state == "up":
                if not known.hidden and me.sees(other):
                    seen.enemies.append(other)
                    seen.faces_heroes |= known.hero
            elif ruthless and known.hero and other.state == "down" and me.sees(other):
                seen.helpless.append(other)
        elif other.state == "up":
            seen.allies.append(other)
        elif other.state == "down" and _is_worth_tending(other):
            seen.fallen.append(other)
    if seen.allies and seen.enemies:
        seen.extras = extras.of(seen.allies, seen.enemies)
    return seen


def _is_worth_tending(who: Someone) -> bool:
    return not is_rank_and_file(who) and rules_of(who.play).tactics.is_worth_tending(who)
