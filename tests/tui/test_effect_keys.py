"""Specials, damage, conditions and reminders by keys, at 80 by 24."""

import pytest

from tests.support.app import playing
from tests.support.effects import FIREBALL, conditions, event, health, play, special


async def test_a_fireball_on_three_foes_is_three_keys_and_shows_who_is_caught_first():
    fight = play(asha=FIREBALL + "uses = 2\n", dice="auto")
    async with playing(fight) as gm:
        await gm.press("S")
        assert all(words in gm.text for words in ("Fireball", "hit", "avg", "2 of 2 left"))
        await gm.press("1")
        assert all(words in gm.text for words in ("catches Wolf 1, Wolf 2 and Ogre", "% W1", "% Og"))
        assert health(fight) == [20] * 5
        await gm.press("enter")
        assert [points < 20 for points in health(fight)] == [False, False, True, True, True]


async def test_the_arrows_and_the_mouse_aim_and_an_ally_is_marked():
    fight = play(asha=FIREBALL, dice="auto")
    async with playing(fight) as gm:
        await gm.press("S", "1", "left", "left")
        assert ("! ally: Bram" in gm.text, "! Br" in gm.text) == (True, True)
        await gm.click("Og")
        assert ("catches Ogre" in gm.text, health(fight)) == (True, [20] * 5)
        await gm.click("% Og")
        assert [points < 20 for points in health(fight)] == [False] * 4 + [True]


async def test_with_no_map_a_fireball_on_three_foes_is_six_keys():
    fight = play(asha=FIREBALL, ground="", dice="auto")
    async with playing(fight) as gm:
        await gm.press("S", "1", "1", "2", "3", "enter")
        assert [points < 20 for points in health(fight)] == [False, False, True, True, True]


async def test_one_damage_is_four_keys_and_a_dot_repeats_it():
    fight = play()
    async with playing(fight) as gm:
        await gm.press("-", "3", "1", "enter", ".", "u", ".", ".")
        assert health(fight) == [20, 20, 20, 20, 17]
        await gm.press("=", "enter", "2", "enter")
        assert health(fight) == [20, 20, 20, 20, 19]


async def test_several_targets_can_be_marked_and_the_list_can_be_left():
    fight = play()
    async with playing(fight) as gm:
        before = gm.text
        await gm.press("-", "x")
        assert gm.text == before
        await gm.press("-", "down", "space", "1", "2", "2", "3")
        assert "3 marked" in gm.text
        await gm.press("enter", "2", "enter")
        assert health(fight) == [20, 18, 18, 20, 18]


@pytest.mark.parametrize("rules", ["destiny", "d20"])
async def test_poison_for_three_rounds_on_whoever_was_hit_is_seven_keys_and_then_none(rules):
    fight = play(f"force attack ogre; roll {9 if rules == 'destiny' else 15}; dice auto", rules=rules)
    async with playing(fight) as gm:
        await gm.press("s")
        assert "poisoned  burning" in gm.text
        await gm.press("p", "o", "tab", "3", "r", "enter")
        assert conditions(fight, "Ogre") == ["poisoned"]
        await gm.burst(*"n" * 20)
        assert (sum("Ogre's condition acts" in line for line in fight.log), conditions(fight, "Ogre")) == (3, [])


async def test_the_gm_sees_what_is_coming_and_a_reminder_cannot_scroll_by():
    top = event("round 4", "The bridge falls", do="say Crash") + event("round 1", do="remind Mind the [b]torch")
    async with playing(play(top=top, ogre=special("Roar", recharge=5, do="say Roar"), dice="auto")) as gm:
        assert "Coming: round 4: The bridge falls" in gm.text
        await gm.burst(*"n" * 9, "S")
        assert ("! Mind the [b]torch" in gm.text, "recharge 5+" in gm.text) == (True, True)
        await gm.press("x", "X")
        assert "torch" not in gm.text
