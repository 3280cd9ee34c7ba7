"""Character sheets, drawn from the tables and lines that the rule set supplies."""

from collections.abc import Sequence

from rich.cells import cell_len

from affray.views.model import Cell, CombatantView, SheetView, View
from affray_tui.drawing.blocks import heading, paragraph
from affray_tui.drawing.row import Row
from affray_tui.drawing.text import clip
from affray_tui.panes.order import name_style

_CELL_STYLES = {"": "", "label": "strong", "faint": "faint", "worn": "warning"}


def sheets_pane_rows(view: View, selected: str | None, width: int, height: int, several: bool) -> list[Row]:
    """Draw the selected sheet. With `several`, also draw as many of the next sheets in the order as fit whole."""
    everyone = (*view.combatants, *(one for one in view.aside if one.name == selected))
    first = next((index for index, combatant in enumerate(everyone) if combatant.name == selected), 0)
    rows: list[Row] = []
    for combatant in (*everyone[first:], *everyone[:first])[: height if several else 1]:
        if rows and combatant.sheet is None:
            continue
        sheet = sheet_rows(combatant, width)
        if len(sheet) > height:
            sheet[0] = _sheet_heading(combatant, width, "? shows more")
        if rows and len(rows) + len(sheet) > height:
            break
        rows += [*sheet, Row()] if several else sheet
    return rows or [heading("Sheet", width)]


def sheet_rows(combatant: CombatantView, width: int) -> list[Row]:
    sheet = combatant.sheet
    rows = [_sheet_heading(combatant, width)]
    if sheet is None:
        return rows if combatant.state == "dead" else [*rows, Row(f" {combatant.hurt}")]
    tables = _tables_without_health(sheet) if combatant.state == "dead" else sheet.tables
    for table in tables:
        rows += _table_rows(table, width)
    for condition in sorted(combatant.conditions, key=lambda condition: condition.quiet):
        details = ", ".join(filter(None, (condition.effect, condition.duration)))
        name = f"{condition.name} (secret)" if condition.secret else condition.name
        text = f"{name}: {details}" if details else name
        rows += paragraph(text, width + 1, "faint" if condition.quiet else "note")
    rows += _effect_rows(combatant, width)
    for line in (*sheet.lines, *sheet.secret_lines):
        rows += Row(f" {line.text}", _CELL_STYLES[line.style]).wrapped(width, 3)
    if combatant.notes:
        rows += paragraph(combatant.notes, width + 1, "note")
    return rows


def _effect_rows(combatant: CombatantView, width: int) -> list[Row]:
    # The pools come before the specials, which are long, so that a small window has room for them.
    rows = []
    facts = (*combatant.facts, f"carries {', '.join(combatant.items)}" if combatant.items else "")
    if text := "; ".join(filter(None, facts)):
        rows += Row(f" {text[0].upper()}{text[1:]}").wrapped(width, 3)
    for special in combatant.specials:
        status = ", ".join(filter(None, (special.status, "secret" if special.secret else "")))
        row = Row(f" {special.name}", "strong" if special.is_ready else "faint")
        rows += row.add(f" ({status})" if status else "", "note").add(f": {special.does}").wrapped(width, 3)
    return rows


def _tables_without_health(sheet: SheetView) -> list[Sequence[Sequence[Cell]]]:
    """Return a dead combatant's tables, with the health left out.

    Someone who was killed outright still has all their health, and showing it would mislead.
    """
    tables: list[Sequence[Sequence[Cell]]] = []
    for table in sheet.tables:
        rows = [[Cell("") if cell.is_health else cell for cell in row] for row in table]
        columns = [column for column in zip(*rows, strict=True) if any(cell.text for cell in column)]
        if columns:
            tables.append(list(zip(*columns, strict=True)))
    return tables


def _sheet_heading(combatant: CombatantView, width: int, hint: str = "") -> Row:
    """Draw the name and its tags. If room is short, tags are dropped from the end, and the hint stays."""
    tags = []
    if combatant.at:
        tags.append(combatant.at)
    if combatant.auto:
        tags.append("auto")
    if combatant.hero:
        tags.append("hero")
    if combatant.sheet:
        tags += combatant.sheet.tags
    tags += combatant.remarks(conditions=False)
    if hint:
        tags.append(hint)
    while len(tags) > 1 and cell_len(combatant.name + ", ".join(tags)) + 7 > width:
        del tags[-2 if hint else -1]
    return heading(combatant.name, width, ", ".join(tags), f"strong {name_style(combatant)}")


def _table_rows(table: Sequence[Sequence[Cell]], width: int) -> list[Row]:
    widths = [max(cell_len(cell.text) for cell in column) for column in zip(*table, strict=True)]
    gap = 2 if 1 + sum(widths) + 2 * (len(widths) - 1) <= width else 1
    # The first column holds names, so it is the one that shrinks. The numbers stay whole.
    widths[0] = min(widths[0], max(width - 1 - sum(widths[1:]) - gap * (len(widths) - 1), 4))
    rows = []
    for cells in table:
        row, column = Row(), 1
        for cell, cell_width in zip(cells, widths, strict=True):
            row.pad_to(column).add(clip(cell.text, cell_width), _CELL_STYLES[cell.style])
            column += cell_width + gap
        rows.append(row)
    return rows
