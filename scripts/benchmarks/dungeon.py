"""A dungeon of 70 by 70, with 60 rooms, 100 foes and 6 lights, beside `salt-crypt`."""

import statistics
import time
from pathlib import Path

from benchmarks.screen import keys

from affray import Table, read_encounter
from affray.base.paths import bundled_encounters
from affray.battlefield.board import board_of
from tests.support.dungeons import large_dungeon, random_dungeon, text_of
from tests.support.fights import affray, write
from tests.support.hosts import ConnectedSeat, serve
from tests.support.web import PageWire, invite

RUNS = 3
IN_A_FIGHT = ["m", "\x1b[C", *"xaxn"] * 8
"""A move is begun and canceled, then an attack, and the turn is passed."""


def crawl(path: Path, rooms: int) -> Path:
    """Return a save that stands at the start of a fight, after the party has cleared this many."""
    save = Path(f"{path.stem}-{rooms}-{time.perf_counter_ns()}.jsonl")
    with Table.start(read_encounter(path), save=save, seed=1) as table:
        table.do("unlock a1-br70")
        for door in table.state()["doors"]:
            table.do(f"reveal {door['at']}")
        for _ in range(rooms):
            if not table.state()["exploring"]:
                table.do("kill foes"), table.do("force explore")
            while table.state()["exploring"]:
                table.do("march")
    return save


def median_key(pressed: list[str], *arguments: object) -> float:
    return statistics.median(keys(pressed, "run", *arguments)[0])


def bytes_sent(text: str, hero: str, lines: list[str]) -> list[int]:
    serve(text, save=f"{hero}.jsonl", dice="auto", web=0)
    try:
        with ConnectedSeat(name=hero) as gm, PageWire(invite("sam", hero, table=hero)) as page:
            for step in range(120):
                view = gm.view
                gm.do(lines[0] if view.exploring else lines[1] if view.standing else "autopilot")
                if view.fog and step % 8 == 7:
                    gm.do("rest party")
                page.call("log", 0, 0)
                if not view.fog and gm.view.standing:
                    break
            return [len(one) for one in page.received if '"is":"change"' in one]
    finally:
        affray("serve", "--stop")


def seconds_to_open(path: Path) -> float:
    board_of.cache_clear()
    began = time.process_time()
    Table.start(read_encounter(path), seed=1).state()
    return time.process_time() - began


def main() -> None:
    large = write(text_of(large_dungeon()), "large.toml")
    runs = [
        (
            median_key(IN_A_FIGHT, "salt-crypt", "--seed", 1, "--dice", "auto"),
            median_key(IN_A_FIGHT, crawl(large, 30)),
            median_key([*"nu"] * 20, large, "--seed", 1, "--dice", "auto"),
        )
        for _ in range(RUNS)
    ]
    small, fighting, exploring = map(statistics.median, zip(*runs, strict=True))
    print(f"A key in salt-crypt: {1000 * small:.1f} ms")
    print(f"In the dungeon: {fighting / small:.2f}x in a fight, and {exploring / small:.2f}x for a march or its undo")
    open_doors = large_dungeon() | {"door": []}
    crypt = bytes_sent(bundled_encounters()["salt-crypt"].read_text(encoding="utf-8"), "Hedda", ["", "next"])
    dungeon = bytes_sent(text_of(open_doors), "Asha", ["march", "force explore"])
    for name, figure in (("median", statistics.median), ("most", max)):
        print(
            f"Bytes to a phone for an action, {name}: {figure(dungeon):,.0f}, or {figure(dungeon) / figure(crypt):.2f}x"
        )
    sizes = {
        "28 by 35": random_dungeon("d20", 1, 4, 5, foes=20),
        "98 by 98": random_dungeon("d20", 1, 14, 14, foes=200),
    }
    paths = [write(text_of(one), f"{name}.toml") for name, one in sizes.items()]
    lesser, greater = (min(seconds_to_open(path) for _ in range(5)) for path in paths)
    print(f"Ten times the squares, rooms and foes take {greater / lesser:.1f}x as long to open: {greater:.2f} s")
