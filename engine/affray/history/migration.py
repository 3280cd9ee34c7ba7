"""Brings the events of an older save up to date as they are read. The file itself is not changed."""

from msgspec.structs import replace

from affray.fight.events import Told


def from_format_1(told: Told) -> Told:
    """Format 1 has no `needs_all_seen` or `critical`, so both are worked out from the line's rule and words."""
    is_critical = told.result in ("perfect", "critical failure") and told.rule == "G2"
    is_critical |= told.rule == "B5" or (told.rule in ("B4", "B6") and told.words[-1:] == (" fumbles",))
    if is_critical:
        return replace(told, critical=True)
    return replace(told, needs_all_seen=True) if told.rule in ("T2", "T5") else told
