"""What the app shows when it starts: a fight, the builder, a replay, or with None the home screen."""

from typing import TYPE_CHECKING

from msgspec import Struct

from affray.replay.source import ReplaySource
from affray.seats.protocol import Seat
from affray.views.past import Viewpoint

if TYPE_CHECKING:
    from affray.frontend.builder.builder import Builder


class Building(Struct, frozen=True):
    builder: "Builder"


class Replaying(Struct, frozen=True):
    source: ReplaySource
    viewpoint: Viewpoint = Viewpoint()
    entry: int | None = 0
    """The log entry at which the replay starts, or None to start at the end."""
    earlier: tuple[ReplaySource, ...] = ()
    """The fights of its campaign that led to it."""
    plays_at_once: bool = False
    """If there are earlier fights, it then starts from the first of them."""
    save: str = ""
    """The path of its save, if this user may read that."""


Start = Seat | Building | Replaying | None
