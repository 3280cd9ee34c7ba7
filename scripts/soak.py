"""Random fights with every command, other programs meddling with the save, kill -9, and random input on every screen.

It stops at the first loss, and lists every crash of a screen. A count of 0 skips that part.

Usage: .venv/bin/python scripts/soak.py [FIGHTS_A_RULE_SET [KILLS [VISITS_TO_A_SCREEN]]]
"""

import asyncio
import contextlib
import os
import random
import subprocess
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from affray import Refused, Table
from affray.commands.lines import head_of
from affray.commands.registry import all_commands
from affray.frontend.opening import recover_save
from affray.ruleset.registry import load_rules
from affray.seats.local import LocalSeat
from tests.support.meddling import HARMLESS, WHILE_OPEN, make_its_folder_a_file
from tests.support.random_fights import DUNGEONS, ENCOUNTERS, everything, look_all_over, random_fight, random_line
from tests.support.random_input import COMMANDS, WAYS, Way, send_bursts, send_bytes

LINES_A_FIGHT = 150
RULES = {name: one.rules for name, one in ENCOUNTERS.items()} | DUNGEONS
BURSTS_A_VISIT = 10
LONGEST_VISIT_SECONDS = 180


def fight(name: str, seed: int) -> tuple[str, Counter[str]]:
    """Return the rule set, and how often each verb was played."""
    rules, played = load_rules(RULES[name]), Counter[str]()
    # A save with no other place to go moves to the temporary folder, and the meddling deletes a save's folder.
    with tempfile.TemporaryDirectory() as folder, mock.patch("tempfile.tempdir", f"{folder}/temporary"):
        os.chdir(folder)
        Path("temporary").mkdir()
        rng, meddled = random.Random(seed), False
        os.environ["AFFRAY_SAVES"] = str(Path(folder, "elsewhere"))
        for table, _, line in random_fight(name, seed, LINES_A_FIGHT, "games/fight.jsonl"):
            if meddled and line.strip():
                assert Table.read(table.path).state() == table.state(), f"{name}, seed {seed}, lost after meddling"
                meddled = False
            if not meddled and rng.random() < 0.03:
                faults = list(WHILE_OPEN.values())
                if table.path.parent.name == "temporary":
                    # The save must have one place left to go.
                    faults.remove(make_its_folder_a_file)
                rng.choice(faults)(table.path)
                meddled = True
                played["meddling"] += 1
            parsed = head_of(line.strip(), rules)
            played.update([parsed.verb, *["force"] * parsed.forced])
        look_all_over(table)
        assert everything(Table.read(table.path)) == everything(table), f"{name}, seed {seed}, reads back otherwise"
        whole = table.path.read_bytes()
        table.path.write_bytes(rng.choice(list(HARMLESS.values()))(whole))
        assert everything(Table.read(table.path))[1] == everything(table)[1], f"{name}, seed {seed}, edited, differs"
        damage_and_recover(whole, rng)
    return RULES[name], played


def damage_and_recover(whole: bytes, rng: random.Random) -> None:
    start = rng.randrange(whole.index(b"\n") + 1, len(whole))
    hole = bytes(rng.randint(1, 2000))
    Path("damaged.jsonl").write_bytes(whole[:start] + hole + whole[start + rng.randint(1, 2000) :])
    look_all_over(Table.read(recover_save("damaged.jsonl")[0]))


def soak(fights: int) -> None:
    names = {rules: [name for name in RULES if RULES[name] == rules] for rules in set(RULES.values())}
    jobs = [(own[seed % len(own)], seed) for own in names.values() for seed in range(fights)]
    played = {rules: Counter[str]() for rules in sorted(names)}
    with ProcessPoolExecutor() as pool:
        for rules, verbs in pool.map(fight, *zip(*jobs, strict=True), chunksize=10):
            played[rules] += verbs
    for rules, verbs in played.items():
        known = all_commands(load_rules(rules))
        never = [verb for verb in known if not verbs[verb]]
        lines = verbs.total() - verbs["force"] - verbs[""] - verbs["meddling"]
        print(
            f"{rules}: {fights:,} fights, {lines:,} lines played, {len(known) - len(never)} of {len(known)} commands",
            *never,
        )
        print(f"  another program changed the open save {verbs['meddling']:,} times, and each time it was whole again")


def be_killed(save: str, seed: int) -> None:
    """Plays for ever, and says how long the save is after each line that it has acknowledged."""
    rng = random.Random(seed)
    with (
        Table.resume(save)
        if Path(save).exists()
        else Table.start(ENCOUNTERS[rng.choice(list(ENCOUNTERS))], save=save) as table
    ):
        seat = LocalSeat(table)
        while True:
            os.write(1, f"{Path(save).stat().st_size} {seat.history.length}\n".encode())
            try:
                table.do(random_line(seat, rng))
            except Refused:
                continue


def kill(times: int) -> None:
    rng, acknowledged, in_flight = random.Random(1), 0, 0
    with tempfile.TemporaryDirectory() as folder:
        for number in range(times):
            save = Path(folder, f"{number // 10}.jsonl")
            before = save.read_bytes() if save.exists() else b""
            command = [sys.executable, Path(__file__).resolve(), "victim", save, str(number)]
            with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as victim:
                first = victim.stdout.readline()
                time.sleep(rng.uniform(0, 0.3))
                victim.kill()
                said, complaints = victim.communicate()
            assert not complaints, complaints.decode()
            size, records = map(int, (first + said).splitlines()[-1].split())
            found = LocalSeat(Table.read(save)).history.length
            assert found in (records, records + 1) and save.stat().st_size >= size, f"kill {number} lost a record"
            assert save.read_bytes().startswith(before[: before.rfind(b"\n") + 1]), f"kill {number} changed the past"
            acknowledged += records - int(first.split()[1])
            in_flight += found - records
    print(f"{times} kills: all {acknowledged:,} acknowledged records were kept, and {in_flight} that were not yet")


@contextlib.contextmanager
def own_folder() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ.update(AFFRAY_SAVES=f"{folder}/kept", AFFRAY_DATA=f"{folder}/data", AFFRAY_CONFIG="config.toml")
        Path("config.toml").touch()
        yield


@own_folder()
def visit(way: Way, seed: int) -> list[str]:
    """Return the screen that took each burst, or nothing after a crash."""
    try:
        return asyncio.run(asyncio.wait_for(send_bursts(way, seed, BURSTS_A_VISIT), LONGEST_VISIT_SECONDS))
    except Exception:
        print(f"{way}, seed {seed}, crashed or hung:\n{traceback.format_exc(-8)}", flush=True)
        return []


@own_folder()
def visit_in_a_terminal(arguments: tuple[str, ...], seed: int) -> None:
    assert send_bytes(arguments, seed, BURSTS_A_VISIT) == 0, f"{arguments}, seed {seed}, crashed in a real terminal"


def visit_screens(visits: int) -> None:
    jobs, runs = list(product(WAYS, range(visits))), list(product(COMMANDS, range(visits)))
    with ProcessPoolExecutor() as pool:
        results = list(pool.map(visit, *zip(*jobs, strict=True)))
        assert all(results), f"{results.count([])} of {len(jobs):,} visits to a screen crashed"
        list(pool.map(visit_in_a_terminal, *zip(*runs, strict=True)))
    seen = Counter(screen for result in results for screen in result)
    print(f"{seen.total():,} bursts of input on {len(seen)} screens, {len(runs)} runs in a real terminal, and no crash")


if __name__ == "__main__":
    if sys.argv[1:2] == ["victim"]:
        be_killed(sys.argv[2], int(sys.argv[3]))
    counts = [*map(int, sys.argv[1:4]), *(1000, 200, 20)[len(sys.argv) - 1 :]]
    for part, count in zip((soak, kill, visit_screens), counts, strict=True):
        if count:
            part(count)
