"""The hints show only the keys that apply now, and a plain fight has no word for what it does not use."""

import re

import pytest

from tests.support.app import bundled_fight, playing
from tests.support.effects import play
from tests.support.fights import Fight
from tests.tui.test_position import LEDGE

UNUSED = re.compile(
    r"\b(doors?|fog|explor\w+|march|unaware|zones?|shoves?|grab|maneuvers?|react\w*|ready|pools?|import\w*|paste)\b",
    re.IGNORECASE,
)


@pytest.mark.parametrize("name", ["old-bridge", "toll-house"])
async def test_a_plain_fight_has_no_word_for_what_it_does_not_use(name):
    async with playing(bundled_fight(name)) as gm:
        for key in ["a", "enter", "enter", "enter", "u", "U", "n", "z", "enter", "z", "enter", "R", "q"]:
            assert not UNUSED.search(gm.text), gm.text
            await gm.press(key)


async def test_the_maneuver_key_is_hinted_once_there_is_a_reason_for_it_and_works_without_one():
    async with playing(play(ground=LEDGE)) as gm:
        assert "j maneuver" in gm.text
    async with playing(play()) as gm:
        assert "j maneuver" not in gm.text
        await gm.press("j")
        assert "Shove" in gm.text
        await gm.burst("x", *":zone c1-c5 Flames: damage target 1", "enter")
        assert "j maneuver" in gm.text


async def test_the_keys_of_a_step_that_is_over_are_not_hinted():
    async with playing(Fight("attack brute; roll 4; parry; roll 1")) as gm:
        assert [hint in gm.text for hint in ("m move", "a attack", "p prep", "n next")] == [False, False, True, True]
        await gm.press("u")
        assert "m move  a attack" in gm.text


@pytest.mark.parametrize(("size", "is_hinted"), [((80, 24), True), ((140, 42), False)])
async def test_the_key_that_swaps_map_and_sheet_is_hinted_only_where_one_is_hidden(size, is_hinted):
    async with playing(play(), size=size) as gm:
        assert ("v map/sheet" in gm.text) == is_hinted
