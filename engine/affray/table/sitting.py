"""One fight's history, with the file that holds it."""

import secrets
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from msgspec import Struct

from affray.base.text import clean
from affray.history import codec
from affray.history.records import Record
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
        line = codec.encode(record)
        record = codec.read_back(line, self.history)
        if self.file:
            self.file.append(line)
        self.history.add(record)


def decode(data: bytes, path: Path, warn: Callable[[str], object]) -> codec.Decoded:
    decoded = codec.decode(data, clean(str(path)))
    if decoded.notice:
        warn(decoded.notice)
    return decoded


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def seed_from(chosen: int | None) -> int:
    # A seed has 53 bits, so that every JSON reader can hold it exactly.
    return secrets.randbits(53) if chosen is None else chosen % 2**53
