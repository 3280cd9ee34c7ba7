"""Starting a host. When this module is run, it becomes a host, and prints `ready PID` or else an error."""

import asyncio
import os
import sys
from collections.abc import Callable
from pathlib import Path

from affray.base import posix
from affray.base.errors import AffrayError
from affray.hosting.host import Host
from affray.network.sockets import listening
from affray.table.table import Table

_READY = "ready"


def host(table: Table, when_ready: Callable[[str], object], name: str = "") -> None:
    """Host the table in this process until it is closed or terminated. `when_ready` is given the table's name."""

    async def serve() -> None:
        served = Host(table, name)
        with listening(served.name) as listener:
            when_ready(served.name)
            await served.serve(listener)

    asyncio.run(serve())


def host_detached(save: Path, name: str | None = None) -> int:
    """Host a save in a new process, and return its id. The save must not be open.

    The process has no terminal, so it keeps running when the GM's terminal closes.
    """
    command = [sys.executable, "-P", "-m", __name__, str(save.resolve()), name or ""]
    with posix.start_in_own_session(command) as starter:
        output = starter.communicate()[0].decode(errors="replace").strip()
    if not output.startswith(f"{_READY} "):
        raise AffrayError(output or "The host did not start; `affray serve --foreground` shows why")
    return int(output.removeprefix(f"{_READY} "))


def _report_to_starter(message: str) -> None:
    """Print one message for the process that started this one, and close the pipe so that it stops waiting."""
    print(message, flush=True)
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


if __name__ == "__main__":
    posix.detach()
    try:
        with Table.resume(sys.argv[1]) as resumed:
            host(resumed, lambda _: _report_to_starter(f"{_READY} {os.getpid()}"), sys.argv[2])
    except AffrayError as error:
        _report_to_starter(str(error))
