"""`affray invite`: making, listing and revoking guests' invitations."""

import contextlib
import os
import stat
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from affray.base import system
from affray.base.errors import AffrayError
from affray.base.paths import for_a_shell
from affray.base.text import clean, columns, count_of, hint
from affray.cli.printing import print_json, print_lines, warn
from affray.cli.serve_and_join import gm_seat, own_table
from affray.cli.web_invite import list_links, print_link, revoke_links
from affray.encounter.toml_text import decode
from affray.hosting.authorized_keys import (
    WRITABLE_BY_OTHERS,
    AuthorizedKey,
    add_invitation,
    default_keys_file,
    lacks_last_newline,
    note_keys_file,
    read_keys,
    remove_invitations,
)
from affray.hosting.guests import authorized_line, check_login
from affray.hosting.public_keys import PublicKey, read_public_key
from affray.network.discovery import Caller, HostNotAnswering, OpenTable, find_tables
from affray.table.seat_commands import GUEST, guest_name

_LONGEST_KEY = 16 * 1024


def invite(arguments: Namespace) -> int:
    _check_usage(arguments)
    keys_file = Path(arguments.keys_file) if arguments.keys_file else default_keys_file()
    if arguments.revoke:
        _revoke(keys_file, guest_name(arguments.name))
    elif arguments.list and arguments.web:
        list_links(arguments)
    elif arguments.list:
        _list(keys_file, arguments.json)
    elif arguments.web:
        print_link(arguments)
    else:
        _invite(keys_file, arguments)
    return 0


def _check_usage(arguments: Namespace) -> None:
    if arguments.json and not arguments.list:
        arguments.usage_error("--json goes with --list")
    if arguments.web and (arguments.key or arguments.add or arguments.keys_file):
        arguments.usage_error("KEY, --add and --keys-file are for SSH; a link for a browser needs none of them")
    names_a_table = arguments.table and not (arguments.web and arguments.list)
    if (arguments.list or arguments.revoke) and (arguments.key or arguments.seat or names_a_table):
        arguments.usage_error("KEY, --seat and --table are for a new invitation; leave them out")
    if arguments.list and arguments.name:
        arguments.usage_error("--list shows every invitation; leave out NAME")
    if arguments.revoke and arguments.name is None:
        arguments.usage_error("say whose invitation to revoke; `affray invite --list` shows the names")
    if not (arguments.list or arguments.revoke) and (arguments.name if arguments.web else arguments.key) is None:
        arguments.usage_error("give the guest's NAME and their public KEY, or NAME --web, or --list, or NAME --revoke")


def _invite(keys_file: Path, arguments: Namespace) -> None:
    if not system.HOSTS_SSH:
        raise AffrayError("Guests cannot join a Windows machine over SSH; `affray invite NAME --web` gives them a link")
    output_file = None if arguments.add else _output_file()
    if output_file:
        # This comes first, because the shell has made the file even if the invitation is refused.
        _stop_others_writing(output_file)
    guest, key = guest_name(arguments.name), read_public_key(_key_text(arguments.key))
    line = authorized_line(key, guest)
    # Switching on replaces the file, so a line that the shell then added to the old one would be lost.
    login = check_login(switches_on=output_file is None)
    if login.problem:
        raise AffrayError(f"Nobody was invited, because a guest would not land in Affray.\n{login}")
    if login.news:
        warn(login.news)
    try:
        existing = read_keys(keys_file)
        if output_file and output_file != keys_file:
            existing += read_keys(output_file)
        needs_newline = lacks_last_newline(output_file or keys_file)
    except AffrayError as error:
        if arguments.add:
            raise
        warn(f"Warning: {error}; so it is not known whether this key is already there")
        existing, needs_newline = [], True
    _check_for_duplicates(existing, key, guest, arguments.add)
    if arguments.seat:
        _seat(own_table(arguments.table), guest, arguments.seat)
    elif arguments.table:
        warn("Warning: --table does nothing without --seat")

    note_keys_file(keys_file)
    if output_file:
        note_keys_file(output_file)
    if arguments.add:
        add_invitation(keys_file, line, key)
        print(clean(f"Added {guest} to {keys_file}."))
    elif output_file:
        # Otherwise the new line would be joined to the last key in the file, and neither key would work.
        print(f"\n{line}" if needs_newline else line)
        warn(clean(f"Wrote the line for {guest} to {output_file}."))
    else:
        print(line)
        warn(clean(f"Add that line to {keys_file}, or give --add and Affray adds it."))
        if needs_newline:
            warn("Warning: that file may not end with a newline. Start a new line first, or its last key will break")
    _warn_of_writable_folders(keys_file)
    if not arguments.seat:
        warn(f"In the fight, press T to seat them, or type `seat {guest} NAME`.")
    warn(f"They join with: ssh {system.user_name()}@THIS-MACHINE")


def _key_text(typed: str) -> str:
    """Return the key's text. `typed` is the key itself, the name of a file that holds it, or `-`."""
    if " AAAA" in typed or "\n" in typed:
        return typed
    try:
        with sys.stdin.buffer if typed == "-" else Path(typed).open("rb") as stream:
            return decode(stream.read(_LONGEST_KEY))
    except OSError as error:
        raise AffrayError(clean(f"{typed[:80]}: the key cannot be read: {error.strerror}")) from None


def _output_file() -> Path | None:
    """Return the file that standard output is redirected to, if it is a plain file with a name."""
    with contextlib.suppress(OSError):
        descriptor = sys.stdout.fileno()
        status = os.fstat(descriptor)
        if stat.S_ISREG(status.st_mode) and status.st_nlink:
            usual = default_keys_file()
            if usual.exists() and os.path.samestat(status, usual.stat()):
                return usual
            return system.path_of(descriptor)
    return None


def _stop_others_writing(path: Path) -> None:
    """Under umask 002, the shell creates a file that its group can write, and sshd may then ignore the whole file."""
    try:
        mode = stat.S_IMODE(path.stat().st_mode)
        if mode & WRITABLE_BY_OTHERS:
            path.chmod(mode & ~WRITABLE_BY_OTHERS)
            warn(clean(f"Only you can write to {path} now, as sshd requires."))
    except OSError as error:
        warn(clean(f"Warning: sshd may ignore {path} unless only its owner can write to it: {error.strerror}"))


def _warn_of_writable_folders(keys_file: Path) -> None:
    """Warn if other users can write to the folders that hold the keys, since sshd then refuses every key."""
    if keys_file != default_keys_file():
        return
    for folder in (keys_file.parent, Path.home()):
        with contextlib.suppress(OSError):
            if folder.stat().st_mode & WRITABLE_BY_OTHERS:
                fix = f"chmod go-w {for_a_shell(str(folder))}"
                warn(clean(f"Warning: sshd may refuse every key while others can write to {folder}; run `{fix}`"))


def _check_for_duplicates(existing: Sequence[AuthorizedKey], key: PublicKey, guest: str, adding: bool) -> None:
    """Warn or refuse if the key or the guest is already in the file. sshd uses only the first line with a key."""
    same_key = [entry.guest for entry in existing if entry.key.data == key.data]
    if None in same_key:
        problem = (
            "this key can already log in to your account, by a line that is not an invitation and may give a shell. "
            "Remove that line, or ask the guest for another key"
        )
        if adding:
            raise AffrayError(f"Nobody was invited, because {problem}")
        warn(f"Warning: {problem}")
    elif same_key and adding:
        warn(f"Warning: this key was already invited as {same_key[0]}; the new invitation replaces that one")
    elif same_key:
        warn(
            f"Warning: this key is already invited as {same_key[0]}, and sshd uses only a key's first line. "
            "Give --add to replace that invitation"
        )
    elif any(entry.guest == guest for entry in existing):
        warn(f"Warning: another key is already invited as {guest}; both keys lead to the same seat")


def _seat(table: OpenTable, guest: str, names: str) -> None:
    with gm_seat(table) as gm:
        # The host's own reply is not shown, because it would warn that this guest is not invited yet.
        gm.send(f"seat {guest} {names}", gm.view().number)
        for holder in gm.attendance().holders:
            if holder.user == guest:
                warn(f"{guest}: {holder.seat}")


def _list(keys_file: Path, as_json: bool) -> None:
    invitations = [
        (entry.guest.removeprefix(GUEST), entry.key.kind, entry.key.fingerprint(), entry.is_on)
        for entry in read_keys(keys_file)
        if entry.guest
    ]
    if as_json:
        fields = ("name", "type", "fingerprint", "on")
        print_json({"invitations": [dict(zip(fields, one, strict=True)) for one in invitations]})
    elif invitations:
        rows = (
            (name, kind, fingerprint or "a damaged key", "" if is_on else "switched off")
            for name, kind, fingerprint, is_on in invitations
        )
        print_lines(line.rstrip() for line in columns(rows))
    else:
        warn(clean(f"{keys_file} has no invitations"))


def _revoke(keys_file: Path, guest: str) -> None:
    invited = [entry.guest for entry in read_keys(keys_file) if entry.guest]
    links = revoke_links(guest)
    if guest not in invited and not links:
        names = sorted({one.removeprefix(GUEST) for one in invited})
        advice = hint(guest.removeprefix(GUEST), names) if names else "nobody is invited there"
        raise AffrayError(clean(f"{keys_file} has no invitation for {guest}; {advice}"))
    if links:
        print(f"Ended {count_of(links, 'link')} of {guest}.")
    if guest in invited:
        remove_invitations(keys_file, guest)
        print(clean(f"Removed {count_of(invited.count(guest), 'key')} of {guest} from {keys_file}."))
    # sshd checks a key only at login, so a guest who is connected would otherwise play on.
    seated_at, problems = find_tables(Caller(guest.removeprefix(GUEST)), system.own_user())
    for table in seated_at:
        with gm_seat(table) as gm:
            gm.send(f"unseat {guest}", gm.view().number)
        print(f"Took away their seat at {table.address}.")
    for problem in problems:
        if isinstance(problem, HostNotAnswering):
            # The tables were asked in the guest's name, but this message is for their owner.
            problem = HostNotAnswering(problem.socket, system.own_user())
        warn(f"Warning: they may still have a seat at a table that did not answer: {problem}")
