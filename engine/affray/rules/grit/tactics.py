"""How the autopilot fights under `grit`. For defenses and blows it takes the suggested answers."""

from affray.rules.grit.attack_menu import fair_types, likeliest
from affray.rules.grit.items import Weapon
from affray.rules.grit.sheet import Character, Sheet
from affray.ruleset import Tactics, health_of, named


class GritTactics(Tactics[Sheet]):
    summary = (
        "They strike with the likeliest type, never Energy 0, and take the safest defense. A blow goes to armor or "
        "another stat before GRIT. An accessory is used only to stay standing, and nobody tends a minion."
    )
    attacks_repeat = True

    def pick(self, me: Character, near: list[Character]) -> Character:
        return max(near, key=lambda one: likeliest(me, one)[0] / max(health_of(one), 1))

    def attack(self, me: Character, target: Character) -> str:
        weapon = me.sheet.weapon
        return f"attack {named(target)} {' '.join(fair_types(weapon)) if weapon.multi else likeliest(me, target)[1]}"

    def wakes(self, me: Character, fallen: Character) -> float:
        return 0 if fallen.sheet.minion else super().wakes(me, fallen)

    def prep(self, me: Character) -> str:
        spare = me.sheet.anything
        return "swap" if isinstance(spare, Weapon) and spare.best_value() > me.sheet.weapon.best_value() else ""
