"""Results go to standard output, and warnings to standard error."""

import json
import sys
from collections.abc import Iterable
from typing import TextIO

from affray.cli.streams import report_error


def warn(message: str) -> None:
    sys.stdout.flush()
    report_error(message)


def print_lines(lines: Iterable[str], stream: TextIO | None = None) -> None:
    for line in lines:
        print(line, file=stream)


def print_json(value: object) -> None:
    print(json.dumps(value))
