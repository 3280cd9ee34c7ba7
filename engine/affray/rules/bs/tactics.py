"""How the autopilot fights under `bs`."""

from collections.abc import Hashable
from functools import partial

from msgspec import msgpack
from msgspec.structs import replace

from affray.base.text import quoted
from affray.fight import conditions
from affray.fight.odds import estimate, kept
from affray.fight.places import out_of_reach
from affray.rules.bs.combat import aid_roll, strike, tend
from affray.rules.bs.gear import unusable
from affray.rules.bs.powers import cast
from affray.rules.bs.sheet import MORTAL_SOUL, UNARMED, Character, Power, Sheet, Weapon
from affray.ruleset.tactics import Tactics, named

_DAMAGE: dict[Hashable, float] = {}
_WAKES: dict[Hashable, float] = {}


class BSTactics(Tactics[Sheet]):
    summary = (
        "They use whichever weapon or power does the most damage, draw and reload as prep, and dodge when nobody is "
        "in reach. Healing powers are kept for the fallen. Nobody uses Fate, or any other kind of power."
    )

    def reach(self, me: Character) -> int:
        return max(one.range for one in _means(me).values())

    def health(self, who: Character) -> int:
        return who.sheet.hp or 0

    def pick(self, me: Character, near: list[Character]) -> Character:
        return max(near, key=lambda one: _best(me, one)[0] / max(self.health(one), 1)) if near[1:] else near[0]

    def attack(self, me: Character, target: Character) -> str:
        means = _best(me, target)[1]
        if means:
            return f"use {quoted(means)} {named(target)}"
        return f"attack {named(target)}" + " unarmed" * (me.sheet.weapon not in (None, _means(me)[""]))

    def wakes(self, me: Character, fallen: Character) -> float:
        if _healing_power(me):
            return 1
        known = aid_roll(me), me.sheet.perception, me.sheet.overcharge, *me.play.fight.house_rules.values()
        if known not in _WAKES:
            kept(_WAKES, known, float(1 - estimate(me.play, partial(tend, me, fallen)).amounts.get(0, 0)))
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


def _means(me: Character) -> dict[str, Weapon | Power]:
    """Each power that does harm, by name, and under no name the weapon or else bare hands."""
    weapon = me.sheet.weapon
    armed = weapon if weapon and not unusable(me.sheet, weapon) else UNARMED
    return {"": armed, **{name: power for name, power in _ready_powers(me) if power.damage}}


def _best(me: Character, target: Character) -> tuple[float, str]:
    """The most damage to be expected, and by which means."""
    both = msgpack.encode((_for_damage(me), _for_damage(target), me.play.fight.house_rules))
    rated = []
    for name, means in _means(me).items():
        if not out_of_reach(me, target, means.range):
            if (both, name) not in _DAMAGE:
                rule = (
                    partial(strike, me, target, means)
                    if isinstance(means, Weapon)
                    else partial(cast, me, name, target, None, "")
                )
                kept(_DAMAGE, (both, name), float(estimate(me.play, rule).mean))
            rated.append((_DAMAGE[both, name], name))
    return max(rated, key=lambda pair: pair[0])


def _for_damage(who: Character) -> object:
    """Without what changes at every turn and has no bearing on it, so that the same odds serve again."""
    held = [(one.name, one.modifiers) for one in who.combatant.conditions]
    return replace(who.sheet, hp=None, max_hp=None, gauges={}), held, who.state


def _healing_power(me: Character) -> str:
    return next((name for name, power in _ready_powers(me) if power.heal and not power.damage and power.dc is None), "")


def _ready_powers(me: Character) -> list[tuple[str, Power]]:
    sheet = me.sheet
    if not sheet.powers or conditions.find(me, MORTAL_SOUL):
        return []
    affordable = ((name, power) for name, power in sheet.powers.items() if sheet.gauges.get(name, 0) >= power.cost)
    return [(name, power) for name, power in affordable if power.step == "combat" and not power.move]
