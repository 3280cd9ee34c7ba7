"""The evening by keys: the next fight, camp, a new hero, the recap, and the home screen's part."""

from pathlib import Path

import pytest

from tests.support.app import SharedGmSeat, SharedPlayerSeat, playing
from tests.support.evening import GAMES, evening, gate, items
from tests.support.fights import KIRA, write


@pytest.mark.parametrize("rules", GAMES)
async def test_the_next_fight_is_three_keys_with_a_rest_and_what_is_left_is_shown_first(rules):
    fight = evening("damage asha 1; kill wolf", rules)
    async with playing(fight) as gm:
        assert "N next fight" in gm.text
        await gm.burst("N", "enter")
        assert "Left behind: Wolf's 7 gold and Wolf's collar" in gm.text
        await gm.burst("2")
        assert ("Hall" in gm.lines[0], "Wolf is killed" in gm.text) == (True, False)
        # A rest in `bs` restores only mana.
        assert fight["Asha"]["hurt"] == ("hurt" if rules == "bs" else "unhurt")
        await gm.burst("N")
        await gm.click("Go back to the last fight")
        assert "Gate" in gm.lines[0]


async def test_in_camp_keys_act_for_the_selected_hero():
    fight = evening("kill wolf; dice auto")
    async with playing(fight) as gm:
        await gm.burst("K", "G", "2", "G", "1", "2", "down", "t", "2", "$", *"rope", "enter")
        assert ("CAMP" in gm.lines[0], "keys act for Bram" in gm.text, "a attack" in gm.text) == (True, True, False)
        assert items(fight, "Bram") == ["key", "20 gold", "collar", "rope"]


async def test_a_player_spends_points_talks_and_offers_a_hero_whom_the_gm_accepts():
    fight = evening("camp; dice auto", "bs")
    async with playing(SharedPlayerSeat(fight.table)) as player:
        await player.burst("b")
        assert "kept buys less" in player.text
        await player.burst("1", "'", *"Hi", "enter", "M", *"Vex")
        assert "! a rainbow point that is kept" in player.text
        await player.burst("enter")
        assert ("yet to answer about Vex" in player.text, "Asha says: Hi" in fight.log) == (True, True)
        assert fight["Asha"]["rainbow"] < fight["Bram"]["rainbow"]
    async with playing(SharedGmSeat(fight.table)) as gm:
        assert "M shows a new hero from sam: Vex" in gm.text
        await gm.burst("M", "enter", "M", *"Cato", "enter")
        assert fight.state["order"] == ["Asha", "Bram", "Vex", "Cato"]


async def test_the_recap_is_copied_and_saved_and_the_players_version_comes_first():
    async with playing(evening("add Spy hidden body=1; kill wolf")) as gm:
        await gm.burst("P", "2")
        players = gm.app.clipboard
        assert ("Foes: 1 dead." in players, Path("gate-recap.md").read_text()) == (True, players)
        await gm.burst("3", "1")
        assert "1 dead and 1 still up" in gm.app.clipboard


async def test_home_keeps_parties_and_bestiaries_apart_and_asks_who_rolls_first(monkeypatch):
    monkeypatch.setenv("AFFRAY_CONFIG", str(write('dice = "typed"', "config/config.toml")))
    write(gate().replace('initiative = "listed"', "").replace("destiny", "grit").replace("health = 9", ""))
    write(KIRA, "us.toml")
    write('[[combatant]]\nname = "Imp"', "beasts.toml")
    async with playing(size=(100, 40)) as gm:
        assert (
            gm.find("Gate")[1] < gm.find("Parties and bestiaries")[1] < gm.find("beasts")[1] < gm.find("party, grit")[1]
        )
        assert ("2 fights, grit" in gm.text, "later, destiny" in gm.text) == (True, True)
        await gm.burst("enter")
        assert ("▸ 3 The table" in gm.text, Path("kept").exists()) == (True, False)
        await gm.burst("enter")
        assert ("Initiative" in gm.lines[0], gm.app.seat.view().dice) == (True, "typed")
        await gm.burst("K")
        assert "CAMP" in gm.lines[0]


async def test_home_opens_camp_for_a_fights_party_and_the_fight_is_still_to_come():
    write(gate())
    async with playing() as gm:
        await gm.burst("c", "enter")
        assert ("Camp before Gate" in gm.lines[0], "Wolf" in gm.text) == (True, False)
        await gm.burst("N", "enter", "enter")
        assert [one.name for one in gm.app.seat.view().combatants] == ["Asha", "Bram", "Wolf"]
