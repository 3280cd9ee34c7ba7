"""How one square of the map is drawn, at each size. The last column of a square never has a token's text in it."""

from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from affray.views.captions import health_share
from affray.views.model import CombatantView


class Scale(NamedTuple):
    """The size of a square, in cells."""

    width: int
    height: int


SCALES = (Scale(7, 3), Scale(5, 2), Scale(5, 1), Scale(4, 1), Scale(3, 1))
TERRAIN = {
    ".": ("·", "frame"),
    "~": ("~", "rough"),
    "=": ("=", "road"),
    "#": ("█", "wall"),
    "_": ("_", "chasm"),
}
"""The sign and the style that are drawn for each character of a map."""


def ground_lines(terrain: str, sign: str, scale: Scale) -> list[str]:
    """Return a square's lines. `sign` marks the square in place of its terrain's own sign."""
    own, inner = TERRAIN[terrain][0], scale.width - 1
    if terrain == "#" and not sign:
        return [own * scale.width] * scale.height
    lines = [" " * scale.width] * scale.height
    middle = (scale.height - 1) // 2
    text = (sign + own.replace("·", "").replace("█", "#") if sign else own)[:inner]
    lines[middle] = (" " * ((inner - 1) // 2) + text).ljust(scale.width)
    return lines


def token_text(one: CombatantView, label: str, mark: str, scale: Scale) -> str:
    """Heroes and their allies are in round brackets, and the rest in square ones. A `mark` takes the first's place."""
    room = scale.width - 1
    if cell_len(label) > room:
        label = label[-room:] if label[-1].isdigit() else label[0]
    spare = room - cell_len(label)
    if spare < 1:
        # With no room beside the label, its style shows the turn, and any other mark replaces its first letter.
        return set_cell_size(
            label if mark in ("", "►") else mark + (label[1:] if label[-1].isdigit() else label[0]), room
        )
    left, right = ("", "") if spare < 2 else "()" if one.friendly else "[]"
    return set_cell_size((mark or left or " ") + " " * max((spare - 2) // 2, 0) + label, room - len(right)) + right


def health_line(one: CombatantView, scale: Scale) -> str:
    room = scale.width - 1
    if one.state != "up":
        return " " * room
    share = health_share(one)
    full = room if share >= 1 else min(max(round(share * room), 1), room - 1)
    return "▀" * full + " " * (room - full)
