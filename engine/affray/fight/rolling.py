"""Rolls dice formulas for a combatant, and shows the working."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Any

from msgspec import Struct

from affray.base import limits
from affray.base.errors import Refused
from affray.base.text import count_of, number, signed
from affray.dice.faces import CountedHits, Faces, read_fudge, read_hits
from affray.dice.formula import OPERATORS, Brackets, Formula, Pool, Term, pools_of
from affray.fight import odds
from affray.fight.play import Fighter

_SHOWN_AS = {"-": "−", "*": "×"}
_MOST_FACES_SHOWN = 30


class Rolled(Struct, frozen=True):
    total: int
    working: str
    """The arithmetic that leads to the total, as the log shows it. It is empty when no log is kept."""


class _Plan(Struct, frozen=True):
    """The pools and dice of some formulas, listed once before any are rolled."""

    pools: tuple[Pool, ...]
    weights: tuple[int | None, ...]
    """For each pool, 1 if it is added to the total, -1 if it is subtracted, or None if it is multiplied or divided."""
    dice: tuple[int, ...]

    def summary(self, faces: Faces) -> Hashable:
        """Return the total so far, and the faces that cannot be summed yet. Odds merge rolls that agree in these."""
        total, start = 0, 0
        unsummed: list[object] = []
        for pool, weight in zip(self.pools, self.weights, strict=True):
            own = faces[start : start + pool.count]
            start += pool.count
            values = pool.values([face for face in own if not pool.rolls_again(face)])
            again = sorted(face for face in own if pool.rolls_again(face))
            if pool.kept < pool.count and (again or start > len(faces)):
                unsummed.append((tuple(values), *again))
            elif weight is None:
                unsummed.append((pool.total(values), *again))
            else:
                total += weight * pool.total(values)
                unsummed.append(tuple(again))
        return total, *unsummed


@lru_cache(maxsize=256)
def _plan(formulas: tuple[Formula, ...]) -> tuple[_Plan, Callable[[Faces], Hashable]]:
    """Odds are cached by the plan's `summary`, so equal formulas must give the same one."""
    found = [pair for one in formulas for pair in pools_of(one.term)]
    dice = tuple(pool.sides for pool, _ in found for _ in range(pool.count))
    plan = _Plan(tuple(pool for pool, _ in found), tuple(weight for _, weight in found), dice)
    return plan, plan.summary


def roll_formulas(who: Fighter[Any], rule: str, title: str, *formulas: Formula) -> list[Rolled]:
    """Ask for all of the dice at once, then for any that are rolled again. Return each formula's result."""
    (plan, summary), shorthand = _plan(formulas), None
    if odds.is_counting(who.play) and any(pool.is_too_long_to_count for pool in plan.pools):
        counted = iter([_count_pool(who, rule, pool) for pool in plan.pools])
        return [_evaluate(one.term, counted) for one in formulas]
    if who.play.narrating:
        shorthand = _shorthand(plan.pools)
        if any(pool.is_fudge for pool in plan.pools):
            title += ". On a Fudge die, 1 is −, 2 is blank and 3 is +"
    faces = who.roll(rule, title, *plan.dice, sees=summary, shorthand=shorthand) if plan.dice else ()
    results, start = [], 0
    for pool in plan.pools:
        own = faces if len(plan.pools) == 1 else faces[start : start + pool.count]
        results.append(_resolve_pool(who, rule, pool, own))
        start += pool.count
    pool_results = iter(results)
    return [_evaluate(one.term, pool_results) for one in formulas]


def _shorthand(pools: Sequence[Pool]) -> Callable[[str], Faces | None] | None:
    """Return the reader of what the table may type in place of faces."""
    if all(pool.is_fudge for pool in pools):
        return read_fudge
    if len(pools) == 1 and (only := pools[0]).hits and only == _without_options(only):
        return partial(read_hits, only.count, [only.total(only.values([n])) for n in range(1, only.sides + 1)])
    return None


def _count_pool(who: Fighter[Any], rule: str, pool: Pool) -> Rolled:
    """For odds, throw a long pool's further dice along with its first, so that throws with one total can be merged."""
    if not pool.is_too_long_to_count:
        return roll_formulas(who, rule, "", Formula("", pool))[0]
    further = odds.DEPTH + pool.count - 1
    total, unfinished = pool.running_total(
        who.roll(rule, "", *[pool.sides] * (pool.count + further), sees=_running_total_of(pool))
    )
    if unfinished:
        raise odds.TooDeep
    return Rolled(total, "")


@lru_cache(maxsize=64)
def _running_total_of(pool: Pool) -> Callable[[Faces], Hashable]:
    """Odds are cached by this function, so equal pools must give the same one."""
    return pool.running_total


def _without_options(pool: Pool) -> Pool:
    """Return the pool without its options to keep, explode or reroll dice."""
    return Pool(pool.count, pool.sides, pool.count, shift=pool.shift, hits=pool.hits)


def _resolve_pool(who: Fighter[Any], rule: str, pool: Pool, faces: Faces) -> Rolled:
    if not (pool.explodes or pool.rerolls or who.play.narrating):
        return Rolled(pool.total(pool.values(faces)), "")
    chains = _roll_again(who, rule, pool, faces)
    if pool.explodes and pool.hits:
        values = pool.values([face for chain in chains for face in chain])
    else:
        values = pool.values([sum(chain) if pool.explodes else chain[-1] for chain in chains])
    total = pool.total(values)
    if not who.play.narrating:
        return Rolled(total, "")
    if isinstance(faces, CountedHits):
        return Rolled(total, f"({count_of(total, 'hit')}, as counted at the table)")
    working = _listed([("!+" if pool.explodes else " then ").join(map(str, chain)) for chain in chains], ", ")
    if pool.hits:
        working += f" → {count_of(total, 'hit')}"
    elif pool.shift or pool.kept < pool.count:
        working += f" → {_listed(list(map(number, values)), ' + ')}"
    return Rolled(total, f"({working})")


def _roll_again(who: Fighter[Any], rule: str, pool: Pool, faces: Faces) -> list[list[int]]:
    """Explode or reroll the dice that call for it. Return, for each die, all the faces that it showed."""
    chains = [[face] for face in faces]
    # Sorting makes the order of the dice irrelevant, so the odds need to try each mix of faces only once.
    pending = sorted((chain for chain in chains if pool.rolls_again(chain[-1])), key=lambda chain: chain[-1])
    for _ in range(1 if pool.rerolls_once else limits.REROLLS):
        if not pending:
            break
        why = "exploded" if pool.explodes else "is rolled again" if len(pending) == 1 else "are rolled again"
        title = f"{who.name}'s {count_of(len(pending), 'die', 'dice')} {why}"
        again = who.roll(rule, title, *[pool.sides] * len(pending))
        for chain, face in zip(pending, again, strict=True):
            chain.append(face)
        pending = [chain for chain in pending if pool.rolls_again(chain[-1])]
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
    total = OPERATORS[term.sign](left.total, right.total)
    if abs(total) > limits.ROLL_TOTAL:
        raise Refused(f"A roll's total is limited to {limits.ROLL_TOTAL:,}; use smaller numbers")
    if isinstance(term.right, int) and term.sign in "+-":
        return Rolled(total, left.working + signed(total - left.total))
    start = "" if term.left == 0 and term.sign in "+-" else left.working
    working = f"{start} {_SHOWN_AS.get(term.sign, term.sign)} {right.working}".strip()
    is_rounded = term.sign == "/" and left.total % right.total != 0
    return Rolled(total, f"{working} (rounded down)" if is_rounded else working)


def _listed(parts: Sequence[str], separator: str) -> str:
    return separator.join([*parts[:_MOST_FACES_SHOWN], "…"] if len(parts) > _MOST_FACES_SHOWN else parts)
