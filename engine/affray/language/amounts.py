"""Reads an amount: a number or dice, and words such as `half` or `doubled` that change it."""

import re
from typing import Literal

from msgspec import Struct

from affray.base.errors import NotUnderstood, Refused
from affray.base.text import quote_value
from affray.base.values import BadValue
from affray.dice.formula import bounds
from affray.dice.notation import read_notation

LARGEST = 10_000
_TERM = r"\(*(?:[0-9]+|[0-9]*d[0-9%f(][^\s,:]*)\)*"
AMOUNT = rf"[+−-]?{_TERM}(?: ?[+−*×/-] ?{_TERM})*"
"""A pattern for a number or for dice."""
Scale = Literal["", "half", "double", "triple", "critical", "max"]
SCALES: dict[str, Scale] = {
    **dict.fromkeys(("half", "halved", "halve", "for half"), "half"),
    **dict.fromkeys(("double", "doubled", "x2", "×2", "2x", "times 2"), "double"),
    **dict.fromkeys(("triple", "tripled", "x3", "×3", "3x", "times 3"), "triple"),
    **dict.fromkeys(("critical", "crit", "critical hit"), "critical"),
    **dict.fromkeys(("max", "maxed", "maximum", "maximized", "maximised"), "max"),
}
NUMBER_WORDS = {
    **{word: count for count, word in enumerate(("two", "three", "four", "five", "six", "seven", "eight", "nine"), 2)},
    **{"ten": 10, "twelve": 12, "a pair of": 2, "a dozen": 12},
}


class Amount(Struct, frozen=True):
    """With no `text`, it is whatever the scale is of: half of the damage just dealt, or the most that can be healed."""

    text: str = ""
    """A number, or dice."""
    scale: Scale = ""

    def __str__(self) -> str:
        return f"{self.text} {self.scale}".strip()

    @property
    def notation(self) -> str:
        """The number or the dice once they are scaled. The dice of a `critical` are doubled as they are rolled."""
        if self.scale == "max":
            return str(bounds(read_notation(self.text).term)[1])
        if self.text.isdigit():
            number = int(self.text)
            return str({"half": number // 2, "double": 2 * number, "triple": 3 * number}.get(self.scale, number))
        sign = {"half": "/2", "double": "*2", "triple": "*3"}.get(self.scale)
        return f"({self.text}){sign}" if sign else self.text


def read_amount(typed: str) -> str:
    """Return a number from 1 up, or dice, in their plain form."""
    wanted = f"give dice, or a number from 1 to {LARGEST:,}"
    if re.fullmatch("[+−-]?[0-9]+", typed):
        if typed[0] in "−-" or len(typed) > 9 or not 1 <= int(typed) <= LARGEST:
            raise NotUnderstood(f"{quote_value(typed)} is not an amount; {wanted}", typed)
        return str(int(typed))
    try:
        formula = read_notation(typed)
    except BadValue as wrong:
        raise Refused(f"The amount {wrong}") from None
    if formula.goal:
        raise NotUnderstood(f"{quote_value(typed)} is not an amount; {wanted}", typed)
    # A sum such as `7+3` saves the GM some arithmetic.
    return formula.text if "d" in formula.text else read_amount(str(bounds(formula.term)[0]))
