"""The map's legend, which lists only the terrain, marks and tokens that are in view."""

from collections.abc import Collection, Sequence

from affray.battlefield import grid
from affray.views.captions import kind_and_number
from affray.views.model import MapScene
from affray_tui.drawing.blocks import flow
from affray_tui.drawing.row import Row
from affray_tui.drawing.text import clip
from affray_tui.panes.map_painter import Painter
from affray_tui.panes.map_squares import IN_FOG, LINGERING, PATH, TERRAIN
from affray_tui.panes.order import name_style

_LONGEST_NAME = 16


def legend(scene: MapScene, ground: str, painter: Painter, zones: Collection[str], is_overview: bool) -> list[Row]:
    """Return each entry, the most needed first. `ground` has the terrain that is in view."""
    tokens, signs = painter.tokens, set(painter.signs.values())
    marks: dict[tuple[str, str, str], object] = {
        ("%", "far", "caught"): "caught" in zones,
        ("•", "far", "path"): PATH in zones,
        **{(*LINGERING[one.is_aura], clip(one.name, _LONGEST_NAME)): True for one in painter.lingering.values()},
        ("^", "foe", "aloft"): any(one.aloft for one in tokens),
        ("@", "friend", "party"): is_overview and any(one.friendly for one in tokens),
        ("z", "foe", "unaware"): any(not one.aware and one.state == "up" for one in tokens),
        (*IN_FOG["remembered"]["."], "remembered"): scene.fog,
        (*IN_FOG["never seen"]["#"], "never seen"): scene.fog and scene.fog.party_map,
        ("L", "strong note", "locked"): "L" in signs,
        ("S", "strong note", "secret"): "S" in signs,
    }
    entries = [entry for entry, is_there in marks.items() if is_there]
    fallen = next((one for one in tokens if one.state in ("down", "dead")), None)
    marks = {
        ("?", "strong note", "event"): "?" in signs,
        ("@", "friend", "party start"): "@" in signs,
        ("x" if is_overview or not fallen else painter.labels[fallen.name].lower(), "faint", "fallen"): fallen,
    }
    entries += [entry for entry, is_there in marks.items() if is_there]
    kinds: dict[str, tuple[str, str, str]] = {}
    for one in sorted(tokens, key=lambda one: (one.friendly, one.name)):
        (kind, number), label = kind_and_number(one.name), painter.labels[one.name]
        style = "strong note" if one.hidden else f"strong {name_style(one)}"
        name = clip(kind, _LONGEST_NAME) + (" (hidden)" if one.hidden else "")
        if not (is_overview and (one.friendly or not one.aware or one.state != "up")):
            kinds.setdefault(name, (label[0] if is_overview else label.removesuffix(number) or label, style, name))
    terrain = [(*TERRAIN[sign], name) for name, sign in grid.TERRAIN.items() if sign != "." and sign in ground]
    return [Row(sign, style).add(f" {name}", "faint") for sign, style, name in (*entries, *kinds.values(), *terrain)]


def as_many_as_fit(entries: Sequence[Row], width: int, rows: int) -> list[Row]:
    """Put the entries side by side on at most this many rows, and count any that are left out."""
    for count in range(min(len(entries), width * rows // 5), -1, -1):
        more = [Row(f"+{len(entries) - count} more", "faint")] if count < len(entries) else []
        laid_out = flow([*entries[:count], *more], width)
        if len(laid_out) <= rows:
            return laid_out
    return []
