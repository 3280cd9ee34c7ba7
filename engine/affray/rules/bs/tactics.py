"""How the autopilot fights under `bs`."""

from collections.abc import Hashable
from functools import partial

from affray.commands.words import quoted
from affray.fight import conditions
from affray.fight.notation import read_notation
from affray.fight.odds import kept, odds_of
from affray.fight.places import out_of_reach
from affray.rules.bs.combat import aid_roll, tend
from affray.rules.bs.gear import unusable
from affray.rules.bs.sheet import MORTAL_SOUL, UNARMED, Character, Power, Sheet
from affray.rules.tactics import Tactics, named

_WAKES: dict[Hashable, float] = {}


class BSTactics(Tactics[Sheet]):
    summary = (
        "They use whichever weapon or power rolls the most damage, draw and reload as prep, and dodge when nobody is "
        "in reach. Healing powers are kept for the fallen. Nobody uses Fate, or any other kind of power."
    )

    def reach(self, me: Character) -> int:
        return max(_means(me))[1]

    def health(self, who: Character) -> int:
        return who.sheet.hp or 0

    def attack(self, me: Character, target: Character) -> str:
        _, _, before, after = max(one for one in _means(me) if not out_of_reach(me, target, one[1]))
        return f"{before} {named(target)}{after}"

    def wakes(self, me: Character, fallen: Character) -> float:
        if _healing_power(me):
            return 1
        known = aid_roll(me), me.sheet.perception, me.sheet.overcharge, *me.play.fight.house_rules.values()
        if known not in _WAKES:
            kept(_WAKES, known, float(1 - odds_of(me.play, partial(tend, me, fallen)).amounts.get(0, 0)))
        return _WAKES[known]

    def rescue(self, me: Character, fallen: Character) -> str:
        power = _healing_power(me)
        return f"use {quoted(power)} {named(fallen)}" if power else super().rescue(me, fallen)

    def wait(self, me: Character) -> str:
        return "defend dodge"

    def prep(self, me: Character) -> str:
        weapon = me.sheet.weapon
        if weapon is None:
            return ""
        return "draw" if weapon.sheathed else "reload" if weapon.shots and not weapon.loaded else ""


def _means(me: Character) -> list[tuple[float, int, str, str]]:
    """Each way to do harm: about how much, how far, and the words before and after the target."""
    weapon = me.sheet.weapon
    means = [(read_notation(UNARMED.damage).roughly, 1, "attack", " unarmed" if weapon else "")]
    if weapon and not unusable(me.sheet, weapon):
        # A weapon in hand is used, even one that is no better than a fist.
        means = [(read_notation(weapon.damage).roughly, weapon.range, "attack", "")]
    harmful = ((name, power) for name, power in _ready_powers(me) if power.damage)
    return means + [
        (read_notation(power.damage).roughly, power.range, f"use {quoted(name)}", "") for name, power in harmful
    ]


def _healing_power(me: Character) -> str:
    return next((name for name, power in _ready_powers(me) if power.heal and not power.damage and power.dc is None), "")


def _ready_powers(me: Character) -> list[tuple[str, Power]]:
    sheet = me.sheet
    if not sheet.powers or conditions.find(me, MORTAL_SOUL):
        return []
    affordable = ((name, power) for name, power in sheet.powers.items() if sheet.gauges.get(name, 0) >= power.cost)
    return [(name, power) for name, power in affordable if power.step == "combat" and not power.move]
