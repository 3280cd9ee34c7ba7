"""The saves and encounters that can be played, and opening one of them as a table."""

from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Protocol

from msgspec.structs import replace

from affray.base import posix
from affray.base.errors import AffrayError
from affray.base.paths import SAVE_SUFFIX, bundled_encounters, example_saves, find_file, new_save_path, saves_folder
from affray.base.text import clean, count_of, join_words
from affray.commands.dispatch import commands_of
from affray.encounter.reader import empty_encounter, read_encounter
from affray.fight.seeded_dice import DiceMode
from affray.fight.state import Encounter
from affray.frontend.builder import Builder
from affray.frontend.save_list import example_fights, saved_fights
from affray.history.recovery import recover
from affray.history.save_file import SaveFile, is_save, read_save, recovered_path
from affray.history.tree import History, action_at
from affray.replay.source import FileSource, ReplaySource
from affray.ruleset.registry import DEFAULT_RULES, rule_set_names, working_rule_sets
from affray.seats.local import LocalSeat
from affray.seats.protocol import Seat
from affray.table.table import Table, continue_from, history_of
from affray.views.model import Completion, Listing, View

_NOT_ENCOUNTERS = ("pyproject.toml", "Cargo.toml")


class Catalog(Protocol):
    """Everything that the home screen may do."""

    def saves(self) -> list[Listing]:
        """List the saves, newest first, and then the examples."""

    def encounters(self) -> list[Listing]: ...

    def is_first_fight(self) -> bool:
        """Return whether the user has at most one save, which may be the fight that they are playing."""

    def preview(self, path: str) -> View:
        """Return the fight as it would open. Nothing is written."""

    def complete(self, text: str) -> Completion:
        """Return the ways to complete a half-typed path."""

    def open(self, path: str, warn: Callable[[str], object]) -> Seat: ...

    def replay(self, path: str, warn: Callable[[str], object]) -> ReplaySource: ...

    def recover(self, path: str) -> tuple[str, list[str]]:
        """Rescue a damaged save. Return the new save's path, and what to tell the GM."""

    def share(self, seat: Seat) -> tuple[Seat, str]:
        """Start a host for the seat's fight, so that others can join.

        Return the GM's seat at the shared table and an empty string. On failure, return a solo seat and the reason.
        """

    def restart_host(self, seat: Seat) -> None:
        """Start the seat's host again. Every screen that was at the table then reconnects."""

    def builder(self) -> Builder: ...

    def keyed_verbs(self) -> list[str]:
        """Return the verbs that have a key under any rule set."""


def _find(name: str) -> Path | Encounter:
    """Return the file with this name. If there is none and the name is a rule set's, return an empty encounter."""
    return empty_encounter(name) if name in rule_set_names() and not Path(name).is_file() else find_file(name)


def read_file(name: str, warn: Callable[[str], object]) -> Encounter | History:
    """Read an encounter or a save, without locking or writing anything."""
    path = find_file(name)
    return history_of(Table.read(path, warn=warn)) if is_save(path) else read_encounter(path, warn=warn)


def read_history(name: str, warn: Callable[[str], object]) -> History:
    return history_of(Table.read(find_file(name), warn=warn))


def open_table(
    name: str,
    warn: Callable[[str], object],
    save: Path | None = None,
    seed: int | None = None,
    dice: DiceMode | None = None,
    always_save: bool = True,
    at: int | None = None,
) -> tuple[Table, bool]:
    """Open an encounter or a save. Return its table, and whether the fight was resumed.

    `save` is where to save, and may be a folder. With `at`, or for one of the examples, the fight continues in a new
    save and the old one is not changed.
    """

    def new_save(title: str) -> Path | None:
        if save is None:
            return new_save_path(title) if always_save else None
        return new_save_path(title, save) if save.is_dir() else save

    path = _find(name)
    if isinstance(path, Encounter) or not is_save(path):
        if at is not None:
            raise AffrayError("--at picks a moment in a save, and this is an encounter; leave it out")
        encounter = path if isinstance(path, Encounter) else read_encounter(path, warn=warn)
        return Table.start(encounter, save=new_save(encounter.title), seed=seed, dice=dice or "auto"), False
    if at is not None or path.resolve() in {one.resolve() for one in example_saves().values()}:
        history = history_of(Table.read(path, warn=warn))
        line = history.actions if at is None else history.actions[: action_at(history.actions, at).number + 1]
        header = replace(history.header, dice=dice or history.dice)
        return continue_from(header, line, new_save(header.encounter.title), seed), True
    if save and save.is_dir():
        save = new_save_path(path.stem, save)
    in_place = save is None or (save.exists() and save.samefile(path))
    table = Table.resume(path, copy_to=None if in_place else save, warn=warn)
    if seed is not None:
        warn("--seed is not used: a save keeps the dice that it began with")
    if dice and dice != history_of(table).dice:
        table.do(f"dice {dice}")
    return table, True


def recover_save(name: str, save: Path | None = None) -> tuple[Path, list[str]]:
    """Write all that can be read of a save to a new one. Return the new path, and what to tell the GM."""
    damaged = find_file(name)
    found = recover(read_save(damaged), clean(str(damaged)))
    path = save or recovered_path(damaged)
    if path.is_dir():
        path = recovered_path(path / damaged.name)
    SaveFile.create(path, found.content).close()
    report = [clean(f"Recovered {count_of(found.history.head.number, 'action')} into {path}.")]
    if found.bad_lines:
        numbers = join_words(map(str, found.bad_lines), "and")
        report.append(f"Left out, as damaged or repeated: {'lines' if len(found.bad_lines) > 1 else 'line'} {numbers}.")
    if found.missing_before:
        report.append(f"Something is missing before line {join_words(map(str, found.missing_before), 'and')}.")
    if found.has_gap:
        if found.last_exact_action is None:
            certainty = "Part of the set-up was lost, so no action is certain"
        else:
            certainty = f"The fight is exact up to action {found.last_exact_action}"
        report.append(
            f"{certainty}. The later actions are kept, but what the lost lines changed is missing, so check the sheets."
        )
    if len(report) == 1:
        report.append("Nothing was left out.")
    return path, report


class LocalCatalog:
    """The catalog of this user's files."""

    def saves(self) -> list[Listing]:
        return [*saved_fights(), *example_fights()]

    def encounters(self) -> list[Listing]:
        """List the encounters in `.` and `./encounters`, then the bundled ones, then an empty one for each rule set."""
        bundled = {path.resolve() for path in bundled_encounters().values()}
        nearby = sorted(path for pattern in ("*.toml", "encounters/*.toml") for path in Path().glob(pattern))
        own = [path for path in nearby if path.resolve() not in bundled and path.name not in _NOT_ENCOUNTERS]
        files = [_encounter_listing(path) for path in (*own, *sorted(bundled)) if path.is_file()]
        return files + [Listing(name, "An empty fight", name) for name in rule_set_names()]

    def is_first_fight(self) -> bool:
        return len(list(islice(saves_folder().glob(f"*{SAVE_SUFFIX}"), 2))) < 2

    def preview(self, path: str) -> View:
        if is_save(Path(path)):
            table = Table.read(path)
        else:
            table, _ = open_table(path, lambda _: None, dice="typed", always_save=False)
        return LocalSeat(table).view()

    def complete(self, text: str) -> Completion:
        folder, slash, start = text.rpartition("/")
        try:
            found = sorted(Path(folder + slash).expanduser().iterdir())
            names = [f"{path.name}/" if path.is_dir() else path.name for path in found if path.name.startswith(start)]
        except (OSError, RuntimeError):
            names = []
        playable = (name for name in names if name.endswith(("/", ".toml", SAVE_SUFFIX)) and not name.startswith("."))
        return Completion(len(folder + slash), tuple(playable))

    def open(self, path: str, warn: Callable[[str], object]) -> Seat:
        return LocalSeat(open_table(path, warn)[0])

    def replay(self, path: str, warn: Callable[[str], object]) -> ReplaySource:
        return FileSource(find_file(path), warn)

    def recover(self, path: str) -> tuple[str, list[str]]:
        recovered, report = recover_save(path)
        return str(recovered), report

    def share(self, seat: Seat) -> tuple[Seat, str]:
        # These are imported here so that solo play does not wait for them to load.
        from affray.hosting.launch import host_detached
        from affray.network.discovery import Caller, choose_table, find_tables
        from affray.seats.remote import RemoteSeat

        save = Path(seat.view().save or "")
        if not save.is_file():
            return seat, "Only a fight that is saved can be shared"
        seat.leave()
        # Leaving checks the save, and may have had to write it elsewhere.
        save = Path(seat.view().save or "")
        try:
            host_detached(save)
        except AffrayError as error:
            return LocalSeat(Table.resume(save)), str(error)
        return RemoteSeat(choose_table(find_tables(Caller(), posix.own_user())[0], save.stem), Caller()), ""

    def restart_host(self, seat: Seat) -> None:
        from affray.hosting.launch import host_detached

        if save := seat.stopped_host_save():
            host_detached(Path(save), seat.attendance().table)

    def builder(self) -> Builder:
        return Builder(DEFAULT_RULES)

    def keyed_verbs(self) -> list[str]:
        commands = (one for rules in working_rule_sets().values() for one in commands_of(rules).values())
        return [*dict.fromkeys(one.verb for one in commands if one.key), "party", "reveal"]


def _encounter_listing(path: Path) -> Listing:
    try:
        encounter = read_encounter(path)
    except AffrayError:
        return Listing(str(path), clean(path.name), "has mistakes")
    return Listing(str(path), encounter.title, encounter.rules)
