"""What the engine asks of a rule set."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from msgspec import Struct

from affray.encounter.values import Reader
from affray.fight.state import Setting
from affray.views.model import Ruling, SheetView

if TYPE_CHECKING:
    from affray.commands.command import Command
    from affray.fight.play import Fighter

S = TypeVar("S")


class HouseRule(Struct, frozen=True):
    default: Setting
    read: Reader[Setting]
    summary: str


class RuleSet(Protocol[S]):
    """`S` is its character sheet: a frozen msgspec Struct, which saves hold field by field."""

    @property
    def sheet_type(self) -> type[S]: ...

    @property
    def keys(self) -> Mapping[str, Reader[Any]]:
        """The keys that it adds to a `[[combatant]]`."""

    @property
    def house_rules(self) -> Mapping[str, HouseRule]: ...

    @property
    def commands(self) -> Sequence[Command]: ...

    @property
    def rulings(self) -> Sequence[Ruling]:
        """The help behind each rule that its log lines and questions cite."""

    def read_sheet(self, values: Mapping[str, Any]) -> S:
        """A sheet from whichever of `keys` were given, each already read."""

    def write_sheet(self, sheet: S) -> dict[str, Any]:
        """The sheet as an encounter file would give it. This is also its JSON, and what `set` edits."""

    def warnings(self, sheet: S, hero: bool) -> list[str]:
        """The creation rules that the sheet breaks."""

    def draw_sheet(self, sheet: S) -> SheetView: ...

    def initiative(self, fighter: Fighter[S]) -> tuple[int, ...]:
        """A place in the order, lowest first. Ties keep the file's order."""

    def damage(self, fighter: Fighter[S], amount: int) -> None: ...

    def heal(self, fighter: Fighter[S], amount: int) -> None: ...

    def rest(self, fighter: Fighter[S]) -> None: ...

    def revive(self, fighter: Fighter[S]) -> None:
        """Mend the sheet just enough for them to be up."""

    def settle(self, fighter: Fighter[S], before: S) -> None:
        """Bring their state in line with their sheet, when they arrive and when the GM has set a value."""

    def new_scene(self, fighter: Fighter[S]) -> None: ...
