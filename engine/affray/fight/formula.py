"""A dice formula, such as `(2d6!+3)/2`: which dice it asks for, and what their faces come to."""

import operator
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Any

from msgspec import Struct

from affray.base import limits
from affray.base.errors import Refused
from affray.base.text import count_of, number, signed
from affray.fight.faces import CountedHits, read_fudge, read_hits
from affray.fight.play import Fighter
from affray.fight.questions import Faces

COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
}
_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}
_SHOWN_AS = {"-": "−", "*": "×"}
_MOST_FACES_SHOWN = 30


class Comparison(Struct, frozen=True):
    sign: str
    target: int

    def passes(self, value: int) -> bool:
        return COMPARISONS[self.sign](value, self.target)

    def __str__(self) -> str:
        return f"{self.sign}{self.target}"


class Pool(Struct, frozen=True):
    """Some dice of one kind."""

    count: int
    sides: int
    kept: int
    highest: bool = True
    shift: int = 0
    """Added to each face."""
    is_fudge: bool = False
    hits: Comparison | None = None
    """With this, the pool is worth the number of its dice that pass."""
    explodes: Comparison | None = None
    """A face that passes is rolled again, and the new face is added to it."""
    rerolls: Comparison | None = None
    """A face that passes is rolled again, and the new face replaces it."""
    rerolls_once: bool = False

    def rolls_again(self, face: int) -> bool:
        again = self.explodes or self.rerolls
        return again is not None and again.passes(face)

    def values(self, faces: Sequence[int]) -> list[int]:
        values = [face + self.shift for face in faces]
        return sorted(values, reverse=self.highest)[: self.kept] if self.kept < self.count else values

    def worth(self, values: Sequence[int]) -> int:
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
    """What the total is compared with."""


class Rolled(Struct, frozen=True):
    total: int
    working: str
    """Up to the equals sign. It is empty when no log is kept."""


class _Plan(Struct, frozen=True):
    """What can be worked out about some terms before they are rolled."""

    pools: tuple[Pool, ...]
    weights: tuple[int | None, ...]
    """For each pool, 1 or -1 if it is simply added to the total or taken from it."""
    dice: tuple[int, ...]

    def seen(self, faces: Faces) -> Hashable:
        """For odds: the total so far, and the faces that cannot be summed yet."""
        total, start = 0, 0
        apart: list[object] = []
        for pool, weight in zip(self.pools, self.weights, strict=True):
            own = faces[start : start + pool.count]
            start += pool.count
            values = pool.values([face for face in own if not pool.rolls_again(face)])
            again = sorted(face for face in own if pool.rolls_again(face))
            if pool.kept < pool.count and (again or start > len(faces)):
                apart.append((tuple(values), *again))
            elif weight is None:
                apart.append((pool.worth(values), *again))
            else:
                total += weight * pool.worth(values)
                apart.append(tuple(again))
        return total, *apart


def pools_of(term: Term, weight: int | None = 1) -> Iterator[tuple[Pool, int | None]]:
    """Each pool from the left, with 1 or -1 if it is simply added or taken away."""
    if isinstance(term, Pool):
        yield term, weight
    elif isinstance(term, Brackets):
        yield from pools_of(term.inside, weight)
    elif isinstance(term, Operation):
        weight = weight if term.sign in "+-" else None
        yield from pools_of(term.left, weight)
        yield from pools_of(term.right, -weight if weight and term.sign == "-" else weight)


@lru_cache(maxsize=256)
def _plan(formulas: tuple[Formula, ...]) -> _Plan:
    found = [pair for one in formulas for pair in pools_of(one.term)]
    dice = tuple(pool.sides for pool, _ in found for _ in range(pool.count))
    return _Plan(tuple(pool for pool, _ in found), tuple(weight for _, weight in found), dice)


def roll_formulas(who: Fighter[Any], rule: str, title: str, *formulas: Formula) -> list[Rolled]:
    """Ask for all of the dice at once, and then for any that are rolled again."""
    plan, shorthand = _plan(formulas), None
    if any(pool.is_fudge for pool in plan.pools):
        title += ". On a Fudge die, 1 is −, 2 is blank and 3 is +"
    if all(pool.is_fudge for pool in plan.pools):
        shorthand = read_fudge
    elif len(plan.pools) == 1 and (only := plan.pools[0]).hits and only == _plainly_counted(only):
        shorthand = partial(read_hits, only.count, [only.worth(only.values([n])) for n in range(1, only.sides + 1)])
    faces = who.roll(rule, title, *plan.dice, sees=plan.seen, shorthand=shorthand) if plan.dice else ()
    results, start = [], 0
    for pool in plan.pools:
        own = faces if len(plan.pools) == 1 else faces[start : start + pool.count]
        results.append(_finish(who, rule, pool, own))
        start += pool.count
    from_the_left = iter(results)
    return [_evaluate(one.term, from_the_left) for one in formulas]


def _plainly_counted(pool: Pool) -> Pool:
    return Pool(pool.count, pool.sides, pool.count, shift=pool.shift, hits=pool.hits)


def _finish(who: Fighter[Any], rule: str, pool: Pool, faces: Faces) -> Rolled:
    chains = _roll_again(who, rule, pool, faces)
    if pool.explodes and pool.hits:
        values = pool.values([face for chain in chains for face in chain])
    else:
        values = pool.values([sum(chain) if pool.explodes else chain[-1] for chain in chains])
    worth = pool.worth(values)
    if not who.play.narrating:
        return Rolled(worth, "")
    if isinstance(faces, CountedHits):
        return Rolled(worth, f"({count_of(worth, 'hit')}, as counted at the table)")
    working = _listed([("!+" if pool.explodes else " then ").join(map(str, chain)) for chain in chains], ", ")
    if pool.hits:
        working += f" → {count_of(worth, 'hit')}"
    elif pool.shift or pool.kept < pool.count:
        working += f" → {_listed(list(map(number, values)), ' + ')}"
    return Rolled(worth, f"({working})")


def _roll_again(who: Fighter[Any], rule: str, pool: Pool, faces: Faces) -> list[list[int]]:
    """Every face that each die has shown, in order."""
    chains = [[face] for face in faces]
    # Which dice go on does not depend on their order, so odds need only try each mix of faces.
    going = sorted((chain for chain in chains if pool.rolls_again(chain[-1])), key=lambda chain: chain[-1])
    for _ in range(1 if pool.rerolls_once else limits.REROLLS):
        if not going:
            break
        why = "exploded" if pool.explodes else "is rolled again" if len(going) == 1 else "are rolled again"
        title = f"{who.name}'s {count_of(len(going), 'die', 'dice')} {why}"
        again = who.roll(rule, title, *[pool.sides] * len(going))
        for chain, face in zip(going, again, strict=True):
            chain.append(face)
        going = [chain for chain in going if pool.rolls_again(chain[-1])]
    return chains


def _evaluate(term: Term, pools: Iterator[Rolled]) -> Rolled:
    if isinstance(term, int):
        return Rolled(term, number(term))
    if isinstance(term, Pool):
        return next(pools)
    if isinstance(term, Brackets):
        inside = _evaluate(term.inside, pools)
        return Rolled(inside.total, f"[{inside.working}]")
    left, right = _evaluate(term.left, pools), _evaluate(term.right, pools)
    if term.sign == "/" and right.total == 0:
        raise Refused("That roll divides by 0")
    total = _OPERATORS[term.sign](left.total, right.total)
    if abs(total) > limits.ROLL_TOTAL:
        raise Refused(f"A roll's total is limited to {limits.ROLL_TOTAL:,}; use smaller numbers")
    if isinstance(term.right, int) and term.sign in "+-":
        return Rolled(total, left.working + signed(total - left.total))
    start = "" if term.left == 0 and term.sign in "+-" else left.working
    working = f"{start} {_SHOWN_AS.get(term.sign, term.sign)} {right.working}".strip()
    is_rounded = term.sign == "/" and left.total % right.total
    return Rolled(total, f"{working} (rounded down)" if is_rounded else working)


def _listed(parts: Sequence[str], separator: str) -> str:
    return separator.join([*parts[:_MOST_FACES_SHOWN], "…"] if len(parts) > _MOST_FACES_SHOWN else parts)
