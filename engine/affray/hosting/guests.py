"""Guests with no account: the forced command that takes one to their seat, and the check that it does."""

import os
import re
import shlex
import sys
from pathlib import Path

from affray.base import posix
from affray.base.errors import AffrayError
from affray.base.text import clean
from affray.hosting.public_keys import PublicKey
from affray.table.seat_commands import GUEST

LOGIN_CHECK_FLAG = "--login-check"
LOGIN_CHECK_REPLY = "The login reached Affray."
"""What `affray join` prints, instead of joining, when it is given that flag."""
LOGIN_CHECK_SECONDS = 10

_ESCAPE_SEQUENCE = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*\a?|[(-/]?.)")


def authorized_line(key: PublicKey, guest: str) -> str:
    """Return the line of `authorized_keys` that lets this key do nothing but join as this guest."""
    escaped = _forced_command(guest).replace('"', '\\"')
    return f'restrict,pty,command="{escaped}" {key} affray-guest-{guest.removeprefix(GUEST)}'


def check_login(guest: str) -> None:
    """Run the guest's command as sshd would, and raise AffrayError unless it reaches Affray and ends with it.

    sshd hands a forced command to the account's login shell. That shell's startup files run first, and if they start
    another shell, the guest gets that shell.
    """
    shell = posix.login_shell()
    command = [shell, "-c", f"{_forced_command(guest)} {LOGIN_CHECK_FLAG}"]
    try:
        status, output = posix.run_on_terminal(command, Path.home(), _sshd_environment, LOGIN_CHECK_SECONDS)
    except OSError as error:
        raise AffrayError(clean(f"Nobody was invited, because this account's login cannot start: {error}")) from None
    printed = clean(_ESCAPE_SEQUENCE.sub("", output.decode(errors="replace")))
    if status == 0 and LOGIN_CHECK_REPLY in printed:
        return
    if status is None:
        outcome = f"it was still running after {LOGIN_CHECK_SECONDS} seconds, so a guest might get a shell"
    else:
        outcome = f"it ended with status {status}"
    lines = [
        "Nobody was invited, because a guest would not land in Affray.",
        f"sshd runs a guest's command through your login shell, {clean(shell)}. When that was tried, {outcome}.",
    ]
    if printed:
        lines.append(f"The last that it printed: {printed[-200:]}")
    lines.append(
        "Look in the shell's startup files (~/.bashrc, ~/.zshenv or config.fish) for a line that starts a program, "
        "such as `exec zsh` or `tmux`, and run it only in interactive shells. "
        "Or host from an account that is kept for guests, whose shell is /bin/sh."
    )
    raise AffrayError("\n".join(lines))


def _forced_command(guest: str) -> str:
    # -P keeps the home folder, where SSH starts, off the path that modules are loaded from.
    command = [sys.executable, "-P", "-m", "affray", "join", "--guest", guest.removeprefix(GUEST)]
    if folder := os.environ.get("AFFRAY_TABLES"):
        command[:0] = ["env", f"AFFRAY_TABLES={os.path.abspath(folder)}"]  # noqa: PTH100 (resolve would follow links)
    forced = f"exec {shlex.join(command)}"
    if not forced.isprintable() or "\\" in forced:
        raise AffrayError("OpenSSH cannot quote the path of this Python, or of $AFFRAY_TABLES; use a plainer one")
    return forced


def _sshd_environment(terminal: str) -> dict[str, str]:
    """Bash reads .bashrc only because SSH_CLIENT is set and SHLVL is not, so this process's variables stay out."""
    return {
        "HOME": str(Path.home()),
        "USER": posix.user_name(),
        "LOGNAME": posix.user_name(),
        "SHELL": posix.login_shell(),
        "PATH": "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin",
        "LANG": os.environ.get("LANG", "C.UTF-8"),
        "TERM": "xterm-256color",
        "SSH_CLIENT": "127.0.0.1 50000 22",
        "SSH_CONNECTION": "127.0.0.1 50000 127.0.0.1 22",
        "SSH_TTY": terminal,
    }
