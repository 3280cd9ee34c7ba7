"""Dice notation: `3d6+2`, `4d6kh3`, `5d10>=8`, `2d(6-1)`. No library reads the last, or takes typed faces."""

import operator
import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from msgspec import Struct

from affray import limits
from affray.encounter.values import Wrong, word
from affray.text import count_of, number, shown, signed

_TERM = re.compile(
    r"(?P<sign>[+-]|^)(?:"
    r"(?P<count>[0-9]{1,9})?d(?:(?P<sides>[0-9]{1,9}|%)|\((?P<inner>[0-9]{1,9})(?P<shift>[+-][0-9]{1,6})?\))"
    r"(?:(?P<keep>kh|kl|k|dh|dl)(?P<kept>[0-9]{1,9})?)?(?:(?P<test>>=|<=|>|<|=)(?P<target>[0-9]{1,9}))?"
    r"|(?P<constant>[0-9]{1,6}))"
)
_TESTS: dict[str, Callable[[int, int], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
}
_MOST_FACES_SHOWN = 30


class Pool(Struct, frozen=True):
    sign: int
    count: int
    sides: int
    shift: int
    """Added to each face."""
    kept: int
    highest: bool
    test: str
    target: int

    def values(self, faces: Sequence[int]) -> list[int]:
        values = [face + self.shift for face in faces]
        return sorted(values, reverse=self.highest)[: self.kept] if self.kept < self.count else values

    def worth(self, values: list[int]) -> int:
        return sum(_TESTS[self.test](value, self.target) for value in values) if self.test else sum(values)

    def read(self, faces: Sequence[int]) -> tuple[int, str]:
        values, working = self.values(faces), _listed(faces, ", ")
        worth = self.worth(values)
        if self.test:
            working += f" → {count_of(worth, 'hit')}"
        elif self.shift or self.kept < self.count:
            working += f" → {_listed(values, ' + ')}"
        return worth, f"({working})"


class Notation(Struct, frozen=True):
    text: str
    pools: tuple[Pool, ...]
    constant: int

    @property
    def dice(self) -> tuple[int, ...]:
        return tuple(pool.sides for pool in self.pools for _ in range(pool.count))

    def seen(self, faces: Sequence[int]) -> tuple[int, ...]:
        """For odds: the total so far, and the kept dice of a pool that is still being thrown."""
        total, start = 0, 0
        for pool in self.pools:
            values = pool.values(faces[start : start + pool.count])
            start += pool.count
            if pool.kept < pool.count and start > len(faces):
                return total, *values
            total += pool.sign * pool.worth(values)
        return (total,)

    def read(self, faces: Sequence[int]) -> tuple[int, str]:
        """The total for these faces of `dice`, and its working up to the equals sign."""
        total, working, start = self.constant, "", 0
        for pool in self.pools:
            value, shown_faces = pool.read(faces[start : start + pool.count])
            start += pool.count
            total += pool.sign * value
            working += f" {'+' if pool.sign > 0 else '−'} {shown_faces}"
        return total, (working + signed(self.constant)).removeprefix(" + ").strip()


def read_notation(raw: object) -> Notation:
    return _read(raw) if isinstance(raw, str) else _read.__wrapped__(raw)


@lru_cache(maxsize=256)
def _read(raw: object) -> Notation:
    text = word(raw)
    if re.search(r"[0-9] [0-9]", text):
        raise Wrong(f"is {shown(raw)}, with two numbers side by side; join terms with + or -")
    return _parse(text.replace(" ", "").replace("≥", ">=").replace("≤", "<="), text)


def _parse(text: str, typed: str) -> Notation:
    pools, constant, position = [], 0, 0
    while position < len(text) or not position:
        term = _TERM.match(text, position)
        if term is None:
            raise Wrong(
                f"is {shown(typed)}, which is not dice notation; write it like 3d6+2, 4d6kh3, 5d10>=8 or 2d(6-1)"
            )
        position, sign = term.end(), -1 if term["sign"] == "-" else 1
        if term["constant"]:
            constant += sign * int(term["constant"])
        else:
            pools.append(_pool(term, sign))
    if sum(pool.count for pool in pools) > limits.DICE:
        raise Wrong(f"is over the limit of {limits.DICE:,} dice; roll fewer")
    return Notation(text, tuple(pools), constant)


def _pool(term: re.Match[str], sign: int) -> Pool:
    count = int(term["count"] or 1)
    sides = 100 if term["sides"] == "%" else int(term["sides"] or term["inner"])
    if sides > limits.SIDES:
        raise Wrong(f"is over the limit of {limits.SIDES:,} sides; use a smaller die")
    if count < 1 or sides < 1:
        raise Wrong("needs at least one die, with at least one side")
    keep, named = term["keep"] or "", int(term["kept"] or 1)
    kept = count - named if keep in ("dh", "dl") else named if keep else count
    if not 1 <= kept <= count:
        raise Wrong(f"would keep {kept} of {count} dice; keep from 1 to {count}")
    highest = keep not in ("kl", "dh")
    return Pool(
        sign, count, sides, int(term["shift"] or 0), kept, highest, term["test"] or "", int(term["target"] or 0)
    )


def _listed(values: Sequence[int], separator: str) -> str:
    return separator.join([*map(number, values[:_MOST_FACES_SHOWN]), *["…"] * (len(values) > _MOST_FACES_SHOWN)])
