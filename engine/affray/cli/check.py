"""`affray check`, which finds the mistakes in encounters and saves."""

from argparse import Namespace
from typing import Any

from msgspec import to_builtins
from msgspec.structs import asdict

from affray.base.errors import AffrayError
from affray.base.text import clean, count_of
from affray.cli.printing import print_json, warn
from affray.declarations.effects import effect_table
from affray.declarations.fighting_keys import written_pools
from affray.declarations.shared_keys import COMBATANT_KEYS
from affray.encounter.dungeons import DOOR_KEYS
from affray.fight.effect_text import when_text
from affray.fight.state import Encounter, Fight
from affray.frontend.opening import read_file
from affray.history.tree import History
from affray.ruleset.registry import load_rules


def check(arguments: Namespace) -> int:
    status = 0
    for name in arguments.files:
        try:
            encounter, summary = _read(name, arguments.party)
        except AffrayError as error:
            warn(str(error))
            status = 1
        else:
            if arguments.json:
                print_json(_encounter_json(encounter))
            else:
                print(f"{clean(name)}: ok: {encounter.title} ({encounter.rules}), {summary}")
    return status


def _read(name: str, party: str | None) -> tuple[Encounter, str]:
    loaded = read_file(name, warn, party)
    if isinstance(loaded, History):
        return loaded.header.encounter, f"a save of {count_of(loaded.head.number, 'action')}"
    rooms = f", {count_of(len(loaded.rooms), 'room')}" if loaded.rooms else ""
    return loaded, count_of(len(loaded.combatants), "combatant") + rooms


def _encounter_json(encounter: Encounter) -> dict[str, Any]:
    write_sheet = load_rules(encounter.rules).write_sheet
    return {
        "title": encounter.title,
        "rules": encounter.rules,
        "notes": encounter.notes,
        "house_rules": encounter.house_rules,
        "map": encounter.map,
        "fog": encounter.fog,
        "dark": encounter.dark,
        "doors": [{key: getattr(one, key) for key in DOOR_KEYS} for one in encounter.doors],
        "rooms": list(map(asdict, encounter.rooms)),
        "then": encounter.then,
        "party_at": encounter.party_at,
        "conditions": [effect_table(one) for one in encounter.definitions],
        "events": [{**effect_table(one), "when": when_text(one)} for one in encounter.events],
        "combatants": [
            {key: getattr(one, key) for key in COMBATANT_KEYS}
            | {"conditions": to_builtins(one.conditions), "temperament": one.temperament}
            | {"attacks": one.attacks, "immune": one.immune, "arrives": one.arrives or None}
            | {"light": one.light, "darkvision": one.darkvision, "aware": one.aware is not False, "calm": one.calm}
            | {key: getattr(one, key) for key in ("size", "reach", "aloft", "fly_speed", "routine")}
            | {"pools": written_pools(one)}
            | {"special": [effect_table(effect) for effect in one.effects], "items": [item.name for item in one.items]}
            | write_sheet(one.sheet)
            for one in Fight.opening(encounter).combatants
        ],
    }
