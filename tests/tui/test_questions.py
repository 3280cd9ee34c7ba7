"""Answering a question: its options, their odds, and typed dice."""

import re

import pytest

from tests.support.app import bundled_fight, playing
from tests.support.fights import (
    BRUTE,
    KIRA,
    LISTED,
    Fight,
    changed,
)


async def test_a_question_shows_each_answer_and_what_it_would_do():
    async with playing(Fight("damage brute 1; attack brute; roll 4")) as gm:
        assert "Brute defends against slash 2" in gm.text
        assert "p Parry  hit  40%  GRIT d8 − 2, then Padded d10  ! may chip" in gm.text
        await gm.press("o")
        assert "GRIT d8 → d10  ! this will knock out Brute" in gm.text


async def test_targets_show_their_odds_and_enter_takes_the_best():
    fight = Fight()
    async with playing(fight) as gm:
        await gm.press("a")
        assert "▸ 1 Bandit 1  hit  75%" in gm.text
        await gm.press("enter", "enter", "1", "enter")
        assert fight.log[-1].startswith("Kira slashes at Bandit 1")


async def test_faces_are_typed_straight_in_and_a_wrong_one_is_kept():
    fight = Fight("attack brute")
    async with playing(fight) as gm:
        await gm.press("7", "enter")
        assert "A d4 has no face `7`" in gm.text
        assert gm.lines[-1].startswith(" : roll 7")
        await gm.press("backspace", "3", "enter", "d", "enter")
        assert "GRIT d4 (3)" in fight.log[2]
        assert fight.log[3].startswith("Brute dodges")


async def test_an_accessory_is_offered_inside_the_question():
    fight = Fight("attack brute; roll 4", LISTED + KIRA + BRUTE + 'accessory = { name = "Boots", kind = "dodge" }')
    async with playing(fight) as gm:
        assert "+ use Boots" in gm.lines[-1]
        await gm.press("+", "d")
        assert fight.question["dice"] == ["d6"]


async def test_a_numbered_target_has_its_own_number_as_its_key():
    fight = Fight("order bandit2 first")
    async with playing(fight) as gm:
        await gm.press("a", "2", "enter", "enter")
        assert fight.question["for"] == "Bandit 2"


async def test_pressing_enter_out_of_habit_never_attacks_someone_who_is_down():
    fight = Fight("damage brute 2", LISTED + KIRA + BRUTE)
    async with playing(fight) as gm:
        await gm.press("a")
        assert "a blow will kill Brute" in gm.text
        await gm.press("enter")
        assert (fight["Brute"]["state"], fight.state["step"]) == ("down", "move")


async def test_an_attack_canceled_by_a_stray_escape_comes_back_with_its_dice():
    fight = Fight("attack brute; roll 4; parry")
    asked = fight.state
    async with playing(fight) as gm:
        await gm.press("4", "escape", "escape")
        assert "U brings it back" in gm.text
        await gm.press("U")
        assert fight.state == asked


async def test_a_turn_key_during_a_question_answers_nothing():
    fight = Fight("attack brute; roll 4")
    async with playing(fight) as gm:
        await gm.press("n")
        assert "The question for Brute comes first" in gm.text
        assert fight.question["for"] == "Brute"


@pytest.mark.parametrize(("moves", "marked"), [([], "▸ t Tank"), (["up"], "▸ p Parry")])
async def test_going_through_a_questions_other_answers_leaves_the_mark_where_it_was(moves, marked):
    brute = changed(BRUTE, 'accessory = { name = "Boots", kind = "dodge" }')
    async with playing(Fight("damage brute 1; attack brute; roll 4", LISTED + KIRA + brute)) as gm:
        await gm.press(*moves)
        assert marked in gm.text
        await gm.press("+")
        assert "▸ d Dodge" in gm.text
        await gm.press("+")
        assert marked in gm.text


async def test_targets_are_in_the_order_of_their_keys_and_each_keeps_one_key_in_every_list():
    lists = []
    async with playing(bundled_fight("old-bridge", "set turn odo"), size=(100, 40)) as gm:
        for keys in (["a"], ["x", "f"], ["x", "-"], ["x", *":kill bandit 2", "enter", *":set turn pip", "enter", "a"]):
            await gm.burst(*keys)
            lists.append(re.findall(r"^ [ ▸] (\d) +(Bandit \d|Voss|Kira|Odo|Pip) ", gm.text, re.MULTILINE))
    assert ["".join(key for key, _ in one) for one in lists] == ["1234579", "78912345", "12345789", "134578"]
    assert len({pair for one in lists for pair in one}) == 8
