"""X1: offers a combatant what they could do at a moment, if it could change anything.

`Attack`, `Check` and `harm` call `offer` with a `Moment`, and a move has a `Passage`. The question is an ordinary
`choose`, so typed dice, undo, resume and exact odds need nothing more. An effect is never offered while it is running,
and a zone acts once in a turn, so no chain loops.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from affray.effects import aiming, aims, ifs, uses
from affray.effects.meaning import is_helpful, meaning_of, needs_a_target
from affray.effects.triggers import Trigger
from affray.fight import odds
from affray.fight.conditions import forbids, stopping_condition
from affray.fight.context import THE_RULES, Moment
from affray.fight.effect import SPEED, Effect, Offering
from affray.fight.effect_text import status_of, what_it_does
from affray.fight.places import ANY_DISTANCE, out_of_reach, position
from affray.fight.play import Fighter, Play
from affray.fight.questions import Asking, Option

Someone = Fighter[Any]
_NEWS = {
    "would be hit": "{who} would be hit by {other}",
    "would be hurt": "{who} would take {harm} damage",
    "would fail": "{who} would fail the check",
    "enemy leaves": "{other} is leaving {who}'s reach",
    "enemy comes": "{other} comes into {who}'s reach",
    "after a turn": "{other}'s turn is over",
    "opens": "The door opens",
    "hit": "{who} has hit {other}",
    "hurt": "{who} is hurt",
    "half": "{who} is badly hurt",
    "falls": "{who} falls",
    "turn start": "{who}'s turn starts",
    "turn end": "{who}'s turn ends",
    "turn starts nearby": "{other}'s turn starts",
}


class Reply(Struct, frozen=True):
    """One thing that could be done at a moment."""

    name: str
    detail: str
    run: Callable[[], object]
    offer: Offering = ""
    set_offer: Callable[[Offering], object] | None = None
    is_secret: bool = False
    """Whether even its bearer's player must not learn of it."""
    is_known_to_all: bool = False
    effect: Effect | None = None


class Reactions:
    def __init__(
        self, play: Play[Any], act: Callable[[Trigger], object], is_running: Callable[[Trigger], bool]
    ) -> None:
        self._play, self._act, self._is_running, self._is_by_a_player = play, act, is_running, play.by_a_player
        self.is_worth_taking: Callable[[Someone, Moment, Effect | None, Someone | None], bool] | None = None
        """The autopilot's judgment, while it is playing."""

    def could_answer(self, bearer: Someone, when: str) -> bool:
        return any(one.when == when and self.is_able(bearer, one) for one in bearer.combatant.effects)

    def is_able(self, bearer: Someone, effect: Effect) -> bool:
        if not bearer.combatant.can_use(effect) or effect.offer == "never" or self._play.mode == "rehearsal":
            return False
        if self._is_by_a_player and (effect.secret or not bearer.is_hero) and odds.is_finding_odds(self._play):
            return False
        return has_a_reaction(bearer) if effect.step == "reaction" else effect.when == "falls" or _can_act(bearer)

    def offer(self, moment: Moment, bearer: Someone, other: Someone | None) -> bool:
        """Return whether they did anything."""
        effects = (one for one in bearer.combatant.effects if one.when == moment.when)
        return self.ask(moment, bearer, other, self.replies(moment, bearer, other, [*effects]))

    def replies(self, moment: Moment, bearer: Someone, other: Someone | None, effects: Sequence[Effect]) -> list[Reply]:
        found = []
        for effect in effects:
            is_its_kind = not effect.kinds or not set(moment.kinds).isdisjoint(effect.kinds)
            occasion = ifs.at_the_moment(self._play, moment, effect)
            if not (is_its_kind and self.is_able(bearer, effect) and ifs.all_hold(effect, bearer, other, occasion)):
                continue
            about = [other] if other else []
            trigger = _aimed(Trigger(effect, bearer, about, moment=moment, occasion=occasion), bearer, other)
            if trigger and not self._is_running(trigger) and self._could_matter(trigger, bearer, moment):
                found.append(self.reply_for(trigger, bearer, partial(self._take, trigger, moment)))
        return found

    def _take(self, trigger: Trigger, moment: Moment) -> None:
        moment.kinds = trigger.effect.kinds or moment.kinds
        self._act(trigger)

    def reply_for(self, trigger: Trigger, bearer: Someone, run: Callable[[], object]) -> Reply:
        effect = trigger.effect
        facts = status_of(effect), what_it_does(effect, for_gm=not bearer.is_hero, with_when=False)
        detail = ", ".join(filter(None, facts))
        set_offer = partial(uses.set_offer, bearer, effect.name)
        return Reply(effect.name, detail, run, effect.offer, set_offer, effect.secret, effect=effect)

    def _could_matter(self, trigger: Trigger, bearer: Someone, moment: Moment) -> bool:
        """A reaction that only gives modifiers is tried, to see whether they would turn the roll."""
        play, effect = self._play, trigger.effect
        lines = meaning_of(effect, play, bearer).lines.acting
        only_gives = (lines.each or effect.modifiers) and all(
            line.command.verb in ("condition", "status") for line in lines.each
        )
        if moment.matters is None or effect.has_test or not only_gives:
            return True
        had = {held for one in play.fight.combatants for held in one.conditions}
        with play.trial():
            has_rolled = odds.sample(play, partial(self._act, trigger))
            gained = [held for one in play.fight.combatants for held in one.conditions if held not in had]
            does_more = any(
                (defined := play.fight.definition_of(held)) and (defined.lines or defined.skips_turn) for held in gained
            )
            is_for_rolls = all(any(one.rolls != SPEED for one in held.modifiers) for held in gained)
            return has_rolled or does_more or not is_for_rolls or moment.matters()

    def ask(self, moment: Moment, bearer: Someone, other: Someone | None, replies: Sequence[Reply]) -> bool:
        """The GM is asked about a hero's secret ones apart. Return whether any was taken."""
        groups = ([one for one in replies if one.is_secret == is_secret] for is_secret in (True, False))
        for group in groups if bearer.is_hero else [replies]:
            if group and (chosen := self._choose(moment, bearer, other, group)):
                score = self._play.scored
                chosen.run()
                self._play.scored = score
                return True
        return False

    def _choose(self, moment: Moment, bearer: Someone, other: Someone | None, replies: Sequence[Reply]) -> Reply | None:
        play = self._play
        for one in replies:
            # Any wait in a player's own action would tell of a secret, so the GM must have said to ask.
            is_unknown = one.is_secret or bearer.is_secret
            if one.offer == "always" or (is_unknown and self._is_by_a_player and not one.offer):
                return one
        options: list[Option[tuple[Reply | None, Offering]]] = []
        for place, one in enumerate(replies, 1):
            key = str(place) if place < 10 else ""
            options.append(Option(one.name.lower(), (one, ""), one.name[0].upper() + one.name[1:], key, one.detail))
        options.append(Option("pass", (None, ""), "Pass", "p", aliases=("no", "none")))
        offers: tuple[Offering, ...] = ("always", "never")
        for one, offer in ((one, offer) for one in replies if one.set_offer for offer in offers if play.narrating):
            answer, detail = f"{offer} {one.name.lower()}", "with no question; `react` changes that"
            options.append(Option(answer, (one, offer), f"{offer.title()} {one.name}", "", detail, group="from now on"))
        # A player sees that their own action has stopped, so it waits openly, and they cannot play on past the GM.
        is_plain = all(one.is_known_to_all or (self._is_by_a_player and not one.is_secret) for one in replies)
        is_open = is_plain and not bearer.is_secret
        is_secret = not is_open and (not bearer.is_hero or replies[0].is_secret)
        asking = Asking(is_secret, play.context.asking.between_turns, is_set_off=True)
        with play.within(cause=THE_RULES, asking=asking, tape=None):
            judge = None if play.mode == "trial" else self.is_worth_taking
            worthwhile = (one.name.lower() for one in replies if not judge or judge(bearer, moment, one.effect, other))
            chosen, offer = bearer.choose("X1", _title(moment, bearer, other), options, next(worthwhile, "pass"))
        if chosen and chosen.set_offer and offer:
            chosen.set_offer(offer)
        return None if offer == "never" else chosen


def has_a_reaction(who: Someone) -> bool:
    is_spent = who.combatant.has_reacted or who.play.context.is_reacting
    return not is_spent and _can_act(who) and not (who.combatant.conditions and forbids(who, "reactions"))


def _can_act(who: Someone) -> bool:
    one = who.combatant
    return who.state == "up" and one.aware is not False and not (one.conditions and stopping_condition(who))


def _title(moment: Moment, bearer: Someone, other: Someone | None) -> str:
    if not bearer.play.narrating:
        return ""
    name = other.name if other and not (bearer.is_hero and other.is_secret) else "someone"
    harm = f"{sum(moment.amounts)} {' and '.join(filter(None, moment.kinds))}"
    news = _NEWS[moment.when].format(who=bearer.name, other=name, harm=harm.strip())
    return f"{news[0].upper()}{news[1:]}. Does {bearer.name} {'act' if moment.when == 'after a turn' else 'react'}?"


def _aimed(trigger: Trigger, bearer: Someone, other: Someone | None) -> Trigger | None:
    """Return the trigger with whom it is about, or None if its special would reach nobody."""
    effect, is_free_to_pick = trigger.effect, trigger.effect.when == "after a turn"
    if is_free_to_pick and not any(one.state == "up" and not one.is_ally_of(bearer) for one in bearer.play.everyone()):
        return None
    if not needs_a_target(effect, bearer) or (effect.targets and not effect.area):
        return trigger
    if on_map := aiming.area_on_map(effect, bearer):
        helps = is_helpful(effect, bearer)
        for toward in (other, *(one for one, _ in on_map.placed if is_free_to_pick)):
            caught = on_map.caught(on_map.toward(position(toward) if toward else None))
            if any(
                one.state == "up" and one.is_ally_of(bearer) == helps and not one.combatant.hidden for one in caught
            ):
                return replace(trigger, about=[toward] if toward else [])
        return None
    if is_free_to_pick:
        targets = [one for aim in aims.of(effect, bearer, lambda _: False) for one in aim.targets]
        return trigger if other in targets else replace(trigger, about=None) if targets else None
    reach = effect.range or (ANY_DISTANCE if effect.weapon is None else 1)
    is_reached = other is not None and other is not bearer and not out_of_reach(bearer, other, reach)
    if is_reached or any(line.command.does == "restore" for line in meaning_of(effect, bearer.play).lines.each):
        return trigger if is_reached else replace(trigger, about=[])
    return None
