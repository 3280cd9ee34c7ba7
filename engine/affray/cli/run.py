"""`affray` and `affray run`. The screen is imported only when it is needed, since Textual is slow to load."""

import os
import shlex
import sys
from argparse import Namespace
from pathlib import Path

from affray.cli.printing import warn
from affray.cli.script import play_script, read_script
from affray.errors import AffrayError
from affray.lobby import LocalLobby, open_table
from affray.seat import LocalSeat
from affray.text import clean
from affray.workshop import Workshop


def home(_: Namespace) -> int:
    require_terminal()
    return full_screen(None, [])


def run(arguments: Namespace) -> int:
    scripted = arguments.script is not None
    if arguments.json and not scripted:
        arguments.usage_error("--json goes with --script; `affray show SAVE --json` prints a save's state")
    script = read_script(arguments.script) if scripted else []
    if not scripted:
        require_terminal()
    notices: list[str] = []
    save = None if arguments.save is None else Path(arguments.save)
    if save and arguments.save.endswith(os.sep):
        save.mkdir(parents=True, exist_ok=True)
    table, resumed = open_table(
        arguments.file,
        warn if scripted else notices.append,
        save,
        arguments.seed,
        arguments.dice,
        always_save=not scripted,
    )
    with table:
        if scripted:
            play_script(table, script, as_json=arguments.json, resumed=resumed)
            return 0
        return full_screen(LocalSeat(table), notices)


def require_terminal() -> None:
    # With no terminal, Textual would spin for ever, waiting for a key.
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
        raise AffrayError("The full-screen app needs a terminal. Use `affray run FILE --script -`, or `ssh -t`")


def full_screen(seat: LocalSeat | None, notices: list[str], building: tuple[Workshop, str] | None = None) -> int:
    from affray_tui.app import AffrayApp

    app = AffrayApp(LocalLobby(), seat, notices, building=building)
    app.run()
    if app.crash is not None:
        raise app.crash
    if app.seat and (save := app.seat.view().save):
        app.seat.leave()
        # A checkout's launcher says what it was called, since `affray` may be on no PATH.
        command = [os.environ.get("AFFRAY_COMMAND", "affray"), "run", clean(save)]
        print(f"Saved. To carry on: {shlex.join(command)}")
    return 0
