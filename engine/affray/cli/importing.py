"""`affray import`, which prints other programs' monsters or dungeons as an encounter file."""

import sys
from argparse import Namespace
from pathlib import Path

from affray.base import limits
from affray.base.errors import AffrayError
from affray.base.text import clean, count_of, fold, hint, join_words, quote_value
from affray.cli.printing import print_file, print_json, warn
from affray.encounter.bestiary import keep_new
from affray.encounter.file_names import COMMON_CONDITIONS, OWN_BESTIARY
from affray.fight.state import name_of_ability
from affray.importers import files
from affray.importers.files import MONSTER_RULES, Table
from affray.importers.toml_output import text_of
from affray.ruleset.registry import DEFAULT_RULES, load_rules


def import_files(arguments: Namespace) -> int:
    load_rules(arguments.rules or DEFAULT_RULES)
    found = [_read(name) for name in arguments.file]
    if not (dungeons := [one for one in found if isinstance(one, dict)]):
        _import_monsters([table for one in found if isinstance(one, list) for table in one], arguments)
    elif found[1:] or arguments.name or arguments.keep or arguments.json:
        raise AffrayError("A dungeon is imported by itself, with no other file and no flag but --rules")
    else:
        print_file(text_of({"rules": arguments.rules or DEFAULT_RULES, "include": [COMMON_CONDITIONS], **dungeons[0]}))
    return 0


def _read(name: str) -> Table | list[Table]:
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as stream:
            data = stream.read(limits.IMPORT_BYTES + 1)
        return files.read(data, lambda notice: warn(clean(f"{name}: {notice}")))
    except OSError as error:
        raise AffrayError(clean(f"{name}: it cannot be read: {error.strerror}")) from None
    except AffrayError as error:
        raise AffrayError(clean(f"{name}: {error}")) from None


def _import_monsters(tables: list[Table], arguments: Namespace) -> None:
    if arguments.rules not in (None, MONSTER_RULES):
        raise AffrayError(f"Monsters are imported for `{MONSTER_RULES}` only; leave out --rules")
    monsters = _chosen(tables, arguments.name)
    by_hand = {one["name"]: [*map(name_of_ability, one.get("by_hand", ()))] for one in monsters}
    if arguments.keep:
        kept = keep_new({one["name"]: text_of({"combatant": [one]}) for one in monsters}, MONSTER_RULES)
        there = f"; {len(monsters) - kept:,} that it has already are left as they are" * (kept < len(monsters))
        warn(f"{count_of(kept, 'monster')} added to `{OWN_BESTIARY}`{there}")
    if arguments.json:
        print_json({"monsters": [{"name": name, "by_hand": names} for name, names in by_hand.items()]})
        return
    for name in filter(by_hand.get, by_hand):
        warn(f"{name}: the GM plays {join_words(by_hand[name], 'and')} by hand")
    if len(monsters) > limits.COMBATANTS and not arguments.keep:
        raise AffrayError(f"A file is limited to {limits.COMBATANTS} combatants; pick some with --name")
    if not arguments.keep:
        print_file(text_of({"rules": MONSTER_RULES, "combatant": monsters}))


def _chosen(tables: list[Table], names: list[str]) -> list[Table]:
    by_name: dict[str, Table] = {}
    for table in tables:
        if by_name.setdefault(fold(table["name"]), table) != table:
            warn(f"There are two monsters called {quote_value(table['name'])}, and only the first is taken")
    if not by_name:
        raise AffrayError("No monster could be imported")
    for name in names:
        if fold(name) not in by_name:
            known = [one["name"] for one in by_name.values()]
            raise AffrayError(f"No monster there is called {quote_value(name)}; {hint(name, known)}")
    return [by_name[name] for name in dict.fromkeys(map(fold, names)) or by_name]
