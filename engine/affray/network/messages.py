"""The messages that cross a table's socket, as one JSON object a line."""

from collections.abc import Callable
from typing import Any, Literal

import msgspec
from msgspec import Raw, Struct

from affray.views.model import Entry, View

PROTOCOL = 2
"""Rises whenever a message or a view changes shape."""
LONGEST_REQUEST = 32 * 1024

Want = Literal["seat", "look", "wait", "stop"]
"""What a client came for. `wait` is a `look` by a guest who will keep asking until they have a seat."""


class Hello(Struct, frozen=True):
    """A client's first line. No later protocol may change `affray` or `version`, so that a mismatch can be named."""

    affray: int
    version: str
    want: Want = "seat"
    guest: str | None = None
    """Believed only from the host's own user, under whose account guests run."""
    as_: str | None = None
    """A lesser seat than the one that was granted."""


class Version(Struct, frozen=True):
    affray: int
    version: str = "?"


class Call(Struct, frozen=True):
    id: int
    name: str
    arguments: list[Any] = []


class _FromHost(Struct, frozen=True, tag_field="is"):
    pass


class Welcome(_FromHost, frozen=True, tag="welcome"):
    table: str
    title: str
    seat: str


class Update(_FromHost, frozen=True, tag="update"):
    """Sent whenever that seat's view changes, and never otherwise."""

    view: View
    latest: list[Entry]


class Nudge(_FromHost, frozen=True, tag="nudge"):
    """To a GM: someone has come or gone."""


class Reply(_FromHost, frozen=True, tag="reply"):
    id: int
    value: Raw = Raw(b"null")


class Refusal(_FromHost, frozen=True, tag="refusal"):
    id: int | None
    reason: str
    kind: Literal["", "overrulable", "busy"] = ""


class Goodbye(_FromHost, frozen=True, tag="goodbye"):
    """The last line, after which a screen does not try again. Its shape is the same in every protocol."""

    reason: str
    no_seat: bool = False
    other_protocol: bool = False


FromHost = Welcome | Update | Nudge | Reply | Refusal | Goodbye
read_from_host: Callable[[bytes], FromHost] = msgspec.json.Decoder(FromHost).decode
UNREADABLE = (msgspec.MsgspecError, ValueError, RecursionError)


def line_of(message: Struct) -> bytes:
    return msgspec.json.encode(message) + b"\n"
