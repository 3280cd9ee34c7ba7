"""Results go to standard output, and warnings to standard error."""

import io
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


def print_file(text: str) -> None:
    """Print the text of a file, which is UTF-8 whatever the locale is."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    sys.stdout.write(text)
