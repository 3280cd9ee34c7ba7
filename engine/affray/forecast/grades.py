"""The words for how hard a fight is, and the share of wins that a GM asks for with one of them."""

import re

from msgspec import Struct

from affray.base.errors import AffrayError
from affray.base.text import closest, join_words, quote_value
from affray.base.values import word

_GRADES = {
    "walkover": (0.98, "A walkover"),
    "easy": (0.9, "An easy fight"),
    "fair": (0.7, "A fair fight"),
    "hard": (0.45, "A hard fight"),
    "deadly": (0.1, "A deadly fight"),
    "hopeless": (0, "A hopeless fight"),
}
"""Each grade, with the least share of fights that the heroes' side must win to earn it."""
VERDICTS = ("easy", "fair", "hard", "deadly")
_ROUNDING = 0.005
_NEAR_A_PERCENT = 0.05


def grade_of(share: float) -> str:
    return next(words for least, words in _GRADES.values() if round(share, 2) >= least)


class Goal(Struct, frozen=True):
    """The party should win at least `low` of its fights, and less than `high`."""

    name: str
    low: float
    high: float

    @property
    def span(self) -> str:
        return f"{max(self.low + _ROUNDING, 0):.0%} to {min(self.high - _ROUNDING, 1):.0%}"


def read_goal(typed: str) -> Goal:
    name, grades = word(typed), list(_GRADES)
    if name in VERDICTS:
        easier = grades[grades.index(name) - 1]
        return Goal(name, _GRADES[name][0] - _ROUNDING, _GRADES[easier][0] - _ROUNDING)
    percent = re.fullmatch("([1-9][0-9]?) ?%?", name)
    if percent is None:
        near = closest(name, VERDICTS) or {"medium": "fair", "normal": "fair"}.get(name)
        fix = f"use {join_words([*VERDICTS, 'a percent from 1 to 99 that the party should win'])}"
        raise AffrayError(f"{quote_value(typed)} is not a difficulty; {f'did you mean `{near}`?' if near else fix}")
    share, reach = int(percent[1]) / 100, _NEAR_A_PERCENT + _ROUNDING
    return Goal(f"{percent[1]}%", share - reach, share + reach)
