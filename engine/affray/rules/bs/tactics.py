"""How the autopilot fights under `bs`."""

from affray.rules.bs.combat import BSAttack, usable_weapon
from affray.rules.bs.powers import cast
from affray.rules.bs.sheet import MORTAL_SOUL, Character, Power, Sheet
from affray.ruleset import Tactics, conditions, health_of, named, squares
from affray.ruleset.odds import estimate, remembered
from affray.ruleset.wording import quoted


class BSTactics(Tactics[Sheet]):
    summary = (
        "They use whichever weapon or power does the most damage, draw and reload as prep, and dodge when nobody is "
        "in reach. Healing powers are kept for the fallen. Nobody uses Fate, or any other kind of power."
    )

    def reach(self, me: Character, target: Character) -> int:
        return max(_ranges(me).values())

    def pick(self, me: Character, near: list[Character]) -> Character:
        return max(near, key=lambda one: _best(me, one)[0] / max(health_of(one), 1))

    def attack(self, me: Character, target: Character) -> str:
        if power := _best(me, target)[1]:
            return f"use {quoted(power)} {named(target)}"
        return f"attack {named(target)}" + ("" if me.sheet.weapon in (None, usable_weapon(me)) else " unarmed")

    def wakes(self, me: Character, fallen: Character) -> float:
        return 1 if _healing_power(me) else super().wakes(me, fallen)

    def rescue(self, me: Character, fallen: Character) -> str:
        power = _healing_power(me)
        return f"use {quoted(power)} {named(fallen)}" if power else super().rescue(me, fallen)

    def wait(self, me: Character) -> str:
        return "defend dodge"

    def prep(self, me: Character) -> str:
        weapon = me.sheet.weapon
        if weapon and weapon.sheathed:
            return "draw"
        return "reload" if weapon and weapon.shots and not weapon.loaded else ""


def _ranges(me: Character) -> dict[str, int]:
    """Return the range of each power that does damage, and under no name the range of their weapon."""
    return {"": usable_weapon(me).range, **{name: power.range for name, power in _ready_powers(me) if power.damage}}


def _best(me: Character, target: Character) -> tuple[float, str]:
    """Return the most damage to be expected, and the power that does it."""
    if not me.sheet.powers:
        return _mean_damage(me, target, ""), ""
    in_reach = [power for power, reach in _ranges(me).items() if not squares.out_of_reach(me, target, reach)]
    return _best_of(me, target, *in_reach)


@remembered
def _best_of(me: Character, target: Character, *powers: str) -> tuple[float, str]:
    return max(((_mean_damage(me, target, power), power) for power in powers), key=lambda pair: pair[0])


@remembered
def _mean_damage(me: Character, target: Character, power: str) -> float:
    if power:
        return float(estimate(me.play, lambda: cast(me, power, target, None, "")).mean)
    return float(estimate(me.play, lambda: BSAttack().resolve(me, target, usable_weapon(me))).mean)


def _healing_power(me: Character) -> str:
    return next((name for name, power in _ready_powers(me) if power.heal and not power.damage and power.dc is None), "")


def _ready_powers(me: Character) -> list[tuple[str, Power]]:
    sheet = me.sheet
    if not sheet.powers or conditions.find(me, MORTAL_SOUL):
        return []
    affordable = ((name, power) for name, power in sheet.powers.items() if sheet.gauges.get(name, 0) >= power.cost)
    return [(name, power) for name, power in affordable if power.step == "combat" and not power.move]
