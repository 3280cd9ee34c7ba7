"""The map: terrain, tokens, and during a move the squares in reach. It scrolls to keep one square in view."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from rich.cells import set_cell_size

from affray.fight import grid
from affray.fight.areas import in_rectangle
from affray.fight.grid import Point
from affray.views.model import CombatantView, View
from affray_tui.drawing.blocks import heading
from affray_tui.drawing.row import Row
from affray_tui.drawing.scrolling import clamp, scroll_to_show
from affray_tui.panes.order import name_style

_TERRAIN = {
    ".": (" · ", "frame"),
    "~": (" ~~", "good"),
    "=": (" ==", "faint"),
    "#": ("###", "wall"),
    "_": ("___", "note"),
}
"""The text and the style that are drawn for each character of a map."""
ZONE_SYMBOLS = {"walk": "o", "run": "*", "sprint": "-", "fly": "^"}
"""A square's zone says how the mover would reach it."""
AIM, CAUGHT = "aim", "caught"
"""While an area is aimed, these are the zones of the squares where it can be aimed, and of those that it covers."""
_SQUARE_WIDTH = 3
_ROW_LABEL_WIDTH = 4


def zone_style(zone: str) -> str:
    return "far" if zone == "sprint" else "near"


class MapPane:
    def __init__(self, on_click: Callable[[Point, str | None], object]) -> None:
        """`on_click` is given the square, and the name of the combatant on it, if any."""
        self._on_click = on_click
        self._top_left = (0, 0)
        self._previous_focus: Point | None = None

    def scroll(self, across: int, down: int) -> None:
        self._top_left = (self._top_left[0] + across, self._top_left[1] + down)

    def rows(
        self,
        view: View,
        selected: str | None,
        zones: Mapping[Point, str],
        cursor: Point | None,
        width: int,
        height: int,
    ) -> list[Row]:
        terrain, labels = view.map, _token_labels(view.combatants)
        map_width, map_height = len(terrain[0]), len(terrain)
        placed = [(grid.point(one.at), one) for one in view.combatants if one.at and one.state != "out"]
        # If two combatants share a square, the one who is up is drawn.
        occupants = dict(sorted(placed, key=lambda pair: pair[1].state == "up"))
        traps = [event.squares for event in view.coming if event.squares]
        aimers_side = next((one.side for one in view.combatants if one.name == view.waiting), None)
        focus = cursor or next((square for square, one in placed if one.name == selected), None)
        room = (max((width - _ROW_LABEL_WIDTH) // _SQUARE_WIDTH, 1), max(height - 2, 1))
        left, top = self._scroll_to(focus, room, (map_width, map_height))
        xs, ys = range(map_width)[left : left + room[0]], range(map_height)[top : top + room[1]]
        has_more = {"←": left > 0, "↑": top > 0, "↓": ys.stop < map_height, "→": xs.stop < map_width}
        rows = [
            heading("Map", width, " ".join(arrow for arrow in has_more if has_more[arrow])),
            Row(" " * _ROW_LABEL_WIDTH + "".join(f" {grid.column_name(x):2}" for x in xs), "faint"),
        ]
        for y in ys:
            row = Row(f"{y + 1:>{_ROW_LABEL_WIDTH - 1}} ", "faint")
            for x in xs:
                text, style = _TERRAIN[terrain[y][x]]
                if any(in_rectangle(squares, (x, y)) for squares in traps):
                    text, style = f" ?{text[2]}", "strong note"
                zone = zones.get((x, y))
                if zone == AIM:
                    style = f"{style} near"
                elif zone == CAUGHT:
                    text, style = f" %{text[2]}", f"{style} far"
                elif zone:
                    symbol = "?" if text[1] == "?" else ZONE_SYMBOLS[zone]
                    text, style = f" {symbol}{text[2]}", f"{style} {zone_style(zone)}"
                if occupant := occupants.get((x, y)):
                    text, style = _token(occupant, labels[occupant.name], view.turn, selected)
                    if zone == CAUGHT and occupant.name != view.waiting:
                        # The mark does not rely on color: `!` is an ally of whoever aims, and `%` is anyone else.
                        mark = "!" if occupant.side == aimers_side else "%"
                        text, style = mark + text[1:] if len(labels[occupant.name]) < 3 else text, f"far {style}"
                on_click = partial(self._on_click, (x, y), occupant.name if occupant else None)
                row.add(text, "current" if (x, y) == cursor else style, on_click)
            rows.append(row)
        return rows

    def _scroll_to(self, focus: Point | None, room: Point, map_size: Point) -> Point:
        """Scroll to show a new focus with a margin around it. Until the focus moves, the user may scroll away."""
        top_left = list(self._top_left)
        for axis in (0, 1):
            if focus and focus != self._previous_focus:
                margin = min(2, (room[axis] - 1) // 2)
                for edge in (focus[axis] + margin, focus[axis] - margin):
                    index = clamp(edge, map_size[axis] - 1)
                    top_left[axis] = scroll_to_show(index, map_size[axis], room[axis], top_left[axis])
            top_left[axis] = clamp(top_left[axis], map_size[axis] - room[axis])
        self._top_left, self._previous_focus = (top_left[0], top_left[1]), focus
        return self._top_left


def _token_labels(combatants: Sequence[CombatantView]) -> dict[str, str]:
    """Label Kira `Ki` and Bandit 2 `B2`. If two labels would be the same, the later name uses a later letter."""
    labels: dict[str, str] = {}
    taken: set[str] = set()
    for name in sorted(combatant.name for combatant in combatants):
        stem, _, last_word = name.rpartition(" ")
        numbered = [letter + last_word for letter in stem.upper() if letter.isalpha()] if last_word.isdigit() else []
        choices = [*numbered, *(name[0] + letter for letter in name[1:] if letter != " "), name[0]]
        labels[name] = next((label for label in choices if label not in taken), choices[0])
        taken.add(labels[name])
    return labels


def _token(combatant: CombatantView, label: str, turn: str | None, selected: str | None) -> tuple[str, str]:
    """Return the text and the style of a combatant's square."""
    if combatant.name == turn:
        prefix = "►"
    elif combatant.state == "up":
        prefix = " "
    else:
        prefix = "x"
    style = "strong note" if combatant.hidden else f"strong {name_style(combatant)}"
    if combatant.name == selected:
        style = f"highlight {style}"
    return set_cell_size(label if len(label) > 2 else prefix + label, _SQUARE_WIDTH), style
