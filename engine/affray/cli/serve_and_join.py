"""`affray serve` and `affray join`, which open a shared table and take a seat at one."""

import contextlib
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

from affray.base import system
from affray.base.errors import AffrayError
from affray.base.paths import bundled_encounters, for_a_shell
from affray.base.text import clean, columns
from affray.cli.printing import print_json, print_lines, warn
from affray.cli.run import command_name, full_screen, require_terminal, save_path
from affray.frontend.catalog import LocalCatalog
from affray.frontend.config import read_config
from affray.frontend.opening import open_table
from affray.history.find_file import find_file
from affray.history.links import where_it_stands
from affray.history.save_file import is_save
from affray.hosting.guests import LOGIN_CHECK_REPLY
from affray.hosting.launch import Hosting, Started, host, host_detached
from affray.network.discovery import (
    Caller,
    HostNotAnswering,
    OpenTable,
    Problem,
    choose_table,
    close_table,
    find_tables,
)
from affray.seats.remote import RemoteSeat
from affray.views.attendance import NOT_ENCRYPTED
from affray.web.address import Address, listen, read_address


def serve(arguments: Namespace) -> int:
    if arguments.stop and arguments.web:
        arguments.usage_error("--stop closes the whole table; leave out --web")
    if arguments.web_url and not arguments.web:
        arguments.usage_error("--web-url goes with --web, which gives the port that the proxy passes requests to")
    if arguments.stop:
        return _stop(arguments.file)
    if arguments.file is None:
        arguments.usage_error("give an encounter or a save to serve, or --stop")
    if arguments.foreground and arguments.seed is not None:
        warn("Other users can read --seed with `ps`, and so foresee the dice; leave it out, or leave out --foreground")
    how = Hosting(web=None if arguments.web is None else _web_address(arguments.web, arguments.web_url or ""))
    _warn_if_readable(Path(arguments.file))
    table, _ = open_table(
        _latest_fight(arguments.file),
        warn,
        save_path(arguments.save),
        arguments.seed,
        arguments.dice,
        party=arguments.party,
        default_dice=read_config(warn).dice,
    )
    with table:
        save = table.path or Path()
        if arguments.foreground:
            host(table, how, lambda started: _announce(save, started))
            return 0
    _announce(save, host_detached(save, how))
    return 0


def _web_address(typed: str, public_url: str) -> Address:
    address = read_address(typed, public_url)
    # The address is tried first, so that a refusal leaves no new save behind.
    listen(address).close()
    return address


def _latest_fight(name: str) -> str:
    """A host that was killed as it changed fights may have gone on from the save that its screens last saw."""
    with contextlib.suppress(AffrayError):
        if is_save(path := find_file(name)) and (latest := where_it_stands(path)) != path:
            return str(latest)
    return name


def _announce(save: Path, started: Started) -> None:
    name, web = started.name, started.web

    def command(*words: str) -> str:
        return clean(for_a_shell(command_name(), *words))

    if started.notice:
        warn(started.notice)
    print(f"Serving {clean(str(save))} as process {started.process_id}.")
    if web:
        print(f"Players ask for a seat at {web.join_link}")
        if not web.is_on_loopback:
            print(f"{NOT_ENCRYPTED}.")
    elif started.has_links:
        print("Some guests have joined by browser. They cannot come back until you press T and let phones join.")
    print(f"Take the GM's seat with `{command('join', name)}`, and press T there to seat your players.")
    print(f"Close the table with `{command('serve', '--stop', name)}`.", flush=True)


def _warn_if_readable(path: Path) -> None:
    is_bundled = path.resolve() in {one.resolve() for one in bundled_encounters().values()}
    if path.is_file() and not is_bundled and system.others_can_read(path):
        what = "save" if is_save(path) else "encounter"
        warn(clean(f"Other users can read this {what}'s secrets; `chmod go-r {for_a_shell(path)}` stops that"))


def _stop(typed: str | None) -> int:
    table = own_table(typed and clean(Path(typed).name.removesuffix(".jsonl")))
    close_table(table)
    print(f"Closed {table.address}")
    return 0


def own_table(typed: str | None) -> OpenTable:
    """Return this user's table of that name, or with no name their only table."""
    found, problems = find_tables(Caller(), system.own_user())
    if not found:
        raise AffrayError("\n".join(_messages(problems)) or "You host no table; `affray serve FILE` starts one")
    if typed:
        return choose_table(found, typed, problems)
    silent = [one for one in problems if isinstance(one, HostNotAnswering)]
    if len(found) > 1 or silent:
        raise AffrayError("\n".join(["You host several tables; say which:", *_table_lines(found), *_messages(silent)]))
    return found[0]


@contextlib.contextmanager
def gm_seat(table: OpenTable) -> Iterator[RemoteSeat]:
    seat = RemoteSeat(table, Caller())
    try:
        yield seat
    finally:
        seat.leave()


def join(arguments: Namespace) -> int:
    if arguments.login_check:
        print(LOGIN_CHECK_REPLY)
        return 0
    is_guest = arguments.guest is not None
    caller = Caller(arguments.guest, arguments.player)
    found, problems = find_tables(caller, system.own_user() if is_guest else None)
    if arguments.list:
        if arguments.json:
            print_json({"tables": [{"table": one.address, "title": one.title, "seat": one.seat} for one in found]})
        else:
            print_lines(_table_lines(found))
        print_lines(_messages(problems), sys.stderr)
        return 0
    if is_guest and _is_worth_waiting(found, problems) and sys.stdin.isatty():
        found, problems = _wait_for_a_seat(caller, problems)
    if not found:
        who = "you" if is_guest else system.user_name()
        fix = "Ask the GM" if is_guest else "Ask the GM; if you are the GM, `affray serve SAVE` opens a table"
        raise AffrayError("\n".join(_messages(problems)) or f"No table that is open has a seat for {who}. {fix}")
    table = choose_table(found, arguments.table, problems) if arguments.table else None
    print_lines(_messages(problems), sys.stderr)
    if not (sys.stdin.isatty() and sys.stdout.isatty()) and not arguments.table and not is_guest:
        print_lines(_table_lines(found))
        return 0
    require_terminal()
    if table is None:
        # The user may mean a table of their own that is not answering.
        is_the_only_one = len(found) == 1 and not any(
            isinstance(one, HostNotAnswering) and one.names for one in problems
        )
        table = found[0] if is_the_only_one else _ask_which(found, problems)
    # A guest's app has no home screen, and so no way to any file.
    return full_screen(None if is_guest else LocalCatalog(), RemoteSeat(table, caller))


def _is_worth_waiting(found: list[OpenTable], problems: list[Problem]) -> bool:
    """Return whether to ask again. A seat may yet be given and a host may wake, but a refusal will not change."""
    return not found and all(isinstance(one, HostNotAnswering) for one in problems)


def _wait_for_a_seat(caller: Caller, problems: list[Problem]) -> tuple[list[OpenTable], list[Problem]]:
    """Keep asking until a table has a seat, since a guest has no shell in which to wait."""
    print_lines(_messages(problems) or [clean(f"No table has a seat for guest {caller.guest} yet.")])
    print("Waiting for the GM; Ctrl-C leaves.", flush=True)
    with contextlib.suppress(EOFError):
        while True:
            already_said = _messages(problems)
            found, problems = find_tables(caller, system.own_user(), "wait")
            if not _is_worth_waiting(found, problems):
                return found, problems
            print_lines(message for message in _messages(problems) if message not in already_said)
            system.read_terminal(sys.stdin.fileno(), timeout=1)
    return [], []


def _messages(problems: Sequence[Problem]) -> list[str]:
    return list(dict.fromkeys(map(str, problems)))


def _table_lines(found: list[OpenTable]) -> list[str]:
    return columns((str(place), one.address, one.title, one.seat) for place, one in enumerate(found, 1))


def _ask_which(found: list[OpenTable], problems: list[Problem]) -> OpenTable:
    print_lines(_table_lines(found))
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
            return choose_table(found, typed, problems)
        except AffrayError as error:
            print(error)
