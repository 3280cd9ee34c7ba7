"""The order: whose turn it is, and who is hurt."""

from collections.abc import Callable, Sequence
from functools import partial

from rich.cells import cell_len

from affray.views.model import CombatantView, View
from affray_tui.drawing.row import Row, clipped, clipped_name, heading, window

_MOST_PIPS = 7
_SHORTEST_REMARK = 5


def name_style(combatant: CombatantView) -> str:
    if combatant.state != "up":
        return "faint"
    return "friend" if combatant.friendly else "foe"


def gauge(combatant: CombatantView, pips: bool) -> Row:
    sheet = combatant.sheet
    if combatant.state == "dead":
        return Row()
    if sheet is None:
        return Row(combatant.hurt if combatant.state == "up" else "", "faint")
    style = {"unhurt": "good", "hurt": "warning"}.get(combatant.hurt, "error")
    if combatant.state == "out":
        style = "faint"
    if not pips:
        return Row(f"{sheet.health}/{sheet.max_health}", style)
    return Row("●" * sheet.health, style).add("○" * (sheet.max_health - sheet.health), "faint")


class OrderPane:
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
        return [heading("Order", width, more), *self._table(view, shown, selected, width, room - len(shown))]

    def _table(
        self, view: View, shown: Sequence[CombatantView], selected: str | None, width: int, spare_rows: int
    ) -> list[Row]:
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

        def start_row(one: CombatantView, health: Row, with_side: bool) -> Row:
            """Everything before the remarks."""
            has_turn = one.name == view.turn
            click = partial(self._pick, one.name) if self._pick else None
            row = Row(" ► " if has_turn else "   ", "key", fill="chosen" if one.name == selected else "", click=click)
            row.add(clipped_name(one.name, name_width), f"strong {name_style(one)}" if has_turn else name_style(one))
            row.pad_to(4 + name_width)
            if with_side:
                row.add(clipped(one.side, side_width), "faint").pad_to(5 + name_width + side_width)
            remarks_column = row.width + gauge_width + 1
            if health.width:
                row.extend(health).add(" ")
            # `badly hurt` is a wide column, and `unconscious` needs the room.
            return row.pad_to(remarks_column) if one.state == "up" or not in_words else row

        # What the GM must remember outranks the side, which then moves to the end of the rows that have room.
        pairs = list(zip(shown, gauges, strict=True))
        has_side_column = all(
            start_row(one, health, True).width + cell_len(", ".join(one.remarks())) <= width
            for one, health in pairs
            if one.remarks()
        )
        rows = []
        for one, health in pairs:
            added = _with_remarks(start_row(one, health, has_side_column), one, width, spare_rows > 0)
            spare_rows -= len(added) - 1
            side = clipped(one.side, side_width)
            if not has_side_column and added[0].width + cell_len(side) + 1 < width:
                added[0].pad_to(width - cell_len(side) - 1).add(side, "faint")
            rows += added
        return rows


def _with_remarks(row: Row, combatant: CombatantView, width: int, may_wrap: bool) -> list[Row]:
    """Completes a combatant's row. Remarks that do not fit go on to a second row, or else are shortened."""
    remarks, style = combatant.remarks(), "error" if combatant.state == "down" else "note"
    summary = combatant.sheet.summary if combatant.sheet and combatant.state == "up" else ""
    if summary and row.width + cell_len(f"{summary} {', '.join(remarks)}".strip()) <= width:
        row.add(f"{summary} ")
    room = width - row.width
    if cell_len(", ".join(remarks)) <= room or not (remarks and may_wrap):
        return [row.add(_shortened(remarks, room), style)]
    fitting = max(count for count in range(len(remarks)) if cell_len(", ".join(remarks[:count])) < max(room, 1))
    row.add(", ".join(remarks[:fitting]) + "," if fitting else "", style)
    below = Row(" " * 5, fill=row.fill, click=row.click)
    return [row, below.add(_shortened(remarks[fitting:], width - below.width), style)]


def _shortened(remarks: list[str], width: int) -> str:
    """Shortens all the remarks alike, so that none hides another. Those that still have no room are counted."""
    for count in range(min(len(remarks), width), 0, -1):
        rest = f" +{len(remarks) - count}" if count < len(remarks) else ""
        for most in range(width, _SHORTEST_REMARK - 1, -1):
            text = ", ".join(clipped_name(remark, most) for remark in remarks[:count]) + rest
            if cell_len(text) <= width:
                return text
    return clipped(", ".join(remarks), width) if remarks else ""
