"""A QR code, drawn in a terminal's cells."""

from functools import lru_cache
from itertools import zip_longest

import segno
from textual.geometry import Size

from affray_tui.drawing.row import Row

_QUIET_ZONE = 2
"""The light border. The standard asks for four squares, which 24 rows have no room for, and phones need less."""


@lru_cache(maxsize=4)
def _light_squares(text: str) -> list[list[bool]]:
    code = segno.make(text, error="l", micro=False)
    return [[not square for square in row] for row in code.matrix_iter(border=_QUIET_ZONE)]


def qr_rows(text: str, room: Size, ascii_only: bool) -> list[Row]:
    """Return the code's rows, or none if it does not fit."""
    squares = _light_squares(text)
    if ascii_only:
        squares = [[is_light for is_light in line for _ in range(2)] for line in squares for _ in range(2)]
    rows = []
    for upper, lower in zip_longest(squares[::2], squares[1::2], fillvalue=[False] * len(squares[0])):
        rows.append(Row())
        for is_light, is_light_below in zip(upper, lower, strict=True):
            # A cell's background is its upper square, since a glyph may leave a gap between lines.
            rows[-1].add(" " if is_light == is_light_below else "▄", "paper inverted" if is_light else "paper")
    return rows if len(rows) <= room.height and rows[0].width <= room.width else []
