"""The simulator on one core, beside a bare loop over integers."""

import statistics
import sys
import time
from collections import deque
from itertools import islice
from pathlib import Path

from benchmarks.bare_loop import attacks_per_second

from affray import read_encounter
from affray.base.paths import bundled_encounters
from affray.forecast.simulation import Scenario, simulate
from affray.ruleset.registry import load_rules

FOUR_V_FOUR = """rules = "destiny"
[[combatant]]
name = "Guard"
side = "party"
count = 4
body = 2
[[combatant]]
name = "Raider"
count = 4
body = 2
"""


def rates(path: Path, fights: int) -> tuple[float, float]:
    """Attacks and fights a second, from a cold start."""
    scenario, began = Scenario.of_encounter(read_encounter(path)), time.perf_counter()
    (tally,) = deque(simulate(scenario, 1, range(fights)), maxlen=1)
    seconds = time.perf_counter() - began
    return tally.attacks / seconds, fights / seconds


def beside_the_loop(path: Path) -> str:
    # Taking turns spreads the machine's moods over both.
    pairs = [(attacks_per_second(), rates(path, 1000)[0]) for _ in range(9)]
    bare, engine = (statistics.median(rates) for rates in zip(*pairs, strict=True))
    return f"{engine:,.0f} attacks a second to its {bare:,.0f}: {statistics.median(a / b for a, b in pairs):.0f}x"


def main() -> None:
    path = Path("four.toml")
    path.write_text(FOUR_V_FOUR)
    print(f"destiny 4 v 4, beside the bare loop: {beside_the_loop(path)}")
    tactics = load_rules("destiny").tactics
    tactics.attacks_repeat = False
    print(f"The same, remembering no attack: {beside_the_loop(path)}")
    tactics.attacks_repeat = True
    for name, bundled in bundled_encounters().items():
        print(f"{name} ({read_encounter(bundled).rules}): {rates(bundled, 1000)[1]:,.0f} fights a second")
    fights, held = simulate(Scenario.of_encounter(read_encounter(path)), 1, range(50_000)), []
    for more in (5000, 44_999):
        next(islice(fights, more - 1, None))
        held.append(sys.getallocatedblocks())
    print(f"Blocks of memory held after 50,000 fights: {held[1] / held[0]:.2f}x those after 5,000")
