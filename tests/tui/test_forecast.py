"""The forecast in a fight."""

from tests.support.app import playing
from tests.support.fights import (
    Fight,
)


async def test_the_forecast_takes_keys_while_it_runs_and_then_follows_the_fight():
    fight = Fight("", 'rules = "destiny"\n[[combatant]]\nname = "Moss"\nhero = true\n[[combatant]]\nname = "Thug"')
    async with playing(fight) as gm:
        await gm.press("F")
        await gm.wait_for("─ 1,000 fights")
        assert all(words in gm.text for words in ("Wins for party", "Moss  drops", "Ends in round", "Tactics:"))
        await gm.type(":kill moss")
        await gm.press("enter")
        await gm.wait_for("Forecast  Only one side is up: foes")
        await gm.press("F", "F")
        assert "Forecast" not in gm.text
