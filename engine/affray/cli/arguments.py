"""The command line's flags and help."""

import argparse
from collections.abc import Callable, Sequence
from importlib import import_module

from affray.base import limits
from affray.base.text import clean, closest, quote_value
from affray.dice.seeded import DICE_MODES

_EXAMPLES = """\
examples:
  affray                                  resume a save or open an encounter
  affray run old-bridge                   play a bundled encounter
  affray replay example-grit              watch a recorded fight
  affray edit ambush.toml                 change a fight in the builder
  affray simulate ambush.toml             see how deadly a fight is
  affray serve ambush.toml                share a table with phones, or over SSH

`affray COMMAND --help` has more.
"""


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"affray {version('affray')}")
        parser.exit()


def handler(arguments: argparse.Namespace) -> Callable[[argparse.Namespace], int]:
    """Import and return the function that runs the command. The other commands are not imported, to save time."""
    module, _, name = arguments.handle.partition(".")
    found: Callable[[argparse.Namespace], int] = getattr(import_module(f"affray.cli.{module}"), name)
    return found


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    parser, commands = make_parser()
    if argv and not argv[0].startswith("-") and argv[0] not in commands:
        meant = "--help" if argv[0] == "help" else closest(argv[0], commands) or f"run {clean(argv[0])}"
        parser.error(f"{quote_value(argv[0])} is not a command; did you mean `affray {meant}`?")
    if argv and argv[0] == "invite":
        # NAME and KEY are optional, and plain parsing would then refuse a flag between them.
        return commands["invite"].parse_intermixed_args(argv[1:])
    return parser.parse_args(argv)


def make_parser() -> tuple[argparse.ArgumentParser, dict[str, argparse.ArgumentParser]]:
    # An abbreviated flag would stop working when a later version adds one that starts the same way.
    parser = argparse.ArgumentParser(
        prog="affray",
        description="Run tabletop fights in a terminal. With no command, it opens the home screen.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    parser.set_defaults(handle="run.home")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    def command(name: str, summary: str, handle: str, *examples: str) -> argparse.ArgumentParser:
        added = commands.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog="\n  affray ".join(("examples:", *(f"{name} {example}".strip() for example in examples))),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        added.set_defaults(handle=handle, usage_error=added.error)
        return added

    for add in (_add_run, _add_save_commands, _add_planning_commands, _add_sharing_commands, _add_integration_commands):
        add(command)
    return parser, commands.choices


_AddCommand = Callable[..., argparse.ArgumentParser]


def _add_run(command: _AddCommand) -> None:
    examples = ("old-bridge", "ambush.toml --dice heroes", "ambush.toml --script - --json < commands.txt")
    run = command("run", "play an encounter, or resume a save", "run.run", *examples)
    run.add_argument(
        "file",
        metavar="FILE",
        help="an encounter, a bundled encounter's name, a save, or a rule set's name for an empty fight",
    )
    _add_new_fight_flags(run)
    run.add_argument("--at", type=int, metavar="N", help="continue in a new save, from after N actions of this one")
    run.add_argument("--script", metavar="FILE", help="play these commands with no screen; - is standard input")
    run.add_argument("--json", action="store_true", help="with --script, print only the final state")


def _add_new_fight_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--save", metavar="PATH", help="a new file, or a folder, to save in")
    parser.add_argument("--seed", type=int, metavar="N", help="make the app's dice repeatable")
    parser.add_argument("--dice", choices=DICE_MODES, help="who rolls: the app, the table, or the table for heroes")
    _add_party_flag(parser)


def _add_party_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--party", metavar="FILE", help="put in the heroes of that encounter or save, or of `last`")


def _add_save_commands(command: _AddCommand) -> None:
    show = command("show", "print the state of a save", "show.show", "fight.jsonl --at 12", "fight.jsonl --as Kira")
    replay = command(
        "replay", "watch a save, without changing it", "run.replay", "example-grit", "fight.jsonl --follow"
    )
    export = command(
        "export",
        "print a fight's recap and log",
        "export.export",
        "fight.jsonl --format html --as Kira > fight.html",
        "last --campaign --recap",
        "last --as gm > notes.md",
    )
    for parser in (show, replay, export):
        parser.add_argument("file", metavar="SAVE", help="a save, an example's name, or `last` for the newest save")
        parser.add_argument("--at", type=int, metavar="N", help="after N actions; 0 is the set-up")
        usual = "spectator" if parser is export else "gm"
        seats = f"only what that combatant's player sees, or `spectator` or `gm`; by default, `{usual}`"
        parser.add_argument("--as", dest="player", metavar="NAME", help=seats)
        parser.add_argument(
            "--branch", type=int, metavar="N", help="on that branch, which an undo or an amend left behind"
        )
    show.add_argument("--branches", action="store_true", help="list the branches that undo and amend left behind")
    show.add_argument("--json", action="store_true", help="print JSON")
    replay.add_argument("--follow", action="store_true", help="start at the end, and keep up with a fight in play")
    export.add_argument(
        "--format",
        choices=("md", "html", "csv", "json", "replay"),
        default="md",
        help="by default, md; replay is a page that plays the fight back",
    )
    export.add_argument("--recap", action="store_true", help="only a short recap, which fits in a chat message")
    for parser in (replay, export):
        parser.add_argument("--campaign", action="store_true", help="also the fights that led to this one")

    recover = command(
        "recover",
        "write all that can be read of a damaged save to a new one",
        "recover.recover",
        "fight.jsonl",
        "fight.jsonl --save fixed.jsonl",
    )
    recover.add_argument("file", metavar="SAVE", help="the damaged save, which is left as it is")
    recover.add_argument("--save", metavar="PATH", help="a new file, or a folder; by default, beside the damaged save")


def _add_planning_commands(command: _AddCommand) -> None:
    check = command("check", "find the mistakes in encounters and saves", "check.check", "ambush.toml", "*.toml --json")
    check.add_argument("files", metavar="FILE", nargs="+")
    check.add_argument("--json", action="store_true", help="print each file's encounter as one line of JSON")

    odds = command("odds", "print the exact odds of an action", "odds.odds", "old-bridge 'kira: attack voss'")
    odds.add_argument("file", metavar="FILE", help="an encounter or a save")
    odds.add_argument("command", metavar="COMMAND", nargs="+", help="the action, as it would be typed in the fight")
    odds.add_argument("--json", action="store_true", help="print JSON, with fractions")

    simulate = command(
        "simulate",
        "play a fight out many times, and say how deadly it is",
        "simulate.simulate",
        "skyport",
        "fight.jsonl --fights 5000",
    )
    simulate.add_argument("file", metavar="FILE", help="an encounter, or a save to continue from")
    simulate.add_argument(
        "--fights",
        type=_number_between(1, 10**9),
        metavar="N",
        help="by default, as many as it takes to be within 3 points",
    )
    simulate.add_argument("--seed", type=int, metavar="N", help="make the result repeatable")
    simulate.add_argument("--jobs", type=_number_between(1, 256), metavar="N", help="by default, one for each core")
    simulate.add_argument("--at", type=int, metavar="N", help="in a save, start after N actions")
    simulate.add_argument("--ruthless", action="store_true", help="have foes finish off the fallen heroes")
    simulate.add_argument("--campaign", action="store_true", help="go on through the linked fights, with wounds kept")
    simulate.add_argument(
        "--vs", metavar="COMMAND", help="also forecast the fight after this command, on the same dice"
    )
    simulate.add_argument("--why", action="store_true", help="also find which foe or special matters most")
    simulate.add_argument("--keep", choices=("win", "loss"), help="also write one typical such fight, as a save")
    simulate.add_argument("--save", metavar="PATH", help="where --keep writes it; by default, with your other saves")
    simulate.add_argument("--json", action="store_true", help="print JSON")

    tune = command(
        "tune",
        "change an encounter's foes to a difficulty",
        "tune.tune",
        "ambush.toml --to hard --write",
        "old-bridge --to 60 --pin voss",
    )
    tune.add_argument("file", metavar="FILE", help="an encounter")
    tune.add_argument("--write", action="store_true", help="change the file itself, and do not print the result")
    tune.add_argument(
        "--to", required=True, metavar="VERDICT", help="easy, fair, hard, deadly, or the percent that the party wins"
    )
    tune.add_argument("--pin", action="append", default=[], metavar="NAMES", help="leave these foes as they are")
    additions = tune.add_mutually_exclusive_group()
    additions.add_argument("--bestiary", metavar="FILE", help="pick new foes from this file, not the bundled bestiary")
    additions.add_argument("--counts-only", action="store_true", help="add no new kind of foe")
    tune.add_argument("--choice", type=_number_between(1, 3), default=1, metavar="N", help="take that choice")
    tune.add_argument("--seed", type=int, metavar="N", help="make the result repeatable")
    tune.add_argument(
        "--seconds",
        type=_number_between(1, 3600),
        default=limits.TUNING_SECONDS,
        metavar="N",
        help="how long it may search; by default, %(default)s",
    )

    edit = command("edit", "open an encounter in the builder", "new.edit", "ambush.toml", "old-bridge")
    edit.add_argument("file", metavar="FILE", help="an encounter, or the name of a bundled one to make a copy of")
    for parser in (check, odds, simulate, tune, edit):
        _add_party_flag(parser)

    importing = command(
        "import",
        "print other programs' monsters, or a generated dungeon, as an encounter file",
        "importing.import_files",
        "monsters.json --keep",
        "troll.txt > troll.toml",
        "crypt.json --rules 5e > crypt.toml",
    )
    importing.add_argument("file", metavar="FILE", nargs="+", help="monsters, or one dungeon; - is standard input")
    importing.add_argument("--name", action="append", default=[], help="take only this monster; it may be repeated")
    importing.add_argument("--rules", metavar="NAME", help="a dungeon's rule set")
    importing.add_argument("--keep", action="store_true", help="add the monsters to my-bestiary, and print no file")
    importing.add_argument("--json", action="store_true", help="print, as JSON, what the GM must play by hand")

    new = command(
        "new", "build characters and an encounter", "new.new", "", "brawl.toml --rules bs --heroes 4 --foes 3"
    )
    new.add_argument("file", metavar="FILE", nargs="?", help="the file to write")
    new.add_argument("--rules", metavar="NAME", help="the rule set")
    new.add_argument("--heroes", type=int, default=0, metavar="N", help="write N random heroes, with no screen")
    new.add_argument("--foes", type=int, default=0, metavar="N", help="write N random foes, with no screen")
    new.add_argument("--seed", type=int, metavar="N", help="make the random characters repeatable")
    new.add_argument("--force", action="store_true", help="replace FILE if it exists")


def _add_sharing_commands(command: _AddCommand) -> None:
    serve = command(
        "serve",
        "host a table that others can join, by SSH or in a browser",
        "serve_and_join.serve",
        "old-bridge",
        "old-bridge --web 8765",
        "--stop",
    )
    serve.add_argument("file", metavar="FILE", nargs="?", help="an encounter or a save; with --stop, a table")
    _add_new_fight_flags(serve)
    serve.add_argument("--foreground", action="store_true", help="do not go into the background; for a service manager")
    serve.add_argument("--web", metavar="[HOST:]PORT", help="also serve players' pages; HOST is loopback unless given")
    serve.add_argument("--web-url", metavar="URL", help="the address that players use, if a proxy stands in between")
    serve.add_argument("--stop", action="store_true", help="close a table of yours; its save is kept")

    join = command("join", "take your seat at a shared table", "serve_and_join.join", "", "--as spectator", "--list")
    join.add_argument("table", metavar="TABLE", nargs="?", help="the table to join, if you have a seat at several")
    join.add_argument(
        "--as", dest="player", metavar="NAME", help="join as `spectator`; a GM can also join as that combatant's player"
    )
    join.add_argument("--list", action="store_true", help="only list the tables where you have a seat")
    join.add_argument("--json", action="store_true", help="with --list, print JSON")
    join.add_argument("--guest", metavar="NAME", help="join as that guest; invitations from `affray invite` use this")
    # `affray invite` uses this to learn whether a guest's login reaches Affray.
    join.add_argument("--login-check", action="store_true", help=argparse.SUPPRESS)

    invite = command(
        "invite",
        "let a guest with no account join by SSH or a link, or list or revoke invitations",
        "invite.invite",
        "sam sam.pub --add --seat Kira",
        "sam sam.pub >> ~/.ssh/authorized_keys",
        "sam --web --seat Kira",
        "--list",
        "sam --revoke",
    )
    invite.add_argument("name", metavar="NAME", nargs="?", help="the guest's name")
    invite.add_argument(
        "key", metavar="KEY", nargs="?", help="their public key, or a file that holds it; - is standard input"
    )
    action = invite.add_mutually_exclusive_group()
    action.add_argument("--add", action="store_true", help="add their line to authorized_keys instead of printing it")
    action.add_argument("--list", action="store_true", help="list the invitations in authorized_keys")
    action.add_argument(
        "--revoke", action="store_true", help="remove NAME's keys and links, and their seats at open tables"
    )
    invite.add_argument("--web", action="store_true", help="print a link for a browser; with --list, list the links")
    invite.add_argument("--keys-file", metavar="PATH", help="by default, ~/.ssh/authorized_keys")
    invite.add_argument("--json", action="store_true", help="with --list, print JSON")
    invite.add_argument(
        "--seat", metavar="NAMES", help="also seat the guest now, as the player of these combatants or as `spectator`"
    )
    invite.add_argument("--table", metavar="TABLE", help="the table for --seat or --web, if you host several")


def _add_integration_commands(command: _AddCommand) -> None:
    command(
        "schema", "print the JSON Schema of encounters, for an editor", "schema_and_completion.schema", "> schema.json"
    )
    completion = command(
        "completion",
        "print a shell's completion script",
        "schema_and_completion.completion",
        "bash >> ~/.bash_completion",
    )
    completion.add_argument("shell", choices=("bash", "zsh", "fish"))


def _number_between(least: int, most: int) -> Callable[[str], int]:
    """Return an argparse type that reads a whole number within these limits."""

    def read(typed: str) -> int:
        digits = typed.replace(",", "").replace("_", "")
        if not (digits.isascii() and digits.isdigit() and len(digits) < 20 and least <= int(digits) <= most):
            raise argparse.ArgumentTypeError(f"{quote_value(typed)} is not a number from {least:,} to {most:,}")
        return int(digits)

    return read
