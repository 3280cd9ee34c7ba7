"""One fight's history, with the file that holds it."""

import os
import secrets
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from affray.base.paths import path_as_text, path_from_text
from affray.base.text import clean
from affray.dice.seeded import DiceMode
from affray.encounter.links import link_after_a_move
from affray.fight.state import Encounter
from affray.history import codec
from affray.history.records import FORMAT, Campaign, Header, Record
from affray.history.save_file import SaveFile
from affray.history.tree import History


class Sitting(Struct, frozen=True):
    history: History
    file: SaveFile | None

    @classmethod
    def resume(cls, path: Path, warn: Callable[[str], object] = lambda _: None) -> "Sitting":
        """Lock a save, and load its fight."""
        file = SaveFile.lock(path)
        try:
            data = file.read()
            decoded = decode(data, path, warn)
            file.set_content(decoded.content, data)
        except BaseException:
            file.release()
            raise
        return cls(decoded.history, file)

    def commit(self, record: Record) -> None:
        """Save the record, and then apply it to the fight."""
        line = codec.encode(self.history.timed(record))
        record = codec.read_back(line, self.history)
        if self.file:
            self.file.append(line)
        self.history.add(record)

    def check(self) -> None:
        """Make sure of where the save is, and of the encounters that it links to."""
        if self.file:
            self.file.check()
            self.history.header = header_at(self.history.header, self.file.absolute_path)


def decode(data: bytes, path: Path, warn: Callable[[str], object]) -> codec.Decoded:
    decoded = codec.decode(data, clean(str(path)))
    if decoded.notice:
        warn(decoded.notice)
    decoded.history.header = header_at(decoded.history.header, path)
    return decoded


def new_header(
    encounter: Encounter, save: Path | None, dice: DiceMode, seed: int | None = None, campaign: Campaign | None = None
) -> Header:
    # A seed has 53 bits, so that every JSON reader can hold it exactly.
    seed = secrets.randbits(53) if seed is None else seed % 2**53
    created = datetime.now(UTC).isoformat(timespec="seconds")
    folder = path_as_text(_folder_of(save)) if save and encounter.then else ""
    return Header(FORMAT, created, seed, dice, encounter, campaign, secrets.token_hex(8), folder)


def header_at(header: Header, save: Path) -> Header:
    """Return the header with its encounter's links as they are now, since the save may have moved with them."""
    if not header.encounter.then:
        return header
    then, now = path_from_text(header.folder) if header.folder else None, _folder_of(save)
    links = tuple(link_after_a_move(link, then, now) for link in header.encounter.then)
    return replace(header, encounter=replace(header.encounter, then=links), folder=path_as_text(now))


def _folder_of(save: Path) -> Path:
    return Path(os.path.abspath(save)).parent  # noqa: PTH100 (as links are made, without following symbolic links)
