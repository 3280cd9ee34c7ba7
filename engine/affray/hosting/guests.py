"""Guests with no account: the forced command that takes one to their seat, and the check that it does."""

import os
import re
import shlex
import sys
from pathlib import Path

from msgspec import Struct

from affray.base import system
from affray.base.errors import AffrayError
from affray.base.text import clean, join_words
from affray.hosting.authorized_keys import invitations, switch_invitations
from affray.hosting.public_keys import PublicKey
from affray.table.seat_commands import GUEST

LOGIN_CHECK_FLAG = "--login-check"
LOGIN_CHECK_REPLY = "The login reached Affray."
"""What `affray join` prints, instead of joining, when it is given that flag."""
LOGIN_CHECK_SECONDS = 10

_ESCAPE_SEQUENCE = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*\a?|[(-/]?.)")


class LoginCheck(Struct, frozen=True):
    problem: str = ""
    """Why a guest would not land in Affray, and how to fix that."""
    news: str = ""
    """What has become of the invitations."""

    def __str__(self) -> str:
        return "\n".join(filter(None, (self.news, self.problem)))


def authorized_line(key: PublicKey, guest: str) -> str:
    """Return the line of `authorized_keys` that lets this key do nothing but join as this guest."""
    forced = _forced_command(guest)
    if not forced.isprintable() or "\\" in forced:
        raise AffrayError("OpenSSH cannot quote the path of this Python, or of $AFFRAY_TABLES; use a plainer one")
    escaped = forced.replace('"', '\\"')
    return f'restrict,pty,command="{escaped}" {key} affray-guest-{guest.removeprefix(GUEST)}'


def check_invitations() -> LoginCheck:
    """Check the login if anyone is invited, since a startup file may have changed after they were."""
    return check_login() if system.HOSTS_SSH and invitations() else LoginCheck()


def check_login(switches_on: bool = True) -> LoginCheck:
    """Try a guest's login. Switch every invitation off if it fails, and on again if it passes."""
    problem, guests, failures = _login_problem(), set[str](), []
    if not (problem or switches_on):
        return LoginCheck()
    for path, entries in invitations().items():
        try:
            if any(entry.is_on == bool(problem) for entry in entries):
                switch_invitations(path, on=not problem)
            guests |= {entry.guest or "" for entry in entries if problem or not entry.is_on}
        except AffrayError as error:
            danger = "Guests may get a shell until you remove" if problem else "Guests cannot join until you restore"
            failures.append(f"{danger} the invitations by hand, because {error}.")
    names = join_words(sorted(guest.removeprefix(GUEST) for guest in guests), "and")
    subject = f"The SSH invitations of {names} are" if len(guests) > 1 else f"The SSH invitation of {names} is"
    switched = "switched off, because a guest would not land in Affray" if problem else "switched on again"
    return LoginCheck(problem, " ".join((*failures, *([f"{subject} {switched}."] if guests else ()))))


def _login_problem() -> str:
    """Run a guest's command as sshd would, and say what went wrong unless it reaches Affray and ends with it.

    sshd hands a forced command to the account's login shell. That shell's startup files run first, and if they start
    another shell, the guest gets that shell.
    """
    shell = system.login_shell()
    command = [shell, "-c", f"{_forced_command('anyone')} {LOGIN_CHECK_FLAG}"]
    try:
        status, output = system.run_on_terminal(command, Path.home(), _sshd_environment, LOGIN_CHECK_SECONDS)
    except OSError as error:
        return clean(f"This account's login cannot start: {error}")
    printed = clean(_ESCAPE_SEQUENCE.sub("", output.decode(errors="replace")))
    if status == 0 and LOGIN_CHECK_REPLY in printed:
        return ""
    if status is None:
        outcome = f"it was still running after {LOGIN_CHECK_SECONDS} seconds, so a guest might get a shell"
    else:
        outcome = f"it ended with status {status}" if status else "it ended without reaching Affray"
    lines = [f"sshd runs a guest's command through your login shell, {clean(shell)}. When that was tried, {outcome}."]
    if printed:
        lines.append(f"The last that it printed: {printed[-200:]}")
    lines.append(
        "Look in the shell's startup files (~/.bashrc, ~/.zshenv or config.fish) for a line that starts a program, "
        "such as `exec zsh` or `tmux`, and run it only in interactive shells. "
        "Or host from an account that is kept for guests, whose shell is /bin/sh. "
        "The check runs again whenever you host a table or invite a guest."
    )
    return "\n".join(lines)


def _forced_command(guest: str) -> str:
    # -P keeps the home folder, where SSH starts, off the path that modules are loaded from.
    command = [sys.executable, "-P", "-m", "affray", "join", "--guest", guest.removeprefix(GUEST)]
    if folder := os.environ.get("AFFRAY_TABLES"):
        command[:0] = ["env", f"AFFRAY_TABLES={os.path.abspath(folder)}"]  # noqa: PTH100 (resolve would follow links)
    return f"exec {shlex.join(command)}"


def _sshd_environment(terminal: str) -> dict[str, str]:
    """Bash reads .bashrc only because SSH_CLIENT is set and SHLVL is not, so this process's variables stay out."""
    return {
        "HOME": str(Path.home()),
        "USER": system.user_name(),
        "LOGNAME": system.user_name(),
        "SHELL": system.login_shell(),
        "PATH": "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin",
        "LANG": os.environ.get("LANG", "C.UTF-8"),
        "TERM": "xterm-256color",
        "SSH_CLIENT": "127.0.0.1 50000 22",
        "SSH_CONNECTION": "127.0.0.1 50000 127.0.0.1 22",
        "SSH_TTY": terminal,
    }
