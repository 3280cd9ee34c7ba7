"""Which enemies matter most to a combatant, beyond the harm that each does and can take."""

from collections.abc import Sequence

from affray.fight.temperament import answers_to, quarries
from affray.tactics.exposure import Exposure, never_closes_in
from affray.tactics.footwork import Footwork
from affray.tactics.outlook import Outlook
from affray.tactics.ratings import rating_of
from affray.tactics.scales import Standing, most_urgent, standings_of
from affray.tactics.stakes import raise_stakes
from affray.tactics.trials import Someone

_FOR_SHOOTING = 1.2
"""On a map, shots count for this many times their harm, since whoever shoots loses no turns in getting about."""
_FOR_THE_IDLE = 0.2
"""The share of their urgency that an enemy keeps, if they can reach nobody and will not come."""
_WHILE_COMING = 0.45
"""The same, if they are coming but can reach nobody in their next turn."""
_FOR_THE_TIMID = 0.05
"""The same, if they keep their distance and cannot shoot."""
_WORTH_A_JOURNEY = 2
"""An enemy who is this many times as urgent as any other, for what their fall would end, is gone after."""


def weighed_enemies(me: Someone, outlook: Outlook, footwork: Footwork | None) -> list[Standing]:
    enemies = standings_of(outlook.enemies, me)
    for one in enemies if footwork else ():
        if (times := _FOR_SHOOTING * one.deals.shooting / one.threat) > 1:
            one.urgency *= times
            one.weight *= times
    if outlook.stakes:
        raise_stakes(enemies, outlook.stakes, outlook.allies)
    if footwork and enemies[1:] and (footwork.exposure.kept_off or enemies[0].takes.shooting):
        shares = [_share_of_threat(footwork.exposure, one, me) for one in enemies]
        most = max(shares)
        for one, share in zip(enemies, shares, strict=True):
            if share < most:
                share = one.stake + (1 - one.stake) * share / most
                one.urgency *= share
                one.weight *= share
    return enemies


def _share_of_threat(exposure: Exposure, enemy: Standing, me: Someone) -> float:
    if exposure.is_idle(enemy.who):
        return _FOR_THE_TIMID if never_closes_in(enemy.who, me) else _FOR_THE_IDLE
    if not (enemy.takes.shooting and exposure.is_still_coming(enemy.who)):
        return 1
    # Someone who can shoot on the way is a threat already.
    return max(_WHILE_COMING, enemy.deals.shooting / (enemy.deals.harm + 1e-9))


def enemies_to_approach(footwork: Footwork) -> Sequence[Someone]:
    """The idle are left for last, unless no other enemy can be got at."""
    exposure, enemies = footwork.exposure, footwork.enemies
    if not exposure.kept_off:
        return enemies
    active = [one for one in enemies if not exposure.is_idle(one)]
    return [one for one in active if footwork.can_ever_reach(one, rating_of(footwork.me, one).reach)] or enemies


def quarry_by_temperament(me: Someone, enemies: list[Someone]) -> Someone | None:
    names = quarries(me.combatant.temperament)
    return next((one for name in names for one in enemies if answers_to(name, one.name, one.combatant.kind)), None)


def enemy_worth_a_journey(enemies: list[Standing], footwork: Footwork) -> Someone | None:
    enemy = most_urgent(enemies)
    if enemy.weight >= _WORTH_A_JOURNEY and footwork.must_go_to(enemy.who, enemy.takes.reach):
        return enemy.who
    return None
