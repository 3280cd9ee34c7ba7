"""The one dispatcher, which decides when each special, condition and event acts (E1, E2, E5)."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from affray.base import limits
from affray.battlefield.board import Squares
from affray.battlefield.grid import Point
from affray.effects import interruptions, triggers, uses, zones
from affray.effects.acting import Acting
from affray.effects.meaning import meaning_of
from affray.effects.passage import Passage, passage_for
from affray.effects.reactions import Reactions, has_a_reaction
from affray.effects.resolver import Resolver, damage_to, remind
from affray.effects.runners import Runners
from affray.effects.standing import Standing
from affray.effects.triggers import Trigger
from affray.fight import odds
from affray.fight.blows import new_blow, present_blow
from affray.fight.context import THE_RULES, Blow, Moment, RunningEffect
from affray.fight.effect import Effect
from affray.fight.events import Event, TurnBegan
from affray.fight.numbering import renumber
from affray.fight.order import bring_in
from affray.fight.play import Fighter, Play
from affray.fight.questions import Asking, Odds
from affray.fight.state import TIES, Fight
from affray.fight.ties import end_broken_ties
from affray.language.selectors import SELF
from affray.ruleset.targets import likeness

Someone = Fighter[Any]
_MOST_KINDS_OF_TARGET = 6
_IN_THE_MIDDLE_OF_A_RULE = ("would be hit", "would be hurt", "would fail")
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
        self._acting = Acting(play, self._resolver, self.odds)
        self.reactions = Reactions(play, self._fire, lambda trigger: trigger.identity in self._chain)
        self.offer, self.could_answer = self.reactions.offer, self.reactions.could_answer
        self.standing_on = Standing(play).on
        self._untold: dict[Someone, Callable[[], object]] = {}
        """X6: each who has just fallen and may rise again, with what would log their fall."""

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
        if self._play.fight.zones:
            self.fire(triggers.of_zones(fighter))
        if "turn starts nearby" in self._play.fight.features:
            self.fire(triggers.of_those_near(fighter))
        if due := triggers.of_combatant(fighter, "turn start"):
            self.fire(due)
        has_specials = fighter.combatant.specials or fighter.combatant.items
        if has_specials and fighter.state == "up" and not odds.is_finding_odds(self._play):
            uses.recharge(fighter)

    def end_turn(self, fighter: Someone, /) -> None:
        if due := triggers.of_combatant(fighter, "turn end"):
            with self._play.within(asking=Asking(between_turns=True)):
                self.fire(due)
        if "after a turn" in self._play.fight.features and not odds.is_finding_odds(self._play):
            self._offer_after_the_turn_of(fighter)

    def _offer_after_the_turn_of(self, fighter: Someone) -> None:
        """The turn of someone unseen is not followed up, since that would give it away."""
        play = self._play
        with play.within(asking=Asking(between_turns=True), unseen=frozenset(), by_a_player=False):
            for one in () if fighter.combatant.hidden or play.fight.ended else play.everyone():
                if one is not fighter and one.combatant.effects and self.could_answer(one, "after a turn"):
                    self.watch(partial(self.offer, Moment("after a turn"), one, fighter))

    def stop_on(self, mover: Someone, path: Sequence[Point], /) -> Point | None:
        return triggers.first_trap(mover, path)

    def passage(self, mover: Someone, is_own_move: bool, /) -> Passage | None:
        if odds.is_finding_odds(self._play) or self._play.mode == "rehearsal":
            return None
        return passage_for(mover, is_own_move, self.reactions, self._react)

    def hazards_for(self, mover: Someone, /) -> Squares:
        return zones.hazards_for(mover) if self._play.fight.zones else 0

    def puts_off_telling(self, fallen: Someone, tell: Callable[[], object], /) -> bool:
        """X6: a fall is not logged until their own special has had its chance to bring them back."""
        for one in triggers.of_combatant(fallen, "falls") if self._watch else ():
            lines = meaning_of(one.effect, self._play, fallen).lines.each
            if any(line.command.does in ("heal", "restore") and line.names(SELF) for line in lines):
                self._untold[fallen] = tell
        return fallen in self._untold

    # Running an effect.

    def fire(self, due: Sequence[Trigger]) -> None:
        """Have each effect act, followed by whatever it sets off. The odds of a turn leave out the turns after it."""
        for trigger in () if odds.is_finding_odds(self._play) else due:
            self.watch(partial(self._fire, trigger))

    def act(self, name: str, bearer: Someone | None, run: Callable[[], object]) -> None:
        """Run a special that its bearer has chosen to use. With no bearer, it is one of the rules' own effects."""
        running = RunningEffect(name, bearer, {"self": [bearer]} if bearer else {})
        with self._running(running, (bearer and bearer.id, name, True), present_blow(self._play)):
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
            with (
                self._play.within(effect=running, unseen=frozenset(), by_a_player=False, forced=False, blow=blow),
                self._play.within(exchange=None, against=(), tape=None, kind_of_harm=""),
            ):
                yield
                # What a reaction in the middle of a rule sets off must wait until that rule is over.
                if not (running.moment and running.moment.when in _IN_THE_MIDDLE_OF_A_RULE):
                    self._react()
        finally:
            self._chain.pop()

    def _react(self) -> None:
        play, watch = self._play, self._watch
        if watch is None or watch.events is not play.events or watch.searched >= len(play.events):
            return
        before, first, events = watch.fight, watch.searched, play.events[watch.searched :]
        watch.fight, watch.searched = play.fight, len(play.events)
        triggers.note_what_is_stopped(play, events)
        if triggers.may_set_off(play, events):
            self._follow_up(before, first, events)
        if TIES in play.fight.features:
            end_broken_ties(play)

    def _follow_up(self, before: Fight, first: int, events: Sequence[Event]) -> None:
        play, untold = self._play, self._untold
        self._untold = {}
        due = triggers.of_hits(play, events)
        # The odds of an action count what follows its hits, and not what others do about it.
        if not odds.is_finding_odds(play):
            due += triggers.of_changes(play, before, events)
        elif not self._chain and not any(_may_do_damage(trigger.effect, play) for trigger in due):
            # Their dice would multiply the paths, and change no figure.
            return
        blow = play.context.blow or (None if play.context.has_earlier_rules else Blow(before, first))
        for found in due:
            # One rider may ask about what an earlier one has done.
            if (trigger := triggers.as_set_off(found, play.events[blow.start if blow else first :])) is None:
                continue
            if trigger.bearer is None:
                _tell_of_falls(untold)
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
        _tell_of_falls(untold)
        for square, opener in () if odds.is_finding_odds(play) else triggers.doors_opened(play, before, events):
            for one in [play.fighters[who] for who in play.fight.order]:
                if one.combatant.readied and one.combatant.readied.when == f"{square} opens" and has_a_reaction(one):
                    self.reactions.ask(Moment("opens"), one, opener, [interruptions.readied_action(one, opener)])
                    self._react()

    def _fire(self, trigger: Trigger, blow: Blow | None = None) -> None:
        """Have the effect act, as part of that blow or else as one of its own."""
        play, bearer, effect = self._play, trigger.bearer, self._acting.as_it_now_is(trigger)
        if effect is None or trigger.identity in self._chain or not self._may_go_on():
            return
        trigger = replace(trigger, effect=effect)
        if bearer and not trigger.zone and effect.name in bearer.combatant.stopped:
            bearer.update(stopped=tuple(one for one in bearer.combatant.stopped if one != effect.name))
            play.tell("X6", bearer, f"'s {effect.name} is stopped this time", tone="note", secret=not bearer.is_hero)
        elif bearer and effect.is_offered and not (trigger.moment or trigger.zone):
            reply = self.reactions.reply_for(trigger, bearer, partial(self._run, trigger, blow))
            if self.reactions.is_able(bearer, effect):
                self.reactions.ask(Moment(effect.when), bearer, next(iter(trigger.about or ()), None), [reply])
        else:
            self._run(trigger, blow)

    def _run(self, trigger: Trigger, blow: Blow | None) -> None:
        play, bearer, effect = self._play, trigger.bearer, trigger.effect
        if bearer and effect.is_offered and not trigger.zone:
            # Its owner may have just said that it is always to be used.
            effect = next(
                (one for one in bearer.combatant.effects if replace(one, offer=effect.offer) == effect), effect
            )
        is_secret = trigger.condition.secret if trigger.condition else False
        names = {"self": [bearer]} if bearer else {}
        running = RunningEffect(effect.name, bearer, names, is_secret, effect.renumberings, moment=trigger.moment)
        running.harm, running.kind = trigger.occasion.harm, trigger.occasion.kind
        is_reacting = play.context.is_reacting or (effect.step == "reaction" and not trigger.zone)
        asking = Asking(
            is_secret or self._acting.follows_an_unseen_hit(trigger), play.context.asking.between_turns, is_set_off=True
        )
        with (
            play.within(cause=THE_RULES, asking=asking, secret=False, is_reacting=is_reacting),
            self._running(running, trigger.identity, blow or new_blow(play)),
        ):
            self._acting.act(trigger, effect)

    def _may_go_on(self) -> bool:
        """Count one more line, and return whether the action is still within its limits."""
        play, watch = self._play, self._watch
        if watch is None or watch.events is not play.events:
            # Each path through the dice has events of its own, and its work is counted by the odds.
            return len(self._chain) <= limits.CHAIN_DEPTH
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


def _tell_of_falls(untold: dict[Someone, Callable[[], object]]) -> None:
    for fallen, tell in untold.items():
        if fallen.state != "up":
            tell()
    untold.clear()


def _may_do_damage(effect: Effect, play: Play[Any]) -> bool:
    return effect.weapon is not None or not {"", "harm", "kill"}.isdisjoint(meaning_of(effect, play).lines.does)


def dispatcher_of(play: Play[Any]) -> Dispatcher:
    assert isinstance(play.effects, Dispatcher), "a command is run only by a Play that has a dispatcher"
    return play.effects
