"""The calls that a remote seat can make. They are methods of `Seat`, `Browsers` and `ReplaySource`."""

from functools import cache
from typing import Any, get_type_hints

from affray.replay.source import ReplaySource
from affray.seats.player import PlayerSeat
from affray.seats.protocol import Browsers, Seat

FOR_ANYONE = ("log", "handbook", "complete", "advice", "send", "retelling", "previously")
FOR_A_PLAYER = ("hero_form",)
FOR_THE_GM = ("forecast", "drop_forecast", "parts", "preview", "attendance", "next_fights", "handover")
FOR_A_REPLAY = ("timeline", "moment", "entries", "involving", "find", "same_moment", "recap", "continue_from")
FOR_THE_OWNER = ("networks", "open_web", "close_web", "link_for", "revoke_link", "let_in", "hand_over", "turn_away")


@cache
def signature(name: str) -> tuple[Any, Any]:
    """Return the type of a call's arguments, as one tuple type, and the type of its result."""
    protocol: type = ReplaySource if name in FOR_A_REPLAY else Browsers if name in FOR_THE_OWNER else Seat
    protocol = PlayerSeat if name in FOR_A_PLAYER else protocol
    hints = get_type_hints(getattr(protocol, name))
    result = hints.pop("return")
    return tuple[*hints.values()], result  # type: ignore[misc]
