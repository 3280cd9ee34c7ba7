"""The turn order: whose turn it is, and each combatant's health, state and conditions."""

from collections.abc import Callable, Sequence
from functools import partial

from rich.cells import cell_len

from affray.views.model import CombatantView, View
from affray_tui.drawing.blocks import heading
from affray_tui.drawing.row import Row
from affray_tui.drawing.scrolling import scroll_to_show
from affray_tui.drawing.text import clip, clip_name

_MAX_PIPS = 7
"""Health is drawn as pips, such as ●●○, unless someone in view has more health than this."""
_MIN_REMARK_WIDTH = 5


def name_style(combatant: CombatantView) -> str:
    if combatant.state != "up":
        return "faint"
    return "friend" if combatant.friendly else "foe"


class OrderPane:
    def __init__(self, on_click: Callable[[str], object] | None = None) -> None:
        """`on_click` is given the name of the combatant who was clicked."""
        self._on_click = on_click
        self._top = 0

    def rows(self, view: View, selected: str | None, width: int, height: int) -> list[Row]:
        listed, room = view.combatants, max(height - 1, 1)
        if len(listed) > room:
            present = (one for one in listed if one.state in ("up", "down") or one.name in (selected, view.turn))
            listed = tuple(present) or listed
        index = next((index for index, one in enumerate(listed) if one.name == selected), 0)
        # The combatant after the selected one stays in view too.
        self._top = scroll_to_show(index + 1, len(listed), room, self._top) if index + 1 >= room else 0
        self._top = scroll_to_show(index, len(listed), room, self._top)
        shown = listed[self._top : self._top + room]
        above, below, gone = self._top, len(listed) - self._top - len(shown), len(view.combatants) - len(listed)
        counts = ((above, f"↑{above}"), (below, f"↓{below}"), (gone, f"{gone} gone"))
        aside = " ".join(text for count, text in counts if count)
        return [
            heading("Order" if view.has_turns else "Party", width, aside),
            *self._combatant_rows(view, shown, selected, width, room - len(shown)),
        ]

    def _combatant_rows(
        self, view: View, shown: Sequence[CombatantView], selected: str | None, width: int, spare_rows: int
    ) -> list[Row]:
        if not shown:
            return [Row(" Nobody is here yet; + adds someone", "faint")]
        use_pips = all(max(one.sheet.health, one.sheet.max_health) <= _MAX_PIPS for one in shown if one.sheet)
        healths = [_health(one, use_pips) for one in shown]
        health_width = max(health.width for health in healths)
        health_is_words = any(one.sheet is None for one in shown)
        # Names get room first, and a side's name shrinks to a few letters. Room is kept for the remark `unconscious`.
        room = width - (min(health_width, 3) if health_is_words else health_width) - 17
        longest_name = max(cell_len(one.name) for one in shown)
        side_width = min(max(cell_len(one.side) for one in shown), max(room - longest_name, 5), 12)
        name_width = min(longest_name, max(room - side_width, 11 if width > 30 else 8))

        def start_row(one: CombatantView, health: Row, with_side: bool) -> Row:
            """Draw everything that comes before the remarks."""
            has_turn = one.name == view.turn
            on_click = partial(self._on_click, one.name) if self._on_click else None
            fill = "highlight" if one.name == selected else ""
            row = Row(" ► " if has_turn else "   ", "key", fill=fill, on_click=on_click)
            row.add(clip_name(one.name, name_width), f"strong {name_style(one)}" if has_turn else name_style(one))
            row.pad_to(4 + name_width)
            if with_side:
                row.add(clip(one.side, side_width), "faint").pad_to(5 + name_width + side_width)
            remarks_column = row.width + health_width + 1
            if health.width:
                row.extend(health).add(" ")
            # Words such as `badly hurt` make the health column wide, so `unconscious` may start inside that column.
            return row.pad_to(remarks_column) if one.state == "up" or not health_is_words else row

        # Remarks matter more than sides. If remarks need the column of sides, that column is dropped,
        # and each row that still has room shows its side at the end.
        pairs = list(zip(shown, healths, strict=True))
        has_side_column = all(
            start_row(one, health, with_side=True).width + cell_len(", ".join(one.remarks())) <= width
            for one, health in pairs
            if one.remarks()
        )
        rows = []
        for one, health in pairs:
            its_rows = _add_remarks(start_row(one, health, has_side_column), one, width, may_wrap=spare_rows > 0)
            spare_rows -= len(its_rows) - 1
            side = clip(one.side, side_width)
            if not has_side_column and its_rows[0].width + cell_len(side) + 1 < width:
                its_rows[0].pad_to(width - cell_len(side) - 1).add(side, "faint")
            rows += its_rows
        return rows


def _health(combatant: CombatantView, use_pips: bool) -> Row:
    sheet = combatant.sheet
    if combatant.state == "dead":
        return Row()
    if sheet is None:
        return Row(combatant.hurt if combatant.state == "up" else "", "faint")
    style = {"unhurt": "good", "hurt": "warning"}.get(combatant.hurt, "error")
    if combatant.state == "out":
        style = "faint"
    if not use_pips:
        return Row(f"{sheet.health}/{sheet.max_health}", style)
    return Row("●" * sheet.health, style).add("○" * (sheet.max_health - sheet.health), "faint")


def _add_remarks(row: Row, combatant: CombatantView, width: int, may_wrap: bool) -> list[Row]:
    """Finish a combatant's row. Remarks that do not fit go on a second row if `may_wrap`, or else are shortened."""
    remarks, style = combatant.remarks(), "error" if combatant.state == "down" else "note"
    summary = combatant.sheet.summary if combatant.sheet and combatant.state == "up" else ""
    if summary and row.width + cell_len(f"{summary} {', '.join(remarks)}".strip()) <= width:
        row.add(f"{summary} ")
    room = width - row.width
    if cell_len(", ".join(remarks)) <= room or not (remarks and may_wrap):
        return [row.add(_shorten_remarks(remarks, room), style)]
    fitting = max(count for count in range(len(remarks)) if cell_len(", ".join(remarks[:count])) < max(room, 1))
    if fitting:
        row.add(", ".join(remarks[:fitting]) + ",", style)
    second_row = Row(" " * 5, fill=row.fill, on_click=row.on_click)
    return [row, second_row.add(_shorten_remarks(remarks[fitting:], width - second_row.width), style)]


def _shorten_remarks(remarks: list[str], width: int) -> str:
    """Shorten all the remarks equally. Remarks that still do not fit are replaced by a count, such as `+2`."""
    for count in range(min(len(remarks), width), 0, -1):
        left_out = f" +{len(remarks) - count}" if count < len(remarks) else ""
        for remark_width in range(width, _MIN_REMARK_WIDTH - 1, -1):
            text = ", ".join(clip_name(remark, remark_width) for remark in remarks[:count]) + left_out
            if cell_len(text) <= width:
                return text
    return clip(", ".join(remarks), width) if remarks else ""
