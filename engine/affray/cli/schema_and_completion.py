"""`affray schema` and `affray completion`, which teach an editor and a shell about Affray."""

import json
from argparse import Namespace

import shtab

from affray.base.paths import bundled_encounters, example_saves
from affray.cli.arguments import make_parser
from affray.encounter.schema import encounter_schema
from affray.ruleset.registry import rule_set_names


def schema(_: Namespace) -> int:
    print(json.dumps(encounter_schema(), indent=2))
    return 0


def completion(arguments: Namespace) -> int:
    parser, commands = make_parser()
    names = " ".join((*bundled_encounters(), *example_saves()))
    files = shtab.FILE | {
        "bash": "_affray_files",
        "zsh": f"{{_files; compadd {names}}}",
        "fish": f"{shtab.FILE['fish']} {names}",
    }
    for action in (action for command in commands.values() for action in command._actions):
        if action.metavar in ("FILE", "SAVE", "PATH", "KEY"):
            action.complete = files if action.dest.startswith("file") else shtab.FILE  # type: ignore[attr-defined]
        elif action.dest == "rules":
            action.choices = rule_set_names()
    preamble = ""
    if arguments.shell == "bash":
        preamble = f'_affray_files() {{ compgen -f -- "$1"; compgen -W "{names}" -- "$1"; }}'
    print(shtab.complete(parser, arguments.shell, preamble=preamble))
    return 0
