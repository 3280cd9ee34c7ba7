"""How long the bundled encounters last when everyone closes in, attacks and takes the suggested answers.

Usage: .venv/bin/python scripts/rounds.py [FIGHTS]
"""

import contextlib
import statistics
import sys
from collections import Counter

from affray import Refused, Table, read_encounter
from affray.paths import bundled_encounters
from affray.seat import LocalSeat
from affray.views.model import View

ROUND_CAP = 50


def play_out(table: Table) -> View:
    seat = LocalSeat(table)

    def play(verb: str) -> None:
        if any(one.verb == verb and one.open and one.offered for one in seat.view().shortcuts):
            with contextlib.suppress(Refused):
                table.do(verb)
            while question := seat.view().question:
                table.do(question.suggested)

    def fallen_heroes() -> list[str]:
        return [one.side for one in seat.view().combatants if one.hero and one.state == "down"]

    while not (view := seat.view()).standing and view.round <= ROUND_CAP:
        side, fallen = next(one.side for one in view.combatants if one.name == view.turn), fallen_heroes()
        if view.map and side in fallen:
            table.do("move to " + next(one.name for one in view.combatants if one.hero and one.state == "down"))
        elif view.map:
            for line in ("reveal *", "move", "close"):
                with contextlib.suppress(Refused):
                    table.do(line)
        play("aid" if side in fallen else "attack")
        if len(fallen_heroes()) > len(fallen):
            play("destiny")
        for verb in ("draw", "reload"):
            play(verb)
        if not seat.view().standing:
            play("next")
    return view


if __name__ == "__main__":
    fights = int(sys.argv[1]) if len(sys.argv) > 1 else 300
    for name, path in bundled_encounters().items():
        endings = [play_out(Table.start(read_encounter(path), seed=seed)) for seed in range(fights)]
        low, median, high = statistics.quantiles((view.round for view in endings), n=4)
        usual = sum(4 <= view.round <= 8 for view in endings) / fights
        winners = Counter(view.standing.rpartition(" ")[2] or "nobody" for view in endings)
        wins = ", ".join(f"{side} {count / fights:.0%}" for side, count in winners.most_common())
        print(f"{name}: median {median:g} rounds, middle half {low:g} to {high:g}, {usual:.0%} in 4 to 8; wins: {wins}")
