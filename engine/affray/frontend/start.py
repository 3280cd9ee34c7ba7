"""What the app can be opened on. With none of these, it opens on the home screen."""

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
    """None for the end."""


Start = Seat | Building | Replaying | None
