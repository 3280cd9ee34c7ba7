"""The flow of an attack: one roll, then each target's defense, then what lands."""

from abc import abstractmethod
from collections.abc import Hashable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any, Generic, TypeVar

from msgspec.structs import replace

from affray.base.text import signed
from affray.fight import conditions
from affray.fight.blows import has_done_its_worst, present_blow
from affray.fight.context import Exchange, Moment
from affray.fight.effect import Modifier, When
from affray.fight.events import Harmed
from affray.fight.gather import gather
from affray.fight.health import kill
from affray.fight.odds import as_one
from affray.fight.places import has_cover, out_of_reach, squares_apart
from affray.fight.play import Fighter, Play
from affray.fight.questions import Foresight, Odds
from affray.fight.second_look import Take, look_again, would_come_to
from affray.fight.state import TIES, Condition
from affray.fight.ties import is_free_for
from affray.ruleset import routine
from affray.ruleset.action import TargetedAction
from affray.ruleset.command import Command, Completions

S = TypeVar("S")
W = TypeVar("W")
R = TypeVar("R", bound=Hashable)
_AS_IT_IS = nullcontext()


class Attack(TargetedAction[S, W], Generic[S, W, R]):
    """`R` is the game's own result of the attack roll: a number, a tuple or a frozen Struct."""

    verb = "attack"
    helpless_rule = ""
    """The rule, if the game has one, by which an attack kills someone who is down with no dice."""
    cover_modifier = -2
    """P2: the default of the house rule `cover`."""
    kinds_after_a_hit: Sequence[str] = ("damage",)
    """The kinds of roll whose modifiers `land` reads."""

    @abstractmethod
    def roll(self, attacker: Fighter[S], targets: Sequence[Fighter[S]], way: W) -> R | None:
        """Roll the attack and log it. Return None if it misses whatever the targets do."""

    def defend(self, target: Fighter[S], roll: R) -> R | None:
        """Return None if the attack is stopped, or else what `land` needs to know of it.

        Odds run `land` once for each different result, so leave out of it what `land` does not read.
        """
        return roll

    @abstractmethod
    def land(self, attacker: Fighter[S], target: Fighter[S], hit: R) -> int | None:
        """Apply the hit. Return its damage for the odds, or None if the game does not count damage."""

    def is_helpless(self, target: Fighter[S], way: W) -> bool:
        return bool(self.helpless_rule) and target.state in ("down", "dead")

    def names_of_attacks(self, attacker: Fighter[S]) -> Sequence[str]:
        """Return what a `routine` or a special's `with` may call their attacks."""
        return [name] if (name := getattr(getattr(attacker.sheet, "weapon", None), "name", "")) else []

    def name_of_attack(self, attacker: Fighter[S], way: W) -> str:
        """Return which of `names_of_attacks` this one is."""
        return next(iter(self.names_of_attacks(attacker)), "")

    def reach_at_leavers(self, attacker: Fighter[S], mover: Fighter[S]) -> int:
        """Return the reach whose leaving draws an opportunity attack. 1 is their own `reach`, and 0 draws none."""
        return 1

    def in_melee(self, attacker: Fighter[S], target: Fighter[S]) -> W:
        """Return the way in which they make an opportunity attack."""
        return self.usual(attacker, target, "")

    def facts_of(self, attacker: Fighter[S], target: Fighter[S], way: W) -> tuple[str, ...]:
        """Return which of `melee`, `advantage` and `disadvantage` a special's `if` finds true of this attack."""
        words = {word for word, _ in attacker.modifier_words("attack")}
        return *["melee"] * (self.reach_of(attacker, way) == 1), *(words if len(words) == 1 else ())

    def strike(self, attacker: Fighter[S], targets: Sequence[Fighter[S]], way: W) -> bool:
        """Make one attack on all of the targets, with no check of reach. Return whether it hit any."""
        defenders = []
        for target in targets:
            if self.is_helpless(target, way):
                finish_off(attacker, target, self.helpless_rule)
            else:
                defenders.append(target)
        if not defenders:
            return True
        if attacker.combatant.aloft and self.reach_of(attacker, way) == 1:
            attacker.update(struck=tuple(sorted({*attacker.combatant.struck, *(one.id for one in defenders)})))
        with self._facing(attacker, defenders, way):
            has_hit = self._exchange(attacker, defenders, way)
        if "always" in attacker.play.fight.features and _asks(attacker, "first in turn"):
            attacker.mark("attacked")
        return has_hit

    def _exchange(self, attacker: Fighter[S], defenders: Sequence[Fighter[S]], way: W) -> bool:
        play = attacker.play
        meet = self._meet_reactions if _could_answer(defenders, "would be hit") else self._meet
        hits = as_one(attacker, partial(meet, attacker, defenders, way))
        if not hits:
            play.score(False)
            return False
        total, start, may_lessen = None, len(play.events), _could_answer(defenders, "would be hurt")
        with play.within(blow=present_blow(play)):
            for target, hit in hits:
                play.note_hit(attacker, target)
                if (damage := self.land(attacker, target, hit)) is not None:
                    total = (total or 0) + damage
        if may_lessen and total:
            struck = [target.id for target, _ in hits]
            total = sum(one.amount for one in play.events[start:] if type(one) is Harmed and one.who in struck)
        play.score(True, total, "" if total is None else "damage")
        return True

    def resolve(self, actor: Fighter[S], target: Fighter[S], way: W) -> None:
        self.strike(actor, [target], way)

    def command(
        self, usage: str = "attack [TARGET]", words: Completions = (), summary: str = "Make an attack"
    ) -> Command:
        """Return the command, with the key `a`. `words` completes what may follow the target."""
        return self._command(usage, summary, words, "a", self.verb)

    def _meet(self, attacker: Fighter[S], targets: Sequence[Fighter[S]], way: W) -> tuple[tuple[Fighter[S], R], ...]:
        roll = self.roll(attacker, targets, way)
        if roll is None:
            return ()
        if len(targets) == 1:
            return () if (hit := self.defend(targets[0], roll)) is None else ((targets[0], hit),)
        return _those_hit(targets, gather(targets, lambda target: self.defend(target, roll)))

    def _meet_reactions(
        self, attacker: Fighter[S], targets: Sequence[Fighter[S]], way: W
    ) -> tuple[tuple[Fighter[S], R], ...]:
        """X1: like `_meet`, but each who would be hit may react."""
        with (attack := Take(attacker.play)).recording():
            roll = self.roll(attacker, targets, way)

        def defend(target: Fighter[S]) -> R | None:
            assert roll is not None
            with (defense := Take(attacker.play)).recording():
                hit = self.defend(target, roll)
            if hit is not None:
                hit = self._after_reactions(attacker, target, way, hit, attack, defense)
                _end_what_was_lent(target)
            return hit

        return () if roll is None else _those_hit(targets, gather(targets, defend))

    def _after_reactions(self, attacker: Fighter[S], target: Fighter[S], way: W, hit: R, *takes: Take) -> R | None:
        play, again = attacker.play, partial(self._meet, attacker, [target], way)

        def after_a_hit() -> object:
            kinds = self.kinds_after_a_hit
            return [(one.modifiers(*kinds, named_only=True), one.modifier_dice(*kinds)) for one in (attacker, target)]

        def matters() -> bool:
            return after_a_hit() != was or would_come_to(play, again, *takes) != ((target, hit),)

        was, moment = after_a_hit(), Moment("would be hit", matters=matters)
        if not (play.effects and play.effects.offer(moment, target, attacker)):
            return hit
        if moment.is_negated or target.state == "out":
            play.tell("X1", target, " is missed after all", tone="good")
            return None
        if would_come_to(play, again, *takes) == ((target, hit),):
            return hit
        now = look_again(play, again, *takes)
        play.tell("X1", target, " is hit all the same" if now else " is missed after all", tone="" if now else "good")
        return now[0][1] if now else None

    def _facing(self, actor: Fighter[S], targets: Sequence[Fighter[S]], way: W) -> AbstractContextManager[None]:
        play, cover = actor.play, self._cover(actor, targets, way)
        if not (cover or play.fight.features or play.context.exchange):
            return _AS_IT_IS
        exchange = Exchange(actor.id, tuple([one.id for one in targets]), cover)
        if any(one.only_with for one in actor.combatant.effects):
            running = play.context.effect if play.context.reaches is not None else None
            is_a_special = running and any(one.name == running.name for one in actor.combatant.effects)
            exchange = replace(
                exchange, weapon=running.name if running and is_a_special else self.name_of_attack(actor, way)
            )
        if "if" in play.fight.features:
            with play.within(exchange=exchange):
                exchange = replace(exchange, facts=self.facts_of(actor, targets[0], way))
        return play.within(exchange=exchange)

    def _cover(self, actor: Fighter[S], targets: Sequence[Fighter[S]], way: W) -> tuple[Condition, ...]:
        """P2: one roll at several targets is hindered only if they all have cover."""
        fight = actor.play.fight
        if not (fight.map and fight.field.board.gives_cover and self.reach_of(actor, way) > 1):
            return ()
        return hindrance_of_cover(actor.play) if all(has_cover(actor, one) for one in targets) else ()

    def _odds_as_they_stand(self, actor: Fighter[S], target: Fighter[S], way: W) -> Odds:
        """A game's own short cut to its odds knows nothing of reactions, or of dice among the modifiers."""
        with self._facing(actor, [target], way):
            held = (condition for one in (actor, target) for condition in one.in_force())
            has_dice = any(modifier.dice for condition in held for modifier in condition.modifiers)
            if has_dice or _could_answer([target], "would be hit"):
                return TargetedAction.odds(self, actor, target, way)
            return self.odds(actor, target, way)

    def _foresee(self, actor: Fighter[S], target: Fighter[S], word: str) -> Foresight:
        way, apart = self.usual(actor, target, word), squares_apart(actor, target)
        facts = [
            ("cover", signed(one.modifiers[0].amount).replace(" ", "")) for one in self._cover(actor, [target], way)
        ]
        is_by_reach = self.reach_of(actor, way) == 1 < apart and not out_of_reach(actor, target, 1)
        return Foresight([*facts, ("reach", str(apart))] if is_by_reach else facts)

    def _carry_out(self, actor: Fighter[S], target: Fighter[S], way: W) -> None:
        if actor.combatant.routine:
            routine.take(actor, self.name_of_attack(actor, way))
        if TIES in actor.play.fight.features and not is_free_for(
            actor, name := self.name_of_attack(actor, way), target
        ):
            actor.play.require(False, f"{actor.name}'s {name} holds someone else; `release` lets them go")
        self.resolve(actor, target, way)

    def _needs_dice(self, target: Fighter[S], way: W) -> bool:
        return not self.is_helpless(target, way)

    def _require_allowed(self, actor: Fighter[S], target: Fighter[S], way: W) -> None:
        if target.id == actor.id:
            actor.play.require(False, f"{actor.name} would be attacking themselves")
        if target.state == "out":
            actor.play.require(False, f"{target.name} is out of the fight")
        super()._require_allowed(actor, target, way)


def _those_hit(targets: Sequence[Fighter[S]], hits: Sequence[R | None]) -> tuple[tuple[Fighter[S], R], ...]:
    return tuple([(target, hit) for target, hit in zip(targets, hits, strict=True) if hit is not None])


def _could_answer(fighters: Sequence[Fighter[S]], when: When) -> bool:
    play = fighters[0].play
    return when in play.fight.features and any(
        play.effects and play.effects.could_answer(one, when) for one in fighters
    )


def _end_what_was_lent(who: Fighter[S]) -> None:
    """The `modifiers` of a special for `would be hit` last for that one attack."""
    for effect in who.combatant.effects:
        if effect.when == "would be hit" and effect.modifiers and (held := conditions.find(who, effect.name)):
            conditions.end(who, held, "X1")


def _asks(who: Fighter[S], clause: str) -> bool:
    return any(clause in one.only_if for one in who.combatant.effects)


def finish_off(attacker: Fighter[S], target: Fighter[S], rule: str) -> None:
    """Kill someone who is down, under a rule that asks no dice for it."""
    attacker.play.score(True)
    if target.state == "dead":
        attacker.play.tell("T3", attacker, " attacks ", target, ", who is already dead")
    elif not has_done_its_worst(target):
        kill(target, rule, attacker, " kills ", target, ", who lay helpless", source=attacker)


def hindrance_of_cover(play: Play[Any]) -> tuple[Condition, ...]:
    amount, kinds = play.shared_rule("cover"), ("attack",) if "attack" in play.rules.roll_kinds else ()
    return (Condition("cover", (Modifier(amount, kinds),)),) if amount else ()
