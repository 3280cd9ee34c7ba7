"""What the app shows when it starts: a fight, the builder, a replay, or with None the home screen."""

from msgspec import Struct

from affray.frontend.builder import Builder
from affray.replay.source import ReplaySource
from affray.seats.protocol import Seat
from affray.views.model import Viewpoint


class Building(Struct, frozen=True):
    builder: Builder
    file: str = ""


class Replaying(Struct, frozen=True):
    source: ReplaySource
    viewpoint: Viewpoint = Viewpoint()
    entry: int | None = 0
    """The log entry at which the replay starts, or None to start at the end."""


Start = Seat | Building | Replaying | None
