"""`affray new`, which opens the builder, or writes random characters with no screen."""

from argparse import Namespace

from affray.base.errors import AffrayError, Overrulable
from affray.cli.run import full_screen, require_terminal
from affray.frontend.builder import Builder
from affray.frontend.catalog import LocalCatalog
from affray.frontend.start import Building
from affray.ruleset.registry import DEFAULT_RULES


def new(arguments: Namespace) -> int:
    builder = Builder(arguments.rules or DEFAULT_RULES, arguments.seed)
    if not arguments.heroes and not arguments.foes:
        require_terminal()
        return full_screen(LocalCatalog(), Building(builder, arguments.file or ""))
    if not 0 <= min(arguments.heroes, arguments.foes) <= max(arguments.heroes, arguments.foes) <= 50:
        arguments.usage_error("--heroes and --foes take 0 to 50")
    for hero in [True] * arguments.heroes + [False] * arguments.foes:
        builder.keep(builder.at_random(builder.blank(hero)))
    try:
        print(builder.write("", arguments.file or "", arguments.force))
    except Overrulable as refusal:
        raise AffrayError(f"{refusal.reason}, or --force") from None
    return 0
