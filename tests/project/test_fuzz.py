"""The parsers that we wrote, on mangled input: each reads it or refuses it in words, and never faults.

The table's messages are in test_hosting.py. `AFFRAY_FUZZ=50` tries fifty times as much.
"""

import contextlib
import json
import os
import random
import re
import tomllib
from pathlib import Path
from unittest import mock

import pytest
import tomli_w

from affray import AffrayError, Table, read_encounter
from affray.base.paths import bundled_encounters, example_saves
from affray.frontend.config import read_config
from affray.hosting.public_keys import read_public_key
from affray.seats.local import LocalSeat
from tests.importers.test_monsters import FORMATS, INITIATIVE, PAGE
from tests.importers.test_watabou import DUNGEON
from tests.importers.test_wording import CASTING, SPELLS, with_abilities
from tests.support.fights import Fight, affray, write
from tests.support.hosts import new_key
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


@pytest.fixture
def command():
    """The command, in which a fault is raised rather than reported."""
    with mock.patch("affray.cli.report_crash", side_effect=AssertionError("a fault")):
        yield affray


def changed_source(source, rng):
    if isinstance(source, str):
        return mangled(source, rng)
    text = json.dumps(source)
    changed = json.dumps(with_a_value_changed(json.loads(text), rng, [*VALUES, None, 1e300]))
    return rng.choice([changed, changed, mangled(text, rng)])


IMPORTED = FORMATS | {"page": PAGE, "dungeon": DUNGEON, "initiative": INITIATIVE, "spells": SPELLS}


@pytest.mark.parametrize("name", IMPORTED)
def test_whatever_is_imported_can_be_played(name, command):
    rng, imported = random.Random(5), 0
    caster = [write(json.dumps(with_abilities(traits={"Spellcasting": CASTING})), "caster.json")] * (name == "spells")
    for _ in range(20 * SCALE):
        result = command("import", *caster, write(changed_source(IMPORTED[name], rng), "in.txt"))
        assert result.out or (result.status, bool(result.err)) == (1, True)
        if result.out:
            visitor = '[[combatant]]\nname = "Visitor"\nside = "guests"\n'
            Table.start(read_encounter(write(result.out + visitor)), seed=1).state()
            imported += 1
    assert imported >= 2 * SCALE


def test_a_large_bestiary(command):
    rng, taken = random.Random(6), 0
    foe = '[[combatant]]\nname = "Imp no{0}"\nhp = {0}\nnotes = """\n[[combatant]]\n"""\n# {1}\n'
    padding = "".join(foe.format(number, "x" * 20_000) for number in range(3, 60))
    fight = write('rules = "d20"\n[[combatant]]\nname = "Imp no2"\nfrom = "foes.toml"\n')
    for _ in range(10 * SCALE):
        start = mangled('rules = "d20"\n' + foe.format(1, "") + foe.format(2, ""), rng)
        write(start + padding, "foes.toml")
        result = command("check", fight)
        assert result.status == 0 or ".toml" in result.err
        taken += result.status == 0
    assert taken >= SCALE


def test_the_config(monkeypatch):
    rng, text = (
        random.Random(7),
        'theme = "light"\nbell = false\ndice = "typed"\n[keys]\nnext = "ctrl+n"\nundo = "f2"\n',
    )
    monkeypatch.setenv("AFFRAY_CONFIG", "config.toml")
    for _ in range(100 * SCALE):
        by_value = tomli_w.dumps(with_a_value_changed(tomllib.loads(text), rng, VALUES))
        write(rng.choice([by_value, mangled(text, rng)]), "config.toml")
        assert read_config(lambda _: None).theme in ("dark", "light", "terminal")


def test_public_keys():
    rng, text = random.Random(8), Path(new_key("sam")).read_text(encoding="utf-8")
    for _ in range(20 * SCALE):
        with contextlib.suppress(AffrayError):
            assert "\n" not in str(read_public_key(mangled(text, rng)))
