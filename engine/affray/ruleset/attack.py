"""The flow of an attack: one roll, then each target's defense, then what lands."""

from abc import abstractmethod
from collections.abc import Hashable, Sequence
from functools import partial
from typing import Generic, TypeVar

from affray.fight.blows import has_done_its_worst, present_blow
from affray.fight.health import kill
from affray.fight.odds import as_one
from affray.fight.play import Fighter
from affray.ruleset.action import TargetedAction
from affray.ruleset.command import Command, Completions

S = TypeVar("S")
W = TypeVar("W")
R = TypeVar("R", bound=Hashable)


class Attack(TargetedAction[S, W], Generic[S, W, R]):
    """`R` is the game's own result of the attack roll: a number, a tuple or a frozen Struct."""

    verb = "attack"
    helpless_rule = ""
    """The rule, if the game has one, by which an attack kills someone who is down with no dice."""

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
        hits = as_one(attacker, partial(self._meet, attacker, defenders, way))
        if not hits:
            attacker.play.score(False)
            return False
        total = None
        with attacker.play.within(blow=present_blow(attacker.play)):
            for target, hit in hits:
                attacker.play.note_hit(attacker, target)
                if (damage := self.land(attacker, target, hit)) is not None:
                    total = (total or 0) + damage
        attacker.play.score(True, total, "" if total is None else "damage")
        return True

    def resolve(self, actor: Fighter[S], target: Fighter[S], way: W) -> None:
        self.strike(actor, [target], way)

    def command(self, usage: str = "attack [TARGET]", words: Completions = (), summary: str = "Attack them") -> Command:
        """Return the command, with the key `a`. `words` completes what may follow the target."""
        return self._command(usage, summary, words, "a", self.verb)

    def _meet(self, attacker: Fighter[S], targets: Sequence[Fighter[S]], way: W) -> tuple[tuple[Fighter[S], R], ...]:
        roll = self.roll(attacker, targets, way)
        if roll is None:
            return ()
        return tuple([(target, hit) for target in targets if (hit := self.defend(target, roll)) is not None])

    def _needs_dice(self, target: Fighter[S], way: W) -> bool:
        return not self.is_helpless(target, way)

    def _require_allowed(self, actor: Fighter[S], target: Fighter[S], way: W) -> None:
        if target.id == actor.id:
            actor.play.require(False, f"{actor.name} would be attacking themselves")
        if target.state == "out":
            actor.play.require(False, f"{target.name} is out of the fight")
        super()._require_allowed(actor, target, way)


def finish_off(attacker: Fighter[S], target: Fighter[S], rule: str) -> None:
    """Kill someone who is down, under a rule that asks no dice for it."""
    attacker.play.score(True)
    if target.state == "dead":
        attacker.play.tell("T3", attacker, " attacks ", target, ", who is already dead")
    elif not has_done_its_worst(target):
        kill(target, rule, attacker, " kills ", target, ", who lay helpless", source=attacker)
