"""The forecast in a fight."""

from affray.base.paths import bundled_encounters
from tests.support.app import playing
from tests.support.fights import (
    Fight,
)


async def test_the_forecast_takes_keys_while_it_runs_and_then_follows_the_fight():
    fight = Fight("", 'rules = "destiny"\n[[combatant]]\nname = "Moss"\nhero = true\n[[combatant]]\nname = "Thug"')
    async with playing(fight, (80, 40)) as gm:
        await gm.press("F")
        await gm.wait_for("if careless")
        assert all(words in gm.text for words in ("Wins for party", "Moss  drops", "Ends in round", "Tactics:"))
        await gm.type(":kill moss")
        await gm.press("enter")
        await gm.wait_for("Forecast  Only one side is up: foes")
        await gm.press("F", "F")
        assert "Forecast" not in gm.text


async def test_a_short_window_gives_up_the_chart_before_what_the_forecast_does_not_know():
    async with playing(Fight("", bundled_encounters()["phantom-train"].read_text(), dice="auto")) as gm:
        await gm.press("F")
        await gm.wait_for("The forecast never used")
        text = " ".join(gm.text.split())
        assert "4 the rest" in text and "Ends in round" not in text
        await gm.press("4", "end")
        assert all(words in " ".join(gm.text.split()) for words in ("Nobody foresees a trap", "Ends in round"))
