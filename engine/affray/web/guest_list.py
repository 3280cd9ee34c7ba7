"""A table's code and its guests' tokens. They are kept apart from the save, which a GM may pass around.

A page asks which table it has reached before it offers a token, since several tables may take turns at one
address.
"""

import contextlib
import re
import secrets
from collections.abc import Collection
from pathlib import Path

import msgspec
from msgspec import Struct

from affray.base.errors import AffrayError
from affray.base.locks import changing_files
from affray.base.paths import data_folder, slug
from affray.base.text import clean
from affray.encounter.writer import write_file
from affray.history.records import Header
from affray.web.address import Address

_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"
"""These leave out the letters and digits that are mistaken for each other."""
_CODE_LENGTH = 8
_TOKEN_BYTES = 24


class _Kept(Struct):
    table_id: str = ""
    code: str = ""
    address: Address | None = None
    """Where the table last listened."""
    is_open: bool = False
    tokens: dict[str, str] = {}
    """Each guest's token."""
    seated: set[str] = set()
    """The guests whose tokens have had a seat. Such a token ends with its seat."""


def new_token() -> str:
    return secrets.token_urlsafe(_TOKEN_BYTES)


def _folder() -> Path:
    return data_folder() / "web"


class GuestList:
    """Each change is written at once, to a file that only its owner can read."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._kept = msgspec.json.decode(path.read_bytes(), type=_Kept)
        except (FileNotFoundError, NotADirectoryError):
            self._kept = _Kept()
        except (OSError, msgspec.MsgspecError):
            raise AffrayError(
                clean(
                    f"{path}, which holds this table's links, cannot be read; delete it, and let the players in again"
                )
            ) from None

    @classmethod
    def of_table(cls, name: str, header: Header) -> "GuestList":
        """Every fight of a campaign has the same list."""
        first_fight = header.campaign.first.id if header.campaign else header.id
        return cls(_folder() / f"{slug(name)}-{slug(first_fight)}.json")

    @property
    def table_id(self) -> str:
        """A random name, by which a browser tells this table from another at the same address. It is no secret."""
        return self._kept.table_id

    @property
    def code(self) -> str:
        return self._kept.code

    @property
    def last_address(self) -> Address | None:
        return self._kept.address

    @property
    def was_open(self) -> bool:
        """Whether the table's last host was still listening when it ended."""
        return self._kept.is_open

    @property
    def guests(self) -> list[str]:
        return list(self._kept.tokens)

    def is_the_code(self, typed: str) -> bool:
        return _are_equal(re.sub(r"[\W_]", "", typed).upper(), self.code)

    def holder_of(self, token: str) -> str | None:
        return next((guest for guest, own in self._kept.tokens.items() if _are_equal(token, own)), None)

    def note_open(self, address: Address) -> None:
        self._kept.address, self._kept.is_open = address, True
        self._kept.table_id = self.table_id or secrets.token_hex(8)
        self._kept.code = self.code or "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))
        self._write()

    def note_closed(self) -> None:
        """The code ends here, and the guests' tokens last."""
        if self._kept.is_open:
            self._kept.is_open, self._kept.code = False, ""
            self._write()

    def token_of(self, guest: str) -> str:
        """Return the guest's token, which is made if they have none."""
        if guest not in self._kept.tokens:
            self.give(guest, new_token())
        return self._kept.tokens[guest]

    def give(self, guest: str, token: str) -> None:
        self._kept.tokens[guest] = token
        self._write()

    def revoke(self, guest: str) -> bool:
        """Return whether the guest had a token."""
        self._kept.seated.discard(guest)
        had_one = self._kept.tokens.pop(guest, None) is not None
        if had_one:
            self._write()
        return had_one

    def follow(self, seats: Collection[str]) -> None:
        """End the token of each guest whose seat was taken away, so that it cannot open a later seat of that name."""
        kept = self._kept
        seated = {guest for guest in kept.tokens if guest in seats}
        if seated != kept.seated:
            kept.tokens = {guest: one for guest, one in kept.tokens.items() if guest not in kept.seated - seated}
            kept.seated = seated
            self._write()

    def _write(self) -> None:
        write_file(self._path, msgspec.json.encode(self._kept), replace=True)


def _are_equal(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())


@changing_files()
def revoke_everywhere(guest: str) -> int:
    """End the guest's token at every table that is not running, and return how many there were."""
    count = 0
    for path in _folder().glob("*.json"):
        # A list that cannot be read lets nobody in.
        with contextlib.suppress(AffrayError):
            count += GuestList(path).revoke(guest)
    return count
