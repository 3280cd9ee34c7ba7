"""The standard streams, any of which may be closed, full, or a pipe that nobody reads."""

import io
import os
import sys
from typing import TextIO

from affray.base import system


def prepare_streams() -> None:
    """Open any standard stream that is closed, so that a save is never opened with that stream's descriptor.

    Input and output are opened in the wrong direction, so that using them still fails, as it does for other commands.
    Messages for a closed standard error are dropped.
    """
    if sys.stdin is None:
        sys.stdin = os.fdopen(_point_at_null(0, os.O_WRONLY), "r", closefd=False)
    if sys.stdout is None:
        sys.stdout = os.fdopen(_point_at_null(1, os.O_RDONLY), "w", closefd=False)
    if sys.stderr is None:
        sys.stderr = os.fdopen(_point_at_null(2, os.O_WRONLY), "w", closefd=False)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=system.PIPE_ENCODING, errors="replace", newline=None if stream.isatty() else "")


def flush_output() -> bool:
    """Return whether the output was written. A failure is reported, unless a pipe's reader has simply left."""
    try:
        sys.stdout.flush()
    except OSError as error:
        _discard(sys.stdout)
        if not system.is_a_closed_pipe(error):
            report_error(f"affray: standard output cannot be written: {error.strerror}")
        return False
    return True


def report_error(message: str) -> None:
    """Print to standard error. If that fails, there is nowhere left to say so."""
    try:
        print(message, file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)


def _discard(stream: TextIO) -> None:
    """Send the stream to the null device, or Python would complain at exit about the text that it cannot write."""
    _point_at_null(stream.fileno(), os.O_WRONLY)


def _point_at_null(descriptor: int, flags: int) -> int:
    opened = os.open(os.devnull, flags)
    if opened != descriptor:
        os.dup2(opened, descriptor)
        os.close(opened)
    os.set_inheritable(descriptor, True)
    return descriptor
