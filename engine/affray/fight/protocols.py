"""What this layer needs of the layers above it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from affray.battlefield.grid import Point

if TYPE_CHECKING:
    from affray.fight.play import Fighter

S = TypeVar("S")


class FightRules(Protocol[S]):
    """`affray.ruleset.RuleSet` describes each member."""

    shared: Any
    low_is_good: bool
    roll_kinds: Sequence[str]
    modifier_words: Sequence[str]
    health_rules: Any

    def __hash__(self) -> int: ...

    @property
    def turn_rules(self) -> Collection[str]: ...

    @property
    def breaks_ties(self) -> bool: ...

    def on_turn_start(self, fighter: Fighter[S], /) -> None: ...

    def on_turn_end(self, fighter: Fighter[S], /) -> None: ...

    def on_turn_skipped(self, fighter: Fighter[S], /) -> None: ...

    def initiative(self, fighter: Fighter[S], /) -> tuple[int, ...]: ...

    def break_tie(self, fighter: Fighter[S], /) -> int | None: ...

    def arrive(self, fighter: Fighter[S], /) -> None: ...

    def settle(self, fighter: Fighter[S], before: S, /) -> None: ...

    def cannot_fly(self, fighter: Fighter[S], /) -> str: ...

    def damage(self, fighter: Fighter[S], amount: int, /) -> None: ...

    def heal(self, fighter: Fighter[S], amount: int, /) -> None: ...


class Effects(Protocol):
    """`affray.effects.dispatcher` describes each member."""

    @property
    def runners(self) -> Any: ...

    def watch(self, run: Callable[[], object], /) -> None: ...

    def start_round(self) -> None: ...

    def start_turn(self, fighter: Fighter[Any], /) -> None: ...

    def end_turn(self, fighter: Fighter[Any], /) -> None: ...

    def stop_on(self, mover: Fighter[Any], path: Sequence[Point], /) -> Point | None: ...
