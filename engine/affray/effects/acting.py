"""Plays one effect that has been set off: finds whether it is still due, and on whom it acts."""

import contextlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from affray.battlefield.grid import Point
from affray.effects import aiming, checks, ifs, triggers, uses, zones
from affray.effects.meaning import needs_a_target
from affray.effects.resolver import Resolver
from affray.effects.triggers import Trigger
from affray.fight import conditions
from affray.fight.effect import Effect
from affray.fight.events import EffectUsed
from affray.fight.places import position
from affray.fight.play import Fighter, Play
from affray.fight.questions import Odds
from affray.fight.state import Condition

Someone = Fighter[Any]


class Acting:
    def __init__(
        self, play: Play[Any], resolver: Resolver, odds_of: Callable[[Effect, Someone, Sequence[Someone]], Odds]
    ) -> None:
        self._play, self._resolver, self._odds = play, resolver, odds_of

    def act(self, trigger: Trigger, effect: Effect) -> None:
        bearer = trigger.bearer
        if effect.lines or effect.has_test or effect.lasts or (trigger.moment and effect.modifiers):
            with self._resolver.reporting(effect.name):
                self._act_unless_idle(trigger, effect)
        if trigger.condition and bearer and effect.ends:
            with self._resolver.reporting(effect.ends):
                self._try_to_end(trigger, bearer)

    def follows_an_unseen_hit(self, trigger: Trigger) -> bool:
        bearer, about = trigger.bearer, trigger.about
        return bool(
            bearer and about and trigger.effect.when == "hit" and self._resolver.hidden_from(bearer, about) == about
        )

    def as_it_now_is(self, trigger: Trigger) -> Effect | None:
        """Return the effect, unless something that came before it has spent it, ended it or felled its bearer."""
        bearer, effect = trigger.bearer, trigger.effect
        if trigger.zone:
            is_there = any(one.number == trigger.zone.number for one in self._play.fight.zones)
            return (
                effect
                if is_there and all(zones.would_act_on(trigger.zone, one) for one in trigger.about or ())
                else None
            )
        if bearer is None:
            effect = self._play.fight.events[trigger.place]
            # X6: those whose fall set it off may have brought themselves back.
            if trigger.is_for_a_fall and not triggers.have_fallen(self._play, effect, trigger.about or ()):
                return None
        elif (bearer.state != "up" and effect.when != "falls") or bearer.id not in self._play.fight.present:
            return None
        elif trigger.condition:
            return effect if self._held(trigger, bearer) else None
        elif trigger.moment:
            return effect
        elif effect not in bearer.combatant.effects or not self._ifs_hold(trigger, bearer):
            return None
        return effect if effect.is_ready else None

    @staticmethod
    def _ifs_hold(trigger: Trigger, bearer: Someone) -> bool:
        """Those of a special on a `hit` have been tested for each target."""
        effect = trigger.effect
        return effect.when == "hit" or ifs.all_hold(
            effect, bearer, next(iter(trigger.about or ()), None), trigger.occasion
        )

    @staticmethod
    def _held(trigger: Trigger, bearer: Someone) -> Condition | None:
        place = trigger.condition and trigger.condition.definition
        return next((one for one in bearer.combatant.conditions if one.definition == place), None)

    def _act_unless_idle(self, trigger: Trigger, effect: Effect) -> None:
        """A combatant's effect that finds nothing to do leaves no trace, so that regeneration does not nag."""
        play, bearer = self._play, trigger.bearer
        if trigger.zone and trigger.about:
            (who,) = trigger.about
            who.mark(zones.mark_of(trigger.zone))
            play.tell("P6", who, f" is in the zone {effect.name}", tone="note", secret=effect.secret or who.is_secret)
            with play.within(asking=replace(play.context.asking, secret=who.is_secret)):
                self._resolver.resolve(effect, bearer, [who])
            return
        if bearer is None:
            play.emit(EffectUsed(trigger.place, None, effect.used + 1))
            play.tell("E5", f"Event: {effect.name}", tone="note", secret=True)
            self._resolver.resolve(effect, None, self._targets(trigger, effect))
            return
        # A wait for the GM to choose a foe's targets would tell of an effect that has not yet acted.
        with play.within(
            asking=replace(
                play.context.asking, secret=play.context.asking.secret or effect.secret or not bearer.is_hero
            )
        ):
            targets = self._targets(trigger, effect)
        fight, start = play.fight, len(play.events)
        is_unseen = self.follows_an_unseen_hit(trigger)
        if trigger.condition:
            secret = trigger.condition.secret or is_unseen
            play.tell("E2", bearer, f"'s condition acts: {trigger.condition.name}", tone="note", secret=secret)
        else:
            ifs.note_use(effect, bearer)
            working = uses.spend_and_describe(bearer, effect)
            acts = f" uses {effect.name}" if effect.is_offered else f"'s {effect.name} takes effect"
            seen = [one for one in targets if one is not bearer and not one.is_secret]
            play.tell(
                "X1" if effect.is_offered else "E1",
                bearer,
                acts,
                *((" on ", seen) if seen else ()),
                working=working,
                tone="note",
                secret=effect.secret or is_unseen,
            )
        on_map = aiming.area_on_map(effect, bearer) if effect.lasts else None
        zones.leave(effect, bearer, on_map.squares(self._aim_of(on_map, trigger)) if on_map else None, targets)
        if is_lent := bool(trigger.moment and effect.modifiers):
            conditions.give(bearer, Condition(effect.name, effect.modifiers, quiet=True, secret=effect.secret))
        if not self._resolver.resolve(effect, bearer, targets, told_from=start) and not (effect.lasts or is_lent):
            del play.events[start:]
            play.rewind(fight)

    def _targets(self, trigger: Trigger, effect: Effect) -> list[Someone]:
        play, bearer, about = self._play, trigger.bearer, trigger.about
        is_for_the_fallen = effect.when == "falls" or "target is down" in effect.only_if
        found: Sequence[Someone]
        if bearer and (on_map := aiming.area_on_map(effect, bearer)):
            found = on_map.caught(self._aim_of(on_map, trigger))
        elif bearer and effect.area:
            found = aiming.ask_who_is_caught(effect, bearer)
        elif effect.targets:
            found = aiming.named_targets(play, effect, bearer)
        elif bearer and not needs_a_target(effect, bearer):
            # With nobody else to resist it, the bearer does.
            found = [bearer]
        elif about is not None:
            near = aiming.within_range(effect, bearer, about)
            found = [one for one in near if not bearer or ifs.may_affect(effect, bearer, one)]
        elif bearer:
            found = [aiming.ask_target(effect, bearer, partial(self._odds, effect, bearer))]
        else:
            found = []
        return aiming.in_order(play, [one for one in found if one.state != "dead" or is_for_the_fallen])

    @staticmethod
    def _aim_of(on_map: aiming.AreaOnMap, trigger: Trigger) -> Point | None:
        return on_map.toward(position(trigger.about[0]) if trigger.about else None)

    def _try_to_end(self, trigger: Trigger, bearer: Someone) -> None:
        play, held = self._play, self._held(trigger, bearer)
        if held is None or bearer.state != "up":
            return
        with checks.in_secret(play) if held.secret else contextlib.nullcontext():
            play.tell("E2", bearer, f" tries to shake off the condition {held.name}", tone="note")
            with play.within(against=checks.against(trigger.effect, [held.name])):
                has_passed = checks.passes(bearer, trigger.effect.ends)
        worse = "" if has_passed else trigger.effect.worsens
        if (has_passed or worse) and held in bearer.combatant.conditions:
            conditions.end(bearer, held, "E2")
        if worse:
            place = conditions.definition_for(play, Condition(worse))
            conditions.give(bearer, Condition(worse, definition=place, secret=held.secret), "E2")
