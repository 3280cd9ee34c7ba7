"""How a rule set shows a sheet, and explains a rule."""

from typing import Any, Literal

from msgspec import Struct


class Cell(Struct, frozen=True):
    text: str
    style: Literal["", "label", "faint", "worn"] = ""
    is_health: bool = False
    """The cell shows their health, which a screen leaves out for the dead."""


class SheetView(Struct, frozen=True):
    """A rule set's picture of one sheet."""

    health: int
    max_health: int
    summary: str
    """A few characters for the order, such as `GRIT d6`."""
    tables: tuple[tuple[tuple[Cell, ...], ...], ...] = ()
    """Each table is rows of cells, drawn in aligned columns."""
    lines: tuple[Cell, ...] = ()
    tags: tuple[str, ...] = ()
    fields: dict[str, Any] = {}
    """What it adds to the combatant's JSON."""
    secret_lines: tuple[Cell, ...] = ()
    """These and `secret_fields` are for the GM alone, and kept even from the combatant's own player."""
    secret_fields: dict[str, Any] = {}


class Ruling(Struct, frozen=True):
    id: str
    title: str
    text: str
    invented: str = ""
    """Which part of it has no basis in the rule set's source."""
