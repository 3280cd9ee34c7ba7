"""The `affray` command."""

import io
import os
import sys
from collections.abc import Sequence

from affray.cli.arguments import handler, parse_arguments
from affray.crash import report_crash
from affray.errors import AffrayError


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    arguments = parse_arguments(sys.argv[1:] if argv is None else argv)
    try:
        status = handler(arguments)(arguments)
        sys.stdout.flush()
    except AffrayError as error:
        print(error, file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    except MemoryError:
        print("affray: there is not enough memory for that; try a smaller file", file=sys.stderr)
    except OSError as error:
        # Python would complain at exit of what it still cannot write.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            print(f"affray: {error}", file=sys.stderr)
    except Exception as error:
        print(report_crash(error), file=sys.stderr)
    else:
        return status
    return 1
