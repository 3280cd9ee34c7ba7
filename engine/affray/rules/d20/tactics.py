"""What a `d20` sheet offers the autopilot."""

from collections.abc import Iterator

from affray.rules.d20.health import is_dying
from affray.rules.d20.sheet import Character, Sheet
from affray.ruleset import Deed, Tactics
from affray.ruleset.wording import quoted


class D20Tactics(Tactics[Sheet]):
    def deeds(self, me: Character) -> Iterator[Deed]:
        weapons = me.sheet.armory()
        for place, weapon in enumerate(weapons):
            yield Deed(
                "attack",
                quoted(weapon.name) * bool(weapons[1:]),
                reach=weapon.furthest,
                uses=weapon.name if place else "",
            )
        yield Deed("aid", aim="fallen")

    def offers(self, who: Character) -> dict[str, int]:
        return {one.name: 1 for one in who.sheet.armory()[1:]}

    def spare_health(self, who: Character) -> float:
        return who.sheet.temp_hp

    def is_dying(self, fallen: Character) -> bool:
        return is_dying(fallen) and fallen.sheet.failures == 2
