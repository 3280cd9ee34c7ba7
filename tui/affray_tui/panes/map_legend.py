"""The map's legend, which lists only the terrain, marks and tokens that are on the map."""

from collections.abc import Collection, Mapping, Sequence

from affray.battlefield import grid
from affray.views.captions import kind_and_number
from affray.views.model import CombatantView, MapScene
from affray_tui.drawing.row import Row
from affray_tui.drawing.text import clip
from affray_tui.panes.map_squares import TERRAIN
from affray_tui.panes.order import name_style

_LONGEST_NAME = 16


def legend(
    scene: MapScene, shown: Sequence[CombatantView], labels: Mapping[str, str], zones: Collection[str]
) -> list[Row]:
    """Return each entry, the most needed first."""
    signs = set("".join(scene.terrain)) - {"."}
    entries = [(*TERRAIN[sign], name) for name, sign in grid.TERRAIN.items() if sign in signs]
    marks = {
        ("%", "far", "caught"): "caught" in zones,
        ("?", "strong note", "event"): scene.traps,
        ("+", "friend", "party start"): scene.starts,
        ("x", "faint", "fallen"): any(one.state in ("down", "dead") for one in shown),
    }
    entries += [entry for entry, is_there in marks.items() if is_there]
    kinds: dict[str, tuple[str, str, str]] = {}
    for one in sorted(shown, key=lambda one: (not one.friendly, one.name)):
        kind, number = kind_and_number(one.name)
        style = "strong note" if one.hidden else f"strong {name_style(one)}"
        name = clip(kind, _LONGEST_NAME) + (" (hidden)" if one.hidden else "")
        kinds.setdefault(name, (labels[one.name].removesuffix(number) or labels[one.name], style, name))
    return [Row(sign, style).add(f" {name}", "faint") for sign, style, name in (*entries, *kinds.values())]
