"""The command line's flags and help."""

import argparse
from collections.abc import Callable, Sequence
from importlib.metadata import version

from affray.cli import check, new, odds, run, show, simulate
from affray.fight.dice import DICE_MODES
from affray.forecast.workers import FIGHTS
from affray.rules import DEFAULT_RULES
from affray.text import clean, closest, shown

_EXAMPLES = """\
examples:
  affray                                  resume a save or open an encounter
  affray run old-bridge                   play a bundled encounter
  affray run ambush.toml --dice heroes    the players roll their own dice
  affray run ambush.toml --script -       play commands from standard input
  affray show fight.jsonl --as Kira       what Kira's player may know
  affray odds old-bridge 'attack voss'    the exact odds of an action
  affray simulate ambush.toml             how deadly a fight is
"""


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    # An abbreviated flag would stop working when a later version adds one that starts the same way.
    parser = argparse.ArgumentParser(
        prog="affray",
        description="Run tabletop fights in a terminal. With no command, it opens the home screen.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"affray {version('affray')}")
    parser.set_defaults(handle=run.home)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    def command(name: str, summary: str, handle: object) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.", allow_abbrev=False)
        added.set_defaults(handle=handle, usage_error=added.error)
        return added

    running = command("run", "play an encounter, or resume a save", run.run)
    running.add_argument(
        "file",
        metavar="FILE",
        help="an encounter, a bundled encounter's name, a save, or a rule set's name for an empty fight",
    )
    running.add_argument("--save", metavar="PATH", help="a new file, or a folder, to save in")
    running.add_argument("--seed", type=int, metavar="N", help="make the app's dice repeatable")
    running.add_argument("--dice", choices=DICE_MODES, help="who rolls: the app, the table, or the table for heroes")
    running.add_argument("--script", metavar="FILE", help="play these commands with no screen; - is standard input")
    running.add_argument("--json", action="store_true", help="with --script, print only the final state")

    showing = command("show", "print the state of a save", show.show)
    showing.add_argument("file", metavar="SAVE")
    showing.add_argument("--at", type=int, metavar="N", help="after N actions; 0 is the set-up")
    showing.add_argument("--as", dest="player", metavar="NAME", help="as that combatant's player sees it")
    showing.add_argument("--json", action="store_true", help="print JSON")

    checking = command("check", "find the mistakes in encounters and saves", check.check)
    checking.add_argument("files", metavar="FILE", nargs="+")
    checking.add_argument("--json", action="store_true", help="print what each file was read as, one a line")

    reckoning = command("odds", "print the exact odds of an action", odds.odds)
    reckoning.add_argument("file", metavar="FILE", help="an encounter or a save")
    reckoning.add_argument("command", metavar="COMMAND", nargs="+", help="such as 'kira: attack voss slash'")
    reckoning.add_argument("--json", action="store_true", help="print JSON, with fractions")

    simulating = command("simulate", "play a fight out many times, and say how deadly it is", simulate.simulate)
    simulating.add_argument("file", metavar="FILE", help="an encounter, or a save to play on from")
    simulating.add_argument("--fights", type=_from(1, 10**9), default=FIGHTS, metavar="N", help=f"by default {FIGHTS}")
    simulating.add_argument("--seed", type=int, metavar="N", help="make the result repeatable")
    simulating.add_argument("--jobs", type=_from(1, 256), metavar="N", help="by default, one for each core")
    simulating.add_argument("--at", type=int, metavar="N", help="in a save, start after N actions")
    simulating.add_argument("--ruthless", action="store_true", help="fallen heroes are finished off")
    simulating.add_argument("--json", action="store_true", help="print JSON")

    building = command("new", "build characters and an encounter", new.new)
    building.add_argument("file", metavar="FILE", nargs="?", help="the file to write")
    building.add_argument("--rules", default=DEFAULT_RULES, metavar="NAME", help="the rule set")
    building.add_argument("--heroes", type=int, default=0, metavar="N", help="write N random heroes, with no screen")
    building.add_argument("--foes", type=int, default=0, metavar="N", help="write N random foes, with no screen")
    building.add_argument("--seed", type=int, metavar="N", help="make the random characters repeatable")
    building.add_argument("--force", action="store_true", help="replace FILE if it exists")

    if argv and not argv[0].startswith("-") and argv[0] not in commands.choices:
        meant = closest(argv[0], commands.choices) or f"run {clean(argv[0])}"
        parser.error(f"{shown(argv[0])} is no command; did you mean `affray {meant}`?")
    return parser.parse_args(argv)


def _from(least: int, most: int) -> Callable[[str], int]:
    def read(typed: str) -> int:
        digits = typed.replace(",", "").replace("_", "")
        if not (digits.isascii() and digits.isdigit() and len(digits) < 20 and least <= int(digits) <= most):
            raise argparse.ArgumentTypeError(f"{shown(typed)} is not a number from {least:,} to {most:,}")
        return int(digits)

    return read
