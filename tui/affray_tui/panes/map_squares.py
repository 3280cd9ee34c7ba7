"""How one square of the map is drawn, at each size. Nothing is told by color alone."""

from functools import cache
from typing import Literal, NamedTuple

from rich.cells import cell_len, set_cell_size

from affray.battlefield import grid
from affray.views.captions import health_share
from affray.views.model import CombatantView


class Scale(NamedTuple):
    """The size of a square, in cells."""

    width: int
    height: float

    @property
    def text_width(self) -> int:
        """The last column is a gap, if the square can spare one."""
        return self.width - 1 if self.width > 2 else self.width


SMALLEST, OVERVIEW = Scale(2, 1), Scale(1, 0.5)
SCALES = (Scale(7, 3), Scale(5, 2), Scale(4, 2), Scale(5, 1), Scale(4, 1), Scale(3, 1), SMALLEST)
ZOOMS = (OVERVIEW, SMALLEST, Scale(4, 2), Scale(7, 3))
"""The scales whose squares look square."""

Light = Literal["in sight", "remembered", "never seen"]
TERRAIN = {
    ".": ("·", "frame"),
    "~": ("~", "rough"),
    "=": ("=", "road"),
    "#": ("█", "wall"),
    "_": ("_", "chasm"),
    "+": ("+", "door"),
    "/": ("/", "door"),
    "^": ("^", "rough"),
    "|": ("|", "door"),
    ":": (":", "frame"),
    "&": ("&", "rough"),
    grid.UNKNOWN: (" ", ""),
}
"""The sign and the style that are drawn for each character of a map."""
IN_FOG: dict[Light, dict[str, tuple[str, str]]] = {
    "in sight": {".": ("·", "lit")},
    "remembered": {".": (",", "frame")},
    "never seen": {".": (" ", ""), "#": ("░", "wall")},
}
ZONE_SYMBOLS = {"walk": "o", "run": "*", "sprint": "-", "move": "*", "dash": "-", "fly": "v", "way on": "*"}
"""A square's zone says how the mover would reach it."""
CAUGHT = "caught"
"""The zone of the squares that an area would cover, while it is aimed."""
PATH = "path"
"""The zone of the squares that a move would enter."""
LINGERING = {False: ("▒", "error"), True: ("°", "note")}
"""The sign and the style of a zone that an effect has left, and of an aura."""
MARKED = "marked"
"""The zone of the squares that are about to be painted."""


def zone_style(zone: str) -> str:
    return "far" if zone in ("sprint", "dash") else "near"


def look_of(terrain: str, light: Light | None) -> tuple[str, str]:
    """Return a square's sign and style. With no fog, `light` is None."""
    return (IN_FOG[light].get(terrain) if light else None) or TERRAIN[terrain]


@cache
def ground_lines(terrain: str, light: Light | None, scale: Scale, sign: str = "") -> tuple[str, ...]:
    """Return a square's lines. `sign` marks the square, before its terrain's own sign."""
    own, height = look_of(terrain, light)[0], max(int(scale.height), 1)
    if terrain == grid.WALL and not sign:
        return (own * scale.width,) * height
    lines = [" " * scale.width] * height
    text = (sign + terrain.strip(".?") if sign else own)[: scale.text_width]
    lines[(height - 1) // 2] = (" " * ((scale.text_width - 1) // 2) + text).ljust(scale.width)
    return tuple(lines)


def token_text(one: CombatantView, label: str, mark: str, scale: Scale) -> str:
    """Heroes and their allies are in round brackets, and the rest in square ones. A `mark` takes the first's place.

    The fallen are in small letters, so that they keep their kind even where there is no room for a mark.
    """
    room = scale.text_width
    if room == 1:
        return mark.strip("►") or ("@" if one.friendly else label[0] if cell_len(label[0]) == 1 else "?")
    if cell_len(label) > room:
        label = label[-room:] if label[-1].isdigit() else label[0]
    if one.state in ("down", "dead"):
        label = label.lower()
    spare = room - cell_len(label)
    if spare < 1:
        # With no room beside the label, its style shows the turn.
        with_mark = (
            label[0] + mark if mark in ("z", "^", "_") else mark + (label[1:] if label[-1].isdigit() else label[0])
        )
        return set_cell_size(label if mark in ("", "►", "x") else with_mark, room)
    left, right = ("", "") if spare < 2 else "()" if one.friendly else "[]"
    return set_cell_size((mark or left or " ") + " " * max((spare - 2) // 2, 0) + label, room - len(right)) + right


def large_token_lines(one: CombatantView, label: str, mark: str, scale: Scale) -> list[str]:
    """Return one box for all the squares that they fill, with their label in its middle line."""
    width, height = one.size * scale.width - (scale.width - scale.text_width), one.size * int(scale.height)
    left, right = "()" if one.friendly else "[]"
    lines = [left + " " * (width - 2) + right] * height
    lines[(height - 1) // 2] = token_text(one, label, mark, Scale(width + 1, 1))
    if height > 2:
        lines[-1] = left + health_line(one, Scale(width - 1, 1))[: width - 2].ljust(width - 2) + right
    return lines


def health_line(one: CombatantView, scale: Scale) -> str:
    room = scale.text_width
    if one.state != "up":
        return " " * room
    share = health_share(one)
    full = room if share >= 1 else min(max(round(share * room), 1), room - 1)
    return "▀" * full + " " * (room - full)
