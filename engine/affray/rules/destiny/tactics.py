"""How the autopilot fights under `destiny`."""

from collections.abc import Hashable
from functools import partial

from affray.fight.odds import estimate, kept
from affray.fight.places import ANY_DISTANCE
from affray.fight.play import Play
from affray.rules.destiny.attack import is_armed_for_range, usual_manner
from affray.rules.destiny.checks import aid_pool, tend
from affray.rules.destiny.pools import USUAL
from affray.rules.destiny.sheet import Character, Sheet
from affray.ruleset.tactics import Tactics, named

_WAKES: dict[Hashable, float] = {}


class DestinyTactics(Tactics[Sheet]):
    summary = "Only those with ranged gear shoot, and nobody surprises. Destiny is spent only to stay standing."
    attacks_repeat = True

    def reach(self, me: Character) -> int:
        return ANY_DISTANCE if is_armed_for_range(me) else 1

    def health(self, who: Character) -> int:
        return who.sheet.health

    def attack(self, me: Character, target: Character) -> str:
        shoots = me.sheet.traits and usual_manner(me, target) == "ranged"
        return f"attack {named(target)} ranged" if shoots else f"attack {named(target)}"

    def wakes(self, me: Character, fallen: Character) -> float:
        dice = aid_pool(me, USUAL).dice
        if dice not in _WAKES:
            kept(_WAKES, dice, float(estimate(me.play, partial(tend, me, fallen, USUAL)).hit or 0))
        return _WAKES[dice]

    def react(self, play: Play[Sheet], heroes_too: bool) -> str:
        for effect in play.fight.shared.latest.effects if play.fight.shared else ():
            if effect.state_after != effect.state_before and effect.who in play.fight.order:
                who = play.fighters[effect.who]
                if who.sheet.destiny and who.state == effect.state_after and (heroes_too or not who.combatant.hero):
                    return f"destiny {named(who)}"
        return ""
