"""Health: harm, healing, falling and waking, which follow the same steps in every game."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Generic, TypeVar

from msgspec import Struct

from affray.fight.awareness import alert
from affray.fight.blows import has_done_its_worst
from affray.fight.context import Moment
from affray.fight.events import Harmed, Healed, Tone
from affray.fight.play import Fighter, Play
from affray.fight.state import State

S = TypeVar("S")
Parts = Sequence[tuple[int, str]]
HEALING, OPPORTUNITY_ATTACKS = "healing", "opportunity attacks"
"""These may be among someone's immunities."""


class Harm(Struct, Generic[S], frozen=True):
    source: Fighter[S] | None
    """None for a hazard, or for the GM's `damage`."""
    target: Fighter[S]
    amount: int
    kind: str = ""


class Health(Generic[S]):
    """How a game counts health. By default it is the points in one field of the sheet, and 0 is down."""

    field = "hp"
    max_field = "max_hp"
    label = "HP"
    harm_rule = fall_rule = heal_rule = "T3"
    further_harm_kills = False
    """Whether any harm kills someone who is already down."""
    warning_when_down = "a blow will kill {name}"

    def points(self, sheet: S) -> int:
        return getattr(sheet, self.field) or 0

    def maximum(self, sheet: S) -> int:
        return getattr(sheet, self.max_field) or 0

    def store(self, who: Fighter[S], points: int) -> None:
        who.change(**{self.field: points})

    def working(self, before: S, after: S) -> str:
        return f"{self.label} {self.points(before)} → {self.points(after)}"

    def harm_news(self, harm: Harm[S]) -> str:
        """Return the words after the target's name. With none, the line that says that they fall has the working."""
        return f" takes {harm.amount} {harm.kind} damage" if harm.kind else f" takes {harm.amount} damage"

    def heal_news(self, who: Fighter[S], before: S) -> str:
        """Like `harm_news`. With none, the line that says that they wake has the working."""
        if self.points(before) >= self.maximum(before):
            return " is unhurt"
        return f" heals {self.points(who.sheet) - self.points(before)}"

    def state_at_zero(self, who: Fighter[S]) -> State:
        return "down"

    def kinds(self, play: Play[S]) -> Sequence[str]:
        """Return the kinds of harm that the GM's `damage` may name."""
        return ()

    def other_harm(self, before: S, after: S) -> int:
        """Return how much harm went somewhere other than health between two sheets, which the recap also counts."""
        return 0

    def after_change(self, who: Fighter[S], before: S, was: State) -> None:
        """Called once a change of health has been logged, with the sheet and the state from before it."""

    def after_blow(self, who: Fighter[S], before: S, parts: Parts) -> None:
        """Called once all of a blow's harm has been taken, with the sheet from before it."""

    def is_nearer_death(self, before: S, after: S) -> bool:
        """Return whether harm has told on someone who was already down. One blow does that only once."""
        return not self.further_harm_kills and before != after

    def take(self, harm: Harm[S]) -> int:
        """Apply harm to someone who is not dead. Return the damage that the recap should count."""
        who, before, was = harm.target, harm.target.sheet, harm.target.state
        points = self.points(before)
        if self.further_harm_kills and (was == "down" or not points):
            if has_done_its_worst(who):
                return 0
            who.become("dead")
            who.play.tell(self.fall_rule, who, " dies of a further wound", tone="grave")
            self.after_change(who, before, was)
            return 0
        self.store(who, max(points - harm.amount, 0))
        news = self.harm_news(harm) if who.play.narrating else ""
        working = self._tell(who, before, self.harm_rule, news, "bad" if harm.amount else "")
        self.settle(who, before, working)
        return harm.amount if points else 0

    def restore(self, who: Fighter[S], amount: int) -> None:
        """Heal someone who is not dead, up to their maximum. Any healing wakes them."""
        before, was = who.sheet, who.state
        points = self.points(before)
        self.store(who, max(min(points + amount, self.maximum(before)), points))
        working = self._tell(who, before, self.heal_rule, self.heal_news(who, before), "good")
        if amount and was == "down":
            self.wake(who, working)
        self.after_change(who, before, was)

    def settle(self, who: Fighter[S], before: S, working: str = "") -> None:
        """Make them fall or wake, if the change from the sheet `before` calls for it."""
        was, had, has = who.state, self.points(before), self.points(who.sheet)
        if not has and (was == "up" or (was == "out" and had)):
            who.become(self.state_at_zero(who))
            news = " dies" if who.state == "dead" else " falls unconscious"
            play = who.play
            tell = partial(play.tell, self.fall_rule, who, news, working=working, tone="grave")
            if play.narrating and not (play.effects and play.effects.puts_off_telling(who, tell)):
                tell()
        elif has and not had and was == "down":
            self.wake(who, working)
        self.after_change(who, before, was)

    def wake(self, who: Fighter[S], working: str = "") -> None:
        who.become("up")
        who.play.tell(self.heal_rule, who, " comes round", working=working, tone="good")

    def _tell(self, who: Fighter[S], before: S, rule: str, news: str, tone: Tone) -> str:
        """Log a change of health. Return its working if there was no news to show it with."""
        if not who.play.narrating:
            return ""
        working = self.working(before, who.sheet)
        if not news:
            return working
        who.play.tell(rule, who, news, working=working, tone=tone)
        return ""


def harm(target: Fighter[S], amount: int, source: Fighter[S] | None = None, kind: str = "") -> None:
    """Hurt someone who is not dead."""
    harm_in_parts(target, [(amount, kind or target.play.context.kind_of_harm)], source)


def harm_in_parts(target: Fighter[S], parts: Parts, source: Fighter[S] | None = None) -> None:
    """Hurt them with one blow, which has an amount of each kind. All harm goes through this function."""
    play = target.play
    if _is_past_harm(target):
        return
    if target.combatant.aware is False:
        alert(play, [target])
    if source is None and play.context.effect:
        source = play.context.effect.bearer
    if "would be hurt" in play.fight.features:
        parts = _after_reactions(target, parts, source)
    if parts[1:]:
        # What stops a special must be dealt even if another part would be enough to fell them.
        stops = {kind for one in target.combatant.effects for kind in one.stopped_by}
        parts = sorted(parts, key=lambda part: part[1] not in stops)
    before = target.sheet
    for place, (amount, kind) in enumerate(parts):
        if place and _is_past_harm(target):
            break
        if kind and kind in target.combatant.immune:
            play.tell("E7", target, f" is immune to {kind}")
        else:
            dealt = play.rules.health_rules.take(Harm(source, target, amount, kind))
            play.record(Harmed(target.id, dealt, source.id if source else None, kind))
    play.rules.health_rules.after_blow(target, before, parts)


def _is_past_harm(target: Fighter[Any]) -> bool:
    return target.state == "dead" or has_done_its_worst(target)


def _after_reactions(target: Fighter[S], parts: Parts, source: Fighter[S] | None) -> Parts:
    play, felt = target.play, [(amount, kind) for amount, kind in parts if kind not in immunities(target)]
    moment = Moment("would be hurt", tuple(kind for _, kind in felt), tuple(amount for amount, _ in felt))
    if not ((whole := sum(moment.amounts)) and play.effects and play.effects.offer(moment, target, source)):
        return parts
    left = [
        (amount if kind not in moment.kinds else 0 if moment.is_negated else amount >> moment.halvings, kind)
        for amount, kind in parts
    ]
    if (total := sum(amount for amount, kind in left if kind not in immunities(target))) != whole:
        news = " takes less harm" if total else " is not harmed"
        play.tell("X1", target, news, working=f"{whole} → {total}", tone="good")
    return [] if target.state == "dead" else [one for one in left if one[0]]


def heal(target: Fighter[S], amount: int, source: Fighter[S] | None = None) -> None:
    play = target.play
    if target.state == "dead":
        play.tell("T3", target, " is dead, and past healing")
        return
    if HEALING in immunities(target):
        play.tell("T3", target, " cannot be healed")
        return
    if source is None and play.context.effect:
        source = play.context.effect.bearer
    had = health_of(target)
    play.rules.health_rules.restore(target, amount)
    play.record(Healed(target.id, max(health_of(target) - had, 0), source.id if source else None))


def can_be_healed(who: Fighter[Any]) -> bool:
    health, maximum = health_of(who), maximum_of(who)
    return who.state == "down" or (health < maximum and who.state != "dead")


def kill(target: Fighter[S], rule: str, *words: str | Fighter[S], source: Fighter[S] | None = None) -> None:
    """Kill them whatever their health, and log the words."""
    play, was = target.play, target.state
    target.become("dead")
    play.tell(rule, *words, tone="grave")
    play.record(Harmed(target.id, 0, source.id if source else None))
    play.rules.health_rules.after_change(target, target.sheet, was)


def immunities(who: Fighter[Any]) -> Sequence[str]:
    """Return the conditions and the kinds of harm that do nothing to them. A game may keep these on its own sheet."""
    own = getattr(who.sheet, "immune", ())
    return who.combatant.immune or (own if isinstance(own, tuple) else ())


def health_of(who: Fighter[Any]) -> int:
    points: int = who.play.rules.health_rules.points(who.sheet)
    return points


def maximum_of(who: Fighter[Any]) -> int:
    maximum: int = who.play.rules.health_rules.maximum(who.sheet)
    return maximum


def is_badly_hurt(who: Fighter[Any]) -> bool:
    return 2 * health_of(who) <= maximum_of(who)
