"""The allow-list: whom a seat may see, and whose sheet."""

from msgspec import Struct

from affray.fight.state import Combatant, Fight


class Sight(Struct, frozen=True):
    player: int | None = None
    """The combatant whose player looks, or None for the GM."""

    @property
    def gm(self) -> bool:
        return self.player is None

    def sees(self, fight: Fight, who: int) -> bool:
        return self.player in (None, who) or not fight.combatants[who].hidden

    def sees_sheet(self, fight: Fight, who: int) -> bool:
        if self.player is None or self.player == who:
            return True
        present = self.player < len(fight.combatants)
        return present and self.sees(fight, who) and fight.combatants[who].side == fight.combatants[self.player].side


def is_friendly(combatant: Combatant) -> bool:
    return combatant.hero or combatant.side == "party"
