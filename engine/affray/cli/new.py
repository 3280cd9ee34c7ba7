"""`affray new`."""

from argparse import Namespace

from affray.cli.run import full_screen, require_terminal
from affray.errors import AffrayError, Overrulable
from affray.lobby import LocalLobby
from affray.rules import DEFAULT_RULES
from affray.start import Building
from affray.workshop import Workshop


def new(arguments: Namespace) -> int:
    workshop = Workshop(arguments.rules or DEFAULT_RULES, arguments.seed)
    if not arguments.heroes and not arguments.foes:
        require_terminal()
        return full_screen(LocalLobby(), Building(workshop, arguments.file or ""))
    if not 0 <= min(arguments.heroes, arguments.foes) <= max(arguments.heroes, arguments.foes) <= 50:
        arguments.usage_error("--heroes and --foes take 0 to 50")
    for hero in [True] * arguments.heroes + [False] * arguments.foes:
        workshop.keep(workshop.at_random(workshop.blank(hero)))
    try:
        print(workshop.write("", arguments.file or "", arguments.force))
    except Overrulable as refusal:
        raise AffrayError(f"{refusal.reason}, or --force") from None
    return 0
