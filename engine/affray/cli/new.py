"""`affray new` and `affray edit`, which open the builder. `new` can also write random characters with no screen."""

from argparse import Namespace
from typing import Any

from affray.base.errors import AffrayError, Overrulable
from affray.base.paths import slug
from affray.cli.run import full_screen, require_terminal
from affray.encounter.file_names import COMMON_CONDITIONS
from affray.encounter.writer import encounter_text, toml_path, write_file
from affray.forms.characters import CharacterMaker
from affray.frontend.builder.builder import Builder
from affray.frontend.catalog import LocalCatalog
from affray.frontend.opening import party_named
from affray.frontend.start import Building
from affray.ruleset.registry import DEFAULT_RULES


def new(arguments: Namespace) -> int:
    rules = arguments.rules or DEFAULT_RULES
    maker = CharacterMaker(rules, arguments.seed)
    if not arguments.heroes and not arguments.foes:
        require_terminal()
        return full_screen(LocalCatalog(), Building(Builder.new(rules, arguments.file or "")))
    if not 0 <= min(arguments.heroes, arguments.foes) <= max(arguments.heroes, arguments.foes) <= 50:
        arguments.usage_error("--heroes and --foes take 0 to 50")
    tables: list[dict[str, Any]] = []
    for hero in [True] * arguments.heroes + [False] * arguments.foes:
        tables.append(maker.at_random(hero, [one["name"] for one in tables]))
    path = toml_path(arguments.file or slug(""))
    try:
        write_file(path, encounter_text({"rules": rules, "include": [COMMON_CONDITIONS]}, tables), arguments.force)
    except Overrulable as refusal:
        raise AffrayError(f"{refusal.reason}, or --force") from None
    print(path)
    return 0


def edit(arguments: Namespace) -> int:
    builder = Builder.open(arguments.file, None if arguments.party is None else party_named(arguments.party))
    require_terminal("`affray check` and `affray tune` need none")
    return full_screen(LocalCatalog(), Building(builder))
