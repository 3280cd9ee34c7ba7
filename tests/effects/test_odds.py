"""The odds of a special are those of the rule that plays it."""

import random
from collections import Counter
from fractions import Fraction

import icepool
import pytest

from affray import Table, read_encounter
from tests.support.effects import CHECKS, WEAPONS, scene, special
from tests.support.fights import affray, write


def odds(text, line):
    return affray("odds", write(text), line, "--json").json["odds"][0]


def test_a_fireball_on_two_has_the_odds_that_icepool_gives():
    blast = special(area="burst 1", range=8, resist="dex dc 12", do="damage target 2d6", else_="damage target half")
    fails = icepool.d20 < 12
    total = icepool.map(
        lambda one, two, roll: sum(roll if failed else roll // 2 for failed in (one, two)), fails, fails, 2 @ icepool.d6
    )
    found = odds(scene(asha=blast), "use trick f1")
    assert {int(amount): Fraction(chance) for amount, chance in found["damage"].items()} == {
        amount: Fraction(ways, total.denominator()) for amount, ways in total.items()
    }
    assert Fraction(found["hit"]) == 1 - Fraction(9, 20) ** 2


def test_the_odds_of_an_attack_count_what_follows_its_hit():
    asha = 'weapon = { name = "Fang", damage = "1" }\n' + special(when="hit", resist="con dc 11", do="damage target 4")
    found = odds(scene(asha=asha, ground=""), "attack ogre")
    assert found["damage"] == {"0": "9/20", "1": "11/40", "5": "11/40"}


@pytest.mark.parametrize("rules", CHECKS)
@pytest.mark.parametrize("test", ["resist", "weapon"])
def test_the_odds_of_a_special_agree_with_playing_it_many_times(rules, test):
    keys = {test: (CHECKS if test == "resist" else WEAPONS)[rules]}
    text = scene(
        asha=special(targets="wolf*", do="condition target marked", **keys), wolf="auto = true", rules=rules, ground=""
    )
    encounter, rng, hits, tries = read_encounter(write(text)), random.Random(1), Counter(), 400
    table = Table.start(encounter)
    said = table.do("odds use trick")
    chance = Fraction(
        affray("odds", "fight.toml", "use trick", "--json").json.get("overall", odds(text, "use trick"))["hit"]
    )
    for _ in range(tries):
        table = Table.start(encounter, seed=rng.getrandbits(50))
        table.do("use trick")
        hits[any(held["name"] == "marked" for one in table.state()["combatants"] for held in one["conditions"])] += 1
    assert 0 < chance < 1, said
    assert abs(hits[True] / tries - chance) < 4 * (chance * (1 - chance) / tries) ** 0.5


def test_a_troll_that_regenerates_and_a_drake_that_breathes_are_no_walkovers():
    def party_wins(ogre):
        text = scene(
            asha=ARMED, ogre=f"ac = 5\n{CLAW}{ogre}", wolf="side = 'party'\nhidden = true\narrives = 999", ground=""
        )
        return (
            affray("simulate", write(text), "--fights", 100, "--seed", 1, "--jobs", 1, "--json")
            .json["wins"]
            .get("party", 0)
        )

    assert party_wins("") > 95
    assert party_wins(special(when="turn start", do="heal self 9")) < 50
    assert party_wins(special(area="cone 3", recharge=4, do="damage target 6d6")) < 50


ARMED = 'weapon = { name = "Axe", bonus = 5, damage = "1d8" }\n'
CLAW = 'weapon = { name = "Claw", damage = "1d4" }\n'
