"""Reads a count or a health that may be written as dice."""

import re
from typing import Any, NamedTuple

from affray.base import limits
from affray.base.text import quote_value
from affray.base.values import BadValue, Reader, text, with_schema, word, written_as
from affray.dice.formula import bounds
from affray.dice.notation import read_notation

_A_DIE = re.compile(r"(?<![a-z])d[0-9(%]")
_DICE_SCHEMA = {"type": "string", "pattern": "d[0-9(%]"}


class Unrolled(NamedTuple):
    dice: str
    average: int


def or_dice(reader: Reader[Any], most: int = limits.ROLLED_HEALTH) -> Reader[Any]:
    """Return a reader that also takes dice which roll at most this much, and gives them as an `Unrolled`."""

    @written_as(reader, with_schema(_DICE_SCHEMA, lambda raw: text(raw)))
    def read(raw: object) -> Any:
        if not (isinstance(raw, str) and _A_DIE.search(word(raw))):
            return reader(raw)
        formula = read_notation(raw)
        low, high = bounds(formula.term)
        if formula.goal or high < 1:
            raise BadValue(f"is {quote_value(raw)}, which cannot roll 1 or more; write it like 1d4+1")
        if high > most:
            raise BadValue(f"is {quote_value(raw)}, which can roll {high:,}; it must be {most:,} or less")
        return Unrolled(formula.text, max((low + high) // 2, 1))

    return read
