"""F4, F6: `d20`'s hit points, with massive damage, criticals on the dying, and concentration."""

from collections.abc import Sequence
from typing import cast

from msgspec.structs import replace

from affray.rules.d20.checks import Effort
from affray.rules.d20.health import HitPoints, damage_felt
from affray.rules.d20.sheet import Character, Sheet
from affray.rules.fifth import sheet as fifth
from affray.rules.fifth.checks import SAVE
from affray.rules.fifth.sheet import NONMAGICAL, PHYSICAL
from affray.ruleset import Harm, Play, State, Trial, conditions, kill

_LEAST_DC = 10


class FifthHitPoints(HitPoints):
    def kinds(self, play: Play[Sheet]) -> Sequence[str]:
        return [*(f"{NONMAGICAL} {one}" for one in PHYSICAL), *super().kinds(play)]

    def take(self, harm: Harm[Sheet]) -> int:
        return super().take(replace(harm, kind=cast(fifth.Sheet, harm.target.sheet).as_met(harm.kind)))

    def after_blow(self, who: Character, before: Sheet, parts: Sequence[tuple[int, str]]) -> None:
        felt = sum([damage_felt(before, amount, kind) for amount, kind in parts])
        left_over = felt - before.temp_hp - self.points(before)
        if who.state == "down" and left_over >= before.max_hp:
            kill(who, "F4", who, f" dies outright: {left_over} damage is left over, of a maximum of {before.max_hp}")
        elif who.state == "up" and felt and who.combatant.sustains:
            _concentrate(who, max(felt // 2, _LEAST_DC))

    def after_change(self, who: Character, before: Sheet, was: State) -> None:
        super().after_change(who, before, was)
        if was == "down" and who.state == "up" and who.play.fight.has_turns:
            conditions.give(who, conditions.standard(who, "prone"), "F5")


def _concentrate(who: Character, dc: int) -> None:
    play = who.play
    play.tell("F6", who, " must concentrate", tone="note")
    if not SAVE.passes(who, Trial(Effort("constitution", kind="save"), dc)):
        conditions.let_go(who)
