"""The rule behind a line of the log or a question, and the GM's notes."""

from affray.views.model import Handbook, Ruling, View
from affray_tui.drawing.blocks import heading, help_paragraph, paragraph
from affray_tui.drawing.row import Row
from affray_tui.panes.log import LogPane


def current_ruling(view: View, log: LogPane, handbook: Handbook) -> Ruling | None:
    """Return the rule behind the marked line, or else the open question, or else the latest line that has a rule."""
    if view.question and not log.marked:
        rule_id = view.question.rule
    elif position := log.marked or log.latest_with_rule():
        rule_id = log.line(position).rule
    else:
        return None
    return next((ruling for ruling in handbook.rulings if ruling.id == rule_id), None)


def ruling_heading(ruling: Ruling, width: int) -> Row:
    return heading(f"Rule: {ruling.title}", width, ruling.id)


def ruling_rows(ruling: Ruling, width: int) -> list[Row]:
    rows = help_paragraph(ruling.text, width)
    if ruling.invented:
        rows += help_paragraph(f"Invented, with no basis in the rules' source: {ruling.invented}.", width, "faint")
    return rows


def notes_rows(view: View, width: int) -> list[Row]:
    if not view.notes:
        return []
    return [heading("GM's notes", width), *paragraph(view.notes, width, "note")]


def coming_rows(view: View, width: int) -> list[Row]:
    if not view.coming:
        return []
    return [heading("Coming", width), *paragraph("\n".join(map(str, view.coming)), width, "note")]


def rule_and_notes_rows(view: View, log: LogPane, handbook: Handbook, width: int) -> list[Row]:
    """Draw the pane that a wide screen has under the log."""
    rows = []
    if ruling := current_ruling(view, log, handbook):
        rows += [ruling_heading(ruling, width), *ruling_rows(ruling, width), Row()]
    return rows + notes_rows(view, width)
