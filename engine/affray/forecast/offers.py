"""What the combatants of a fight could choose to use, so that a forecast can name what it never did."""

from collections.abc import Collection
from typing import Any

from affray.fight.play import Fighter, Play
from affray.ruleset.rule_set import rules_of
from affray.tactics.moves import FLIGHT


def offers_of(who: Fighter[Any]) -> dict[str, int]:
    """Return how much is left of each. The autopilot itself notes the specials that it uses."""
    specials = {one.name: 1 for one in who.combatant.effects if one.when == "use" and one.is_ready}
    rules = rules_of(who.play)
    flight = {} if rules.cannot_fly(who) else {FLIGHT: 1}
    return {**specials, **rules.tactics.offers(who), **flight}


def unused(play: Play[Any], used: Collection[tuple[int, str]]) -> list[str]:
    """Name each thing that nobody of its bearer's kind ever used, such as `Teo's Fate`."""
    everyone = [one for one in play.present() if one.state != "dead"]
    owners = {one.id: one.name if one.is_hero else one.combatant.kind or one.name for one in everyone}
    seen = {(owners.get(who), name) for who, name in used}
    found = []
    for one in everyone:
        owner = owners[one.id]
        found += [f"{owner}'s {name}" for name, left in offers_of(one).items() if left and (owner, name) not in seen]
    return list(dict.fromkeys(found))
