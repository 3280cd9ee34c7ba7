"""What a `grit` sheet offers the autopilot. For defenses and blows it takes the suggested answers."""

from collections.abc import Iterator

from affray.rules.grit.accessories import improvements, name_of
from affray.rules.grit.attack import attack_roll
from affray.rules.grit.attack_menu import fair_types
from affray.rules.grit.items import Weapon
from affray.rules.grit.judgment import spare_lives
from affray.rules.grit.sheet import Character, Sheet
from affray.ruleset import Deed, Tactics


class GritTactics(Tactics[Sheet]):
    def deeds(self, me: Character) -> Iterator[Deed]:
        weapon, spare = me.sheet.weapon, me.sheet.anything
        kinds = sorted(fair_types(weapon), key=lambda kind: -(weapon.value(kind) or 0))
        for chosen in [kinds] if weapon.multi else [[kind] for kind in kinds]:
            yield Deed("attack", " ".join(chosen), reach=weapon.range)
            for slot, _ in improvements(me, attack_roll(me, chosen[0])):
                # An accessory for any stat is worth more if it is kept to cancel a wound.
                if dict(me.sheet.accessories())[slot].kind != "stat":
                    yield Deed("attack", f"{' '.join(chosen)} {slot}", reach=weapon.range, uses=name_of(me, slot))
        yield Deed("aid", aim="fallen")
        if isinstance(spare, Weapon):
            yield Deed("swap", aim="self", step="prep", uses=spare.name)

    def spare_health(self, who: Character) -> float:
        return spare_lives(who.snapshot)

    def is_worth_tending(self, fallen: Character) -> bool:
        return not fallen.sheet.minion

    def offers(self, who: Character) -> dict[str, int]:
        spare = {who.sheet.anything.name: 1} if isinstance(who.sheet.anything, Weapon) else {}
        return spare | {one.name: not one.used for _, one in who.sheet.accessories()}

    def remarks(self, who: Character) -> Iterator[str]:
        yield "Everyone takes the marked defense, nobody aims at a weapon, and nobody uses a loophole."
