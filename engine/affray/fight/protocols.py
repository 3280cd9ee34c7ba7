"""What this layer needs of the layers above it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from affray.battlefield.board import Squares
from affray.battlefield.grid import Point
from affray.fight.context import Moment
from affray.fight.state import Condition

if TYPE_CHECKING:
    from affray.fight.play import Fighter

S = TypeVar("S")


class FightRules(Protocol[S]):
    """`affray.ruleset.RuleSet` describes each member."""

    shared: Any
    low_is_good: bool
    has_free_turns: bool
    has_standard_conditions: bool
    roll_kinds: Sequence[str]
    modifier_words: Sequence[str]
    rolls_dice_modifiers: bool
    health_rules: Any
    house_rules: Any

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


class Passage(Protocol):
    """`affray.effects.passage` describes each member."""

    has_paused: bool

    def leave(self, here: Point, there: Point, /) -> bool: ...

    def enter(self, there: Point, has_opened_a_door: bool, /) -> bool: ...

    def foresee(self, path: Sequence[Point], /) -> list[tuple[str, str]]: ...


class Effects(Protocol):
    """`affray.effects.dispatcher` describes each member."""

    @property
    def runners(self) -> Any: ...

    def watch(self, run: Callable[[], object], /) -> None: ...

    def start_round(self) -> None: ...

    def start_turn(self, fighter: Fighter[Any], /) -> None: ...

    def end_turn(self, fighter: Fighter[Any], /) -> None: ...

    def stop_on(self, mover: Fighter[Any], path: Sequence[Point], /) -> Point | None: ...

    def passage(self, mover: Fighter[Any], is_own_move: bool, /) -> Passage | None: ...

    def hazards_for(self, mover: Fighter[Any], /) -> Squares: ...

    @property
    def could_answer(self) -> Callable[[Fighter[Any], str], bool]: ...

    @property
    def offer(self) -> Callable[[Moment, Fighter[Any], Fighter[Any] | None], bool]: ...

    @property
    def standing_on(self) -> Callable[[Fighter[Any]], Sequence[Condition]]: ...

    def puts_off_telling(self, fallen: Fighter[Any], tell: Callable[[], object], /) -> bool: ...
