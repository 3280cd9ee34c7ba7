"""The builder's form for a character: its fields, and the budgets that a hero must keep."""

from collections.abc import Mapping
from typing import Any, Generic, TypeVar

from msgspec import Struct

from affray.fight.state import Setting

S = TypeVar("S")
Chosen = Mapping[str, Setting]
"""The value of each field by its key, and whether the character is a `hero`."""


class Field(Struct, frozen=True):
    key: str
    """A dot leads into a table, as in `weapon.name`."""
    label: str
    choices: tuple[Setting, ...]
    """With none, the field is free text."""
    usual: Setting
    random: bool = True
    """Whether a random character may have another choice than the usual one."""


class Budget(Struct, frozen=True):
    label: str
    spent: float
    total: float
    exact: bool = False
    """Whether all of it must be spent."""
    if_left: str = ""
    """A warning to show while some of it is unspent."""

    @property
    def kept(self) -> bool:
        return self.spent == self.total if self.exact else self.spent <= self.total


class Form(Generic[S]):
    """The default offers each key of the sheet, and has no budgets."""

    def fields(self, chosen: Chosen, declared: list[Field]) -> list[Field]:
        """Return the fields to show, given the choices so far and the fields that the sheet's keys make."""
        return declared

    def table(self, chosen: Chosen) -> dict[str, Any]:
        """Return the choices as the keys of a `[[combatant]]`. Empty fields are already left out."""
        table: dict[str, Any] = {}
        for key, value in chosen.items():
            outer, dot, inner = key.partition(".")
            table[outer] = {**table.get(outer, {}), inner: value} if dot else value
        return table

    def budgets(self, sheet: S) -> list[Budget]:
        return []
