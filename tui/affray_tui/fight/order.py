"""The order: whose turn it is, and who is hurt."""

from collections.abc import Callable, Sequence
from functools import partial

from rich.cells import cell_len

from affray.views.model import CombatantView, View
from affray_tui.drawing.row import Row, clipped, clipped_name, heading, window

_MOST_PIPS = 7


def name_style(combatant: CombatantView) -> str:
    if combatant.state != "up":
        return "faint"
    return "friend" if combatant.friendly else "foe"


def gauge(combatant: CombatantView, pips: bool) -> Row:
    sheet = combatant.sheet
    if sheet is None:
        return Row(combatant.hurt if combatant.state == "up" else "", "faint")
    style = {"unhurt": "good", "hurt": "warning"}.get(combatant.hurt, "error")
    if combatant.state in ("dead", "out"):
        style = "faint"
    if not pips:
        return Row(f"{sheet.health}/{sheet.max_health}", style)
    return Row("●" * sheet.health, style).add("○" * (sheet.max_health - sheet.health), "faint")


class OrderList:
    def __init__(self, pick: Callable[[str], object] | None = None) -> None:
        self._pick = pick
        self._top = 0

    def rows(self, view: View, selected: str | None, width: int, height: int) -> list[Row]:
        everyone, room = view.combatants, max(height - 1, 1)
        if len(everyone) > room:
            present = (one for one in everyone if one.state in ("up", "down") or one.name in (selected, view.turn))
            everyone = tuple(present) or everyone
        place = next((place for place, one in enumerate(everyone) if one.name == selected), 0)
        # Whoever comes next stays in view too.
        self._top = window(len(everyone), room, place + 1, self._top) if place + 1 >= room else 0
        self._top = window(len(everyone), room, place, self._top)
        shown = everyone[self._top : self._top + room]
        above, below = self._top, len(everyone) - self._top - len(shown)
        counts = (("↑{}", above), ("↓{}", below), ("{} gone", len(view.combatants) - len(everyone)))
        more = " ".join(form.format(count) for form, count in counts if count)
        return [heading("Order", width, more), *self._table(view, shown, selected, width)]

    def _table(self, view: View, shown: Sequence[CombatantView], selected: str | None, width: int) -> list[Row]:
        if not shown:
            return [Row(" Nobody is here yet; + adds someone", "faint")]
        pips = all(max(one.sheet.health, one.sheet.max_health) <= _MOST_PIPS for one in shown if one.sheet)
        gauges = [gauge(one, pips) for one in shown]
        gauge_width, in_words = max(one.width for one in gauges), any(one.sheet is None for one in shown)
        # Names come first: the side gives way, down to a few letters, and leaves room for `unconscious`.
        room, longest = (
            width - (min(gauge_width, 3) if in_words else gauge_width) - 17,
            max(cell_len(one.name) for one in shown),
        )
        side_width = min(max(cell_len(one.side) for one in shown), max(room - longest, 5), 12)
        name_width = min(longest, max(room - side_width, 11 if width > 30 else 8))
        rows = []
        for one, health in zip(shown, gauges, strict=True):
            has_turn = one.name == view.turn
            click = partial(self._pick, one.name) if self._pick else None
            row = Row(" ► " if has_turn else "   ", "key", fill="chosen" if one.name == selected else "", click=click)
            row.add(clipped_name(one.name, name_width), f"{'strong ' * has_turn}{name_style(one)}")
            row.pad_to(4 + name_width).add(
                clipped(one.side, side_width),
                "faint",
            )
            row.pad_to(5 + name_width + side_width).extend(health).add(" " * bool(health.width))
            # `badly hurt` is a wide column, and `unconscious` needs the room.
            row.pad_to((6 + name_width + side_width + gauge_width) * (one.state == "up" or not in_words))
            said = ", ".join(one.remarks())
            summary = one.sheet.summary if one.sheet and one.state == "up" else ""
            if summary and row.width + cell_len(f"{summary} {said}".strip()) <= width:
                row.add(f"{summary} ")
            rows.append(row.add(clipped(said, width - row.width), "error" if one.state == "down" else "note"))
        return rows
