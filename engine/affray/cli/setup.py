"""`affray schema` and `affray completion`, which fit Affray into an editor and a shell."""

import json
from argparse import Namespace

import shtab

from affray.cli.arguments import make_parser
from affray.encounter.schema import encounter_schema


def schema(_: Namespace) -> int:
    print(json.dumps(encounter_schema(), indent=2))
    return 0


def completion(arguments: Namespace) -> int:
    parser, commands = make_parser()
    for action in (action for command in commands.values() for action in command._actions):
        if action.metavar in ("FILE", "SAVE", "PATH", "KEY"):
            action.complete = shtab.FILE  # type: ignore[attr-defined]
    print(shtab.complete(parser, arguments.shell))
    return 0
