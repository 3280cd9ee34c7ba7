"""Records a fight for each rule set that has none in saves/examples.

An existing example is never recorded again, because the tests also use it as a sample of the save format.

Usage: .venv/bin/python scripts/examples.py
"""

from pathlib import Path

from affray import Table, read_encounter
from affray.base.paths import bundled_encounters
from affray.seats.local import LocalSeat
from affray.views.past import Viewpoint

EXAMPLES = Path(__file__).parents[1] / "saves/examples"
FIGHTS = {"grit": "sunken-bell", "destiny": "skyport", "bs": "pawnshop", "d20": "salt-crypt"}


def play(name: str, seed: int, save: Path | None = None) -> Table:
    """Play a fight on autopilot. The first turn is undone once, so that there is a branch to look at."""
    table = Table.start(read_encounter(bundled_encounters()[name]), seed=seed, save=save)
    seat = LocalSeat(table)

    def do(line: str) -> None:
        table.do(line)
        while question := seat.view().question:
            table.do(seat.advice(()).best or question.suggested)

    for line in ("prep looks for a way out", "next", "undo", "undo"):
        do(line)
    while not (view := seat.view()).standing:
        do("autopilot")
        fallen = [
            one
            for one, was in zip(seat.view().combatants, view.combatants, strict=True)
            if one.state != was.state and was.state != "down"
        ]
        if any(one.sheet.fields.get("destiny") for one in fallen):
            do(f'destiny "{fallen[0].name}"')
    do("end")
    return table


def is_worth_watching(table: Table) -> bool:
    """Return whether the heroes won in a few rounds, after at least one of them fell."""
    seat, state = LocalSeat(table), table.state()
    marks = seat.source().timeline(Viewpoint()).marks
    foes = sum(not one["hero"] for one in state["combatants"])
    scare = sum(mark.kind in ("knockout", "death") for mark in marks) > foes
    has_critical = state["rules"] != "bs" or any(mark.kind == "critical" for mark in marks)
    return seat.view().standing.endswith("party") and 5 <= state["round"] <= 7 and scare and has_critical


if __name__ == "__main__":
    for rules, name in FIGHTS.items():
        save = EXAMPLES / f"example-{rules}.jsonl"
        if not save.exists():
            play(name, next(seed for seed in range(1000) if is_worth_watching(play(name, seed))), save).close()
            save.chmod(0o644)
