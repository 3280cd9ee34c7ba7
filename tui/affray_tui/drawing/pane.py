"""A rectangle of a screen, and the rows that are in it."""

from textual.geometry import Region

from affray_tui.drawing.row import Row


class Pane:
    def __init__(self) -> None:
        self.area = Region(0, 0, 0, 0)
        self.rows: list[Row] = []

    def place(self, area: Region, rows: list[Row]) -> None:
        """If some rows do not fit, the last row that does ends in an ellipsis."""
        self.area, self.rows = area, rows[: max(area.height, 0)]
        if self.rows and any(row.text.strip() for row in rows[area.height :]):
            last = self.rows[-1]
            self.rows[-1] = Row(fill=last.fill, click=last.click).extend(last).add(" …", "faint")

    def row_at(self, y: int) -> Row | None:
        """`y` is the screen's."""
        return self.rows[y - self.area.y] if 0 <= y - self.area.y < len(self.rows) else None
