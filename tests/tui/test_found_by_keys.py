"""What a GM or a player needs in a fight is on a key, and the screen says which."""

import os
import signal
from pathlib import Path

import pytest

from affray import Refused, Table
from affray.history.records import Player
from affray.seats.player import PlayerSeat
from tests.support.app import playing
from tests.support.fights import BRUTE, KIRA, LISTED, SKIRMISH, Fight, affray, changed, is_running
from tests.support.hosts import Sitting, serve, until
from tests.support.terminal import Terminal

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
        await gm.press("e", "2")
    assert (fight["Mara"]["overcharge"], fight["Orc"]["overcharge"]) == (1, 0)


def test_a_player_spends_their_own_fate_on_a_defense():
    fight = Fight("set orc fate 1; attack mara; roll 3 4", BS)
    seat = PlayerSeat(fight.table, Player("sam", (1,)))
    (key,) = (one for one in seat.view().shortcuts if one.in_a_question)
    with pytest.raises(Refused, match="only for whoever is asked"):
        seat.do("fate orc")
    seat.do(key.line)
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


@pytest.mark.parametrize("script", ["next; attack kira; roll 3", "brute: attack kira; roll 3; dodge; roll 1"])
async def test_one_key_reveals_a_hidden_attacker(script):
    fight = Fight(script, LISTED + KIRA + changed(BRUTE, "hidden = true"))
    asked = fight.question
    async with playing(fight) as gm:
        assert "V reveal Brute" in gm.text
        await gm.press("V")
        assert "V reveal" not in gm.text
    assert (fight["Brute"]["hidden"], fight.question) == (False, asked)


async def test_a_duel_that_asks_nothing_still_shows_its_odds():
    fight = Fight("", BS, dice="auto")
    odds = fight.table.do("odds attack mara").removeprefix("Orc: ")
    async with playing(fight) as gm:
        assert (odds[:4], f"attack: {odds}" in gm.text) == ("hit ", True)
    assert PlayerSeat(fight.table, Player("sam", (0,))).advice(["attack"]).odds == {}


def test_all_of_a_multi_weapons_types_have_the_odds_that_any_lands():
    """With bare hands, nothing wears between the exchanges, so the two are independent."""
    flail = 'weapon = { name = "Flail", blunt = 0, pierce = 0, multi = true }'
    fight = Fight("attack", LISTED + changed(KIRA, flail) + changed(BRUTE, 'weapon = "hands"'))
    odds = fight.seat.advice(["all", "blunt", "pierce"]).odds
    either, blunt, pierce = (int(said.split()[1].rstrip("%")) / 100 for said in odds.values())
    assert either == pytest.approx(1 - (1 - blunt) * (1 - pierce), abs=0.015)
    assert 0 < blunt < either < 1


@pytest.mark.parametrize("keys", [("R",), ("enter", "R")])
async def test_the_home_screen_recovers_a_damaged_save(keys):
    save = Path(os.environ["AFFRAY_SAVES"], "fight.jsonl")
    Fight("move; next; kill bandit1", save=save).table.close()
    save.write_bytes(save.read_bytes().replace(b'"command":"move"', b"?"))
    async with playing() as gm:
        assert "R recovers it now" in gm.text
        await gm.press(*keys)
        assert "line 3" in gm.text
        await gm.press("enter")
        assert ("Brute's turn" in gm.text, "Bandit 1 is killed" in gm.text) == (True, True)


@pytest.mark.usefixtures("tables")
def test_the_gms_screen_starts_a_killed_host_again_and_the_players_come_back():
    pid = serve(SKIRMISH)
    with Sitting() as setup:
        setup.do("seat guest sam kira")
    with Terminal("join") as gm, Sitting("sam") as sam:
        gm.wait_for("Kira's turn")
        os.kill(pid, signal.SIGKILL)
        gm.wait_for("Enter starts it again")
        assert sam.seat.stopped_host_save() is None
        until(lambda: not is_running(pid))
        gm.send("\r")
        until(lambda: gm.read(0.02) is not None and "no host" not in gm.text and not sam.seat.trouble())
        gm.send("n")
        gm.wait_for("Brute's turn")
        assert sam.view.turn == "Brute"


@pytest.mark.usefixtures("tables")
def test_quitting_after_the_host_was_killed_says_how_to_host_again():
    pid = serve(SKIRMISH)
    with Terminal("join", size=(200, 24)) as gm:
        gm.wait_for("Kira's turn")
        os.kill(pid, signal.SIGKILL)
        gm.wait_for("The host has stopped")
        gm.send("q")
        gm.wait_for_exit()
        assert gm.received.decode().splitlines()[-1].endswith(f"affray serve {Path('a.jsonl').resolve()}")
    assert "if you are the GM" in affray("join").err


@pytest.mark.usefixtures("tables")
def test_a_stopped_host_freezes_no_screen_and_plays_the_waiting_command_once():
    pid = serve(SKIRMISH)
    with Terminal("join") as patient, Terminal("join") as hasty:
        for terminal in (patient, hasty):
            terminal.wait_for("Kira's turn")
        os.kill(pid, signal.SIGSTOP)
        try:
            patient.send("n")
            patient.wait_for("Waiting for the host")
            patient.send("nR:")
            patient.wait_for(" : ")
            hasty.send("R\x11")
            assert hasty.wait_for_exit() == 0
            assert b"not answering" in hasty.received
        finally:
            os.kill(pid, signal.SIGCONT)
        patient.wait_for("Brute's turn")
        until(lambda: patient.read(0.02) is not None and "Waiting for the host" not in patient.text)
    assert Table.read("a.jsonl").state()["actions"] == 1


@pytest.mark.usefixtures("tables")
def test_the_gm_is_told_when_a_players_command_finds_the_save_changed():
    serve(SKIRMISH)
    with Sitting() as gm, gm.do("seat guest sam kira") and Sitting("sam") as sam:
        Path("a.jsonl").write_text("something else")
        assert sam.seat.send("next", sam.view.number) == ""
        until(lambda: gm.view and "a-recovered.jsonl" in gm.seat.notice())
        assert (sam.view.notice, Table.read("a-recovered.jsonl").state()["turn"]) == ("", "Brute")
