"""The full-screen app in a pseudo-terminal, beside a bare Textual app."""

import os
import statistics
import sys
import time
from pathlib import Path

from benchmarks.fights import encounter, long_save, spread

from tests.support.dungeons import random_dungeon, text_of
from tests.support.fights import write
from tests.support.terminal import Terminal

RUNS = 7
BARE_APP = """
from textual.app import App
from textual.widgets import Static
class Bare(App):
    def compose(self):
        yield Static("? help")
    def on_key(self, event):
        self.query_one(Static).update(f"? help {event.time}")
Bare().run()
"""
BARE = {"command": [sys.executable, "-c", BARE_APP]}


def start(*arguments: object, **options: object) -> tuple[float, float]:
    """The seconds to the first frame, and megabytes held then."""
    began = time.perf_counter()
    with Terminal(*arguments, **options) as terminal:
        while b"help" not in terminal.received:
            terminal.received += terminal.read_raw(1)
        seconds = time.perf_counter() - began
        pages = int(Path(f"/proc/{terminal.process.pid}/statm").read_text().split()[1])
    return seconds, pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def keys(pressed: list[str], *arguments: object, **options: object) -> tuple[list[float], list[int], int]:
    """The seconds to the last byte of each key that paints, its bytes, and the bytes that are sent when idle."""
    seconds, sizes = [], []
    with Terminal(*arguments, **options) as terminal:
        terminal.wait_for("? help")
        terminal.read(0.5)
        for key in pressed:
            began = painted = time.perf_counter()
            terminal.send(key)
            size = 0
            while data := terminal.read_raw(0.08):
                painted, size = time.perf_counter(), size + len(data)
            seconds += [painted - began] * bool(size)
            sizes.append(size)
        return seconds, sizes, len(terminal.read_raw(2))


def first_figures(fight: str) -> tuple[float, list[float]]:
    """The seconds from `F` to a first figure, and then from each next turn to the figure after it."""

    def until_a_figure(key: str) -> float:
        began, seen = time.perf_counter(), b""
        terminal.send(key)
        while b"Wins for" not in seen.partition(b"Playing it out")[2]:
            assert time.perf_counter() < began + 10, seen[-2000:]
            seen += terminal.read_raw(0.005)
        seconds = time.perf_counter() - began
        while time.perf_counter() < began + 2:
            terminal.read_raw(0.05)
        return seconds

    with Terminal("run", fight, "--seed", 1, "--dice", "auto") as terminal:
        terminal.wait_for("? help")
        terminal.read(0.5)
        return until_a_figure("F"), [until_a_figure("n") for _ in range(3)]


def main() -> None:
    long = long_save(10_000)
    files = {"12 combatants": encounter(12), "200 combatants": encounter(200), "10,000 actions": long}
    # Taking turns spreads the machine's moods over all of them.
    rounds = [[start(**BARE), *(start("run", path) for path in files.values())] for _ in range(RUNS)]
    (bare_seconds, bare_megabytes), *ours = (
        [statistics.median(one) for one in zip(*runs, strict=True)] for runs in zip(*rounds, strict=True)
    )
    print(f"A bare Textual app: {bare_seconds:.2f} s, {bare_megabytes:.0f} MB")
    print(f"  a key: {spread(keys(['n'] * 30, **BARE)[0])}")
    for name, (seconds, megabytes) in zip(files, ours, strict=True):
        print(f"{name}: first frame {seconds / bare_seconds:.2f}x, memory {megabytes / bare_megabytes:.2f}x")
    # A resumed fight has no text to decode unless there is a config file, so it then does not wait for chardet.
    unset = {"AFFRAY_CONFIG": "none.toml"}
    pairs = ([start("run", path, env=unset)[0] for path in (long, encounter(12))] for _ in range(RUNS))
    print(f"With no config file, resuming takes {statistics.median(a / b for a, b in pairs):.2f}x a new fight")
    for size in (12, 200):
        seconds, sizes, idle = keys([*"a\r\r\r\rn"] * 15, "run", encounter(size), "--seed", 1)
        print(f"{size} combatants, a key of an attack or a next turn: {spread(seconds)}")
        attacks = [sum(sizes[start : start + 5]) for start in range(0, len(sizes), 6)]
        print(f"  bytes for a whole attack: median {statistics.median(attacks):,.0f}, most {max(attacks):,}")
        print(f"  for any one key: most {max(sizes):,}; for a next turn: most {max(sizes[5::6]):,}; idle: {idle}")
    rooms = write(text_of(random_dungeon("d20", 1, 5, 6, foes=30)), "thirty-rooms.toml")
    for fight in ("old-bridge", "skyport", "phantom-train", "salt-crypt", str(rooms)):
        first, later = first_figures(fight)
        print(f"{fight}, a forecast's first figure: {first:.2f} s; after a key, at most {max(later):.2f} s")
    _, sizes, _ = keys([":auto *\r", *"z" * 40], "run", encounter(12), "--seed", 1)
    print(f"Bytes for a whole turn in one action: median {statistics.median(sizes):,.0f}, most {max(sizes):,}")
    seconds, _, _ = keys(
        ["\x1b[F", *["\x1b[D", "[", "K", ",", "\x1b[H", "k", "]", "\x1b[C", "\x1b[F"] * 6], "replay", long
    )
    print(f"A step or a jump in a replay of 10,000 actions: {spread(seconds)}")
