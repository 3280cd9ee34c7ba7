"""The fights that the benchmarks play."""

import statistics
from pathlib import Path

from affray import Table, read_encounter
from affray.seats.local import LocalSeat


def encounter(size: int) -> Path:
    block = '[[combatant]]\nname = "{}"\nside = "{}"\ncount = {}\nweapon = "katana"\narmor = "mail"\n'
    path = Path(f"{size}.toml")
    path.write_text(block.format("Guard", "party", size // 2) + block.format("Raider", "foes", size // 2))
    return path


def play(seat: LocalSeat, actions: int) -> None:
    """Attacks and next turns, with a rest whenever one side is down."""
    while (view := seat.view()).log_length <= actions or view.question:
        command = "rest" if view.standing else "attack" if view.step == "move" else "next"
        seat.play(view.question.suggested if view.question else command)


def long_save(actions: int) -> Path:
    with Table.start(read_encounter(encounter(12)), save=f"{actions}.jsonl", seed=1) as table:
        play(LocalSeat(table), actions)
    return Path(f"{actions}.jsonl")


def spread(seconds: list[float]) -> str:
    median, high = statistics.median(seconds), statistics.quantiles(seconds, n=20, method="inclusive")[-1]
    return f"median {1000 * median:.1f} ms, 95th percentile {1000 * high:.1f}, slowest {1000 * max(seconds):.1f}"
