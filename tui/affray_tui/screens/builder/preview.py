"""The builder's preview: what is wrong, and a combatant's sheet with how much of each budget they have spent."""

from collections.abc import Sequence
from pathlib import Path

from affray.frontend.builder.editor import Remark, Sheet
from affray_tui.drawing.blocks import heading, paragraph
from affray_tui.drawing.row import Row
from affray_tui.panes.sheets import sheet_rows

_MOST_REMARKS = 8


def remark_rows(remarks: Sequence[Remark], own_file: Path, width: int) -> list[Row]:
    rows = []
    for one in remarks[:_MOST_REMARKS]:
        where = "" if one.path == own_file else f"{one.path.name}: "
        rows += paragraph(f"! {where}{one.message}", width, "error" if one.is_mistake else "warning")
    return rows


def character_rows(sheet: Sheet | None, width: int) -> list[Row]:
    if sheet is None:
        return []
    rows = sheet_rows(sheet.combatant, width)
    # A warning comes first, since a long sheet can push the budgets off a small screen.
    unspent = (one.if_left for one in sheet.budgets if one.if_left and one.spent < one.total)
    rows = [*(row for warning in unspent for row in paragraph(f"! {warning}", width, "warning")), *rows]
    if sheet.budgets:
        rows += [Row(), heading("Budgets", width)]
    for budget in sheet.budgets:
        row = Row(f" {budget.label}").pad_to(17).add(f"{budget.spent:g} of {budget.total:g}", "strong").pad_to(28)
        rows.append(row.add(_verdict(budget.total - budget.spent, budget.kept), "good" if budget.kept else "error"))
    return rows


def _verdict(unspent: float, is_legal: bool) -> str:
    if unspent < 0:
        return f"! {-unspent:g} over"
    if unspent == 0:
        return "✓"
    return f"{unspent:g} left" if is_legal else f"! {unspent:g} left"
