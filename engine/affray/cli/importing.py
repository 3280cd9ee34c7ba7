"""`affray import`, which prints other programs' monsters or dungeons as an encounter file."""

from argparse import Namespace

from affray.base.errors import AffrayError
from affray.base.text import join_words
from affray.cli.printing import print_file, print_json, warn
from affray.fight.state import name_of_ability
from affray.frontend.importing import Imported, keep
from affray.importers.stat_block import MONSTER_RULES
from affray.importers.toml_output import text_of
from affray.ruleset.registry import DEFAULT_RULES, load_rules

_MOST_LISTED = 20
"""With more than this kept, `--json` lists what is by hand, and each sheet shows it."""


def import_files(arguments: Namespace) -> int:
    load_rules(arguments.rules or DEFAULT_RULES)
    imported = Imported(arguments.file, warn)
    if not imported.dungeon:
        _import_monsters(imported, arguments)
    elif arguments.name or arguments.keep or arguments.json:
        raise AffrayError("A dungeon is imported by itself, with no flag but --rules")
    else:
        print_file(imported.dungeon_text(arguments.rules or DEFAULT_RULES))
    return 0


def _import_monsters(imported: Imported, arguments: Namespace) -> None:
    if arguments.rules not in (None, MONSTER_RULES):
        raise AffrayError(f"Monsters are imported for `{MONSTER_RULES}` only; leave out --rules")
    monsters = imported.monsters(arguments.name)
    by_hand = {one["name"]: [*map(name_of_ability, one.get("by_hand", ()))] for one in monsters}
    for name in () if arguments.json or (arguments.keep and monsters[_MOST_LISTED:]) else filter(by_hand.get, by_hand):
        warn(f"{name}: the GM plays {join_words(by_hand[name], 'and')} by hand")
    if arguments.keep:
        warn(keep(monsters))
    if arguments.json:
        print_json({"monsters": [{"name": name, "by_hand": names} for name, names in by_hand.items()]})
    elif not arguments.keep:
        print_file(text_of({"rules": MONSTER_RULES, "combatant": monsters}))
