"""`affray import`, which prints another program's file as an encounter."""

import sys
from argparse import Namespace
from pathlib import Path

from affray.base import limits
from affray.base.errors import AffrayError
from affray.base.text import clean
from affray.cli.printing import print_file, warn
from affray.importers.files import imported
from affray.ruleset.registry import DEFAULT_RULES, load_rules


def import_file(arguments: Namespace) -> int:
    name, rules = arguments.file, arguments.rules or DEFAULT_RULES
    load_rules(rules)
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as stream:
            data = stream.read(limits.IMPORT_BYTES + 1)
        text = imported(data, rules, lambda notice: warn(clean(f"{name}: {notice}")))
    except OSError as error:
        raise AffrayError(clean(f"{name}: it cannot be read: {error.strerror}")) from None
    except AffrayError as error:
        raise AffrayError(clean(f"{name}: {error}")) from None
    print_file(text)
    return 0
