"""The traps in Textual that docs/architecture.md lists. Those that need a real terminal are in test_terminal_*.py."""

import pytest

from tests.support.app import playing
from tests.support.fights import (
    BANDITS,
    KIRA,
    LISTED,
    SKIRMISH,
    Fight,
)


@pytest.mark.parametrize("name", ["[/]", "[prone]", "[@click=app.quit]x[/]", "[b \\\\"])
async def test_markup_in_a_name_is_only_text(name):
    shown = name.replace("\\\\", "\\")
    text = (
        f'title = "{name}"\nnotes = "{name}"\n{LISTED}{KIRA}{BANDITS}[[combatant]]\nname = "{name}"\nnotes = "{name}"'
    )
    async with playing(Fight("", text), (160, 50)) as gm:
        await gm.press("a", "3", "enter", "enter")
        assert f"{shown} defends" in gm.text
        assert f"Kira slashes at {shown}:" in gm.text
        await gm.click(shown, last=True)
        await gm.press("?")
        assert shown in gm.text
        assert gm.app.is_running


async def test_textuals_own_palette_which_writes_files_is_off():
    async with playing(Fight()) as gm:
        # No key reaches Textual's bindings, so its action is the only way to learn whether the palette would open.
        fight_screen = gm.app.screen
        await gm.app.run_action("command_palette")
        assert gm.app.screen is fight_screen
        await gm.press("ctrl+p", *"screenshot")
        assert "No command matches" in gm.text


async def test_a_crowd_and_a_long_log_cost_no_more_widgets_or_log_entries():
    async def cost(fight):
        fetched, log = [], fight.seat.log
        fight.seat.log = lambda start, stop: fetched.extend(range(start, stop)) or log(start, stop)
        async with playing(fight) as gm:
            return len(gm.app.screen.query("*")), len(fetched)

    widgets, _ = await cost(Fight())
    crowd = Fight("next;" * 2000, SKIRMISH.replace("count = 2", "count = 498"))
    crowd_widgets, entries = await cost(crowd)
    assert crowd_widgets == widgets
    assert entries < 24


@pytest.mark.parametrize("keys", [":ctrl+c", ":backspace", ":enter", "ax", "abackspace", "??", "?q"])
async def test_escape_is_never_the_only_way_out(keys):
    async with playing(Fight()) as gm:
        before = gm.text
        await gm.press(keys[0])
        assert gm.text != before
        await gm.press(keys[1:])
        assert gm.text == before
