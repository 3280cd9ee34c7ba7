"""Rescues what can be read of a damaged save.

Events hold results, so the lines after a damaged one still make sense. A note in the log marks each gap.
"""

import io
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from affray.commands.dispatch import SET_UP
from affray.fight.events import Told
from affray.history import codec, run_action
from affray.history.records import Amended, Moved, Played, Record
from affray.history.tree import Action, History

_RECORD_START = re.compile(rb'(?<![\[,])(?=\{"record":)')
"""Matches where a record starts. A record after a bracket or a comma is part of an amend, and is not matched."""
_NO_ACTION = re.compile(rb'"(moved|dice|seat)","n"|"by":"|"mode":')
"""Matches what is left of a damaged record that was not an action, such as an undo or a seat."""
_NOTE = "part of the save was lost here; check the sheets"
_RECORD_DECODER: msgspec.json.Decoder[Record] = msgspec.json.Decoder(Record)


class Recovered(Struct, frozen=True):
    history: History
    content: bytes
    bad_lines: list[int]
    """The lines that could not be read, or that could not follow the ones before them."""
    missing_before: list[int]
    """The lines before which whole lines are missing."""
    has_gap: bool
    """Whether records were kept after a lost one, so that the later actions may be wrong."""
    last_exact_action: int | None
    """If there is a gap, the last action that was finished before it. It is None if the gap is in the set-up."""


def recover(data: bytes, name: str) -> Recovered:
    """Rescue what can be read of a save. Raise SaveError if the first line is damaged, since it holds the encounter."""
    pieces = _pieces(codec.as_written(data))
    header = codec.decode_header(next(pieces, (1, b""))[1], name)
    recovery = _Recovery(History(header))
    for number, piece in pieces:
        recovery.read(number, piece)
    return recovery.finish()


def looks_damaged(data: bytes) -> bool:
    """Return whether a record is unreadable, missing or repeated.

    This is much quicker than opening the save, because no record is played. It therefore misses a readable record that
    makes no sense, such as one about a combatant who does not exist.
    """
    # The first line is the header. A last line with no line end was cut short, which is not damage.
    lines = (line for line in islice(io.BytesIO(codec.as_written(data)), 1, None) if line.endswith(b"\n"))
    try:
        return any(_RECORD_DECODER.decode(line).n != n for n, line in enumerate(filter(bytes.strip, lines), 1))
    except codec.DAMAGE:
        return True


def _pieces(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Yield each record with its line's number. Damage to a line end leaves several records on one line."""
    for number, line in enumerate(io.BytesIO(data), 1):
        for piece in _RECORD_START.split(line):
            for part in re.split(b"\0+", piece):
                if part.strip():
                    yield number, part


class _Recovery:
    """Builds a new save from the readable records of a damaged one."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._lines = [codec.encode(history.header)]
        self._seen: set[int] = set()
        self._latest = 0
        self._new_numbers: dict[int, int] = {}
        """Maps the old number of each record that made an action to its number in the new save."""
        self._bad_lines: list[int] = []
        self._missing_before: list[int] = []
        self._damage: bytes | None = None
        """The bytes that could not be read since the latest good record."""
        self._has_gap = False
        self._finished_before_gap: Action | None = None

    def read(self, line_number: int, piece: bytes) -> None:
        try:
            record = codec.read_record(piece, self._history)
            if record.n in self._seen:
                raise ValueError("a record is repeated")
            if record.n != self._latest + 1:
                self._mark_the_gap(line_number, record)
            self._keep(self._renumbered(record))
        except codec.DAMAGE:
            self._damage = (self._damage or b"") + piece[:200]
            if self._bad_lines[-1:] != [line_number]:
                self._bad_lines.append(line_number)
            return
        self._seen.add(record.n)
        self._latest, self._damage = record.n, None
        if isinstance(record, Played | Amended):
            self._new_numbers[record.n] = self._history.length

    def finish(self) -> Recovered:
        if not self._history.actions:
            self._keep(run_action.begin(self._history, SET_UP))
        exact = self._finished_before_gap
        # A later undo or amend may have taken that action out of the fight.
        while exact and not self._history.is_current(exact):
            exact = exact.parent
        return Recovered(
            self._history,
            b"".join(self._lines),
            self._bad_lines,
            self._missing_before,
            self._has_gap,
            exact.number if exact else None,
        )

    def _mark_the_gap(self, line_number: int, following: Record) -> None:
        history = self._history
        self._latest = following.n - 1
        if self._damage is None:
            self._missing_before.append(line_number)
        is_answer = isinstance(following, Played) and following.command is None
        lacks_set_up = not history.actions
        if lacks_set_up:
            # The app's dice come from the seed, so the set-up rolls as it did.
            self._keep(run_action.begin(history, SET_UP))
        if not self._has_gap:
            self._has_gap = True
            self._finished_before_gap = history.head.parent if history.head.asking else history.head
        if not lacks_set_up and not _NO_ACTION.search(self._damage or b""):
            self._keep_note(asking=is_answer)
            self._new_numbers[following.n - 1] = history.length

    def _renumbered(self, record: Record) -> Record:
        """Return the record, renumbered to follow those that have been kept."""
        if (
            isinstance(record, Played)
            and self._history.actions
            and (record.command is None) != self._history.head.asking
        ):
            self._keep_note(asking=record.command is None)
        if isinstance(record, Moved) and record.to not in self._new_numbers:
            kept = sorted(self._new_numbers)
            earlier = kept[: bisect_right(kept, record.to)]
            record = replace(record, to=self._new_numbers[earlier[-1]] if earlier else 1, action=None)
        elif isinstance(record, Moved):
            record = replace(record, to=self._new_numbers[record.to])
        return replace(record, n=self._history.length + 1)

    def _keep_note(self, asking: bool) -> None:
        """Add a note that something was lost. The note joins the unfinished action if there is one."""
        told = Told((f"GM's note: {_NOTE}",), tone="note", secret=True)
        command = None if self._history.head.asking else f"note {_NOTE}"
        self._keep(Played(self._history.length + 1, command, (), (told,), asking))

    def _keep(self, record: Record) -> None:
        line = codec.encode(self._history.timed(record))
        self._history.add(codec.read_record(line, self._history))
        self._lines.append(line)
