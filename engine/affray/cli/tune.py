"""`affray tune`, which changes the foes of an encounter to a difficulty, and prints the result or writes it."""

import contextlib
import io
import os
import secrets
import sys
from argparse import Namespace
from pathlib import Path

from affray.base.errors import AffrayError
from affray.base.text import begins, clean, fold, hint, is_plural_of, quote_value
from affray.base.values import BadValue
from affray.cli.printing import print_file, warn
from affray.declarations.combatants import takes
from affray.encounter.bestiary import Pick, bundled_picks, picks_in
from affray.encounter.disk_file import ChangedOnDisk, DiskFile
from affray.encounter.file_names import is_bundled, source_path
from affray.encounter.reader import read_encounter
from affray.encounter.writer import require_writable
from affray.fight.state import Encounter
from affray.forecast.foe_changes import FoeChanges
from affray.forecast.grades import read_goal
from affray.forecast.tuning import Progress, Tuned
from affray.forecast.tuning import tune as search
from affray.frontend.builder.drafts import name_from
from affray.frontend.opening import party_named, read_file
from affray.history.find_file import find_file


def tune(arguments: Namespace) -> int:
    path = find_file(arguments.file)
    _check_destination(path, arguments.write)
    goal, encounter = read_goal(arguments.to), read_file(arguments.file, warn, arguments.party)
    if not isinstance(encounter, Encounter):
        raise AffrayError("That is a save; tune the encounter that it began from, with --party SAVE for its heroes")
    if not any(one.hero for one in encounter.combatants):
        raise AffrayError(f"{clean(arguments.file)}: it has no heroes to tune it for; add --party FILE")
    disk = DiskFile(path)
    party = None if arguments.party is None else party_named(arguments.party)
    changes = FoeChanges(path, disk.document, party)
    picks = [] if arguments.counts_only else _picks(arguments.bestiary, path, encounter.rules)
    changes.allow(_pinned(arguments.pin, [one.name for one in changes.foes]), picks)
    seed = secrets.randbits(32) if arguments.seed is None else arguments.seed
    try:
        tuned = search(changes, goal, seed, _show_progress, arguments.seconds)
    finally:
        if sys.stderr.isatty():
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
    if not tuned.choices:
        raise AffrayError(tuned.problem)
    _report(tuned, arguments.choice, seed, "written" if arguments.write else "printed")
    document = disk.document.with_text(tuned.choices[arguments.choice - 1].text)
    if arguments.write:
        try:
            disk.write(document)
        except ChangedOnDisk as change:
            raise AffrayError(f"{change} during the search, so nothing was written; tune it again") from None
    elif isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.buffer.write(document.as_bytes())
    else:
        print_file(document.text)
    return 0


def _check_destination(path: Path, is_written: bool) -> None:
    with contextlib.suppress(OSError, ValueError):
        if path.is_file() and os.path.samestat(os.fstat(sys.stdout.fileno()), path.stat()):
            emptied = "" if path.stat().st_size else ", and the shell has emptied it"
            raise AffrayError(
                f"The output is sent to {clean(str(path))} itself{emptied}; --write changes a file safely"
            )
    if is_written and is_bundled(path):
        raise AffrayError("--write cannot change a bundled file; leave it out, and send the output to a new file")
    if is_written:
        require_writable(path)


def _picks(name: str | None, beside: Path, rules: str) -> list[Pick]:
    if name is None:
        return bundled_picks(rules)
    try:
        path = source_path(name, Path("here"), rules)
    except BadValue as wrong:
        raise AffrayError(f"--bestiary: {wrong}") from None
    if not takes(rules, theirs := read_encounter(path).rules):
        raise AffrayError(f"--bestiary: {quote_value(name)} uses `{theirs}`, and this encounter uses `{rules}`")
    return picks_in(path, name_from(beside, path, rules), rules)


def _pinned(typed: list[str], names: list[str]) -> set[str]:
    pinned = set()
    for wanted in filter(None, (part.strip() for one in typed for part in one.split(","))):
        same = [name for name in names if fold(name) == fold(wanted) or is_plural_of(wanted, name)]
        found = same or [name for name in names if begins(name, wanted)]
        if len(found) != 1:
            raise AffrayError(
                f"--pin: {quote_value(wanted)} is not one foe of this file; {hint(wanted, found or names)}"
            )
        pinned.add(found[0])
    return pinned


def _show_progress(progress: Progress) -> None:
    if sys.stderr.isatty():
        print(f"\rTried {progress.changes} changes in {progress.fights:,} fights", end="", file=sys.stderr, flush=True)


def _report(tuned: Tuned, chosen: int, seed: int, outcome: str) -> None:
    if tuned.before and tuned.before.text != tuned.choices[0].text:
        warn(f"As written. {tuned.before.forecast}")
    for number, choice in enumerate(tuned.choices, 1):
        warn(clean(f"Choice {number}{f' ({outcome})' if number == chosen else ''}: {choice.what}. {choice.forecast}"))
    if chosen > len(tuned.choices):
        raise AffrayError(f"There is no choice {chosen}; give --choice a number from 1 to {len(tuned.choices)}")
    again = "Time ran out, so the same seed may give other choices; --seconds allows more."
    warn(f"Seed {seed}. ± is a 95% margin. {again if tuned.ran_out_of_time else ''}".strip())
