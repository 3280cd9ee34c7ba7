"""Conditions (T9), and the `roll` command."""

import pytest

from tests.support.fights import KIRA, LISTED, Fight


def held(fight, name="Brute"):
    return [condition["name"] for condition in fight[name]["conditions"]]


def turns_until_it_ends(fight):
    for turns in range(20):
        if not held(fight):
            return turns
        fight.do("next")
    return None


@pytest.mark.parametrize(
    ("script", "turns"),
    [
        ("condition brute prone", None),
        ("condition brute prone for 1 round", 4),
        ("next; next; condition brute prone for 2 rounds", 8),
        ("condition brute prone until start of brute", 1),
        ("condition brute prone until the end of Brute's turn", 2),
        ("condition brute prone until end of their turn", 2),
        ("condition brute prone until kira", 4),
        ("next; condition brute prone until end of round", 3),
        ("condition brute prone until next turn", 1),
        ("condition brute prone until end of kira", 1),
        ("condition brute prone until end of kira's next turn", 5),
        ("condition brute prone until start of bandit 1; kill bandit1", 2),
        ("condition brute prone until end of bandit 1; out bandit1", 2),
        ("condition brute prone until start of bandit 1; remove bandit1", 2),
        ("condition brute prone until end of bandit 2; remove bandit2", 3),
        ("condition brute prone for 1 round; remove kira", 3),
        ("condition brute prone until start of bandit2; order bandit2 first", 1),
        ("condition brute prone for 1 round; set round 9", 4),
    ],
)
def test_t9_a_condition_ends_on_time_even_if_that_turn_is_skipped(script, turns):
    assert turns_until_it_ends(Fight(script)) == turns


def test_t9_it_comes_back_on_undo():
    fight = Fight("condition brute on fire until start of brute; next")
    assert (held(fight), held(fight.do("undo"))) == ([], ["on fire"])


def test_t9_one_of_the_same_name_is_replaced_and_clear_ends_one_or_all():
    fight = Fight("condition brute,kira prone +1; status brute Prone +2; condition brute slow; condition brute wet")
    assert held(fight) == ["Prone", "slow", "wet"]
    assert held(fight.do("clear brute pro")) == ["slow", "wet"]
    assert (held(fight.do("clear brute")), held(fight, "Kira")) == ([], ["prone"])


def test_t9_a_modifier_bears_on_the_rolls_that_it_names_and_shows_in_the_working():
    fight = Fight(
        "condition kira blessed -1 attack +2 to checks; attack brute; roll 4; dodge; roll 1; check wits; roll 3"
    )
    assert "GRIT d4 (4) − 2 Katana − 1 blessed = 1" in fight.log[-3]
    assert fight.log[-1].endswith("WITS d6 (3) + 2 blessed = 5, failure")


def test_t9_a_general_modifier_leaves_armor_alone():
    fight = Fight("condition brute dazed +1; attack brute; roll 4; tank; roll 3; roll 3")
    assert ("dazed" in fight.log[-2], "+ 1 dazed" in fight.log[-1]) == (False, True)


def test_t9_a_file_can_give_them():
    fight = Fight("", LISTED + KIRA + 'conditions = ["winded +1 for 2 rounds", "famous"]')
    assert (held(fight.do("next"), "Kira"), held(fight.do("next"), "Kira")) == (["winded", "famous"], ["famous"])


@pytest.mark.parametrize(
    ("line", "saying"),
    [
        ("condition brute", "Name the condition"),
        ("condition brute +2", "needs a name"),
        ("condition brute slow +1 dodeg", "did you mean `dodge`?"),
        ("condition brute slow for 0 rounds", "1 round or more"),
        ("condition brute slow for 2 turns", "duration"),
        ("condition brute slow for 2 rounds +1", "duration"),
        ("condition brute slow until end of nobody", "Nobody here"),
        ("condition brute slow for ages", "duration"),
        ("condition brute slow untill end of kira", "duration"),
        ("condition brute blessed+1d4", "modifier"),
        ("clear brute", "no condition"),
    ],
)
def test_t9_a_wrong_condition_is_refused(line, saying):
    Fight().refuses(line, saying)


@pytest.mark.parametrize(
    ("dice", "faces", "told"),
    [
        ("3d6+2", "4 2 6", "(4, 2, 6) + 2, total 14"),
        ("4d6kh3", "1 5 3 6", "(1, 5, 3, 6 → 6 + 5 + 3), total 14"),
        ("2d20kl1", "17 4", "(17, 4 → 4), total 4"),
        ("4d6dl1", "1 5 3 6", "total 14"),
        ("d6-1", "1", "(1) − 1, total 0"),
        ("5d10>=8", "8 7 0 1 9", "(8, 7, 10, 1, 9 → 3 hits), total 3"),
        ("2d(6-1)", "6 4", "(6, 4 → 5 + 3), total 8"),
        ("D8 − 2D4 + 1", "2 4 3", "(2) − (4, 3) + 1, total −4"),
        ("2d6 + 3 fire damage", "1 2", "2d6+3 fire damage: (1, 2) + 3, total 6"),
        ("d%", "100", "total 100"),
    ],
)
def test_a_free_roll_reads_the_usual_notation_and_uses_no_step(dice, faces, told):
    fight = Fight(f"roll {dice}; roll {faces}")
    assert (fight.log[-1].endswith(told), fight.state["step"]) == (True, "move")


@pytest.mark.parametrize(
    ("dice", "saying"),
    [
        ("1001d6", "1,000 dice"),
        ("600d6+600d6", "1,000 dice"),
        ("d1001", "1,000 sides"),
        ("999999999d999999999", "1,000 sides"),
        ("0d6", "at least one die"),
        ("2d6kh3", "keep from 1 to 2"),
        ("3d", "not dice notation"),
        ("d6 2", "side by side"),
        ("4", "No dice are being asked for"),
    ],
)
def test_a_wrong_or_huge_roll_is_refused(dice, saying):
    Fight().refuses(f"roll {dice}", saying)


def test_the_largest_roll_is_one_short_line():
    line = Fight("roll 1000d1000", dice="auto").log[-1]
    assert (450_000 < int(line.split()[-1]) < 550_000, len(line) < 250) == (True, True)
