"""A dice formula, such as `(2d6!+3)/2`: the dice that it needs, and the total that their faces make."""

import operator
from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from affray.dice.faces import Faces

COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
}
OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}


class Comparison(Struct, frozen=True):
    sign: str
    target: int

    def passes(self, value: int) -> bool:
        return COMPARISONS[self.sign](value, self.target)

    def __str__(self) -> str:
        return f"{self.sign}{self.target}"


class Pool(Struct, frozen=True):
    """A group of dice with the same sides and options, such as `4d6kh3`."""

    count: int
    sides: int
    kept: int
    highest: bool = True
    shift: int = 0
    """This number is added to each face."""
    is_fudge: bool = False
    hits: Comparison | None = None
    """If this is set, the pool's total is the number of dice that pass the comparison."""
    explodes: Comparison | None = None
    """A face that passes is rolled again, and the new face is added to it."""
    rerolls: Comparison | None = None
    """A face that passes is rolled again, and the new face replaces it."""
    rerolls_once: bool = False

    def rolls_again(self, face: int) -> bool:
        again = self.explodes or self.rerolls
        return again is not None and again.passes(face)

    def values(self, faces: Sequence[int]) -> list[int]:
        """Return the values of the dice that are kept."""
        values = [face + self.shift for face in faces]
        return sorted(values, reverse=self.highest)[: self.kept] if self.kept < self.count else values

    @property
    def is_too_long_to_count(self) -> bool:
        """Whether its dice can be rolled again in too many ways for odds to follow them all to the limit."""
        if self.kept < self.count or self.rerolls_once:
            return False
        faces = sum(map(self.rolls_again, range(1, self.sides + 1)))
        return faces > 1 or (faces == 1 and (self.count > 2 or bool(self.rerolls)))

    def running_total(self, faces: Faces) -> tuple[int, int]:
        """Read the faces as the throws of one die after another. Return the total, and how many dice are unfinished."""
        total, unfinished = 0, self.count
        for face in faces:
            if not unfinished:
                break
            if not self.rolls_again(face):
                total, unfinished = total + self.total([face + self.shift]), unfinished - 1
            elif self.explodes:
                total += self.total([face + self.shift]) if self.hits else face
        return total, unfinished

    def total(self, values: Sequence[int]) -> int:
        return sum(map(self.hits.passes, values)) if self.hits else sum(values)


class Operation(Struct, frozen=True):
    sign: str
    left: "Term"
    right: "Term"


class Brackets(Struct, frozen=True):
    inside: "Term"


Term = int | Pool | Operation | Brackets


class Formula(Struct, frozen=True):
    text: str
    term: Term
    goal: Comparison | None = None
    """The total is compared with this, as in `1d20+5>=15`."""


def pools_of(term: Term, weight: int | None = 1) -> Iterator[tuple[Pool, int | None]]:
    """Yield each pool from left to right, with its weight: 1 if it is added, -1 if it is subtracted, or else None."""
    if isinstance(term, Pool):
        yield term, weight
    elif isinstance(term, Brackets):
        yield from pools_of(term.inside, weight)
    elif isinstance(term, Operation):
        weight = weight if term.sign in "+-" else None
        yield from pools_of(term.left, weight)
        yield from pools_of(term.right, -weight if weight and term.sign == "-" else weight)


def bounds(term: Term) -> tuple[int, int]:
    """Return about the lowest and the highest total. Dice that are rolled again are taken at their first faces."""
    if isinstance(term, int):
        return term, term
    if isinstance(term, Brackets):
        return bounds(term.inside)
    if isinstance(term, Pool):
        totals = [term.total(term.values([face] * term.count)) for face in (1, term.sides)]
    else:
        rights = [right or 1 for right in bounds(term.right)] if term.sign == "/" else bounds(term.right)
        totals = [OPERATORS[term.sign](left, right) for left in bounds(term.left) for right in rights]
    return min(totals), max(totals)
