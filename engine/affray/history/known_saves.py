"""Every save that this user has made, wherever it is, and what its first and last lines say of it.

The data folder has a note of each folder that has held a save. Saves are then found by looking, so a save can be
renamed, copied or deleted with no index to repair.
"""

import contextlib
import os
import stat
from collections import defaultdict
from collections.abc import Iterable, Iterator
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec import Struct

from affray.base import limits, system
from affray.base.errors import AffrayError
from affray.base.paths import SAVE_SUFFIX, data_folder, example_saves, saves_folder
from affray.fight.events import Told
from affray.history import codec
from affray.history.records import Header, Left, Link, Played, Record

_TAIL_BYTES = 32 * 1024
_RECORDS: msgspec.json.Decoder[Record] = msgspec.json.Decoder(Record)


class KnownSave(Struct, frozen=True):
    path: Path
    folder: str
    header: Header | None
    """This is None if the save cannot be opened."""
    written: tuple[int, int]
    """When Affray last wrote the save, and then when anything did, in microseconds. Copying keeps the first."""
    last_record: int
    went_on: Link | None = None
    """The fight that followed, unless this one has been played since."""

    @property
    def id(self) -> str:
        return self.header.id if self.header else ""


def remember(save: Path) -> None:
    """Note where a save is. Each note is a file of its own, so two processes cannot lose one another's."""
    place = os.fsencode(save.parent if save.suffix == SAVE_SUFFIX else save)
    note = data_folder() / "save-folders" / _setting_name() / sha256(place).hexdigest()[:16]
    # A fight must start even if the data folder cannot be written.
    with contextlib.suppress(OSError):
        if not note.exists() or not note.stat().st_size:
            note.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            note.write_bytes(place)


def _setting_name() -> str:
    """Notes are grouped by $AFFRAY_SAVES, so that someone who sets it for each group of players keeps them apart."""
    chosen = os.environ.get("AFFRAY_SAVES")
    return sha256(os.fsencode(os.path.realpath(chosen))).hexdigest()[:16] if chosen else "usual"


def known_saves(*also: Path, only_this_setting: bool = False) -> list[KnownSave]:
    """List the saves, newest first. `also` are more files or folders to look at."""
    saves = (one for path in save_files(*also, only_this_setting=only_this_setting) if (one := look_at(path)))
    # Outside Affray's own folders, a file that will not open may belong to another program.
    listed = [one for one in saves if one.header or one.path.parent in _own_folders()]
    return _with_copies_behind(sorted(listed, key=lambda one: one.written, reverse=True))


def _with_copies_behind(saves: list[KnownSave]) -> list[KnownSave]:
    """A backup is a newer file than its original, but must not take its place until it has been played."""
    alike = defaultdict[tuple[str, str], list[KnownSave]](list)
    for one in saves:
        alike[one.id or str(one.path), one.folder].append(one)
    original_of: dict[Path, KnownSave] = {}
    for group in alike.values():
        # Of equal files, the oldest is the original.
        longest = max(reversed(group), key=lambda one: one.last_record)
        with contextlib.suppress(OSError):
            whole = longest.path.read_bytes() if group[1:] else b""
            original_of |= {
                one.path: longest for one in group[: group.index(longest)] if whole.startswith(one.path.read_bytes())
            }
    behind = defaultdict[Path, list[KnownSave]](list)
    for one in saves:
        behind[original_of.get(one.path, one).path].append(one)
    return [each for one in saves for each in reversed(behind[one.path])]


def save_files(*also: Path, only_this_setting: bool = False) -> Iterator[Path]:
    """Yield each file that may be a save, once."""
    if only_this_setting and os.environ.get("AFFRAY_SAVES"):
        places = [saves_folder(), *also, *_noted(_setting_name())]
    else:
        places = [*_own_folders(), *also, Path(), *_noted("*")]
    seen = {os.path.realpath(example) for example in example_saves().values()}
    for path in _files(places):
        if (real := os.path.realpath(path)) not in seen:
            seen.add(real)
            yield path


def _own_folders() -> tuple[Path, ...]:
    return saves_folder(), data_folder() / "saves"


def _noted(setting: str) -> Iterator[Path]:
    for note in (data_folder() / "save-folders").glob(f"{setting}/*"):
        with contextlib.suppress(OSError):
            yield Path(os.fsdecode(note.read_bytes()))


def _files(places: Iterable[Path]) -> Iterator[Path]:
    for place in places:
        with contextlib.suppress(OSError, ValueError):
            status = place.stat()
            files = place.glob(f"*{SAVE_SUFFIX}") if stat.S_ISDIR(status.st_mode) else [place]
            # Anyone can leave a file in a folder such as /tmp.
            is_public = status.st_mode & stat.S_ISVTX
            yield from (one for one in files if not is_public or system.owner_of(one) == system.own_user())


def look_at(path: Path) -> KnownSave | None:
    """Return what a save's first and last lines say, or None if there is no file to read."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as stream:
            status = os.fstat(stream.fileno())
            stream.seek(max(status.st_size - _TAIL_BYTES, 0))
            lines = stream.read(_TAIL_BYTES).splitlines()
            if len(lines) == 1 and status.st_size <= limits.SAVE_BYTES:
                # The last record is a long one, such as an amend.
                stream.seek(0)
                lines = stream.read().splitlines()[-1:]
        changed = status.st_mtime_ns // 1000
        header = _header(path)
    except (OSError, ValueError):
        return None
    last = next(_latest_first(lines), None)
    return KnownSave(
        path,
        str(path.parent),
        header,
        ((last and last.time) or changed, changed),
        last.n if last else 0,
        _went_on(_latest_first(lines)),
    )


def _latest_first(lines: list[bytes]) -> Iterator[Record]:
    for line in reversed(lines):
        with contextlib.suppress(*codec.DAMAGE):
            yield _RECORDS.decode(line)


def _went_on(latest_first: Iterable[Record]) -> Link | None:
    for record in latest_first:
        if isinstance(record, Left) and record.is_forward:
            return record.to
        is_talk = isinstance(record, Played) and all(isinstance(event, Told) for event in record.events)
        if not (is_talk or isinstance(record, Left)):
            break
    return None


def _header(path: Path) -> Header | None:
    try:
        return read_header(path)
    except AffrayError:
        return None


def read_header(path: Path) -> Header:
    with path.open("rb") as stream:
        first_line = stream.readline(4 * limits.ENCOUNTER_BYTES)
        # An editor may have spread the header over several lines, or changed the line ends or the encoding.
        if not (first_line.startswith(b'{"') and first_line.endswith(b"}\n")):
            first_line = codec.as_written(first_line + stream.read(4 * limits.ENCOUNTER_BYTES)).partition(b"\n")[0]
    return codec.decode_header(first_line, path.name)
