"""How one square of the map is drawn, at each size. The last column of a square never has a token's text in it."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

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
_HEALTH_WHEN = {"unhurt": 1, "hurt": 0.7, "badly hurt": 0.3}


def token_labels(combatants: Sequence[CombatantView]) -> dict[str, str]:
    """Label Kira `Ki` and Bandit 2 `B2`. Two kinds never share a letter, while one of them has another to use."""
    labels: dict[str, str] = {}
    letters: dict[str, str] = {}
    taken: set[str] = set()
    for name in sorted(combatant.name for combatant in combatants):
        kind, number = kind_and_number(name)
        own = [letter for letter in (*(word[0] for word in kind.upper().split()), *kind.upper()) if letter.isalpha()]
        if number and own:
            letter = letters.setdefault(kind, next((one for one in own if one not in letters.values()), own[0]))
            choices = [one + number for one in (letter, *own)]
        else:
            choices = [*(name[0] + letter for letter in name[1:] if letter != " "), name[0]]
        labels[name] = next((label for label in choices if label not in taken), choices[0])
        taken.add(labels[name])
    return labels


def kind_and_number(name: str) -> tuple[str, str]:
    kind, _, number = name.rpartition(" ")
    return (kind, number) if kind and number.isdigit() else (name, "")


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
    """A player sees only roughly how hurt a foe is."""
    room = scale.width - 1
    if one.state != "up":
        return " " * room
    share = one.sheet.health / max(one.sheet.max_health, 1) if one.sheet else _HEALTH_WHEN[one.hurt]
    full = room if share >= 1 else min(max(round(share * room), 1), room - 1)
    return "▀" * full + " " * (room - full)
