"""Which enemies matter most to a combatant, beyond the harm that each does and can take."""

from affray.fight.temperament import answers_to, quarries
from affray.tactics.footwork import Footwork
from affray.tactics.outlook import Outlook
from affray.tactics.ratings import Someone
from affray.tactics.scales import Standing, most_urgent, standings_of
from affray.tactics.stakes import raise_stakes

_FOR_THE_IDLE = 0.2
"""An enemy who can reach nobody is this much less urgent."""
_WORTH_A_JOURNEY = 2
"""An enemy who is this many times as urgent as any other, for what their fall would end, is gone after."""


def weighed_enemies(me: Someone, outlook: Outlook, footwork: Footwork | None) -> list[Standing]:
    enemies = standings_of(outlook.enemies, me)
    if outlook.stakes:
        raise_stakes(enemies, outlook.stakes, outlook.allies)
    if footwork and footwork.has_enemies_kept_off:
        idle = [one for one in enemies if footwork.is_idle(one.who)]
        for one in idle if len(idle) < len(enemies) else ():
            share = one.stake + (1 - one.stake) * _FOR_THE_IDLE
            one.urgency *= share
            one.weight *= share
    return enemies


def quarry_by_temperament(me: Someone, enemies: list[Someone]) -> Someone | None:
    names = quarries(me.combatant.temperament)
    return next((one for name in names for one in enemies if answers_to(name, one.name, one.combatant.kind)), None)


def enemy_worth_a_journey(enemies: list[Standing], footwork: Footwork) -> Someone | None:
    enemy = most_urgent(enemies)
    if enemy.weight >= _WORTH_A_JOURNEY and footwork.must_go_to(enemy.who, enemy.takes.reach):
        return enemy.who
    return None
