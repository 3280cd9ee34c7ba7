"""D11: gear is a trait, and changes hands as one. Wings and horns stay where they are."""

from affray.rules.destiny.sheet import Character, Sheet, Trait
from affray.ruleset.gear import Gear


class DestinyGear(Gear[Sheet, Trait]):
    rule = "D11"

    def carried(self, sheet: Sheet) -> list[tuple[str, Trait]]:
        return [("", trait) for trait in sheet.traits if trait.name.lower() not in ("winged", "unicorn")]

    def remove(self, owner: Character, thing: Trait) -> None:
        traits = list(owner.sheet.traits)
        traits.remove(thing)
        owner.change(traits=tuple(traits))

    def receive(self, owner: Character, thing: Trait) -> None:
        owner.change(traits=(*owner.sheet.traits, thing))


GEAR = DestinyGear()
