"""Character sheets, drawn from whatever tables and lines the rule set gave."""

import re
from collections.abc import Sequence

from rich.cells import cell_len

from affray.views.model import Cell, CombatantView, SheetView, View
from affray_tui.board.order import name_style
from affray_tui.drawing.row import Row, clipped, heading, plain_paragraph

_STYLES = {"": "", "label": "strong", "faint": "faint", "worn": "warning"}


def sheets_rows(view: View, selected: str | None, width: int, height: int, several: bool) -> list[Row]:
    """The selected sheet; with `several`, also as many of those after it in the order as fit whole."""
    everyone = view.combatants
    first = next((place for place, one in enumerate(everyone) if one.name == selected), 0)
    rows: list[Row] = []
    for combatant in (*everyone[first:], *everyone[:first])[: height if several else 1]:
        if rows and combatant.sheet is None:
            continue
        sheet = sheet_rows(combatant, width)
        if len(sheet) > height:
            sheet[0] = _heading(combatant, width, "more under ?")
        if rows and len(rows) + len(sheet) > height:
            break
        rows += [*sheet, Row()] if several else sheet
    return rows or [heading("Sheet", width)]


def sheet_rows(combatant: CombatantView, width: int) -> list[Row]:
    sheet = combatant.sheet
    rows = [_heading(combatant, width)]
    if sheet is None:
        return rows if combatant.state == "dead" else [*rows, Row(f" {combatant.hurt}")]
    for table in _tables_without_health(sheet) if combatant.state == "dead" else sheet.tables:
        rows += _table(table, width)
    for one in sorted(combatant.conditions, key=lambda one: one.quiet):
        said = ", ".join(filter(None, (one.effect, one.duration)))
        rows += plain_paragraph(
            f"{one.name}: {said}" if said else one.name, width + 1, "faint" if one.quiet else "note"
        )
    for line in (*sheet.lines, *sheet.secret_lines):
        rows += Row(f" {line.text}", _STYLES[line.style]).wrapped(width, 3)
    return rows + (plain_paragraph(combatant.notes, width + 1, "note") if combatant.notes else [])


def _tables_without_health(sheet: SheetView) -> list[Sequence[Sequence[Cell]]]:
    """Someone who was killed outright still has all their health, and showing it would mislead.

    A rule set does not say which cell holds the health, so that cell is known by its figures.
    """
    health = re.compile(rf"(?<![0-9/]){sheet.health} ?/ ?{sheet.max_health}(?![0-9/])")
    tables: list[Sequence[Sequence[Cell]]] = []
    for table in sheet.tables:
        rows = [[Cell("") if health.search(cell.text) else cell for cell in row] for row in table]
        columns = [column for column in zip(*rows, strict=True) if any(cell.text for cell in column)]
        if columns:
            tables.append(list(zip(*columns, strict=True)))
    return tables


def _heading(combatant: CombatantView, width: int, *more: str) -> Row:
    tags = [
        *["hero"] * combatant.hero,
        *(combatant.sheet.tags if combatant.sheet else ()),
        *combatant.remarks(conditions=False),
        *more,
    ]
    tags[:0] = ([combatant.at] if combatant.at else []) + ["auto"] * combatant.auto
    while len(tags) > 1 and cell_len(combatant.name + ", ".join(tags)) + 7 > width:
        del tags[-1 - len(more)]
    return heading(combatant.name, width, ", ".join(tags), f"strong {name_style(combatant)}")


def _table(table: Sequence[Sequence[Cell]], width: int) -> list[Row]:
    widths = [max(cell_len(cell.text) for cell in column) for column in zip(*table, strict=True)]
    gap = 2 if 1 + sum(widths) + 2 * (len(widths) - 1) <= width else 1
    # The first column holds names, and gives way to the figures.
    widths[0] = min(widths[0], max(width - 1 - sum(widths[1:]) - gap * (len(widths) - 1), 4))
    rows = []
    for cells in table:
        row, column = Row(), 1
        for cell, cell_width in zip(cells, widths, strict=True):
            row.pad_to(column).add(clipped(cell.text, cell_width), _STYLES[cell.style])
            column += cell_width + gap
        rows.append(row)
    return rows
