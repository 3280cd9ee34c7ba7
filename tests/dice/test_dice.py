"""Dice notation, and the faces of real dice as people type them."""

import json
from fractions import Fraction

import icepool
import pytest

from affray import Table
from tests.support.fights import LISTED, Fight, affray, write

DESTINY = f'rules = "destiny"\n{LISTED}[[combatant]]\nname = "Asha"\nbody = 5\n[[combatant]]\nname = "Ogre"\nbody = 9\n'


@pytest.mark.parametrize(
    ("script", "lines"),
    [
        ("roll 2d6!; 6 2; 6; 3", ["2d6!: (6!+6!+3, 2), total 17"]),
        ("roll 3d10!9>=8; 9 8 1; 8", ["3d10!9>=8: (9!+8, 8, 1 → 3 hits), total 3"]),
        ("roll 4dF+1; + - 0 +", ["4df+1: (3, 1, 2, 3 → 1 + −1 + 0 + 1) + 1, total 2"]),
        ("roll 1d8*2; 5", ["1d8*2: (5) × 2, total 10"]),
        ("roll (2d6+3)/2; 2 4", ["(2d6+3)/2: [(2, 4) + 3] / 2 (rounded down), total 4"]),
        ("roll 1+1d4*3; 2", ["1+1d4*3: 1 + (2) × 3, total 7"]),
        ("roll 1d6ro1; 1; 1", ["1d6ro1: (1 then 1), total 1"]),
        ("roll 1d6r<3; 1; 2; 5", ["1d6r<3: (1 then 2 then 5), total 5"]),
        ("roll 2x2d6 drop lowest; 1 2 6 4", ["2d6dl1: (1, 2 → 2), total 2", "2d6dl1: (6, 4 → 6), total 6"]),
        ("roll 3d6<=12; 6 5 1", ["3d6<=12: (6, 5, 1), total 12, which is <= 12"]),
        ("roll 3d6<=12; 6 5 2", ["3d6<=12: (6, 5, 2), total 13, which is not <= 12"]),
        ("roll 3d6<=2; 6 2 1", ["3d6<=2: (6, 2, 1 → 2 hits), total 2"]),
        ("roll 1d20+5>=15; 10", ["1d20+5>=15: (10) + 5, total 15, which is >= 15"]),
        ("roll 1d20 + -2; 10", ["1d20+-2: (10) − 2, total 8"]),
        ("roll 1d20+5 adv; 3 15", ["1d20+5 adv: (3, 15 → 15) + 5, total 20"]),
        ("roll 1d20 with disadvantage; 3 15", ["1d20 with disadvantage: (3, 15 → 3), total 3"]),
        ("roll 1d20 adv dis; 3", ["1d20 adv dis: (3), total 3"]),
        ("roll 1d8 slashing + 2d6 [fire]; 1 2 3", ["1d8 slashing +2d6 [fire]: (1) + (2, 3), total 6"]),
        ("roll 1d6 and 1d8 cold; 1 2", ["1d6: (1), total 1", "1d8 cold: (2), total 2"]),
        ("roll stealth 1d20 +5; 1", ["stealth 1d20+5: (1) + 5, total 6"]),
        ("roll 5d10>=8; 2 hits", ["5d10>=8: (2 hits, as counted at the table), total 2"]),
    ],
)
def test_a_roll_shows_its_working(script, lines):
    fight = Fight(script, DESTINY)
    assert (fight.question, fight.log[2:]) == (None, [f"Asha rolls {line}" for line in lines])


def test_where_low_is_good_advantage_keeps_the_lower_die():
    assert Fight("roll d8 adv; 3 7").log[-1].endswith("total 3")


@pytest.mark.parametrize(
    ("dice", "saying"),
    [
        ("d1!", "every face"),
        ("d6r<7", "every face"),
        ("1d6/0", "divides by 0"),
        ("2d6+str", "not dice notation"),
        ("(1d6", "not dice notation"),
        ("101x1d6", "1 to 100 rolls"),
        ("100x11d6", "1,000 dice"),
        ("(" * 300 + "d6" + ")" * 300, "200 terms"),
        ("d6" + "*999999" * 3, "total is limited"),
    ],
)
def test_a_roll_that_cannot_be_made_is_refused(dice, saying):
    Fight(dice="auto").refuses(f"roll {dice}", saying)


def test_a_die_explodes_at_most_twenty_times():
    fight = Fight("roll d2!" + "; 2" * 21)
    assert (fight.question, fight.log[-1][-8:]) == (None, "total 42")


@pytest.mark.parametrize(
    ("dice", "expected"),
    [
        ("d4!", icepool.d4.explode(depth=20)),
        ("2d6ro1", 2 @ icepool.d6.reroll([1], depth=1)),
        ("3d4ro<3kh2", icepool.d4.reroll([1, 2], depth=1).highest(3, 2)),
        ("(2d6+3)/2-d4", (2 @ icepool.d6 + 3) // 2 - icepool.d4),
        ("4dF*2", (4 @ (icepool.d3 - 2)) * 2),
    ],
)
def test_the_odds_of_a_roll_agree_with_icepool(dice, expected):
    totals = affray("odds", write(DESTINY), f"roll {dice}", "--json").json["odds"][0]["total"]
    assert {int(total): Fraction(chance) for total, chance in totals.items()} == {
        total: Fraction(ways, expected.denominator()) for total, ways in expected.items()
    }


@pytest.mark.parametrize(
    ("dice", "expected"),
    [
        ("4d6!+d4", 4 @ icepool.d6.explode(depth=9) + icepool.d4),
        ("2d6r<3", 2 @ icepool.d6.reroll([1, 2], depth="inf")),
        ("3d(6-1)!", 3 @ (icepool.d6.explode(depth=9) - 1)),
    ],
)
def test_the_odds_of_many_exploding_dice_come_close_and_state_their_depth(dice, expected):
    row = affray("odds", write(DESTINY), f"roll {dice}", "--json").json["odds"][0]
    assert row["depth"] == 5
    for total, ways in expected.items():
        chance = Fraction(row["total"].get(str(total), 0))
        assert abs(chance - Fraction(ways, expected.denominator())) < 0.001


@pytest.mark.parametrize(
    ("asking", "typed", "shown"),
    [
        ("attack ogre", "08351", "(10, 8, 3, 5, 1)"),
        ("attack ogre", "roll 083 51", "(10, 8, 3, 5, 1)"),
        ("attack ogre", "1089 2 2", "(10, 8, 9, 2, 2)"),
        ("roll 2d6", "34", "(3, 4)"),
        ("roll 2d6", "3 and 4", "(3, 4)"),
        ("attack ogre", "2 hits", "(counted at the table), 2 hits"),
        ("attack ogre", "no hits", "(counted at the table), no hits"),
        ("attack ogre", "roll 9 hits", "(counted at the table), 9 hits"),
    ],
)
def test_faces_are_taken_as_typed_where_they_can_mean_only_one_thing(asking, typed, shown):
    assert shown in Fight(f"{asking}; {typed}", DESTINY).log[2]


@pytest.mark.parametrize(
    ("asking", "typed", "saying"),
    [
        ("roll 2d6", "12", "could be the total"),
        ("roll 3d10", "1010", "give 3 faces"),
        ("roll 2d6", "2 hits", "counts no hits"),
        ("attack ogre", "11 hits", "cannot make 11 hits"),
    ],
)
def test_faces_that_could_mean_something_else_are_refused(asking, typed, saying):
    Fight(asking, DESTINY).refuses(typed, saying)


def test_a_count_of_hits_survives_a_reload_and_an_amend_and_does_not_count_toward_luck():
    fight = Fight("say first; attack ogre; 3 hits; amend 1 say second", DESTINY, save="a.jsonl")
    exported = json.loads(affray("export", "a.jsonl", "--format", "json", "--as", "gm").out)
    assert (Table.read("a.jsonl").state(), fight["Ogre"]["health"]) == (fight.state, 8)
    assert "counted at the table" in exported["log"][-2]["working"]
    assert exported["recap"]["combatants"][0]["luck"] is None
