"""What the engine asks of a rule set. docs/rule-sets.md builds a whole one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, TypeVar, cast

import msgspec
from msgspec import Struct

from affray.base.values import Reader
from affray.fight.events import Told
from affray.fight.play import Fighter, Play
from affray.fight.state import Combatant, HouseRules, Setting
from affray.ruleset.command import Command
from affray.ruleset.forms import Blueprint
from affray.ruleset.sheet_view import Ruling, SheetView
from affray.ruleset.tactics import Tactics

S = TypeVar("S")


class HouseRule(Struct, frozen=True):
    default: Setting
    read: Reader[Setting]
    summary: str


class RuleSet(Protocol[S]):
    """`S` is its character sheet: a frozen msgspec Struct, which saves hold field by field."""

    sheet_type: type[S]
    keys: Mapping[str, Reader[Any]]
    """The keys that it adds to a `[[combatant]]`."""
    commands: Sequence[Command]

    def draw_sheet(self, sheet: S, house_rules: HouseRules, /) -> SheetView: ...

    def initiative(self, fighter: Fighter[S], /) -> tuple[int, ...]:
        """A place in the order, lowest first."""

    def damage(self, fighter: Fighter[S], amount: int, /) -> None: ...

    def heal(self, fighter: Fighter[S], amount: int, /) -> None: ...

    # A subclass inherits the rest, and overrides what it needs.

    house_rules: Mapping[str, HouseRule] = {}
    rulings: Sequence[Ruling] = ()
    """The help behind each rule that its log lines and questions cite."""
    roll_kinds: Sequence[str] = ()
    """The words that narrow a condition's modifier to some rolls."""
    low_is_good: bool = False
    blueprint: Blueprint | None = None
    """The choices that `affray new` offers."""
    tactics: Tactics[S] = Tactics()
    defenses: Sequence[str] = ()
    """The answers to an attack that `affray odds` gives a row each."""
    shared: Any = None
    """The first value of a frozen Struct that belongs to the fight and to no one combatant."""

    def read_sheet(self, values: Mapping[str, Any], hero: bool, /) -> S:
        """A sheet from whichever of `keys` were given, each already read."""
        return self.sheet_type(**values)

    def unused(self, values: Mapping[str, Any], /) -> list[str]:
        """A warning for each value that `read_sheet` drops or changes, because it disagrees with another."""
        return []

    def write_sheet(self, sheet: S, /) -> dict[str, Any]:
        """The sheet as an encounter file would give it, which is what `set` edits."""
        written: dict[str, Any] = msgspec.to_builtins(sheet)
        return written

    def before_set(self, written: dict[str, Any], path: Sequence[str], /) -> None:
        """Change whatever else in the written sheet would undo the value that `set` has put at `path`."""
        return None

    def warnings(self, sheet: S, hero: bool, house_rules: HouseRules, /) -> list[str]:
        """The creation rules that the sheet breaks."""
        return []

    def draw_shared(self, shared: Any, /) -> dict[str, list[str]]:
        """Named lists that everyone may see, such as a loot pile."""
        return {}

    def break_tie(self, fighter: Fighter[S], /) -> int | None:
        """A further score for someone tied in the order, lowest first. None leaves ties in the file's order."""
        return None

    def arrive(self, fighter: Fighter[S], /) -> None:
        """They join the fight, before their initiative."""
        self.settle(fighter, fighter.sheet)

    def settle(self, fighter: Fighter[S], before: S, /) -> None:
        """Bring their state in line with a sheet that the GM has just set."""
        return None

    def is_critical(self, told: Told, /) -> bool:
        """Whether a line of the log earns a mark on a replay's timeline."""
        return False

    def cannot_fly(self, fighter: Fighter[S], /) -> str:
        """Why not, or nothing if they can."""
        return "" if fighter.combatant.flies else f"{fighter.name} has no wings"

    def carry_on(self, combatant: Combatant, /) -> dict[str, Any]:
        """Their written sheet for the next fight, without what belonged only to this one."""
        return self.write_sheet(combatant.sheet)

    def kill(self, fighter: Fighter[S], /) -> None:
        fighter.become("dead")
        fighter.play.tell("T3", fighter, " is killed", tone="grave")

    def revive(self, fighter: Fighter[S], /) -> None:
        """They are up again: mend the sheet just enough for that."""
        return None

    def rest(self, fighter: Fighter[S], /) -> None:
        return None

    def new_scene(self, fighter: Fighter[S], /) -> None:
        return None


def rules_of(play: Play[S]) -> RuleSet[S]:
    """The play's whole rule set. The `fight` layer knows only the part of it that it needs."""
    return cast(RuleSet[S], play.rules)
