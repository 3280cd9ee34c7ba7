"""The messages that cross a table's socket. Each is JSON: a line for a terminal, and a frame for a page."""

from collections.abc import Callable
from typing import Any, Literal

import msgspec
from msgspec import Raw, Struct

from affray.views.captions import Captions
from affray.views.model import Entry, View

PROTOCOL = 5
"""The protocol's version. Raise it whenever a message or a view changes in a way that an older Affray cannot read."""
LONGEST_REQUEST = 32 * 1024

Want = Literal["seat", "look", "wait", "stop"]
"""Why a client connects: to take a seat, to list the table, to wait for a seat as a guest, or to stop the host."""


class Hello(Struct, frozen=True):
    """A client's first message. Every protocol must keep `affray` and `version`, so that a mismatch can be reported."""

    affray: int
    """The client's protocol version."""
    version: str
    want: Want = "seat"
    guest: str | None = None
    """The guest's name. The host accepts it only from its own user, under whose account guests run."""
    as_: str | None = None
    """Asks for a spectator's or a player's seat in place of the seat that was granted."""


class PageHello(Struct, frozen=True):
    """A page's first message. It has a token, or else the table's code and a request for a seat."""

    which_table: bool = False
    """Asks only for `TableId`, after which the page says hello again."""
    token: str = ""
    code: str = ""
    name: str = ""
    hero: str = ""
    watches: bool = False


WITHDRAWAL = b'"withdraw"'
"""A page that is waiting for a seat sends this to stop."""


class Version(Struct, frozen=True):
    """The part of `Hello` that every protocol has."""

    affray: int
    version: str = "?"


class Call(Struct, frozen=True):
    """A client calls a method of its seat. The host sends a `Reply` or a `Refusal` with the same id."""

    id: int
    name: str
    arguments: list[Any] = []


class _FromHost(Struct, frozen=True, tag_field="is"):
    pass


class Welcome(_FromHost, frozen=True, tag="welcome"):
    """The host accepts a client's `Hello`."""

    table: str
    title: str
    seat: str
    save: str = ""
    """The save that is being played. Only the table's owner is told."""


class Update(_FromHost, frozen=True, tag="update"):
    """A seat's new view, with the latest entries of its log. It is sent only when they change."""

    view: View
    latest: list[Entry]
    captions: Captions | None = None
    """Only a page is sent these."""


class Change(_FromHost, frozen=True, tag="change"):
    """Tells a page what has changed since its last `Update` or `Change`, as `affray.views.patches` describes."""

    patch: Any


class TableId(_FromHost, frozen=True, tag="table"):
    """Tells a page which table this is, so that the page can choose among its tokens."""

    table_id: str


class Waiting(_FromHost, frozen=True, tag="waiting"):
    """Tells a page that it has no seat yet, and which token to come back with."""

    token: str


class AttendanceChanged(_FromHost, frozen=True, tag="nudge"):
    """Tells a GM's screen that someone has connected or left."""


class Reply(_FromHost, frozen=True, tag="reply"):
    id: int
    value: Raw = Raw(b"null")


class Refusal(_FromHost, frozen=True, tag="refusal"):
    id: int | None
    reason: str
    kind: Literal["", "overrulable", "busy"] = ""


class Goodbye(_FromHost, frozen=True, tag="goodbye"):
    """The host's last message, after which a screen does not reconnect. It is the same in every protocol."""

    reason: str
    no_seat: bool = False
    other_protocol: bool = False
    may_reopen: bool = False
    """The table has closed, and a page may keep trying in case it opens again."""


SEAT_TAKEN_AWAY = Goodbye("The GM has taken your seat away", no_seat=True)

FromHost = Welcome | Update | AttendanceChanged | Reply | Refusal | Goodbye
read_from_host: Callable[[bytes], FromHost] = msgspec.json.Decoder(FromHost).decode
UNREADABLE = (msgspec.MsgspecError, ValueError, RecursionError)


def encode(message: Struct) -> bytes:
    return msgspec.json.encode(message) + b"\n"
