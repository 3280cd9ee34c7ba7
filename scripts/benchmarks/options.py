"""How often one more option for a hero lowers a forecast, in random fights that either side could win."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from math import inf
from pathlib import Path

from benchmarks.random_fights import options_in, random_fight, rules_of, staged_fight

from affray import read_encounter
from affray.forecast.simulation import Scenario, simulate

Maker = Callable[[int, str], str]
SUITES: dict[str, tuple[Maker, range]] = {
    "Small fights": (random_fight, range(2000, 2060)),
    "Staged fights": (staged_fight, range(2100, 2140)),
}
_LOOKS = 60, 250, 1000
_MARGIN = 5
"""In points. Two forecasts of 1,000 fights each can differ by nearly this much through luck alone."""


def party_wins(make: Maker, seed: int, option: str, fights: int) -> float:
    path = Path(f"{seed}.toml")
    path.write_text(make(seed, option))
    # Each look gets different dice, so that it does not repeat an earlier one's bad luck.
    (tally,) = deque(simulate(Scenario.of_encounter(read_encounter(path)), fights, range(fights)), maxlen=1)
    return 100 * tally.wins["party"] / fights


def falls_in(make: Maker, seed: int) -> dict[str, float]:
    """Return how many points each option costs. Only one that seems to cost some gets the next, longer look."""
    options = options_in(rules_of(seed))
    falls = dict.fromkeys(options, inf)
    for fights in _LOOKS:
        if not (suspects := [name for name, fall in falls.items() if fall > _MARGIN]):
            break
        without = party_wins(make, seed, "", fights)
        if fights == _LOOKS[0] and not 15 <= without <= 90:
            return {}
        falls |= {name: without - party_wins(make, seed, options[name], fights) for name in suspects}
    return falls


def report(title: str, make: Maker, seeds: range) -> None:
    with ProcessPoolExecutor() as pool:
        found = pool.map(partial(falls_in, make), seeds)
        by_seed = {seed: falls for seed, falls in zip(seeds, found, strict=True) if falls}
    pairs = [(fall, seed, name) for seed, falls in by_seed.items() for name, fall in falls.items()]
    worse = sorted((pair for pair in pairs if pair[0] > _MARGIN), reverse=True)
    print(f"{title}: of {len(pairs):,} options in {len(by_seed)} fights, {len(worse)} cost more than {_MARGIN} points")
    for fall, seed, name in worse:
        print(f"  {name} in fight {seed} ({rules_of(seed)}): {fall:.0f}")


def main() -> None:
    for title, (make, seeds) in SUITES.items():
        report(title, make, seeds)
