"""Draws two columns of rows."""

from collections.abc import Sequence
from itertools import zip_longest

from affray_tui.drawing.row import Row


def side_by_side(left: Sequence[Row], right: Sequence[Row], left_width: int) -> list[Row]:
    return [_joined(one, other, left_width) for one, other in zip_longest(left, right, fillvalue=Row())]


def _joined(left: Row, right: Row, left_width: int) -> Row:
    row = Row()
    for piece in Row().extend(left).pad_to(left_width).pieces:
        row.add(piece.text, f"{left.fill} {piece.style}".strip(), left.on_click)
    return row.add(" ").extend(right)
