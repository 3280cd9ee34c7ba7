"""Two wordings of an effect give one forecast."""

import json

import pytest

from affray import read_encounter
from affray.forecast.simulation import Scenario, simulate
from tests.support.fights import LISTED, Fight, write

ARMED = 'ac = 12\nweapon = { name = "Sword", bonus = 4, damage = "1d8" }'


def encounter(lines, keys):
    special = f'[[combatant.special]]\nname = "Trick"\ndo = {json.dumps(lines)}\n{keys}' if lines else ""
    return f"""rules = "d20"
{LISTED}
[[combatant]]
name = "Ann"
hero = true
hp = 30
{ARMED}
{special}
[[combatant]]
name = "Bo"
hero = true
hp = 30
{ARMED}
[[combatant]]
name = "Orc"
count = 3
hp = 15
{ARMED}
"""


def forecast(lines, keys=""):
    *_, tally = simulate(Scenario.of_encounter(read_encounter(write(encounter(lines, keys)))), 1, range(12))
    return tally


@pytest.mark.parametrize("cost", [1, 29])
def test_a_special_that_hurts_its_user_is_used_only_if_that_pays(cost):
    wordings = ("damage self {}", "damage Ann {}", "force damage ann {}", "damage {} to self", "DAMAGE an* {}")
    first, *others = [forecast(["damage target 12", one.format(cost)], "uses = 3") for one in wordings]
    assert others == [first] * len(others)
    fight = Fight("autopilot", encounter(["damage target 12", f"damage Ann {cost}"], "uses = 3"), dice="auto")
    assert fight["Ann"]["hp"] == (29 if cost == 1 else 30)


def test_a_special_that_would_fell_an_ally_is_not_used():
    assert forecast(["damage target 12", "damage Bo 30"], "uses = 3") == forecast(None)


@pytest.mark.parametrize(
    ("keys", "wordings"),
    [
        ("", ["damage target 3d6", "damage 3d6 to target", "force damage target 3d6"]),
        ("uses = 2", ["heal self 20", "heal Ann 20", "heal 20 to ann"]),
        ("uses = 2", ["heal target 20", "force heal 20 to target"]),
        ("uses = 2", ["condition target stunned for 3 rounds", "status target stunned for 3 rounds"]),
        ('uses = 1\nstep = "free"', ["condition self keen +5 attack", "status Ann keen +5 attack"]),
        ('uses = 1\nstep = "free"', ["temp self 10", "temp Ann 10"]),
        ("uses = 1", ["out target", "force flee target"]),
        ("uses = 1", ["damage enemies 9", "damage orcs 9", "damage foes 9", "damage orc* 9"]),
        ("uses = 1", ["add new Wolf hp=20", "force ADD new Wolf hp=20"]),
    ],
)
def test_each_wording_is_used_and_gives_the_same_fights(keys, wordings):
    first, *others = [forecast([one], keys) for one in wordings]
    assert others == [first] * len(others)
    assert first.used == {(0, "Trick")}
