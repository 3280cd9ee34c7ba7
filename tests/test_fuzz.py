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
from affray.encounter.notation import read_notation
from affray.encounter.values import Wrong
from affray.local_seat import LocalSeat
from affray.paths import bundled_encounters, example_saves
from affray.replay.export import markdown, story
from affray.views.model import Lens
from affray.views.viewer import Viewer
from support import write
from test_properties import random_line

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


def look_all_over(table):
    seat = LocalSeat(table)
    seat.advice([one.answer for one in seat.view().question.options[:3]] if seat.view().question else [])
    seat.reel().timeline(Lens())
    markdown(story(Viewer.named(seat.history, "spectator")))
    markdown(story(seat.viewer))
    json.dumps(table.state())


@pytest.mark.parametrize("name", bundled_encounters())
def test_encounters(name):
    rng, text = random.Random(1), bundled_encounters()[name].read_text(encoding="utf-8")
    for _ in range(40 * SCALE):
        changed = (
            mangled(text, rng)
            if rng.random() < 0.4
            else tomli_w.dumps(with_a_value_changed(tomllib.loads(text), rng, VALUES))
        )
        with contextlib.suppress(AffrayError):
            table = Table.start(read_encounter(write(changed)), seed=1)
            table.do("auto *"), table.do("autopilot")
            look_all_over(table)


@pytest.mark.parametrize("name", bundled_encounters())
def test_commands(name):
    rng = random.Random(2)
    for seed in range(SCALE):
        table = Table.start(read_encounter(bundled_encounters()[name]), seed=seed)
        seat = LocalSeat(table)
        for _ in range(300):
            line = random_line(seat, rng)
            line = rng.choice(
                [line, mangled(line, rng), mangled(line, rng), f"odds {line}", f"amend 1 {mangled(line, rng)}"]
            )
            seat.complete(line)
            with contextlib.suppress(AffrayError):
                table.do(line.replace("/", ""))
        look_all_over(table)


def test_dice():
    rng = random.Random(3)
    for _ in range(3000 * SCALE):
        with contextlib.suppress(Wrong):
            notation = read_notation(mangled(rng.choice(["3d6+2", "4d6kh3", "5d10>=8", "2d(6-1)-d%", "2d20dl1"]), rng))
            faces = [rng.randint(1, sides) for sides in notation.dice]
            assert notation.read(faces)[0] == notation.seen(faces)[0] + notation.constant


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
    for _ in range(60 * SCALE):
        changed, at = list(lines), rng.choice([0, -1, -2, -3, -4, -5, -6, rng.randrange(len(lines))])
        by_value = json.dumps(with_a_value_changed(json.loads(lines[at]), rng, [*VALUES, None, 1, 2, 99]))
        changed[at] = rng.choice([by_value, by_value, by_value, mangled(lines[at], rng), rng.choice(lines)])
        try:
            table = Table.read(write("\n".join(changed) + "\n", "a.jsonl"))
        except AffrayError as error:
            assert re.match(r"a\.jsonl:", str(error))
            continue
        look_all_over(table)
        for line in ("cancel", "autopilot", "undo", "undo", "redo", "force amend 1 same", "seats"):
            with contextlib.suppress(AffrayError):
                table.do(line)
