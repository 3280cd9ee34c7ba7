"""The keys that play a turn, undo it and overrule a refusal, and the same actions by mouse."""

from pathlib import Path

import pytest

from tests.support.app import playing
from tests.support.fights import (
    BRUTE,
    KIRA,
    LISTED,
    Fight,
    changed,
)


async def test_next_turn_undo_and_redo_are_one_key_each():
    fight = Fight()
    async with playing(fight) as gm:
        await gm.press("n")
        assert "► Brute" in gm.text
        await gm.press("u")
        assert fight.state["turn"] == "Kira"
        assert "Undone: Brute's turn" in gm.text
        await gm.press("U")
        assert fight.state["turn"] == "Brute"


async def test_a_whole_attack_with_its_defense_and_its_wound_is_five_keys():
    fight = Fight(dice="auto")
    async with playing(fight) as gm:
        await gm.press("a", "3", "s", "o", "w")
        assert (fight.question, fight["Brute"]["grit"]) == (None, "d8")
        assert "Kira slashes at Brute: GRIT d4" in gm.text


async def test_a_bundled_fight_can_be_played_to_its_end_by_keys():
    async with playing() as gm:
        await gm.press("down", "enter", "enter")
        for _ in range(2000):
            view = gm.app.seat.view()
            if view.standing:
                break
            gm.app.screen.press("enter" if view.question else "a" if view.step == "move" else "n")
        await gm.press("down")
        assert "E end the fight" in gm.text
        await gm.press("E", "W", "enter")
        assert "ENDED" in gm.lines[0]
        assert "3 heroes written" in gm.text
        assert Path("party.toml").exists()


async def test_one_key_plays_a_foes_turn_and_one_takes_it_back():
    fight = Fight("auto kira; next", dice="auto")
    async with playing(fight) as gm:
        assert "z autopilot" in gm.text
        await gm.press("z")
        assert fight.state["turn"] == "Bandit 1"
        await gm.press("u")
        assert (fight.state["turn"], fight.state["step"]) == ("Brute", "move")


async def test_one_key_overrules_a_refusal():
    fight = Fight("prep")
    async with playing(fight) as gm:
        await gm.press("a")
        assert "combat step is over. ! overrules" in gm.text
        await gm.press("!")
        assert fight.question["for"] == "Kira"
        await gm.press("x", *":move up", "enter", "ctrl+f")
        assert fight.log[-1] == "Kira moves: up"


async def test_the_selected_combatant_can_act_out_of_turn():
    fight = Fight()
    async with playing(fight) as gm:
        await gm.press("down", "down", "o", *"check wits", "enter")
        assert fight.question["for"] == "Bandit 1"


async def test_a_whole_attack_can_be_played_by_mouse():
    fight = Fight()
    async with playing(fight) as gm:
        await gm.click("Bandit 2")
        assert "─ Bandit 2 ─" in gm.text
        for words in ("a attack", "Brute    foes", "Slash", "Enter lets", "None", "Wound", "n next"):
            await gm.click(words)
        assert (fight["Brute"]["grit"], fight.state["turn"]) == ("d8", "Brute")
        await gm.click("is wounded")
        await gm.click("? help")
        assert "Rule: Wounds" in gm.lines[0]


async def test_a_condition_is_given_by_its_key_and_shows_in_the_order():
    async with playing(Fight()) as gm:
        await gm.press("down", "s", *"prone +1 for 2 rounds", "enter")
        assert "prone 2" in gm.lines[3]
        await gm.press("down")
        assert "prone: +1 to rolls (worse), for 2" in gm.text


async def test_adding_four_bandits_takes_eight_keys_and_attacking_a_foe_on_auto_takes_three():
    fight = Fight(dice="auto")
    async with playing(fight) as gm:
        await gm.press(*"+ban x4", "enter")
        assert len(fight.state["order"]) == 8
        await gm.press("A", "a", "enter", "enter")
        assert (fight.question, fight.state["step"]) == (None, "prep")


@pytest.mark.parametrize("script", ["next; attack kira; roll 3", "brute: attack kira; roll 3; dodge; roll 1"])
async def test_one_key_reveals_a_hidden_attacker(script):
    fight = Fight(script, LISTED + KIRA + changed(BRUTE, "hidden = true"))
    asked = fight.question
    async with playing(fight) as gm:
        assert "V reveal Brute" in gm.text
        await gm.press("V")
        assert "V reveal" not in gm.text
    assert fight["Brute"]["hidden"] is False
    assert fight.question == asked
