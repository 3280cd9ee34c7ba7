"""One open fight. It takes commands and answers, and saves each before anyone can see its result."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

from msgspec.structs import replace

from affray.base import limits
from affray.base.errors import Refused
from affray.base.text import clean
from affray.commands.camp import CAMP
from affray.commands.dispatch import SET_UP
from affray.dice.seeded import DICE_MODES, DiceMode
from affray.fight.state import Encounter
from affray.history import codec, run_action
from affray.history.records import Header, Played, Record
from affray.history.save_file import SaveFile, read_save
from affray.history.tree import Action, History
from affray.table.campaign import Mover
from affray.table.router import Router
from affray.table.sitting import Sitting, decode, new_header
from affray.views.model import Reply
from affray.views.output import state_json
from affray.views.viewer import Viewer

StrPath = str | os.PathLike[str]


class Table:
    """A fight, opened with `start`, `resume` or `read`. Close it, or use `with`, to unlock its save.

    After the command `then` or `previous`, the table is at that other fight.
    """

    def __init__(self, history: History, file: SaveFile | None) -> None:
        self._history = history
        self._file = file
        self._mover = Mover()
        self._earlier_records = 0
        if not history.actions:
            commit(self, run_action.begin(history, SET_UP))

    @classmethod
    def start(
        cls, encounter: Encounter, *, save: StrPath | None = None, seed: int | None = None, dice: DiceMode = "auto"
    ) -> Table:
        """Start a new fight. It is saved in a new file at `save`, or else kept only in memory."""
        if dice not in DICE_MODES:
            raise ValueError(f"dice must be one of {DICE_MODES}")
        path = None if save is None else Path(save)
        line = codec.encode(new_header(encounter, path, dice, seed))
        history = History(codec.decode_header(line, encounter.title))
        return cls(history, SaveFile.create(path, line) if path else None)

    @classmethod
    def resume(
        cls, save: StrPath, *, copy_to: StrPath | None = None, warn: Callable[[str], object] = lambda _: None
    ) -> Table:
        """Continue a save, or a new copy of it. While the file is open, no other table can resume it."""
        path = Path(save)
        if copy_to is not None:
            decoded = decode(read_save(path), path, warn)
            return cls(decoded.history, SaveFile.create(Path(copy_to), decoded.content))
        sitting = Sitting.resume(path, warn)
        try:
            return cls(sitting.history, sitting.file)
        except BaseException:
            if sitting.file:
                sitting.file.release()
            raise

    @classmethod
    def read(cls, save: StrPath, *, warn: Callable[[str], object] = lambda _: None) -> Table:
        """Load a save's fight into memory. Nothing that is played on this table is written to the file."""
        return cls(decode(read_save(Path(save)), Path(save), warn).history, None)

    @property
    def path(self) -> Path | None:
        return self._file.path if self._file else None

    @property
    def _absolute_path(self) -> Path | None:
        """Unlike `path.absolute()`, this still works after the current folder has been deleted."""
        return self._file.absolute_path if self._file else None

    def do(self, line: str) -> str:
        """Play a command or an answer, and return any message that is not in the log.

        If this raises AffrayError, nothing has changed.
        """
        return play_line(self, line, allow_files=True).text

    def state(self, *, at: int | None = None, player: str | None = None) -> dict[str, Any]:
        """Return the state that `affray show --json` prints.

        With `at`, it is the state after that many actions. With `player`, it holds only what that combatant's player
        sees.
        """
        return state_json(Viewer.named(self._history, player, at).view())

    def close(self) -> None:
        """Check that `path` holds the whole fight, and unlock it."""
        if self._file:
            self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


# The functions below are for the engine's own modules, and are not part of the public API.


def history_of(table: Table) -> History:
    return table._history


def play_line(table: Table, line: str, allow_files: bool) -> Reply:
    """Play a line from the GM. Unless `allow_files` is true, no command may read or write a file."""
    line = checked_line(line)
    router = Router(Sitting(table._history, table._file), table._mover, allow_files)
    length, message = table._history.length, router.play(line) if line else ""
    if router.sitting.history is not table._history:
        table._earlier_records += table._history.length
        table._history, table._file = router.sitting.history, router.sitting.file
    elif table._file and line and table._history.length == length:
        table._file.check()
    return Reply(message, [*router.warnings, *(take_notices(table) if allow_files else ())])


def check_save(table: Table) -> None:
    Sitting(table._history, table._file).check()


def revision_of(table: Table) -> int:
    """Return a number that rises with every change, from one fight to the next too."""
    return table._earlier_records + table._history.length


def start_camp(encounter: Encounter, save: Path | None, dice: DiceMode) -> Table:
    """Start with the encounter's party in camp, and no initiative rolled."""
    header = codec.encode(new_header(encounter, save, dice))
    history = History(codec.decode_header(header, encounter.title))
    record = run_action.begin(history, CAMP.verb)
    Sitting(history, None).commit(record)
    return Table(history, SaveFile.create(save, header + codec.encode(record)) if save else None)


def take_notices(table: Table) -> list[str]:
    """Return and clear the messages about where the save now is, so that the GM sees each one once."""
    notices = pending_notices(table)
    if table._file:
        table._file.notices.clear()
    return notices


def pending_notices(table: Table) -> list[str]:
    return list(table._file.notices) if table._file else []


def commit(table: Table, record: Record) -> None:
    Sitting(table._history, table._file).commit(record)


def checked_line(line: str) -> str:
    if len(line) > (most := limits.STAT_BLOCK_LENGTH if line.startswith("add [{") else limits.COMMAND_LENGTH):
        raise Refused(f"A command is limited to {most:,} characters; shorten it")
    return clean(line)


def continue_from(header: Header, line: list[Action], save: Path | None, seed: int | None = None) -> Table:
    """Start a new fight that continues from these actions. It gets a new seed, as the old dice may have been seen."""
    new = new_header(header.encounter, save, header.dice, seed, header.campaign)
    # The fight before this one knows it by its id.
    header = replace(new, fight_id=header.id) if header.campaign else new
    timed = History(header).timed
    played = (
        timed(Played(n, one.command, one.answers, one.events, one.asking, one.by, one.secret_wait))
        for n, one in enumerate(line, 1)
    )
    data = codec.encode(header) + b"".join(map(codec.encode, played))
    return Table(codec.decode(data, header.encounter.title).history, SaveFile.create(save, data) if save else None)
