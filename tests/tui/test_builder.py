"""The builder screen."""

import tomllib
from pathlib import Path

from tests.support.app import playing
from tests.support.fights import (
    affray,
    write,
)


async def test_the_builder_makes_a_legal_hero_from_a_name_and_keeps_budgets_live():
    async with playing() as gm:
        await gm.press("n", "enter", *"Zed", "down", "8")
        assert "d8 stats        2 of 1     ! 1 over" in gm.text
        await gm.press("4", "enter", "down", "enter", *"Rat", "down", "3", "enter", "ctrl+r", "up", "up", "enter")
        assert gm.lines[0].startswith(" fight")
        assert len(gm.app.seat.view().combatants) == 5
    assert affray("check", "fight.toml").err == ""


async def test_the_builder_asks_before_it_overwrites_a_file_or_loses_characters():
    write("precious")
    async with playing() as gm:
        await gm.press("n", "ctrl+r", "ctrl+c")
        assert "not saved" in gm.text
        await gm.press("up", "up", "enter")
        assert "exists" in gm.text
        assert Path("fight.toml").read_text() == "precious"
        await gm.press("ctrl+f", "ctrl+c")
        assert "Start a fight" in gm.text
    assert affray("check", "fight.toml").status == 0


async def test_the_builder_forecasts_once_there_is_a_hero_and_a_foe():
    async with playing() as gm:
        await gm.press("n", "ctrl+r", "down", "ctrl+r")
        await gm.wait_for("Wins for party")


async def test_a_number_can_be_typed_whole():
    async with playing() as gm:
        await gm.press("n", "down", "down", "left", "left", "up", "up", "enter", *"Zed", "down", "down")
        await gm.press(*"18", "down", *"-1", "down", *"23", "down", "9")
        assert "9 is not a choice" in gm.text
        await gm.press("enter", "up", "up", "enter")
    written = tomllib.loads(Path("fight.toml").read_text())["combatant"][0]
    assert (written["ac"], written["str"], written["dex"]) == (18, -1, 3)
