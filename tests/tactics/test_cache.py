"""The cache of trials changes no result."""

import pytest
from msgspec.structs import replace

from affray import read_encounter
from affray.base.paths import bundled_encounters
from affray.forecast.simulation import Scenario, simulate
from affray.rules.d20.attack import D20Attack
from affray.ruleset import squares
from affray.tactics import situation
from affray.tactics.pilot import Autopilot
from tests.support.fights import LISTED, Fight, write

SWORD = 'hp = 9\nac = 16\nweapon = { name = "Sword", damage = "1d6" }'
TWO_ON_ONE = f"""rules = "d20"
map = "......\\n......"
{LISTED}
[[combatant]]
name = "Guard"
hero = true
count = 2
at = ["a1", "a2"]
{SWORD}
[[combatant]]
name = "Ogre"
at = "f1"
attacks = 2
{SWORD.replace("9", "20")}
"""


def forecast(path, numbers):
    *_, tally = simulate(Scenario.of_encounter(read_encounter(path)), 1, numbers)
    return tally


def has_an_ally_beside(attacker, target):
    allies = (one for one in attacker.play.everyone() if one is not attacker and one.is_ally_of(attacker))
    return any(one.state == "up" and squares.squares_apart(one, target) == 1 for one in allies)


def let_allies_flank(monkeypatch):
    roll = D20Attack.roll

    def flanking(self, attacker, targets, way):
        is_flanking = has_an_ally_beside(attacker, targets[0])
        return roll(self, attacker, targets, replace(way, edges=("advantage",)) if is_flanking else way)

    monkeypatch.setattr(D20Attack, "roll", flanking)


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch):
    monkeypatch.setattr(situation, "_results", {})


@pytest.mark.parametrize("name", ["sunken-bell", "thresher-barn", "phantom-train", "salt-crypt"])
def test_fights_go_the_same_after_others_as_when_each_turn_starts_afresh(name, monkeypatch):
    let_allies_flank(monkeypatch)
    path, take_turn = bundled_encounters()[name], Autopilot.take_turn
    forecast(path, range(10, 16))
    remembering = forecast(path, range(2))
    monkeypatch.setattr(Autopilot, "take_turn", lambda pilot: situation._results.clear() or take_turn(pilot))
    assert forecast(path, range(2)) == remembering


def test_a_rule_that_reads_positions_counts_in_a_forecast_as_it_does_with_no_cache(monkeypatch):
    path = write(TWO_ON_ONE)
    plain = forecast(path, range(150))
    let_allies_flank(monkeypatch)
    assert forecast(path, range(150)).wins["party"] > plain.wins["party"] + 15
    remembering = forecast(path, range(1))
    monkeypatch.setattr(situation, "_MOST_RESULTS", 0)
    situation._results.clear()
    assert forecast(path, range(1)) == remembering


def test_a_deed_that_needs_an_ally_beside_the_target_is_made_only_when_one_is(monkeypatch):
    def require(_, actor, target, way):
        actor.play.require(has_an_ally_beside(actor, target), "Nobody helps")

    monkeypatch.setattr(D20Attack, "require", require)
    for helper, attacks in (("a2", False), ("e2", True)):
        fight = Fight("autopilot", TWO_ON_ONE.replace('"a1", "a2"', f'"e1", "{helper}"'), dice="auto")
        assert any("Guard 1 attacks" in line for line in fight.log) == attacks
