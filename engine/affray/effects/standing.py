"""Finds the modifiers that specials which act `always` give, to their bearers or as auras."""

from collections.abc import Sequence
from typing import Any

from affray.effects import aiming, ifs
from affray.fight.effect import Effect
from affray.fight.places import is_within
from affray.fight.play import Fighter, Play
from affray.fight.state import Condition
from affray.fight.ties import is_able

Someone = Fighter[Any]


class Standing:
    def __init__(self, play: Play[Any]) -> None:
        self._play = play
        self._moment: object = None
        self._found: dict[int, Sequence[Condition]] = {}

    def on(self, who: Someone) -> Sequence[Condition]:
        """Odds ask this many times of one moment, so the answers for the latest are kept."""
        play = self._play
        moment = play.fight, play.context.exchange, play.context.against
        if moment != self._moment:
            self._moment, self._found = moment, {}
        if who.id not in self._found:
            self._found[who.id] = self._find(who)
        return self._found[who.id]

    def _find(self, who: Someone) -> Sequence[Condition]:
        play, exchange = self._play, self._play.context.exchange
        other, occasion = None, ifs.Occasion(ifs.facts_of_the_roll(play))
        if exchange and exchange.attacker == who.id:
            other = play.fighters[exchange.targets[0]]
        elif exchange and who.id in exchange.targets:
            other = play.fighters[exchange.attacker]
        # Two auras of one name do not add up, as two conditions of one name do not.
        found: dict[str, Condition] = {}
        for bearer in (play.fighters[one] for one in play.fight.present):
            for effect in bearer.combatant.effects:
                if effect.when != "always" or effect.name in found or not _reaches(effect, bearer, who):
                    continue
                if ifs.all_hold(effect, bearer, other, occasion):
                    is_secret = effect.secret or (bearer is not who and bearer.is_secret)
                    found[effect.name] = Condition(effect.name, effect.modifiers, secret=is_secret)
        return tuple(found.values())


def _reaches(effect: Effect, bearer: Someone, who: Someone) -> bool:
    if effect.area is None:
        return bearer is who
    if not (is_within(bearer, who, effect.area.size) and is_able(bearer)):
        return False
    return who in aiming.named_targets(who.play, effect, bearer) if effect.targets else bearer is not who
