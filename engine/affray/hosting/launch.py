"""Starting a host. When this module is run, it becomes a host, and prints its report or its error as JSON."""

import asyncio
import os
import sys
from collections.abc import Callable
from pathlib import Path

import msgspec
from msgspec import Struct

from affray.base import system
from affray.base.errors import AffrayError
from affray.hosting.guests import check_invitations
from affray.hosting.host import Host
from affray.network.sockets import listening
from affray.table.table import Table
from affray.views.attendance import WebTable
from affray.web.address import Address


class Hosting(Struct, frozen=True):
    """How to host a table."""

    name: str = ""
    """By default, a table has the name of its campaign's first save."""
    web: Address | None = None
    is_a_restart: bool = False
    """Whether to listen for browsers if, and where, the table's last host did."""


class Started(Struct, frozen=True):
    process_id: int
    name: str
    web: WebTable | None
    has_links: bool
    """Whether any guest has a link for a browser."""
    notice: str = ""
    """What has become of the invitations by SSH."""


_REPORTS: msgspec.json.Decoder[Started | str] = msgspec.json.Decoder(Started | str)


def host(table: Table, how: Hosting, when_ready: Callable[[Started], object]) -> None:
    """Host the table in this process until it is closed or terminated."""
    login = check_invitations()

    async def serve() -> None:
        served = Host(table, how.name, login)

        def report() -> None:
            when_ready(Started(os.getpid(), served.name, served.door.status(), bool(served.door.guests), str(login)))

        with listening(served.name) as listener:
            await served.serve(listener, report, how.web, how.is_a_restart)
            # Whoever stops a host waits for its socket to go, and may then open the save.
            table.close()

    asyncio.run(serve())


def host_detached(save: Path, how: Hosting) -> Started:
    """Host a save in a new process. The save must not be open.

    The process has no terminal, so it keeps running when the GM's terminal closes.
    """
    command = [sys.executable, "-P", "-m", __name__, str(save.resolve()), msgspec.json.encode(how).decode()]
    line = system.start_detached(command)
    report = _REPORTS.decode(line) if line.startswith((b"{", b'"')) else ""
    if isinstance(report, str):
        raise AffrayError(report or "The host did not start; `affray serve --foreground` shows why")
    return report


def _report_to_starter(report: Started | str) -> None:
    os.write(_starter, msgspec.json.encode(report) + b"\n")


if __name__ == "__main__":
    system.detach()
    # Anything else that is printed, as by a plug-in, must not be taken for the report.
    _starter = os.dup(sys.stdout.fileno())
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    try:
        with Table.resume(sys.argv[1]) as resumed:
            host(resumed, msgspec.json.decode(sys.argv[2], type=Hosting), _report_to_starter)
    except AffrayError as error:
        _report_to_starter(str(error).encode(errors="replace").decode())
