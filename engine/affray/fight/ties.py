"""P4, P7, X5: what lasts only while someone keeps it up: a grab, a sustained special, and staying aloft."""

from typing import Any

from affray.base.text import fold
from affray.fight import conditions
from affray.fight.places import is_within
from affray.fight.play import Fighter, Play
from affray.fight.state import TIES, Condition

Someone = Fighter[Any]


def end_broken_ties(play: Play[Any]) -> None:
    present = play.fight.present
    for who in play.fighters:
        one, is_up = who.combatant, who.state == "up" and who.id in present
        if one.aloft and (not is_up or play.rules.cannot_fly(who)):
            who.update(aloft=False)
            play.tell("P7", who, " comes down", tone="note", secret=who.state == "out")
        if one.sustains and not is_able(who):
            let_go(who)
        elif one.sustains and not play.in_effect and not _has_left_anything(who):
            who.update(sustains="")
        for held in one.conditions:
            if held.held_by is not None and not _still_holds(play.fighters[held.held_by], who, held):
                conditions.end(who, held, "P4")


def grab_on(who: Someone) -> Condition | None:
    """Return the first of their conditions that `escape` can end."""
    return next((one for one in who.combatant.conditions if one.held_by is not None or one.escape), None)


def held_by(grabber: Someone) -> list[tuple[Someone, Condition]]:
    """Return each condition that their grabs give, with its bearer."""
    everyone = grabber.play.present() if TIES in grabber.play.fight.features else ()
    return [(one, held) for one in everyone for held in one.combatant.conditions if held.held_by == grabber.id]


def is_free_for(grabber: Someone, weapon: str, target: Someone) -> bool:
    """P4: a weapon that holds as many as it can is of use only against them."""
    held = {one: it.grip.limit for one, it in held_by(grabber) if it.grip and fold(it.grip.weapon) == fold(weapon)}
    return target in held or not 0 < max(held.values(), default=0) <= len(held)


def _still_holds(grabber: Someone, held: Someone, condition: Condition) -> bool:
    is_near = is_within(grabber, held, max(grabber.combatant.reach, condition.grip.reach if condition.grip else 0))
    return is_able(grabber) and held.state in ("up", "down") and is_near


def is_able(who: Someone) -> bool:
    """F5: among the standard conditions, one that takes turns away also breaks a hold, and stills an aura."""
    is_stopped = who.play.rules.has_standard_conditions and conditions.stopping_condition(who)
    return who.state == "up" and who.id in who.play.fight.present and not is_stopped


def _has_left_anything(user: Someone) -> bool:
    fight = user.play.fight
    return any(zone.bearer == user.id and zone.effect.sustained for zone in fight.zones) or any(
        held.sustained_by == user.id for one in fight.combatants for held in one.conditions
    )


def let_go(user: Someone) -> None:
    """End the conditions and the zones that they sustain."""
    play = user.play
    user.update(sustains="")
    for who in play.fighters:
        for held in who.combatant.conditions:
            if held.sustained_by == user.id:
                conditions.end(who, held, "X5")
    for zone in play.fight.zones:
        if zone.bearer == user.id and zone.effect.sustained:
            conditions.end_zone(play, zone, "X5")
