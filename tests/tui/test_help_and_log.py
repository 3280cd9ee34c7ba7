"""The help screen, and scrolling the log."""

import pytest

from affray_tui.app.application import TableChanged
from tests.support.app import SharedGmSeat, SharedPlayerSeat, playing
from tests.support.fights import (
    BRUTE,
    KIRA,
    LISTED,
    Fight,
)


async def test_help_explains_the_rule_behind_a_log_line_and_lists_keys_and_commands():
    async with playing(Fight("attack brute; roll 4; parry; roll 1; next"), (100, 90)) as gm:
        await gm.press("?")
        assert "Rule: Parry" in gm.lines[0]
        assert all(words in gm.text for words in ("Invented", "Undo a whole action", "damage NAMES AMOUNT"))
        await gm.press("?", "tab", "up", "up", "?")
        assert "Rule: Attacks" in gm.lines[0]
        assert "Kira slashes at Brute" in gm.lines[1]


@pytest.mark.parametrize("script", ["", "next", "next; next"])
async def test_help_shows_a_player_their_own_sheet_whoever_has_the_turn(script):
    fight = Fight(script, LISTED + KIRA + BRUTE + KIRA.replace("Kira", "Pip"))
    async with playing(SharedPlayerSeat(fight.table)) as player:
        await player.press("?", "s")
        assert player.lines[0].startswith("─ Kira ")


async def test_help_keeps_up_with_a_move_that_someone_else_makes():
    fight = Fight("attack brute; roll 4")
    async with playing(SharedGmSeat(fight.table)) as gm:
        await gm.press("?")
        assert "Brute defends" in gm.lines[1]
        fight.do("undo")
        await gm.burst([TableChanged()])
        assert "Brute defends" not in gm.text
        await gm.burst("left", "right")
        assert "Kira's turn" in gm.lines[1]


async def test_the_log_scrolls_to_its_start_and_follows_the_fight_again():
    async with playing(Fight("; ".join(f"note line {n}." for n in range(40)))) as gm:
        assert "line 39." in gm.text
        await gm.press(*["pageup"] * 8)
        assert "── Round 1 ──" in gm.text
        assert "line 39." not in gm.text
        await gm.press("n")
        assert "line 39." in gm.text
