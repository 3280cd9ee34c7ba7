"""How the autopilot fights under `grit`. Defenses and blows need no tactics: it takes the suggested answers."""

from collections.abc import Hashable
from functools import partial

from affray.fight.odds import kept, odds_of
from affray.rules.grit.attack import best_type, fair_types, likeliest
from affray.rules.grit.checks import aid_roll, tend
from affray.rules.grit.rolls import Character
from affray.rules.grit.sheet import Sheet, Weapon
from affray.ruleset.tactics import Tactics, named

_WAKES: dict[Hashable, float] = {}


class GritTactics(Tactics[Sheet]):
    summary = (
        "They strike with the likeliest type, never Energy 0, and take the safest defense. A blow goes to armor or "
        "another stat before GRIT. An accessory is used only to stay standing, and nobody tends a minion."
    )
    attacks_repeat = True

    def reach(self, me: Character) -> int:
        return me.sheet.weapon.range

    def health(self, who: Character) -> int:
        return (10 - who.sheet.grit) // 2

    def pick(self, me: Character, near: list[Character]) -> Character:
        return max(near, key=lambda one: likeliest(me, one)[0] / max(self.health(one), 1)) if near[1:] else near[0]

    def attack(self, me: Character, target: Character) -> str:
        weapon = me.sheet.weapon
        if not weapon.types():
            return ""
        return f"attack {named(target)} {' '.join(fair_types(weapon)) if weapon.multi else best_type(me, target)}"

    def wakes(self, me: Character, fallen: Character) -> float:
        if fallen.sheet.minion:
            return 0
        roll = aid_roll(me)
        if roll not in _WAKES:
            kept(_WAKES, roll, float(odds_of(me.play, partial(tend, me, fallen, roll)).hit or 0))
        return _WAKES[roll]

    def prep(self, me: Character) -> str:
        spare = me.sheet.anything
        return "swap" if isinstance(spare, Weapon) and spare.best_value() > me.sheet.weapon.best_value() else ""
