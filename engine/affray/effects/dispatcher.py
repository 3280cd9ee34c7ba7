"""The one dispatcher, which decides when each special, condition and event acts, and on whom (E1, E2, E5)."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from affray.base import limits
from affray.battlefield.grid import Point
from affray.effects import aiming, checks, triggers, uses
from affray.effects.meaning import meaning_of, needs_a_target
from affray.effects.resolver import Resolver, damage_to, remind
from affray.effects.runners import Runners
from affray.effects.triggers import Trigger
from affray.fight import conditions, odds
from affray.fight.blows import new_blow, present_blow
from affray.fight.context import THE_RULES, Blow, RunningEffect
from affray.fight.effect import Effect
from affray.fight.effect_text import status_of
from affray.fight.events import EffectUsed, Event, TurnBegan
from affray.fight.numbering import renumber
from affray.fight.order import bring_in
from affray.fight.places import position
from affray.fight.play import Fighter, Play
from affray.fight.questions import Asking, Odds
from affray.fight.state import Condition, Fight
from affray.ruleset.targets import likeness

Someone = Fighter[Any]
_MOST_KINDS_OF_TARGET = 6
_TOO_MUCH = "Effects have done as much as one action may, so the rest of them were not played"


class _Watch(Struct):
    """How far the present action has been searched for things that set effects off, and what it may still spend."""

    events: list[Event]
    searched: int
    fight: Fight
    measured: int
    lines_left: int = limits.LINES_IN_AN_ACTION
    bytes_left: int = limits.BYTES_IN_AN_ACTION
    has_overrun: bool = False


class Dispatcher:
    def __init__(self, play: Play[Any], runners: Runners) -> None:
        self._play, self.runners = play, runners
        self._watch: _Watch | None = None
        self._chain: list[tuple[object, ...]] = []
        """The effects that are running, each set off by the one before it."""
        self._resolver = Resolver(play, self._may_go_on)
        self.resolve = self._resolver.resolve

    def extend_to(self, other: Play[Any]) -> None:
        """Let another play, such as a trial's, run effects too."""
        other.effects = Dispatcher(other, self.runners)

    # What the rules of a turn and of a move call.

    def watch(self, run: Callable[[], object], /) -> None:
        """Run a part of an action, and then the effects that it sets off."""
        play, outer = self._play, self._watch
        if not play.fight.has_effects:
            run()
            return
        # Odds try the rule with a list of events of their own, so they get a watch of their own.
        if outer is not None and outer.events is play.events:
            self._react()
        else:
            self._watch = _Watch(play.events, len(play.events), play.fight, len(play.events))
        try:
            run()
            self._react()
        finally:
            self._watch = outer

    def start_round(self) -> None:
        play = self._play
        everyone = (play.fighters[who] for who in play.fight.order)
        arriving = [one for one in everyone if 0 < one.combatant.arrives <= play.fight.round]
        if arriving or (play.fight.events and triggers.of_round(play.fight)):
            # Durations and newcomers' places must be counted from the start of the round, and not from the last turn.
            play.emit(TurnBegan(None))
            for fighter in arriving:
                bring_in(fighter)
            renumber(play)
            with play.within(asking=Asking(between_turns=True)):
                self.fire(triggers.of_round(play.fight))

    def start_turn(self, fighter: Someone, /) -> None:
        if due := triggers.of_combatant(fighter, "turn start"):
            self.fire(due)
        has_specials = fighter.combatant.specials or fighter.combatant.items
        if has_specials and fighter.state == "up" and not odds.is_finding_odds(self._play):
            uses.recharge(fighter)

    def end_turn(self, fighter: Someone, /) -> None:
        if due := triggers.of_combatant(fighter, "turn end"):
            with self._play.within(asking=Asking(between_turns=True)):
                self.fire(due)

    def stop_on(self, mover: Someone, path: Sequence[Point], /) -> Point | None:
        return triggers.first_trap(mover, path)

    # Running an effect.

    def fire(self, due: Sequence[Trigger]) -> None:
        """Have each effect act, followed by whatever it sets off. The odds of a turn leave out the turns after it."""
        for trigger in () if odds.is_finding_odds(self._play) else due:
            self.watch(partial(self._fire, trigger))

    def act(self, name: str, bearer: Someone, run: Callable[[], object]) -> None:
        """Run a special that its bearer has chosen to use."""
        with self._running(
            RunningEffect(name, bearer, {"self": [bearer]}), (bearer.id, name, True), present_blow(self._play)
        ):
            run()

    def odds(self, effect: Effect, bearer: Someone, targets: Sequence[Someone]) -> Odds:
        """Return the odds for each of the targets, averaged. Counting them together would take too long for a list."""
        kinds: list[tuple[object, Odds]] = []
        for target in targets:
            alike = likeness(bearer, target)
            known = next((found for like, found in kinds if like == alike), None)
            if known is None and len({id(found) for _, found in kinds}) >= _MOST_KINDS_OF_TARGET:
                continue
            kinds.append(
                (alike, known or odds.odds_to_show(self._play, partial(self.try_out, effect, bearer, [target])))
            )
        return odds.averaged([found for _, found in kinds]) if kinds else Odds(None)

    def try_out(self, effect: Effect, bearer: Someone, targets: Sequence[Someone]) -> None:
        """Run a special for its odds, without paying for it."""
        self.watch(partial(self.act, effect.name, bearer, partial(self.resolve, effect, bearer, targets)))

    @contextlib.contextmanager
    def _running(self, running: RunningEffect, identity: tuple[object, ...], blow: Blow | None) -> Iterator[None]:
        """An effect sees the whole fight, even when a player's action has set it off."""
        self._chain.append(identity)
        try:
            with self._play.within(effect=running, unseen=frozenset(), by_a_player=False, forced=False, blow=blow):
                yield
                self._react()
        finally:
            self._chain.pop()

    def _react(self) -> None:
        play, watch = self._play, self._watch
        if watch is None or watch.events is not play.events or watch.searched >= len(play.events):
            return
        before, first, events = watch.fight, watch.searched, play.events[watch.searched :]
        watch.fight, watch.searched = play.fight, len(play.events)
        if not triggers.may_set_off(play, events):
            return
        due = triggers.of_hits(play, events)
        # The odds of an action count what follows its hits, and not what others do about it.
        if not odds.is_finding_odds(play):
            due += triggers.of_changes(play, before, events)
        elif not self._chain and not any(_may_do_damage(trigger.effect, play) for trigger in due):
            # Their dice would multiply the paths, and change no figure.
            return
        blow = play.context.blow or (None if play.context.has_earlier_rules else Blow(before, first))
        for trigger in due:
            if blow and trigger.effect.when == "hurt":
                if trigger.identity in blow.set_off:
                    continue
                blow.set_off.add(trigger.identity)
            score, start = play.scored, len(play.events)
            self._fire(trigger, blow if trigger.effect.when == "hit" else None)
            play.scored = score
            if score and score.unit == "damage" and trigger.effect.when == "hit":
                further = damage_to(play, trigger.about or (), start)
                play.scored = replace(score, amount=(score.amount or 0) + further)

    def _fire(self, trigger: Trigger, blow: Blow | None = None) -> None:
        """Have the effect act, as part of that blow or else as one of its own."""
        play, bearer, effect = self._play, trigger.bearer, self._as_it_now_is(trigger)
        if effect is None or trigger.identity in self._chain or not self._may_go_on():
            return
        is_secret = trigger.condition.secret if trigger.condition else False
        running = RunningEffect(
            effect.name, bearer, {"self": [bearer]} if bearer else {}, is_secret, effect.renumberings
        )
        asking = Asking(
            is_secret or self._follows_an_unseen_hit(trigger), play.context.asking.between_turns, is_set_off=True
        )
        with (
            play.within(cause=THE_RULES, asking=asking, secret=False),
            self._running(running, trigger.identity, blow or new_blow(play)),
        ):
            if effect.lines or effect.has_test:
                with self._resolver.reporting(effect.name):
                    self._act_unless_idle(trigger, effect)
            if trigger.condition and bearer and effect.ends:
                with self._resolver.reporting(effect.ends):
                    self._try_to_end(trigger, bearer)

    def _follows_an_unseen_hit(self, trigger: Trigger) -> bool:
        bearer, about = trigger.bearer, trigger.about
        return bool(
            bearer and about and trigger.effect.when == "hit" and self._resolver.hidden_from(bearer, about) == about
        )

    def _as_it_now_is(self, trigger: Trigger) -> Effect | None:
        """Return the effect, unless something that came before it has spent it, ended it or felled its bearer."""
        bearer, effect = trigger.bearer, trigger.effect
        if bearer is None:
            effect = self._play.fight.events[trigger.place]
        elif (bearer.state != "up" and effect.when != "falls") or bearer.id not in self._play.fight.present:
            return None
        elif trigger.condition:
            return effect if self._held(trigger, bearer) else None
        elif effect not in bearer.combatant.effects:
            return None
        return effect if effect.is_ready else None

    @staticmethod
    def _held(trigger: Trigger, bearer: Someone) -> Condition | None:
        place = trigger.condition and trigger.condition.definition
        return next((one for one in bearer.combatant.conditions if one.definition == place), None)

    def _act_unless_idle(self, trigger: Trigger, effect: Effect) -> None:
        """A combatant's effect that finds nothing to do leaves no trace, so that regeneration does not nag."""
        play, bearer = self._play, trigger.bearer
        if bearer is None:
            play.emit(EffectUsed(trigger.place, None, effect.used + 1))
            play.tell("E5", f"Event: {effect.name}", tone="note", secret=True)
            self.resolve(effect, None, self._targets(trigger, effect))
            return
        # A wait for the GM to choose a foe's targets would tell of an effect that has not yet acted.
        with play.within(
            asking=replace(
                play.context.asking, secret=play.context.asking.secret or effect.secret or not bearer.is_hero
            )
        ):
            targets = self._targets(trigger, effect)
        fight, start = play.fight, len(play.events)
        is_unseen = self._follows_an_unseen_hit(trigger)
        if trigger.condition:
            secret = trigger.condition.secret or is_unseen
            play.tell("E2", bearer, f"'s condition acts: {trigger.condition.name}", tone="note", secret=secret)
        else:
            working = status_of(uses.spend(bearer, effect))
            acts = f"'s {effect.name} takes effect"
            seen = [one for one in targets if one is not bearer and not one.is_secret]
            play.tell(
                "E1",
                bearer,
                acts,
                *((" on ", seen) if seen else ()),
                working=working,
                tone="note",
                secret=effect.secret or is_unseen,
            )
        if not self.resolve(effect, bearer, targets, told_from=start):
            del play.events[start:]
            play.rewind(fight)

    def _targets(self, trigger: Trigger, effect: Effect) -> list[Someone]:
        play, bearer, about = self._play, trigger.bearer, trigger.about
        found: Sequence[Someone]
        if bearer and (on_map := aiming.area_on_map(effect, bearer)):
            # E8: a burst centers on its bearer. A cone or a line points at whoever set it off.
            toward = position(about[0]) if about and on_map.area.shape != "burst" else None
            found = on_map.caught(toward or on_map.user)
        elif bearer and effect.area:
            found = aiming.ask_who_is_caught(effect, bearer)
        elif effect.targets:
            found = aiming.named_targets(play, effect, bearer)
        elif bearer and not needs_a_target(effect, bearer):
            # With nobody else to resist it, the bearer does.
            found = [bearer]
        elif about is not None:
            found = aiming.within_range(effect, bearer, about)
        elif bearer:
            found = [aiming.ask_target(effect, bearer, partial(self.odds, effect, bearer))]
        else:
            found = []
        return aiming.in_order(play, [one for one in found if one.state != "dead" or effect.when == "falls"])

    def _try_to_end(self, trigger: Trigger, bearer: Someone) -> None:
        play, held = self._play, self._held(trigger, bearer)
        if held is None or bearer.state != "up":
            return
        with checks.in_secret(play) if held.secret else contextlib.nullcontext():
            play.tell("E2", bearer, f" tries to shake off the condition {held.name}", tone="note")
            has_passed = checks.passes(bearer, trigger.effect.ends)
        if has_passed and held in bearer.combatant.conditions:
            conditions.end(bearer, held, "E2")

    def _may_go_on(self) -> bool:
        """Count one more line, and return whether the action is still within its limits."""
        play, watch = self._play, self._watch
        if watch is None:
            return True
        watch.lines_left -= 1
        if play.narrating:
            watch.bytes_left -= len(msgspec.json.encode(play.events[watch.measured :]))
            watch.measured = len(play.events)
        if watch.lines_left >= 0 and watch.bytes_left >= 0 and len(self._chain) <= limits.CHAIN_DEPTH:
            return True
        if not watch.has_overrun:
            watch.has_overrun = True
            remind(play, _TOO_MUCH)
        return False


def _may_do_damage(effect: Effect, play: Play[Any]) -> bool:
    return effect.weapon is not None or not {"", "harm", "kill"}.isdisjoint(meaning_of(effect, play).lines.does)


def dispatcher_of(play: Play[Any]) -> Dispatcher:
    assert isinstance(play.effects, Dispatcher), "a command is run only by a Play that has a dispatcher"
    return play.effects
