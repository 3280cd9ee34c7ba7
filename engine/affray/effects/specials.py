"""The specials that a combatant can `use`, whether a file wrote them or the game did."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from affray.base.text import join_words
from affray.battlefield.grid import Point
from affray.effects import aiming, ifs, uses, zones
from affray.effects.aims import likeliest_targets
from affray.effects.dispatcher import dispatcher_of
from affray.effects.meaning import is_helpful, meaning_of, needs_a_target
from affray.fight.effect import Effect
from affray.fight.effect_text import status_of, what_it_does
from affray.fight.health import can_be_healed
from affray.fight.items import count_in
from affray.fight.play import Fighter
from affray.fight.questions import Odds
from affray.language.words import Words
from affray.ruleset.rule_set import rules_of
from affray.ruleset.special import Special

Someone = Fighter[Any]


def specials_of(who: Someone) -> list[Special[Any]]:
    """Return the game's own first. A player is not offered a secret one, and of equal items only one is listed."""
    written: dict[str, Special[Any]] = {}
    for effect in sorted(who.combatant.effects, key=lambda effect: not effect.is_ready):
        if effect.when == "use" and not (effect.secret and who.play.by_a_player):
            written.setdefault(effect.name, WrittenSpecial(effect))
    in_order = dict.fromkeys(effect.name for effect in who.combatant.effects if effect.name in written)
    return [*rules_of(who.play).specials_of(who), *(written[name] for name in in_order)]


class WrittenSpecial(Special[Any]):
    def __init__(self, effect: Effect) -> None:
        self.effect, self.name, self.step = effect, effect.name, effect.takes
        self.odds_are = aiming.EACH if effect.area or effect.targets not in ("", "self") else "hit"
        self._zone: list[Point] | None = None

    def describe(self, who: Someone) -> str:
        carried = sum(count_in(item) for item in who.combatant.items if item.special == self.effect)
        status = status_of(self.effect) or (f"{carried} carried" if carried else "")
        return ", ".join(filter(None, (status, what_it_does(self.effect, for_gm=not who.play.by_a_player))))

    def problem(self, who: Someone) -> str:
        effect, left = self.effect, who.combatant.left_in(self.effect.pool)
        if effect.is_ready and effect.when == "use" and not ifs.all_hold(effect, who, None):
            return f"{self.name} works only if {join_words(effect.only_if, 'and')}"
        if effect.is_ready:
            return (
                ""
                if left >= effect.cost
                else f"{self.name} costs {effect.cost} {effect.pool}, and {who.name} has {left}"
            )
        return f"{self.name} has no uses left" if self.effect.is_charged else f"{self.name} has not recharged"

    def caution(self, who: Someone) -> str:
        if not self.effect.is_ready:
            return "no uses left" if self.effect.is_charged else "not recharged"
        if not who.combatant.can_use(self.effect):
            return f"not enough {self.effect.pool}"
        if self.problem(who):
            return "not now"
        if self.effect.sustained and who.combatant.sustains:
            return f"ends {who.combatant.sustains}"
        if self._heals_nobody(who, [one for one in who.play.everyone() if one.is_ally_of(who)]):
            return "no ally is hurt" if needs_a_target(self.effect, who) else "unhurt"
        is_aimed = needs_a_target(self.effect, who) and not is_helpful(self.effect, who)
        return "no enemy in reach" if is_aimed and not likeliest_targets(self.effect, who) else ""

    def _heals_nobody(self, who: Someone, targets: Sequence[Someone]) -> bool:
        """The hidden are left out, since the answer would tell a player of them."""
        lines = meaning_of(self.effect, who.play, who).lines
        if set(lines.does) != {"heal"} or lines.names_others:
            return False
        healed = [one for one in targets if needs_a_target(self.effect, who) and one.id not in who.play.context.unseen]
        healed += [who] * lines.names_self
        return not any(map(can_be_healed, healed))

    def odds(self, who: Someone) -> Odds:
        targets = likeliest_targets(self.effect, who)
        return self._odds_against(who, targets if needs_a_target(self.effect, who) else targets or [who])

    def _odds_against(self, who: Someone, targets: Sequence[Someone]) -> Odds:
        return dispatcher_of(who.play).odds(self.effect, who, targets)

    def aim(self, who: Someone, words: Words) -> Sequence[Someone]:
        targets, self._zone = aiming.aim_special(self.effect, who, words, partial(self._odds_against, who))
        return targets

    def pay(self, who: Someone, targets: Sequence[Someone]) -> None:
        ifs.note_use(self.effect, who)
        working = uses.spend_and_describe(who, self.effect)
        seen = [one for one in targets if not (one.is_secret or (one is who and not self.effect.area))]
        on = (" on ", seen) if seen else ()
        if who.play.narrating and self._heals_nobody(who, targets):
            who.play.warn(f"Nobody there is hurt, so {self.name} heals nothing; `undo` takes it back")
        who.play.tell("E4", who, f" uses {self.name}", *on, working=working, secret=self.effect.secret)

    def resolve(self, who: Someone, targets: Sequence[Someone]) -> None:
        zones.leave(self.effect, who, self._zone, targets)
        dispatcher_of(who.play).resolve(self.effect, who, targets)
