"""A campaign on the home screen and in a replay, the keys of a group's roll, and the forecast's reasons."""

from pathlib import Path

from tests.support.app import playing
from tests.support.effects import scene
from tests.support.evening import evening
from tests.support.fights import Fight


def play_two_fights():
    evening("asha: say Open up; kill wolf; then; damage troll 1", save="kept/gate.jsonl").table.close()


async def test_home_lists_a_campaign_and_one_key_replays_it_straight_through():
    play_two_fights()
    async with playing() as gm:
        await gm.wait_for("unfinished today")
        assert ("Campaign: Gate" in gm.lines[2], "won today" in gm.lines[3]) == (True, True)
        await gm.press("r", "+", "+", "+")
        assert "fight 1 of 2" in gm.text
        await gm.wait_for("Troll takes 1 damage")
        await gm.press("{")
        assert "Gate" in gm.lines[0]
        await gm.press("e")
        await gm.wait_for("Written to")
    assert "<title>Gate</title>" in Path("gate-replay.html").read_text("utf-8")


async def test_one_key_resumes_a_campaign_with_what_happened_previously():
    play_two_fights()
    async with playing() as gm:
        await gm.press("enter")
        await gm.wait_for("Previously, in Gate: The party won")
        await gm.press("P", "3")
        assert ("Asha says, “Open up.”" in gm.text, "**" in gm.text) == (True, False)
        await gm.press("x", "ctrl+e")
        await gm.wait_for("Written to")
    assert Path("gate-replay.html").is_file()


async def test_the_gm_sees_who_is_still_out_and_answers_for_one_or_for_all():
    fight = Fight("all: check dex dc 10", scene())
    async with playing(fight) as gm:
        assert "Also asked:  F6 Bram  F7 Wolf 1" in gm.text
        await gm.press("f7")
        assert "Also asked:  F6 Bram  F8 Wolf 2" in gm.text
        await gm.press("&")
        assert fight.question is None


async def test_the_forecast_answers_a_what_if_and_plays_a_typical_loss():
    fight = Fight("damage party 19", scene(ground=""), save="a.jsonl")
    async with playing(fight) as gm:
        await gm.press("F", "3", *"kill foes", "enter")
        await gm.wait_for("After `kill foes`")
        await gm.press("1")
        await gm.wait_for("One typical loss")
    assert fight.state["actions"] == 1
