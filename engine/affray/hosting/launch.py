"""Starting a host. Run as a module, this is one, which says on standard output when it is ready."""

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
    """In this process, until it is closed or terminated. `when_ready` is given the table's name."""

    async def serve() -> None:
        served = Host(table, name)
        with listening(served.name) as listener:
            when_ready(served.name)
            await served.serve(listener)

    asyncio.run(serve())


def host_detached(save: Path, name: str | None = None) -> int:
    """In a process with no terminal, which so outlives the GM's. The save must not be open. Returns its id."""
    command = [sys.executable, "-P", "-m", __name__, str(save.resolve()), name or ""]
    with posix.start_in_own_session(command) as starter:
        said = starter.communicate()[0].decode(errors="replace").strip()
    if not said.startswith(f"{_READY} "):
        raise AffrayError(said or "The host did not start; `affray serve --foreground` shows why")
    return int(said.removeprefix(f"{_READY} "))


def _say(words: str) -> None:
    print(words, flush=True)
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


if __name__ == "__main__":
    posix.detach()
    try:
        with Table.resume(sys.argv[1]) as resumed:
            host(resumed, lambda _: _say(f"{_READY} {os.getpid()}"), sys.argv[2])
    except AffrayError as error:
        _say(str(error))
