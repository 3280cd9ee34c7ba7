"""How the engine's costs grow with the length of a fight."""

import statistics
import time
from collections.abc import Callable

from benchmarks.fights import encounter, long_save, play

from affray import Table, read_encounter
from affray.seats.local import LocalSeat


def timed(do: Callable[[], object]) -> float:
    began = time.perf_counter()
    do()
    return time.perf_counter() - began


def main() -> None:
    seats = {actions: LocalSeat(Table.start(read_encounter(encounter(12)), seed=1)) for actions in (100, 1000, 10_000)}
    playing = {actions: timed(lambda: play(seat, actions)) for actions, seat in seats.items()}  # noqa: B023
    print(f"Playing 10,000 actions takes {playing[10_000] / playing[1000]:.1f}x the time of 1,000")
    short, long = long_save(1000), long_save(10_000)
    ratios = [timed(lambda: Table.read(long)) / timed(lambda: Table.read(short)) for _ in range(7)]
    print(f"Opening them takes {statistics.median(ratios):.1f}x")
    costs: dict[tuple[str, int], list[float]] = {}
    for _ in range(300):
        for actions in (100, 10_000):
            for line in ("next", "undo"):
                seat = seats[actions]
                costs.setdefault((line, actions), []).append(timed(lambda: (seat.play(line), seat.view())))  # noqa: B023
    for line in ("next", "undo"):
        late, early = (statistics.median(costs[line, actions]) for actions in (10_000, 100))
        print(f"`{line}` after 10,000 actions costs {late / early:.2f}x what it does after 100")
