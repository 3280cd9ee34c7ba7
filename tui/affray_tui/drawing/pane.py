"""A rectangle of a screen, and the rows that are in it."""

from textual.geometry import Region

from affray_tui.drawing.row import Row


class Pane:
    def __init__(self) -> None:
        self.area = Region(0, 0, 0, 0)
        self.rows: list[Row] = []

    def place(self, area: Region, rows: list[Row]) -> None:
        """Move and fill the pane. If some rows do not fit, the last row that fits ends in an ellipsis."""
        self.area, self.rows = area, rows[: max(area.height, 0)]
        if self.rows and any(row.text.strip() for row in rows[area.height :]):
            last = self.rows[-1]
            self.rows[-1] = Row(fill=last.fill, on_click=last.on_click).extend(last).add(" …", "faint")

    def row_at(self, screen_y: int) -> Row | None:
        index = screen_y - self.area.y
        return self.rows[index] if 0 <= index < len(self.rows) else None
