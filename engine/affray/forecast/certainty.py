"""How sure a forecast is, and when it has played enough."""

from collections.abc import Iterable
from math import sqrt

WANTED_MARGIN = 0.03
_Z = 2.0
"""It is a little over the usual 1.96, since stopping as soon as a figure looks sure favors lucky runs."""
_LEAN = 0.75
"""How far the margin leans toward the longer arm of Wilson's interval. With less, a figure near 96% is too sure."""
_FIRST_LOOK = 115
"""The fewest fights in which a clean sweep is within the wanted margin."""
_LEAST_STEP, _MOST_GROWTH = 20, 3


def margin(count: float, fights: int) -> float:
    """Return how far the true share may be from the counted one, by Wilson's interval."""
    if not fights:
        return 1
    off_center = _LEAN * _Z**2 * abs(0.5 - count / fights)
    return (off_center + _Z * sqrt(count * (fights - count) / fights + _Z**2 / 4)) / (fights + _Z**2)


def fights_to_play(wins: Iterable[int], fights: int) -> int:
    """Return how many fights to have played by the next look. It is `fights` itself once each figure is sure."""
    if not fights:
        return _FIRST_LOOK
    share = min((count / fights for count in wins), key=lambda one: abs(one - 0.5), default=0)
    wanted = fights
    while margin(share * wanted, wanted) > WANTED_MARGIN and wanted < _MOST_GROWTH * fights:
        wanted += _LEAST_STEP
    return wanted


def difference(won: int, other_won: int, fights: int) -> tuple[float, float]:
    """Return how much more often the other run won on the same dice, and its margin. Each bit is one fight."""
    shared = (1 << fights) - 1
    gained, lost = (other_won & ~won & shared).bit_count(), (won & ~other_won & shared).bit_count()
    # Half a fight is added each way, so that runs which never differ still have a margin (Agresti and Min).
    spread = gained + lost + 1 - (gained - lost) ** 2 / (fights + 2)
    return (gained - lost) / max(fights, 1), _Z * sqrt(spread) / (fights + 2)
