"""E4: an effect with a `weapon` is the game's own attack, rolled once against all of its targets."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import asdict

from affray.base.errors import Refused
from affray.base.text import fold
from affray.fight.effect import Effect
from affray.fight.events import Hit, Joined, SheetChanged
from affray.fight.play import Fighter, Play
from affray.fight.state import Combatant
from affray.language.words import Words
from affray.ruleset.attack import Attack
from affray.ruleset.rule_set import attack_command, rules_of


def strike(attacker: Fighter[Any], targets: Sequence[Fighter[Any]], written: object) -> list[Fighter[Any]]:
    """Attack with the weapon as a file wrote it, and return whom it hit."""
    play, rules = attacker.play, rules_of(attacker.play)
    command = attack_command(rules)
    if command is None or not isinstance(command.run, Attack):
        raise Refused("These rules have no attack for a `weapon` to make")
    before, start = asdict(attacker.sheet), len(play.events)
    words = rules.wield_effect_weapon(attacker, rules.read_effect_weapon(written))
    lent = {field: before[field] for field, value in asdict(attacker.sheet).items() if value != before[field]}
    if play.context.asking.secret and not play.context.has_earlier_rules:
        # Players must not see the weapon on the sheet while secret dice are awaited. It is put back in any case.
        play.events[start:] = [one for one in play.events[start:] if not isinstance(one, SheetChanged)]
    # The effect has already found its targets, so the weapon's own reach is noted and not enforced.
    with play.within(actor=attacker.id, cause=attacker.id, reaches=[]):
        try:
            command.run.strike(attacker, targets, command.run.read(attacker, attacker, Words(words)))
        except Refused:
            attacker.change(**lent)
            raise
    if lent:
        attacker.change(**lent)
    hit = {event.who for event in play.events[start:] if isinstance(event, Hit)}
    return [target for target in targets if target.id in hit]


def without_its_name(effect: Effect) -> object:
    """Return the weapon of an effect whose name is secret. The log names a weapon, so it must not share that name."""
    weapon = effect.weapon
    if not isinstance(weapon, dict):
        return weapon
    return {
        key: "something" if key.lower() == "name" and fold(effect.name) in fold(str(value)) else value
        for key, value in weapon.items()
    }


def hazard_for(play: Play[Any], event: Effect) -> Fighter[Any]:
    """Return an attacker for an event's weapon. It has average stats, and only the GM knows its name."""
    for fighter in play.fighters:
        if fighter.combatant.is_hazard and fighter.name == event.name:
            return fighter
    sheet = rules_of(play).read_sheet({}, False)
    play.emit(Joined(Combatant(event.name, "hazards", sheet, event.name, hidden=True, is_hazard=True)))
    return play.fighters[-1]
