"""`affray check`."""

from argparse import Namespace
from typing import Any

from msgspec import to_builtins

from affray.cli.printing import print_json, warn
from affray.encounter.keys import COMBATANT_KEYS
from affray.encounter.reader import read_encounter
from affray.errors import AffrayError
from affray.fight.state import Encounter
from affray.log.file import is_save
from affray.paths import find_file
from affray.rules import load_rules
from affray.table import Table, history_of
from affray.text import clean, count_of


def check(arguments: Namespace) -> int:
    status = 0
    for name in arguments.files:
        try:
            encounter, summary = _read(name)
        except AffrayError as error:
            warn(str(error))
            status = 1
        else:
            if arguments.json:
                print_json(_encounter_json(encounter))
            else:
                print(f"{clean(name)}: ok: {encounter.title} ({encounter.rules}), {summary}")
    return status


def _read(name: str) -> tuple[Encounter, str]:
    path = find_file(name)
    if is_save(path):
        history = history_of(Table.read(path, warn=warn))
        return history.header.encounter, f"a save of {count_of(history.head.number, 'action')}"
    encounter = read_encounter(path, warn=warn)
    return encounter, count_of(len(encounter.combatants), "combatant")


def _encounter_json(encounter: Encounter) -> dict[str, Any]:
    write_sheet = load_rules(encounter.rules).write_sheet
    return {
        "title": encounter.title,
        "rules": encounter.rules,
        "notes": encounter.notes,
        "house_rules": encounter.house_rules,
        "map": encounter.map,
        "combatants": [
            {key: getattr(one, key) for key in COMBATANT_KEYS}
            | {"conditions": to_builtins(one.conditions)}
            | write_sheet(one.sheet)
            for one in encounter.combatants
        ],
    }
