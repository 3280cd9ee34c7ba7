"""The foes and specials that a forecast takes away, one at a time, to find what matters most."""

from collections.abc import Iterator

from msgspec.structs import replace

from affray.base.text import quoted
from affray.fight.state import Combatant, Fight
from affray.forecast.simulation import Scenario

_MOST_FOES, _MOST_SPECIALS = 6, 8


def suspects(scenario: Scenario) -> dict[str, Scenario]:
    """Return the fight without each, by what is missing. Of several foes of one kind, one is taken away."""
    fight, side = scenario.sample, scenario.heroes_side
    up = [one for who in sorted(fight.present) if (one := fight.combatants[who]).state == "up" or one.arrives]
    foes = [one for one in up if one.side != side and not one.calm]
    one_of_each = list({one.kind: one for one in reversed(foes)}.values())[:_MOST_FOES] if foes[1:] else []
    found = {one.name: replace(scenario, what_if=f"remove {quoted(one.name)}") for one in one_of_each}
    foes_first = sorted(up, key=lambda one: one.side == side)
    specials = dict.fromkeys((one.kind, special.name) for one in foes_first for special in one.specials)
    for kind, name in list(specials)[:_MOST_SPECIALS]:
        found[f"{kind}'s {name}"] = replace(scenario, fight=_without(scenario.fight, kind, name))
    return found if side else {}


def _without(fight: Fight, kind: str, name: str) -> Fight:
    def combatants() -> Iterator[Combatant]:
        for one in fight.combatants:
            kept = tuple(special for special in one.specials if special.name != name)
            yield replace(one, specials=kept) if one.kind == kind else one

    return replace(fight, combatants=tuple(combatants()))
