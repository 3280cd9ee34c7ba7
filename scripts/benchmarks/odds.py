"""How long a question's odds take, for as many answers as a screen shows."""

import statistics
import time

from affray import Table, read_encounter
from affray.base.paths import bundled_encounters
from affray.seats.local import LocalSeat

ROWS = 10


def main() -> None:
    milliseconds: dict[str, list[float]] = {}
    for path in bundled_encounters().values():
        encounter = read_encounter(path)
        table = Table.start(encounter, seed=1)
        seat = LocalSeat(table)
        while seat.view().exploring:
            table.do("march")
        for verb in ["force attack", "check", "force next"] * 12:
            if seat.view().standing:
                break
            table.do(verb)
            while question := seat.view().question:
                began = time.perf_counter()
                advice = seat.advice([one.answer for one in question.options if not one.group][:ROWS])
                if any(advice.odds.values()):
                    milliseconds.setdefault(encounter.rules, []).append(1000 * (time.perf_counter() - began))
                table.do(advice.best or question.suggested)
    for rules, times in sorted(milliseconds.items()):
        print(
            f"{rules}: median {statistics.median(times):.1f} ms, slowest {max(times):.1f} ms, of {len(times)} questions"
        )
