"""Reads dice notation, such as `3d6+2`, `4d6kh3` or `2d(6-1)`.

No dice library is used, because none reads `2d(6-1)` or accepts the faces of real dice.
"""

import re
from functools import lru_cache

from msgspec.structs import replace

from affray.base import limits
from affray.base.text import quote_value
from affray.base.values import BadValue, word
from affray.dice.formula import Brackets, Comparison, Formula, Operation, Pool, Term, pools_of

_SIGN = ">=|<=|>|<|="
_DICE = re.compile(
    r"(?P<count>[0-9]{1,9})?d(?:(?P<sides>[0-9]{1,9}|%|f)|\((?P<inner>[0-9]{1,9})(?P<shift>[+-][0-9]{1,6})?\))"
)
_KEEP = re.compile(r"(?P<keep>kh|kl|k|dh|dl)(?P<number>[0-9]{1,9})?")
_EXPLODE = re.compile(r"!(?P<number>[0-9]{1,9})?")
_REROLL = re.compile(rf"r(?P<once>o)?(?P<sign>{_SIGN})?(?P<number>[0-9]{{1,9}})")
_COMPARISON = re.compile(rf"(?P<sign>{_SIGN})(?P<number>-?[0-9]{{1,9}})")
_NUMBER = re.compile("[0-9]{1,6}")
_MOST_TERMS = 200


def read_notation(raw: object) -> Formula:
    # A file may give a list or a table here, and those cannot be keys of the cache.
    return _read(raw) if isinstance(raw, str) else _read.__wrapped__(raw)


@lru_cache(maxsize=256)
def _read(raw: object) -> Formula:
    typed = word(raw)
    if re.search(r"[0-9] [0-9]", typed):
        raise BadValue(f"is {quote_value(raw)}, with two numbers side by side; join terms with + or -")
    formula = _Reader(typed).formula()
    if sum(pool.count for pool, _ in pools_of(formula.term)) > limits.DICE:
        raise BadValue(f"is over the limit of {limits.DICE:,} dice; roll fewer")
    return formula


class _Reader:
    def __init__(self, typed: str) -> None:
        self._typed = typed
        self._text = typed.translate({ord(" "): "", ord("≥"): ">=", ord("≤"): "<=", ord("×"): "*", ord("÷"): "/"})
        self._position = self._terms = 0

    def formula(self) -> Formula:
        term, goal = self._sum(), self._take(_COMPARISON)
        if self._position < len(self._text):
            raise not_notation(self._typed)
        return Formula(self._text, term, Comparison(goal["sign"], int(goal["number"])) if goal else None)

    def _sum(self) -> Term:
        term = self._product()
        while sign := self._take("[+-]"):
            term = Operation(sign[0], term, self._product())
        return term

    def _product(self) -> Term:
        term = self._factor()
        while sign := self._take("[*/]"):
            term = Operation(sign[0], term, self._factor())
        return term

    def _factor(self) -> Term:
        self._terms += 1
        if self._terms > _MOST_TERMS:
            raise BadValue(f"is over the limit of {_MOST_TERMS} terms; shorten it")
        if sign := self._take("[+-]"):
            term = self._factor()
            if sign[0] == "+":
                return term
            return -term if isinstance(term, int) else Operation("-", 0, term)
        if dice := self._take(_DICE):
            return self._pool(dice)
        if constant := self._take(_NUMBER):
            return int(constant[0])
        if self._take(r"\("):
            inside = self._sum()
            if self._take(r"\)"):
                return Brackets(inside)
        raise not_notation(self._typed)

    def _pool(self, dice: re.Match[str]) -> Pool:
        count = int(dice["count"] or 1)
        sides = {"%": 100, "f": 3}.get(dice["sides"]) or int(dice["sides"] or dice["inner"])
        if sides > limits.SIDES:
            raise BadValue(f"is over the limit of {limits.SIDES:,} sides; use a smaller die")
        if count < 1 or sides < 1:
            raise BadValue("needs at least one die, with at least one side")
        is_fudge = dice["sides"] == "f"
        pool = Pool(count, sides, count, shift=-2 if is_fudge else int(dice["shift"] or 0), is_fudge=is_fudge)
        keep = self._take(_KEEP)
        pool = self._with_reroll(pool)
        if keep := keep or self._take(_KEEP):
            pool = _with_keep(pool, keep["keep"], int(keep["number"] or 1))
        return self._with_hits(pool)

    def _with_reroll(self, pool: Pool) -> Pool:
        if found := self._take(_EXPLODE):
            pool = replace(pool, explodes=Comparison(">=", int(found["number"] or pool.sides)))
        elif found := self._take(_REROLL):
            rerolls = Comparison(found["sign"] or "=", int(found["number"]))
            pool = replace(pool, rerolls=rerolls, rerolls_once=bool(found["once"]))
        if found and len({pool.rolls_again(face) for face in range(1, pool.sides + 1)}) < 2:
            raise BadValue(
                f"has {quote_value(found[0])}, which fits every face of a d{pool.sides} or none; name other faces"
            )
        return pool

    def _with_hits(self, pool: Pool) -> Pool:
        """Take a comparison that counts hits. One that every face passes, or that none does, is left for the total."""
        found = _COMPARISON.match(self._text, self._position)
        if found is None:
            return pool
        hits = Comparison(found["sign"], int(found["number"]))
        if len({hits.passes(face + pool.shift) for face in range(1, pool.sides + 1)}) < 2:
            return pool
        self._position = found.end()
        return replace(pool, hits=hits)

    def _take(self, pattern: str | re.Pattern[str]) -> re.Match[str] | None:
        found = re.compile(pattern).match(self._text, self._position)
        if found:
            self._position = found.end()
        return found


def not_notation(typed: str) -> BadValue:
    return BadValue(
        f"is {quote_value(typed)}, which is not dice notation; write it like 3d6+2, 4d6kh3, 5d10>=8 or 2d(6-1)"
    )


def _with_keep(pool: Pool, how: str, number: int) -> Pool:
    kept = pool.count - number if how in ("dh", "dl") else number
    if not 1 <= kept <= pool.count:
        raise BadValue(f"would keep {kept} of {pool.count} dice; keep from 1 to {pool.count}")
    return replace(pool, kept=kept, highest=how not in ("kl", "dh"))
