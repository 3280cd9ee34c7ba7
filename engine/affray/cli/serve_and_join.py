"""`affray serve` and `affray join`."""

import contextlib
import os
import shlex
import sys
import time
from argparse import Namespace
from pathlib import Path

from affray.base import posix
from affray.base.errors import AffrayError
from affray.base.paths import bundled_encounters
from affray.base.text import clean, columns
from affray.cli.printing import print_json, print_lines, warn
from affray.cli.run import command_name, full_screen, require_terminal, save_path
from affray.frontend.catalog import LocalCatalog, open_table
from affray.history.save_file import is_save
from affray.hosting.guests import LOGIN_CHECK_REPLY
from affray.hosting.launch import host, host_detached
from affray.network.discovery import PATIENCE, Caller, Found, Line, chosen, tables
from affray.seats.remote import RemoteSeat


def serve(arguments: Namespace) -> int:
    if arguments.stop:
        return _stop(arguments.file)
    if arguments.file is None:
        arguments.usage_error("give an encounter or a save to serve, or --stop")
    if arguments.foreground and arguments.seed is not None:
        warn("Other users can read --seed with `ps`, and so foresee the dice; leave it out, or leave out --foreground")
    _warn_if_readable(Path(arguments.file))
    table, _ = open_table(arguments.file, warn, save_path(arguments.save), arguments.seed, arguments.dice)
    with table:
        save = table.path or Path()
        if arguments.foreground:
            host(table, lambda _: _announce(save, os.getpid()))
            return 0
    _announce(save, host_detached(save))
    return 0


def _announce(save: Path, pid: int) -> None:
    def command(*words: str) -> str:
        return clean(shlex.join([command_name(), *words]))

    print(f"Serving {clean(str(save))} as process {pid}.")
    print(f"Take the GM's seat with `{command('join', save.stem)}`, and press T there to seat your players.")
    print(f"Close the table with `{command('serve', '--stop', save.stem)}`.", flush=True)


def _warn_if_readable(path: Path) -> None:
    is_bundled = path.resolve() in {one.resolve() for one in bundled_encounters().values()}
    if path.is_file() and not is_bundled and posix.others_can_read(path):
        what = "save" if is_save(path) else "encounter"
        warn(clean(f"Other users can read this {what}'s secrets; `chmod go-r {shlex.quote(str(path))}` stops that"))


def _stop(typed: str | None) -> int:
    table = own_table(typed and Path(typed).name.removesuffix(".jsonl"))
    Line(table.socket, Caller(), "stop", table.owner).close()
    # Its save is free once its socket has gone.
    deadline = time.monotonic() + PATIENCE
    while table.socket.exists() and time.monotonic() < deadline:
        time.sleep(0.02)
    print(f"Closed {table.address}")
    return 0


def own_table(typed: str | None) -> Found:
    found, refusals = tables(Caller(), posix.own_user())
    if not found:
        raise AffrayError(refusals[0] if refusals else "You host no table; `affray serve FILE` starts one")
    if typed is None and len(found) > 1:
        raise AffrayError("\n".join(["You host several tables; say which:", *_listed(found)]))
    return chosen(found, typed) if typed else found[0]


def join(arguments: Namespace) -> int:
    if arguments.login_check:
        print(LOGIN_CHECK_REPLY)
        return 0
    is_guest = arguments.guest is not None
    caller = Caller(arguments.guest, arguments.player)
    found, refusals = tables(caller, posix.own_user() if is_guest else None)
    if arguments.list:
        listed = [{"table": one.address, "title": one.title, "seat": one.seat} for one in found]
        print_json({"tables": listed}) if arguments.json else print_lines(_listed(found))
        print_lines(refusals, sys.stderr)
        return 0
    if is_guest and not (found or refusals) and sys.stdin.isatty():
        found, refusals = _wait_for_a_seat(caller)
    if not found:
        who = "you" if is_guest else posix.user_name()
        fix = "Ask the GM" if is_guest else "Ask the GM; if you are the GM, `affray serve SAVE` opens a table"
        raise AffrayError("\n".join(refusals) or f"No table that is open has a seat for {who}. {fix}")
    print_lines(refusals, sys.stderr)
    if not (sys.stdin.isatty() and sys.stdout.isatty()) and not arguments.table and not is_guest:
        print_lines(_listed(found))
        return 0
    table = chosen(found, arguments.table) if arguments.table else found[0] if len(found) == 1 else None
    require_terminal()
    table = table or _ask_which(found)
    # A guest's app has no lobby, and so no way to any file.
    return full_screen(None if is_guest else LocalCatalog(), RemoteSeat(table, caller))


def _wait_for_a_seat(caller: Caller) -> tuple[list[Found], list[str]]:
    """A guest has no shell to wait in."""
    print(clean(f"No table has a seat for guest {caller.guest} yet."))
    print("Waiting for the GM; Ctrl-C leaves.", flush=True)
    with contextlib.suppress(EOFError):
        while True:
            found, refusals = tables(caller, posix.own_user(), "wait")
            if found or refusals:
                return found, refusals
            posix.read_terminal(sys.stdin.fileno(), timeout=1)
    return [], []


def _listed(found: list[Found]) -> list[str]:
    return columns((str(place), one.address, one.title, one.seat) for place, one in enumerate(found, 1))


def _ask_which(found: list[Found]) -> Found:
    print_lines(_listed(found))
    numbered = {str(place): one for place, one in enumerate(found, 1)}
    while True:
        print("Which table? ", end="", flush=True)
        line = sys.stdin.buffer.readline(4096)
        if not line:
            raise AffrayError("No table was chosen")
        typed = clean(line.decode(errors="replace"))
        if typed in numbered:
            return numbered[typed]
        if not typed:
            print(f"Type a number from 1 to {len(found)}, or a table's name. Ctrl-C leaves.")
            continue
        try:
            return chosen(found, typed)
        except AffrayError as error:
            print(error)
