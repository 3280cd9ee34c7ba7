"""What there is to play, and how a file becomes a table."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Protocol

from affray import limits
from affray.encounter.reader import empty_encounter, read_encounter
from affray.errors import AffrayError
from affray.fight.dice import DiceMode
from affray.fight.state import Encounter
from affray.log.codec import decode_header
from affray.log.file import is_save
from affray.log.history import History
from affray.paths import SAVE_SUFFIX, bundled_encounters, find_file, new_save_path, saves_folder
from affray.rules import DEFAULT_RULES, rule_set_names
from affray.seat import LocalSeat, Seat
from affray.table import Table, history_of
from affray.text import clean
from affray.views.model import Completion, Listing, View
from affray.workshop import Workshop

_NOT_ENCOUNTERS = ("pyproject.toml", "Cargo.toml")


class Lobby(Protocol):
    """All that the home screen may do."""

    def saves(self) -> list[Listing]:
        """Newest first."""

    def encounters(self) -> list[Listing]: ...

    def preview(self, path: str) -> View:
        """The fight as it would open. Nothing is written."""

    def complete(self, text: str) -> Completion:
        """A half-typed path."""

    def open(self, path: str, warn: Callable[[str], object]) -> Seat: ...

    def workshop(self) -> Workshop: ...


def _find(name: str) -> Path | Encounter:
    """A rule set's name is an empty fight under it, unless a file has that name."""
    return empty_encounter(name) if name in rule_set_names() and not Path(name).is_file() else find_file(name)


def read_file(name: str, warn: Callable[[str], object]) -> Encounter | History:
    """For looking at: nothing is locked or written."""
    path = find_file(name)
    return history_of(Table.read(path, warn=warn)) if is_save(path) else read_encounter(path, warn=warn)


def open_table(
    name: str,
    warn: Callable[[str], object],
    save: Path | None = None,
    seed: int | None = None,
    dice: DiceMode | None = None,
    always_save: bool = True,
) -> tuple[Table, bool]:
    """The table for an encounter or a save, and whether it was resumed. `save` may be a folder."""
    path = _find(name)
    if isinstance(path, Encounter) or not is_save(path):
        encounter = path if isinstance(path, Encounter) else read_encounter(path, warn=warn)
        if (save is None and always_save) or (save and save.is_dir()):
            save = new_save_path(encounter.title, save)
        return Table.start(encounter, save=save, seed=seed, dice=dice or "auto"), False
    if save and save.is_dir():
        save = new_save_path(path.stem, save)
    in_place = save is None or (save.exists() and save.samefile(path))
    table = Table.resume(path, copy_to=None if in_place else save, warn=warn)
    if seed is not None:
        warn("--seed is not used: a save keeps the dice that it began with")
    if dice and dice != history_of(table).dice:
        table.do(f"dice {dice}")
    return table, True


class LocalLobby:
    def saves(self) -> list[Listing]:
        found = []
        for path in saves_folder().glob(f"*{SAVE_SUFFIX}"):
            try:
                found.append((path.stat().st_mtime, _save_title(path), path))
            except OSError:
                continue
        newest_first = sorted(found, reverse=True)
        return [Listing(str(path), title, _when(changed)) for changed, title, path in newest_first]

    def encounters(self) -> list[Listing]:
        """Those in this folder and its `encounters`, then the bundled ones, then an empty one for each rule set."""
        bundled = {path.resolve() for path in bundled_encounters().values()}
        nearby = sorted(path for pattern in ("*.toml", "encounters/*.toml") for path in Path().glob(pattern))
        own = [path for path in nearby if path.resolve() not in bundled and path.name not in _NOT_ENCOUNTERS]
        files = [_encounter_listing(path) for path in (*own, *sorted(bundled)) if path.is_file()]
        return files + [Listing(name, "An empty fight", name) for name in rule_set_names()]

    def preview(self, path: str) -> View:
        table = (
            Table.read(path)
            if is_save(Path(path))
            else open_table(path, lambda _: None, dice="typed", always_save=False)[0]
        )
        return LocalSeat(table).view()

    def complete(self, text: str) -> Completion:
        folder, slash, start = text.rpartition("/")
        try:
            found = sorted(Path(folder + slash).expanduser().iterdir())
            names = [path.name + "/" * path.is_dir() for path in found if path.name.startswith(start)]
        except (OSError, RuntimeError):
            names = []
        playable = (name for name in names if name.endswith(("/", ".toml", SAVE_SUFFIX)) and not name.startswith("."))
        return Completion(len(folder + slash), tuple(playable))

    def open(self, path: str, warn: Callable[[str], object]) -> Seat:
        return LocalSeat(open_table(path, warn)[0])

    def workshop(self) -> Workshop:
        return Workshop(DEFAULT_RULES)


def _save_title(path: Path) -> str:
    """From the header alone, so that a folder of long fights lists at once."""
    if not path.is_file():
        raise FileNotFoundError(path)
    with path.open("rb") as stream:
        header = stream.readline(4 * limits.ENCOUNTER_BYTES)
    try:
        return decode_header(header, path.name).encounter.title
    except AffrayError:
        return clean(path.name)


def _when(timestamp: float) -> str:
    then = datetime.fromtimestamp(timestamp)
    days = (datetime.now().date() - then.date()).days
    return {0: "today", 1: "yesterday"}.get(days, f"{then:%Y-%m-%d}") + f" {then:%H:%M}"


def _encounter_listing(path: Path) -> Listing:
    try:
        encounter = read_encounter(path)
    except AffrayError:
        return Listing(str(path), clean(path.name), "has mistakes")
    return Listing(str(path), encounter.title, encounter.rules)
