"""Holding, stepping in, reordering and Destiny, and the turns that a condition covers."""

import random

import pytest

from tests.support.fights import LISTED, Fight

NAMES = ("Asha", "Bram", "Cor", "Dun", "Eve")
FIVE = f'rules = "destiny"\n{LISTED}' + "".join(
    f'[[combatant]]\nname = "{name}"\nhero = {str(name < "C").lower()}\nveteran = true\n' for name in NAMES
)


def turns_covered(given, bearer, seed=None):
    """Count the bearer's turns with the condition. With a seed, combatants hold and change places at random."""
    fight, rng, covered = Fight(given, FIVE), random.Random(seed), 0
    while (state := fight.state)["round"] < 9:
        holding = [one["name"] for one in state["combatants"] if one["holding"]]
        chance = 1 if seed is None else rng.random()
        had_it = any(one["name"] == bearer and one["conditions"] for one in state["combatants"])
        if holding and chance < 0.25:
            fight.do(f"stepin {rng.choice(holding)}")
        elif 0.25 < chance < 0.45:
            one, other = rng.sample(NAMES, 2)
            fight.do(f"order {one} {rng.choice(['before', 'after'])} {other}")
        else:
            line = "hold" if 0.45 < chance < 0.65 else "next"
            is_held = bearer in holding or (line == "hold" and state["turn"] == bearer)
            fight.do(line)
            # A hold that lapses still counts as a turn.
            has_lapsed = is_held and not fight[bearer]["holding"]
            covered += had_it and (has_lapsed or (line == "next" and state["turn"] == bearer))
    assert not fight[bearer]["conditions"]
    return covered


@pytest.mark.parametrize("bearer", ["Asha", "Cor", "Eve"])
@pytest.mark.parametrize("lasting", ["for 1 round", "for 3 rounds", "until end of their next turn", "until next round"])
def test_t11_holding_and_reordering_never_change_how_many_turns_a_condition_covers(bearer, lasting):
    given = f"next; next; condition {bearer} dazed {lasting}"
    plain = turns_covered(given, bearer)
    assert [turns_covered(given, bearer, seed) for seed in range(15)] == [plain] * 15


@pytest.mark.parametrize("lasting", ["until end of their next turn", "until end of asha's next turn"])
@pytest.mark.parametrize("later", ["", "next", "next; next; next"])
def test_t11_a_condition_given_during_a_hold_covers_only_the_held_turn(lasting, later):
    given = f"hold; {later}; condition asha dazed {lasting}"
    assert [turns_covered(given, "Asha", seed) for seed in (None, *range(8))] == [1] * 9


def has_it(script):
    return bool(Fight(script, FIVE)["Asha"]["conditions"])


@pytest.mark.parametrize("lasting", ["until end of asha", "until start of bram", "until end of round"])
def test_t11_a_held_turn_keeps_its_conditions_until_it_is_played_or_lapses(lasting):
    held = f"condition asha shaken -2 {lasting}; hold; next; next"
    assert has_it(f"{held}; stepin")
    assert has_it(f"{held}; next")
    assert not has_it(f"{held}; stepin; next; next; next")
    assert not has_it(f"{held}; next; next")


def test_t11_a_turn_that_is_held_into_the_next_round_is_still_covered_once():
    fight = Fight("next; next; next; next; condition eve shaken until end of eve; hold; next; stepin eve", FIVE)
    assert (fight.state["round"], fight.state["turn"], bool(fight["Eve"]["conditions"])) == (2, "Eve", True)
    assert not fight.do("next")["Eve"]["conditions"]


def test_t11_a_condition_that_lasts_to_the_end_of_someone_elses_turn_waits_for_their_held_turn():
    fight = Fight("condition cor exposed until end of asha; hold; stepin asha", FIVE)
    assert fight["Cor"]["conditions"]
    assert not fight.do("next")["Cor"]["conditions"]


def test_t11_ending_the_fight_ends_only_the_conditions_that_have_a_duration():
    fight = Fight("condition asha dazed for 9 rounds; condition asha cursed; end", FIVE)
    assert [one["name"] for one in fight["Asha"]["conditions"]] == ["cursed"]


@pytest.mark.parametrize(
    ("script", "turns"),
    [
        ("kill bram; next; next; destiny bram", "Bram Eve Asha"),
        ("kill bram; destiny bram", "Bram Cor Dun"),
        ("next; next; damage bram 9; next; destiny bram", "Eve Asha Bram"),
        ("damage bram 9; next; heal bram 1; damage bram 9; destiny bram", "Dun Eve Asha"),
        ("damage bram 9; next; damage bram 1; destiny bram", "Dun Eve Asha"),
    ],
)
def test_d12_destiny_gives_back_only_a_turn_that_the_undone_blow_took(script, turns):
    fight = Fight(script, FIVE)
    assert [fight.do("next").state["turn"] for _ in range(3)] == turns.split()


def test_each_can_roll_initiative_again():
    fight = Fight("force initiative kira,brute each; roll 6; roll 1")
    assert [name for name in fight.state["order"] if name in ("Kira", "Brute")] == ["Brute", "Kira"]
