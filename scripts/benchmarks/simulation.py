"""The simulator on one core."""

import sys
import time
from collections import deque
from itertools import islice
from pathlib import Path

from benchmarks.bare_loop import attacks_per_second

from affray import read_encounter
from affray.base.collector import OBJECTS_BETWEEN_COLLECTIONS_IN_A_WORKER, collect_less
from affray.base.paths import bundled_encounters
from affray.forecast.simulation import Scenario, simulate

_WALLED_APART = Path(__file__).parents[2] / "tests/tactics/fights/walled-apart.toml"


def fights_a_second(path: Path, fights: int = 1000) -> float:
    """Only a process's first forecast of a file starts cold."""
    scenario, began = Scenario.of_encounter(read_encounter(path)), time.process_time()
    deque(simulate(scenario, 1, range(fights)), maxlen=0)
    return fights / (time.process_time() - began)


def beside_the_bare_loop(seed: int) -> float:
    path, sheet = (
        Path("four.toml"),
        'count = 4\nhp = 20\nac = 14\nweapon = { name = "Sword", bonus = 4, damage = "1d8+2" }',
    )
    sides = (f'[[combatant]]\nname = "{side}"\nside = "{side}"\n{sheet}\n' for side in ("guard", "raider"))
    path.write_text('rules = "d20"\n' + "".join(sides))
    bare, began = attacks_per_second(), time.perf_counter()
    (tally,) = deque(simulate(Scenario.of_encounter(read_encounter(path)), seed, range(500)), maxlen=1)
    return bare * (time.perf_counter() - began) / tally.attacks


def main() -> None:
    # A forecast's workers do this too.
    collect_less(OBJECTS_BETWEEN_COLLECTIONS_IN_A_WORKER)
    ratios = sorted(map(beside_the_bare_loop, range(5)))
    print(f"A d20 4 v 4 takes {ratios[2]:.0f}x the bare loop for each attack, from {ratios[0]:.0f} to {ratios[-1]:.0f}")
    for name, bundled in bundled_encounters().items():
        # A crawl is many fights.
        runs = 100 if read_encounter(bundled).fog else 1000
        print(f"{name}: {fights_a_second(bundled, runs):,.0f} fights a second")
    path = Path("open.toml")
    path.write_text(_WALLED_APART.read_text().replace("#" * 30, "." * 30))
    stalemate, ordinary = (fights_a_second(one, 200) for one in (_WALLED_APART, path))
    print(f"A stalemate costs {ordinary / stalemate:.1f}x the same fight without its wall")
    path = bundled_encounters()["skyport"]
    fights, held = simulate(Scenario.of_encounter(read_encounter(path)), 1, range(20_000)), []
    for more in (2000, 17_999):
        next(islice(fights, more - 1, None))
        held.append(sys.getallocatedblocks())
    print(f"Blocks of memory held after 20,000 fights: {held[1] / held[0]:.2f}x those after 2,000")
