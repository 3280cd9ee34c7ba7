"""What a rule set tells `affray new`: the choices that make a character, and the budgets that they must keep."""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec import Struct

from affray.fight.state import Setting

Chosen = Mapping[str, Setting]


class Field(Struct, frozen=True):
    key: str
    label: str
    choices: tuple[Setting, ...]
    """With none, it is free text."""
    usual: Setting
    random: bool = True


class Budget(Struct, frozen=True):
    label: str
    spent: float
    total: float
    exact: bool = False
    """Whether all of it must be spent."""

    @property
    def kept(self) -> bool:
        return self.spent == self.total if self.exact else self.spent <= self.total


class Blueprint(Struct, frozen=True):
    fields: Callable[[Chosen], list[Field]]
    """They may depend on what has been chosen so far, `hero` included."""
    table: Callable[[Chosen], dict[str, Any]]
    """The choices as keys of a `[[combatant]]`."""
    budgets: Callable[[Any], list[Budget]]


def nested(flat: Mapping[str, Any]) -> dict[str, Any]:
    """`weapon.name` becomes `name` in the table `weapon`."""
    table: dict[str, Any] = {}
    for key, value in flat.items():
        outer, dot, inner = key.partition(".")
        table[outer] = {**table.get(outer, {}), inner: value} if dot else value
    return table
