"""Each rule set's own actions are on keys, and the screen says which keys."""

import pytest

from affray import Refused
from affray.base.paths import bundled_encounters
from affray.history.records import Player
from affray.seats.player import PlayerSeat
from tests.support.app import playing
from tests.support.fights import (
    BRUTE,
    KIRA,
    LISTED,
    Fight,
    changed,
)

BS = f"""rules = "bs"\n{LISTED}
[[combatant]]
name = "Orc"
hp = 20
strength = 10
feats = ["Leap", "Roar"]
[[combatant]]
name = "Mara"
hero = true
hp = 20
strength = 10
fate = 2
"""


DESTINY = f'rules = "destiny"\n{LISTED}[[combatant]]\nname = "Asha"\nbody = 3\ngrace = 2\n[[combatant]]\nname = "Og"\n'


@pytest.mark.parametrize("name", bundled_encounters())
async def test_every_key_of_every_rule_set_leads_through_its_questions(name):
    fight = Fight("", bundled_encounters()[name].read_text(encoding="utf-8"), dice="auto")
    async with playing(fight) as gm:
        for _ in fight.state["order"]:
            for shortcut in fight.seat.view().shortcuts:
                if shortcut.offered and not shortcut.prompts:
                    gm.app.screen.press(shortcut.key)
                    while question := fight.seat.view().question:
                        assert not {option.key for option in question.options} & set("uUqr?:+")
                        gm.app.screen.redraw()
                        number = fight.seat.view().number
                        gm.app.screen.press("enter")
                        assert fight.seat.view().number > number, f"{question.suggested} was suggested, then refused"
            await gm.press("?", "s", "?")
        assert fight.state["round"] > 1


async def test_destiny_is_one_key_that_shows_only_when_it_can_be_spent():
    fight = Fight("", bundled_encounters()["skyport"].read_text(encoding="utf-8"))
    async with playing(fight) as gm:
        assert "s Destiny" not in gm.text
        await gm.press(*":corr: attack quill", "enter", *"9 9 9 9", "enter", "n")
        assert "Quill could spend Destiny" in gm.text
        assert "d Quill's Destiny" in gm.text
        assert fight.question is None
        await gm.press("d")
        assert (fight["Quill"]["state"], fight["Quill"]["destiny"]) == ("up", 1)


async def test_a_second_weapon_is_swapped_in():
    fight = Fight("", LISTED + changed(KIRA, 'anything = "spear"') + BRUTE)
    async with playing(fight) as gm:
        assert "w swap" in gm.text
        await gm.press("w")
    assert fight["Kira"]["weapon"]["name"] == "Spear"


async def test_a_weapon_is_aimed_at_in_a_duel():
    fight = Fight("", LISTED + KIRA + BRUTE)
    async with playing(fight) as gm:
        assert "k aim at weapon" in gm.text
        await gm.press("k", "s", "1", "enter", "6", "enter")
    assert fight["Brute"]["weapon"]["blunt"] == 1


async def test_fate_is_spent_on_a_defense_while_its_dice_are_asked_for():
    fight = Fight("attack mara; roll 3 4", BS)
    async with playing(fight) as gm:
        assert "e Mara's Fate" in gm.text
        await gm.press("e", *"3 4", "enter")
    assert (fight.question, fight["Mara"]["fate"]) == ({"for": "Mara", "dice": ["d6"]}, 1)


async def test_when_the_app_rolls_fate_is_spent_before_the_attack_and_the_key_asks_whose():
    fight = Fight("set orc fate 1", BS, dice="auto")
    async with playing(fight) as gm:
        await gm.press("e", "9")
    assert (fight["Mara"]["overcharge"], fight["Orc"]["overcharge"]) == (1, 0)


def test_a_player_spends_their_own_fate_on_a_defense():
    fight = Fight("set orc fate 1; attack mara; roll 3 4", BS)
    seat = PlayerSeat(fight.table, Player("sam", (1,)))
    (key,) = (one for one in seat.view().shortcuts if one.in_a_question)
    with pytest.raises(Refused, match="only for whoever is asked"):
        seat.play("fate orc")
    seat.play(key.line)
    assert (fight.question["for"], fight["Mara"]["fate"], fight["Orc"]["fate"]) == ("Mara", 1, 1)


@pytest.mark.parametrize(("keys", "dc"), [("3", 3), ("t", 10), ("++3", 13)])
async def test_any_dc_is_picked(keys, dc):
    fight = Fight("", BS, dice="auto")
    async with playing(fight) as gm:
        await gm.press("c", "s", *keys)
    assert any(f"against DC {dc}," in line for line in fight.log)


async def test_a_feats_action_is_picked():
    fight = Fight("", BS)
    async with playing(fight) as gm:
        assert "y feat" in gm.text
        await gm.press("y", "2")
    assert fight.log[-1] == "Orc performs a feat, roar"


async def test_stats_are_summed():
    fight = Fight("", DESTINY)
    async with playing(fight) as gm:
        await gm.press("c")
        assert "+ add stats together" in gm.text
        await gm.press("+")
        await gm.click("Body + Grace")
        await gm.press("1")
    assert fight.question == {"for": "Asha", "dice": ["d10"] * 5}


async def test_a_duel_that_asks_nothing_still_shows_its_odds():
    fight = Fight("", BS, dice="auto")
    odds = fight.table.do("odds attack mara").removeprefix("Orc: ")
    async with playing(fight) as gm:
        assert odds[:4] == "hit "
        assert f"attack: {odds}" in gm.text
    assert PlayerSeat(fight.table, Player("sam", (0,))).advice(["attack"]).odds == {}


def test_all_of_a_multi_weapons_types_have_the_odds_that_any_lands():
    """With bare hands, nothing wears between the exchanges, so the two are independent."""
    flail = 'weapon = { name = "Flail", blunt = 0, pierce = 0, multi = true }'
    fight = Fight("attack", LISTED + changed(KIRA, flail) + changed(BRUTE, 'weapon = "hands"'))
    odds = fight.seat.advice(["all", "blunt", "pierce"]).odds
    either, blunt, pierce = (int(said.split()[1].rstrip("%")) / 100 for said in odds.values())
    assert either == pytest.approx(1 - (1 - blunt) * (1 - pierce), abs=0.015)
    assert 0 < blunt < either < 1
