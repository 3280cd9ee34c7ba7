"""The parsers that we wrote, on mangled input: each reads it or refuses it in words, and never faults.

The table's messages are in test_hosting.py. `AFFRAY_FUZZ=50` tries fifty times as much.
"""

import contextlib
import json
import os
import random
import re
import tomllib

import pytest
import tomli_w

from affray import AffrayError, Table, read_encounter
from affray.base.paths import bundled_encounters, example_saves
from affray.seats.local import LocalSeat
from tests.support.fights import Fight, affray, write
from tests.support.random_fights import look_all_over, random_line

SCALE = int(os.environ.get("AFFRAY_FUZZ", "1"))
JUNK = [
    *"[]{}=,.:;\"'#\\“’ -+*0²٣ßİ\u0301\x1b\0\n",
    "",
    "true",
    "1e999",
    "9" * 30,
    "-1",
    "d6",
    "x2",
    "force ",
    "same",
    " at 1 ",
    "[[x]]",
]
VALUES = [
    True,
    0,
    -1,
    3,
    10**12,
    1.5,
    "",
    "x",
    "d4",
    "a1",
    "none",
    "zz99",
    "2d6",
    [],
    [[]],
    [1, "a"],
    {},
    {"name": 1},
    {"a": {}},
]


def mangled(text, rng):
    for _ in range(rng.randint(1, 3)):
        at, other = rng.randrange(len(text) + 1), rng.randrange(len(text) + 1)
        text = text[:at] + rng.choice([*JUNK, text[other : other + 9]]) + text[at + rng.choice([0, 0, 1, 4]) :]
    return text


def with_a_value_changed(tree, rng, values):
    node = tree
    while node:
        key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if not isinstance(node[key], dict | list) or rng.random() < 0.15:
            node[key] = rng.choice(values)
            break
        node = node[key]
    return tree


@pytest.mark.parametrize("name", bundled_encounters())
def test_encounters(name):
    rng, text = random.Random(1), bundled_encounters()[name].read_text(encoding="utf-8")
    played = 0
    for _ in range(40 * SCALE):
        changed = (
            mangled(text, rng)
            if rng.random() < 0.4
            else tomli_w.dumps(with_a_value_changed(tomllib.loads(text), rng, VALUES))
        )
        with contextlib.suppress(AffrayError):
            table = Table.start(read_encounter(write(changed)), seed=1)
            table.do("auto *"), table.do("march" if table.state()["exploring"] else "autopilot")
            look_all_over(table)
            played += 1
    assert played >= 4 * SCALE


@pytest.mark.parametrize("name", bundled_encounters())
def test_commands(name):
    rng = random.Random(2)
    for seed in range(SCALE):
        table = Table.start(read_encounter(bundled_encounters()[name]), seed=seed)
        seat, played = LocalSeat(table), 0
        for _ in range(240):
            line = random_line(seat, rng)
            changed = rng.choice(
                [mangled(line, rng), mangled(line, rng), f"odds {line}", f"amend 1 {mangled(line, rng)}"]
            )
            # The clean line follows, so that the fight moves on and the changed lines meet many states.
            for typed in (changed, line):
                seat.complete(typed)
                with contextlib.suppress(AffrayError):
                    table.do(typed.replace("/", ""))
                    played += not typed.startswith(("dice", "undo", "redo", "back", "cancel"))
        assert played >= 25
        look_all_over(table)


def test_dice():
    rng, table, rolled = random.Random(3), Fight(dice="auto").table, 0
    samples = ["3d6+2", "4d6kh3", "5d10>=8", "2d(6-1)-d%", "2d20dl1", "(2d6!+3)/2 fire, 4dF", "6x4d6ro1 adv [x]"]
    for _ in range(1500 * SCALE):
        with contextlib.suppress(AffrayError):
            table.do(f"roll {mangled(rng.choice(samples), rng)}")
            rolled += 1
    assert rolled >= 150 * SCALE


@pytest.mark.parametrize("name", example_saves())
def test_saves(name):
    rng = random.Random(4)
    with Table.resume(example_saves()[name], copy_to="whole.jsonl") as table:
        for line in (
            "undo",
            "seat guest sam *",
            "force amend 3 drop",
            "add new Imp x2 hidden",
            "undo",
            "branch 1",
            "attack",
        ):
            with contextlib.suppress(AffrayError):
                table.do(line)
        lines = table.path.read_text(encoding="utf-8").splitlines()
    opened = 0
    for _ in range(60 * SCALE):
        changed, at = list(lines), rng.choice([0, -1, -2, -3, -4, -5, -6, rng.randrange(len(lines))])
        by_value = json.dumps(with_a_value_changed(json.loads(lines[at]), rng, [*VALUES, None, 1, 2, 99]))
        changed[at] = rng.choice([by_value, by_value, by_value, mangled(lines[at], rng), rng.choice(lines)])
        try:
            table = Table.read(write("\n".join(changed) + "\n", "a.jsonl"))
        except AffrayError as error:
            assert re.match(r"a\.jsonl:", str(error))
            recovered = affray("recover", "a.jsonl", "--save", "recovered/")
            assert recovered.status == 0 or (changed[0] != lines[0] and "a.jsonl" in recovered.err), recovered.err
            continue
        opened += 1
        look_all_over(table)
        for line in ("cancel", "autopilot", "undo", "undo", "redo", "force amend 1 same", "seats"):
            with contextlib.suppress(AffrayError):
                table.do(line)
    assert opened >= 3 * SCALE
