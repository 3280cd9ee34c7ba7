"""The builder's preview of a character: their sheet, and how much of each budget they have spent."""

from affray.frontend.builder import Review
from affray_tui.drawing.blocks import heading, paragraph
from affray_tui.drawing.row import Row
from affray_tui.panes.sheets import sheet_rows


def character_rows(review: Review, width: int) -> list[Row]:
    rows = sheet_rows(review.combatant, width) if review.combatant else paragraph(review.error, width, "error")
    if review.budgets:
        rows += [Row(), heading("Budgets", width)]
    for budget in review.budgets:
        row = Row(f" {budget.label}").pad_to(17).add(f"{budget.spent:g} of {budget.total:g}", "strong").pad_to(28)
        rows.append(row.add(_verdict(budget.total - budget.spent, budget.kept), "good" if budget.kept else "error"))
        if budget.if_left and budget.spent < budget.total:
            rows += paragraph(f"! {budget.if_left}", width, "warning")
    return rows


def _verdict(unspent: float, is_legal: bool) -> str:
    if unspent < 0:
        return f"! {-unspent:g} over"
    if unspent == 0:
        return "✓"
    return f"{unspent:g} left" if is_legal else f"! {unspent:g} left"
