"""What a `grit` sheet offers the autopilot. For defenses and blows it takes the suggested answers."""

from collections.abc import Iterator
from math import prod

from affray.rules.grit.accessories import improvements, name_of
from affray.rules.grit.attack import attack_roll
from affray.rules.grit.attack_menu import chance_to_land, fair_types
from affray.rules.grit.items import Weapon
from affray.rules.grit.judgment import spare_lives
from affray.rules.grit.rolls import stat_roll
from affray.rules.grit.sheet import Character, Sheet
from affray.ruleset import Deed, Tactics


class GritTactics(Tactics[Sheet]):
    attacks_repeat = True

    def deeds(self, me: Character) -> Iterator[Deed]:
        """An attack's `same_for` is the type, the die and the modifier of each of its rolls."""
        weapon, spare = me.sheet.weapon, me.sheet.anything
        kinds = sorted(fair_types(weapon), key=lambda kind: -(weapon.value(kind) or 0))
        for chosen in [kinds] if weapon.multi else [[kind] for kind in kinds]:
            rolls = [attack_roll(me, kind) for kind in chosen]
            numbers = tuple((kind, roll.die, roll.modifier) for kind, roll in zip(chosen, rolls, strict=True))
            yield Deed("attack", " ".join(chosen), reach=weapon.range, same_for=numbers)
            for slot, roll in improvements(me, rolls[0]):
                # An accessory for any stat is worth more if it is kept to cancel a wound.
                if dict(me.sheet.accessories())[slot].kind != "stat":
                    helped = ((chosen[0], roll.die, roll.modifier), *numbers[1:], getattr(me.sheet, slot))
                    words = f"{' '.join(chosen)} {slot}"
                    yield Deed("attack", words, reach=weapon.range, uses=name_of(me, slot), same_for=helped)
        yield Deed("aid", aim="fallen", same_for=stat_roll(me, "wits", "aid"))
        if isinstance(spare, Weapon):
            yield Deed("swap", aim="self", step="prep", uses=spare.name)

    def chance_to_hit(self, me: Character, target: Character, deed: Deed) -> float:
        assert isinstance(deed.same_for, tuple)
        rolls = deed.same_for[:-1] if deed.uses else deed.same_for
        return 1 - prod([1 - chance_to_land(target, *roll) for roll in rolls])

    def spare_health(self, who: Character) -> float:
        return spare_lives(who)

    def is_worth_tending(self, fallen: Character) -> bool:
        return not fallen.sheet.minion

    def offers(self, who: Character) -> dict[str, int]:
        spare = {who.sheet.anything.name: 1} if isinstance(who.sheet.anything, Weapon) else {}
        return spare | {one.name: not one.used for _, one in who.sheet.accessories()}

    def remarks(self, who: Character) -> Iterator[str]:
        yield "Everyone takes the marked defense, nobody aims at a weapon, and nobody uses a loophole."
