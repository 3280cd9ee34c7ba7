"""What the app can be opened on. With none of these, it opens on the home screen."""

from msgspec import Struct

from affray.replay.reel import Reel
from affray.seat import Seat
from affray.views.model import Lens
from affray.workshop import Workshop


class Building(Struct, frozen=True):
    workshop: Workshop
    file: str = ""


class Replaying(Struct, frozen=True):
    reel: Reel
    lens: Lens = Lens()
    entry: int | None = 0
    """None for the end."""


Start = Seat | Building | Replaying | None
