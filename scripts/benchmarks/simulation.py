"""The simulator on one core, beside a bare loop over integers."""

import statistics
import sys
import time
from collections import deque
from itertools import islice
from pathlib import Path

from benchmarks.bare_loop import attacks_per_second
from benchmarks.four_v_four import GAMES, four_v_four

from affray import read_encounter
from affray.base.collector import OBJECTS_BETWEEN_COLLECTIONS_IN_A_WORKER, collect_less
from affray.base.paths import bundled_encounters
from affray.forecast.simulation import Scenario, simulate

_WALLED_APART = Path(__file__).parents[2] / "tests/tactics/fights/walled-apart.toml"
_FIGHTS, _TURNS = 1000, 5


def rates(path: Path, seed: int, fights: int = _FIGHTS) -> tuple[float, float]:
    """Return the attacks and the fights a second. Only a process's first forecast of a file starts cold."""
    scenario, began = Scenario.of_encounter(read_encounter(path)), time.perf_counter()
    (tally,) = deque(simulate(scenario, seed, range(fights)), maxlen=1)
    seconds = time.perf_counter() - began
    return tally.attacks / seconds, fights / seconds


def beside_the_loop(path: Path, turns: int) -> str:
    # Taking turns spreads the machine's moods over both.
    runs = [(attacks_per_second(), *rates(path, seed)) for seed in range(turns)]
    ratios = [bare / attacks for bare, attacks, _ in runs]
    fights = statistics.median(run[2] for run in runs)
    return f"{statistics.median(ratios):.0f}x the bare loop ({ratios[0]:.0f}x from cold), {fights:,.0f} fights a second"


def main() -> None:
    # A forecast's workers do this too.
    collect_less(OBJECTS_BETWEEN_COLLECTIONS_IN_A_WORKER)
    path = Path("four.toml")
    for rules in GAMES:
        for heroes in (False, True):
            path.write_text(four_v_four(rules, heroes))
            print(f"{rules} 4 v 4{', with heroes' if heroes else ''}: {beside_the_loop(path, _TURNS)}")
    for name, bundled in bundled_encounters().items():
        encounter = read_encounter(bundled)
        print(f"{name} ({encounter.rules}{', on a map' if encounter.map else ''}): {beside_the_loop(bundled, 3)}")
    path.write_text(_WALLED_APART.read_text().replace("#" * 30, "." * 30))
    stalemate, ordinary = (rates(one, 1, 200)[1] for one in (_WALLED_APART, path))
    print(f"A stalemate costs {ordinary / stalemate:.1f}x the same fight without its wall")
    path.write_text(four_v_four("destiny", heroes=False))
    fights, held = simulate(Scenario.of_encounter(read_encounter(path)), 1, range(50_000)), []
    for more in (5000, 44_999):
        next(islice(fights, more - 1, None))
        held.append(sys.getallocatedblocks())
    print(f"Blocks of memory held after 50,000 fights: {held[1] / held[0]:.2f}x those after 5,000")
