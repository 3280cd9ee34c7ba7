"""Input past a limit is refused by that limit's name, by a process that may use 1 GiB at most."""

import subprocess
from pathlib import Path

import pytest

from affray.history.tree import History
from tests.support.fights import AFFRAY, KIRA, SKIRMISH, Fight, write

resource = pytest.importorskip("resource")
MIB = 2**20


def capped(*arguments, stdin=b""):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (1024 * MIB, 1024 * MIB))

    done = subprocess.run(
        [*AFFRAY, *map(str, arguments)], input=stdin, capture_output=True, preexec_fn=cap, timeout=120
    )
    assert done.returncode == 1, done.stderr
    return done.stderr.decode()


FILES = {
    "size": ("#" * MIB + KIRA, "1 MiB"),
    "combatants": (KIRA + "count = 1000000000000", "500 or less"),
    "many tables": ("".join(f'[[combatant]]\nname = "a{n}x"\ncount = 500\n' for n in range(5000)), "500 combatants"),
    "map": (f'map = "{"." * 900_000}"\n{KIRA}', "100 × 100"),
    "name": (f'[[combatant]]\nname = "{"n" * 900_000}"', "200 characters"),
    "dice": ('rules = "bs"\n[[combatant]]\nname = "A"\nweapon = { damage = "999999999d6" }', "1,000 dice"),
    "sides": ('rules = "bs"\n[[combatant]]\nname = "A"\nweapon = { damage = "1d999999999" }', "1,000 sides"),
    "nested lists": ("a = " + "[" * 900_000, "nested too deeply"),
    "nested tables": ("a = " + "{a=" * 300_000, "nested too deeply"),
    "dotted keys": ("a" + ".a" * 400_000 + " = 1", "nested too deeply"),
    "digits": ("a = " + "9" * 900_000, "too many digits"),
    "open quotes": ("“" * 300_000, "fight.toml:1"),
    "open long strings": ('a = """\\' * 100_000, "fight.toml:1"),
    "a loop": (f'include = "fight.toml"\n{KIRA}', "includes itself"),
    "an endless include": (f'include = "/dev/zero"\n{KIRA}', "no file"),
}


@pytest.mark.parametrize("kind", FILES)
def test_an_encounter_past_a_limit(kind):
    content, saying = FILES[kind]
    assert saying in capped("check", write(content))


def test_includes_that_are_too_deep_or_together_too_large():
    for depth in range(30):
        write(f'include = ["{depth + 1}.toml", "{depth + 1}.toml"]', f"{depth}.toml")
    assert "8 deep" in capped("check", "0.toml")
    write("#" * (MIB - 10) + "\n", "big.toml")
    assert "1 MiB" in capped("check", write(f'include = "big.toml"\n{KIRA}'))
    assert "1 MiB" in capped("check", "/dev/zero")


@pytest.mark.parametrize(
    ("line", "saying"),
    [
        ("say " + "x" * 10 * MIB, "4,000 characters"),
        ("roll 1001d6", "1,000 dice"),
        ("roll 1d1001", "1,000 sides"),
        ("add bandit x999999999", "500"),
        ("map 9999x9999", "100"),
        ("rename kira " + "n" * 201, "200 characters"),
        ("set kira weapon " + "{a=" * 1000, "line 1"),
        ("\n" * 65 * MIB, "64 MiB"),
    ],
    ids=lambda value: value[:20].strip() or "blank",
)
def test_a_command_past_a_limit(line, saying):
    assert saying in capped("run", write(SKIRMISH), "--script", "-", stdin=line.encode())


def test_a_save_that_is_too_large_too_deep_or_all_line_ends():
    Fight(save="a.jsonl").table.close()
    start = Path("a.jsonl").read_bytes()
    assert "a.jsonl:3: this line is damaged" in capped(
        "show", write(start + b'{"record":' + b"[" * MIB + b"\n", "a.jsonl")
    )
    assert "a.jsonl:3: this line is damaged" in capped("show", write(start + b"x\n" * 40 * MIB, "a.jsonl"))
    with Path("a.jsonl").open("r+b") as save:
        save.truncate(2**33)
    assert "256 MiB" in capped("show", "a.jsonl")


def test_a_save_grows_in_proportion_to_the_conditions_on_one_combatant():
    fight, sizes = Fight(save="a.jsonl"), []
    for hundred in range(2):
        fight.do(";".join(f"condition kira c{hundred}x{n}z +1 for 9 rounds" for n in range(100)) + "; hold; stepin")
        sizes.append(fight.table.path.stat().st_size)
    assert len(fight["Kira"]["conditions"]) == 200
    assert sizes[1] < 2.1 * sizes[0]


def test_listing_branches_looks_at_each_action_a_few_times_at_most(monkeypatch):
    fight = Fight("say on; say off; undo;" * 300 + "undo;" * 300)
    looks, is_current = [], History.is_current
    monkeypatch.setattr(History, "is_current", lambda *given: looks.append(1) or is_current(*given))
    assert len(fight.table.do("branches").splitlines()) == 300
    assert len(looks) < 3000
