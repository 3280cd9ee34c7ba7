"""The builder's preview of a character: their sheet, and how much of each budget they have spent."""

from affray.frontend.builder import Review
from affray_tui.drawing.blocks import heading, paragraph
from affray_tui.drawing.row import Row
from affray_tui.panes.sheets import sheet_rows


def character_rows(review: Review, width: int) -> list[Row]:
    rows = sheet_rows(review.combatant, width) if review.combatant else paragraph(review.error, width, "error")
    # A warning comes first, since a long sheet can push the budgets off a small screen.
    unspent = (one.if_left for one in review.budgets if one.if_left and one.spent < one.total)
    rows = [*(row for warning in unspent for row in paragraph(f"! {warning}", width, "warning")), *rows]
    if review.budgets:
        rows += [Row(), heading("Budgets", width)]
    for budget in review.budgets:
        row = Row(f" {budget.label}").pad_to(17).add(f"{budget.spent:g} of {budget.total:g}", "strong").pad_to(28)
        rows.append(row.add(_verdict(budget.total - budget.spent, budget.kept), "good" if budget.kept else "error"))
    return rows


def _verdict(unspent: float, is_legal: bool) -> str:
    if unspent < 0:
        return f"! {-unspent:g} over"
    if unspent == 0:
        return "✓"
    return f"{unspent:g} left" if is_legal else f"! {unspent:g} left"
