"""The `affray` command."""

import sys
from collections.abc import Sequence
from contextlib import nullcontext

from affray.base import system
from affray.base.collector import loading_for_good
from affray.base.crash import report_crash
from affray.base.errors import AffrayError
from affray.cli.arguments import handler, parse_arguments
from affray.cli.streams import flush_output, prepare_streams, report_error


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    prepare_streams()
    try:
        status = _run(argv)
    except SystemExit:
        # argparse exits by itself after it prints the help or the version.
        if flush_output():
            raise
        return 1
    return status if flush_output() else 1


def _run(argv: Sequence[str] | None) -> int:
    try:
        # A caller that gives the arguments goes on afterwards, so its garbage must still be collected.
        with loading_for_good() if argv is None else nullcontext():
            arguments = parse_arguments(sys.argv[1:] if argv is None else argv)
            command = handler(arguments)
        return command(arguments)
    except AffrayError as error:
        report_error(str(error))
    except KeyboardInterrupt:
        return 130
    except MemoryError:
        report_error("affray: there is not enough memory for that; try a smaller file")
    except OSError as error:
        # If the output is what failed, flushing it fails again and says so.
        if flush_output() and not (system.is_a_closed_pipe(error) and error.filename is None):
            report_error(f"affray: {error}")
    except Exception as error:
        report_error(report_crash(error))
    return 1
