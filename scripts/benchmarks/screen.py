"""The full-screen app, beside a bare Textual app."""

import os
import statistics
import sys
import time
from pathlib import Path

from affray import Table, read_encounter
from affray.local_seat import LocalSeat
from terminal import Terminal

RUNS = 5
BARE_APP = """
from textual.app import App
from textual.widgets import Static
class Bare(App):
    def compose(self):
        yield Static("? help")
Bare().run()
"""


def encounter(size: int) -> Path:
    block = '[[combatant]]\nname = "{}"\nside = "{}"\ncount = {}\nweapon = "katana"\narmor = "mail"\n'
    path = Path(f"{size}.toml")
    path.write_text(block.format("Guard", "party", size // 2) + block.format("Raider", "foes", size // 2))
    return path


def long_save(actions: int) -> Path:
    with Table.start(read_encounter(encounter(12)), save=f"{actions}.jsonl", seed=1) as table:
        seat = LocalSeat(table)
        while (view := seat.view()).log_length <= actions or view.question:
            command = "rest" if view.standing else "attack" if view.step == "move" else "next"
            table.do(view.question.suggested if view.question else command)
    return Path(f"{actions}.jsonl")


def start(*arguments: object, **options: object) -> tuple[float, float]:
    """The median seconds to the first frame, and megabytes held then."""
    seconds, megabytes = [], []
    for _ in range(RUNS):
        began = time.perf_counter()
        with Terminal(*arguments, **options) as terminal:
            terminal.wait_for("? help")
            seconds.append(time.perf_counter() - began)
            pages = int(Path(f"/proc/{terminal.process.pid}/statm").read_text().split()[1])
            megabytes.append(pages * os.sysconf("SC_PAGE_SIZE") / 2**20)
    return statistics.median(seconds), statistics.median(megabytes)


def bytes_a_key(keys: str, *arguments: object) -> float:
    with Terminal(*arguments) as terminal:
        terminal.wait_for("? help")
        terminal.read(0.5)
        return statistics.median(terminal.send(key) or len(terminal.read(0.15)) for key in keys)


def main() -> None:
    bare_seconds, bare_megabytes = start(command=[sys.executable, "-c", BARE_APP])
    print(f"A bare Textual app: {bare_seconds:.2f} s, {bare_megabytes:.0f} MB")
    for name, path in (
        ("12 combatants", encounter(12)),
        ("200", encounter(200)),
        ("10,000 actions", long_save(10_000)),
    ):
        seconds, megabytes = start("run", path)
        print(f"{name}: {seconds / bare_seconds:.1f}x the time, {megabytes / bare_megabytes:.1f}x the memory")
    print(f"Sent for a next turn at 80x24: {bytes_a_key('n' * 21, 'run', encounter(12)):,.0f} bytes")
