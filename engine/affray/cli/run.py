"""`affray`, `affray run` and `affray replay`. The app is imported only when needed, as Textual is slow to load."""

import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from affray.base.collector import loading_for_good
from affray.base.crash import report_crash
from affray.base.errors import AffrayError
from affray.base.text import clean
from affray.cli.printing import warn
from affray.cli.script import play_script, read_script
from affray.frontend.catalog import Catalog, LocalCatalog
from affray.frontend.config import read_config
from affray.frontend.opening import open_table, warn_of_empty_seats
from affray.frontend.start import Replaying, Start
from affray.history.find_file import find_file
from affray.replay.source import FileSource
from affray.seats.local import LocalSeat
from affray.table.table import take_notices
from affray.views.past import Viewpoint


def home(_: Namespace) -> int:
    require_terminal()
    return full_screen(LocalCatalog(), None)


def run(arguments: Namespace) -> int:
    scripted = arguments.script is not None
    if arguments.json and not scripted:
        arguments.usage_error("--json goes with --script; `affray show SAVE --json` prints a save's state")
    script = read_script(arguments.script) if scripted else []
    if not scripted:
        require_terminal()
    notices: list[str] = []
    # A script's caller may go on afterwards, and must still have its garbage collected.
    with nullcontext() if scripted else loading_for_good():
        table, resumed = open_table(
            arguments.file,
            warn if scripted else notices.append,
            save_path(arguments.save),
            arguments.seed,
            arguments.dice,
            always_save=not scripted,
            at=arguments.at,
            party=arguments.party,
            default_dice="auto" if scripted else read_config(lambda _: None).dice,
        )
    with table:
        if not scripted:
            warn_of_empty_seats(table, notices.append)
            return full_screen(LocalCatalog(), LocalSeat(table), notices)
        play_script(table, script, as_json=arguments.json, resumed=resumed)
    for notice in take_notices(table):
        warn(notice)
    return 0


def replay(arguments: Namespace) -> int:
    notices: list[str] = []
    source = FileSource(find_file(arguments.file), notices.append)
    viewpoint = Viewpoint(arguments.player, arguments.branch)
    at = source.entry_after(viewpoint, arguments.at or 0)
    require_terminal("`affray show SAVE --at N` prints a moment, and `affray export SAVE` prints the whole fight")
    earlier = source.earlier_fights(notices.append) if arguments.campaign else ()
    from_the_start = arguments.campaign and not (arguments.follow or arguments.at or arguments.branch)
    start = Replaying(source, viewpoint, None if arguments.follow else at, earlier, from_the_start, arguments.file)
    return full_screen(LocalCatalog(), start, notices)


def save_path(typed: str | None) -> Path | None:
    """Return the value of `--save` as a path. A value that ends in a slash is a folder, which is created."""
    if typed and typed.endswith(("/", os.sep)):
        Path(typed).mkdir(parents=True, exist_ok=True)
    return None if typed is None else Path(typed)


def require_terminal(instead: str = "Use `affray run FILE --script -`, or `ssh -t`") -> None:
    # With no terminal, Textual would spin forever, waiting for a key.
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
        raise AffrayError(f"The full-screen app needs a terminal. {instead}")


def command_name() -> str:
    """Return the name by which the user ran Affray. A checkout's launcher sets this, since it is not on the PATH."""
    return os.environ.get("AFFRAY_COMMAND", "affray")


def full_screen(catalog: Catalog | None, start: Start, notices: Sequence[str] = ()) -> int:
    """Run the app until the user quits, say how to continue, and return the exit status."""
    with loading_for_good():
        from affray_tui.app import AffrayApp

        app = AffrayApp(catalog, start, notices)
    try:
        app.run()
    finally:
        if app.seat:
            app.seat.leave()
    message = ""
    if app.seat:
        # A guest has no catalog, and no shell in which to type a command to come back.
        message = clean(app.seat.exit_message(command_name()) if catalog else app.seat.end_reason())
    if app.crash is not None:
        # `main` explains these errors itself, because they are not bugs.
        if isinstance(app.crash, AffrayError | MemoryError | OSError):
            raise app.crash
        warn(report_crash(app.crash, message))
        return 1
    if message:
        print(message)
    return 0
