"""What a `d20` sheet offers the autopilot."""

from collections.abc import Hashable, Iterator

from affray.rules.d20.health import is_dying
from affray.rules.d20.sheet import Character, Sheet
from affray.ruleset import Deed, Tactics
from affray.ruleset.wording import quoted


class D20Tactics(Tactics[Sheet]):
    attacks_repeat = True

    def deeds(self, me: Character) -> Iterator[Deed]:
        for place, weapon in enumerate(me.sheet.armory()):
            to_hit = _modifiers(me, "attack", weapon.distance)
            same_for = weapon, to_hit, _modifiers(me, "damage", named_only=True)
            uses = weapon.name if place else ""
            yield Deed("attack", quoted(weapon.name), reach=weapon.range, uses=uses, same_for=same_for)
        yield Deed("aid", aim="fallen", same_for=(me.sheet.wisdom, _modifiers(me, "aid", "wis")))

    def as_a_target(self, who: Character) -> Hashable:
        sheet, modifiers = who.sheet, [_modifiers(who, kind, named_only=True) for kind in ("attacked", "ac")]
        return sheet.ac, sheet.resistant, sheet.vulnerable, sheet.immune, *modifiers

    def offers(self, who: Character) -> dict[str, int]:
        return {one.name: 1 for one in who.sheet.armory()[1:]}

    def spare_health(self, who: Character) -> float:
        return who.sheet.temp_hp

    def is_dying(self, fallen: Character) -> bool:
        return is_dying(fallen) and fallen.sheet.failures == 2


def _modifiers(who: Character, *kinds: str, named_only: bool = False) -> Hashable:
    """Return what their conditions do to a roll, whichever conditions those are."""
    bonus = sum(amount for amount, _ in who.modifiers(*kinds, named_only=named_only))
    return bonus, frozenset(word for word, _ in who.modifier_words(*kinds, named_only=named_only))
