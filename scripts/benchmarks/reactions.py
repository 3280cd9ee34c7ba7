"""A fight of 30 who each have a reaction and an aura, beside the same fight with neither."""

import statistics
from pathlib import Path

from benchmarks.screen import keys

RUNS = 3
A_TURN = ["m", "\x1b[C", "x", "a", "\r", "\r", "\r", "n", "\r"]
"""A move is begun and canceled, and an attack is made. Enter takes any reaction."""
ROOM = 'rules = "d20"\nmap = """\n' + ("." * 20 + "\n") * 8 + '"""\n'
FIGHTER = """
[[combatant]]
name = "{name}"
side = "{side}"
count = 15
at = {squares}
hp = 60
ac = 12
weapon = {{ name = "Sword", damage = "1d8" }}
"""
SPECIALS = """
[[combatant.special]]
name = "Parry"
when = "would be hit"
do = "condition self parrying +3 ac until start of self"

[[combatant.special]]
name = "Presence"
when = "always"
area = "burst 2"
targets = "allies"
modifiers = "+1 attack"
"""


def fight(path: Path, specials: str) -> Path:
    lines = [
        FIGHTER.format(name=name, side=side, squares=[f"{column}{row}" for column in "cdefghijklmnopq"]) + specials
        for name, side, row in (("Guard", "party", 4), ("Raider", "foes", 5))
    ]
    path.write_text(ROOM + "".join(lines))
    return path


def main() -> None:
    paths = fight(Path("plain.toml"), ""), fight(Path("reacting.toml"), SPECIALS)
    plain: list[float] = []
    reacting: list[float] = []
    for seed in range(RUNS):
        for seconds, path in zip((plain, reacting), paths, strict=True):
            seconds += keys(A_TURN * 12, "run", path, "--seed", seed, "--dice", "auto")[0]
    for name, figure in (("median", statistics.median), ("95th percentile", _high)):
        ratio = figure(reacting) / figure(plain)
        print(f"A key, {name}: {1000 * figure(plain):.1f} ms, and {ratio:.2f}x with the reactions and auras")


def _high(seconds: list[float]) -> float:
    return statistics.quantiles(seconds, n=20)[-1]
