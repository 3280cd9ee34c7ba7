"""One fight: takes lines of the command language, and puts each on disk before anyone can see its result."""

from __future__ import annotations

import os
import re
import secrets
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from affray import limits
from affray.commands.dispatch import SET_UP, TABLE_COMMANDS, parse
from affray.commands.reckoning import reckon
from affray.commands.words import Words
from affray.errors import Refused
from affray.fight.dice import DICE_MODES, DiceMode
from affray.fight.odds import AT_A_GLANCE
from affray.fight.state import Encounter
from affray.files import with_roster_read, write_party
from affray.log import acting, codec
from affray.log.file import SaveFile, read_save
from affray.log.history import History
from affray.log.records import FORMAT, DiceChosen, Header, Record
from affray.rules import load_rules
from affray.text import clean
from affray.views.odds import reckoning_line
from affray.views.output import state_json
from affray.views.viewer import Viewer

StrPath = str | os.PathLike[str]
_PARTY = re.compile("(?P<force>force )?party(?: (?P<file>[^:]+))?", re.IGNORECASE)
_ODDS = re.compile("odds(?: (?P<command>[^:].*))?", re.IGNORECASE)


class Table:
    """Made by `start`, `resume` or `read`. Close it, or use `with`, to let go of its save."""

    def __init__(self, history: History, file: SaveFile | None) -> None:
        self._history = history
        self._file = file
        if not history.line:
            self._commit(acting.begin(history, SET_UP))

    @classmethod
    def start(
        cls, encounter: Encounter, *, save: StrPath | None = None, seed: int | None = None, dice: DiceMode = "auto"
    ) -> Table:
        """A new fight, kept in a new file at `save`, or else only in memory."""
        if dice not in DICE_MODES:
            raise ValueError(f"dice must be one of {DICE_MODES}")
        created = datetime.now(UTC).isoformat(timespec="seconds")
        # 53 bits, so that any JSON reader keeps the seed whole.
        header = Header(FORMAT, created, secrets.randbits(53) if seed is None else seed % 2**53, dice, encounter)
        line = codec.encode(header)
        history = History(codec.decode_header(line, encounter.title))
        return cls(history, None if save is None else SaveFile.create(Path(save), line))

    @classmethod
    def resume(
        cls, save: StrPath, *, copy_to: StrPath | None = None, warn: Callable[[str], object] = lambda _: None
    ) -> Table:
        """Play on in a save, or in a new copy of it. While it is open, no other table can resume that file."""
        file = SaveFile.lock(Path(save)) if copy_to is None else None
        try:
            history, whole_lines = _load(Path(save), warn)
            if file is None:
                file = SaveFile.create(Path(copy_to or ""), whole_lines)
            file.keep(whole_lines)
            return cls(history, file)
        except BaseException:
            if file:
                file.close()
            raise

    @classmethod
    def read(cls, save: StrPath, *, warn: Callable[[str], object] = lambda _: None) -> Table:
        """A save's fight, in memory. Nothing done to it reaches the file."""
        return cls(_load(Path(save), warn)[0], None)

    @property
    def path(self) -> Path | None:
        return self._file.path if self._file else None

    def do(self, line: str) -> str:
        """Play a command or an answer, and return any news that is not in the log. On AffrayError, nothing changed."""
        if len(line) > limits.COMMAND_LENGTH:
            raise Refused(f"A command is limited to {limits.COMMAND_LENGTH:,} characters; shorten it")
        line = clean(line)
        if party := _PARTY.fullmatch(line):
            return write_party(self._history.head.fight, party["file"] or "", replace=bool(party["force"]))
        if asked := _ODDS.fullmatch(line):
            fight, command = self._history.settled, asked["command"] or ""
            return reckoning_line(reckon(fight, command, 5 * AT_A_GLANCE), parse(command, load_rules(fight.rules)).verb)
        if line:
            self._commit(self._record_of(line))
        return ""

    def state(self, *, at: int | None = None, player: str | None = None) -> dict[str, Any]:
        """What `affray show --json` prints: now or after `at` actions, for the GM or a combatant's player."""
        return state_json(Viewer(self._history, player, at).view())

    def close(self) -> None:
        if self._file:
            self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _record_of(self, line: str) -> Record:
        history = self._history
        verb, _, rest = line.lower().partition(" ")
        moves = {"undo": history.undo, "redo": history.redo, "back": history.back, "cancel": history.cancel}
        if verb not in moves and verb != "dice":
            if history.head.asking:
                return acting.answer(history, line)
            return acting.begin(history, with_roster_read(line, history.head.fight))
        words = Words(rest, TABLE_COMMANDS[verb][0])
        mode = words.choice("a way to roll", DICE_MODES) if verb == "dice" else None
        words.finish()
        return DiceChosen(history.length + 1, mode) if mode else moves[verb]()

    def _commit(self, record: Record) -> None:
        line = codec.encode(record)
        record = codec.read_back(line, self._history)
        if self._file:
            self._file.append(line)
        self._history.add(record)


def history_of(table: Table) -> History:
    """For the engine's own modules: the history is no part of the public API."""
    return table._history


def _load(path: Path, warn: Callable[[str], object]) -> tuple[History, bytes]:
    data = read_save(path)
    decoded = codec.decode(data, clean(str(path)))
    if decoded.notice:
        warn(decoded.notice)
    return decoded.history, data[: decoded.size]
