"""A QR code, drawn in a terminal's cells."""

from functools import lru_cache

import segno
from textual.geometry import Size

from affray_tui.drawing.row import Row

_QUIET_ZONE = 2
"""The light border. The standard asks for four squares, which 24 rows have no room for, and phones need less."""
_HALVES = {(True, True): "█", (True, False): "▀", (False, True): "▄", (False, False): " "}


@lru_cache(maxsize=4)
def _light_squares(text: str) -> list[list[bool]]:
    code = segno.make(text, error="l", micro=False)
    return [[not square for square in row] for row in code.matrix_iter(border=_QUIET_ZONE)]


def qr_rows(text: str, room: Size, ascii_only: bool) -> list[Row]:
    """Return the code's rows, or none if it does not fit.

    The light squares are the ones that are drawn, so that with no color the code is still right on a dark terminal.
    """
    squares = _light_squares(text)
    if ascii_only:
        rows = [Row() for _ in squares]
        for row, line in zip(rows, squares, strict=True):
            for is_light in line:
                row.add("  ", "paper inverted" if is_light else "paper")
    else:
        lower = [*squares[1::2], [False] * len(squares)]
        pairs = (zip(top, bottom, strict=True) for top, bottom in zip(squares[::2], lower, strict=False))
        rows = [Row("".join(_HALVES[pair] for pair in line), "paper") for line in pairs]
    return rows if len(rows) <= room.height and rows[0].width <= room.width else []
