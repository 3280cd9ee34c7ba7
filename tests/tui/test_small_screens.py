"""What the screen shows when there is not room for everything."""

import re

import pytest

from tests.support.app import bundled_fight, playing
from tests.support.fights import (
    BRUTE,
    KIRA,
    LISTED,
    SKIRMISH,
    Fight,
)


@pytest.mark.parametrize(
    "keys",
    [(), ("a",), (":", "x", "enter"), ("?",), ("/",), (*":map 40x40", "enter", *":place * c3", "enter", "m"), None],
    ids=lambda keys: str(keys)[:8],
)
async def test_every_screen_survives_any_size(keys):
    wide_names = SKIRMISH.replace("Brute", "巨人" * 90).replace("count = 2", "count = 40")
    async with playing(None if keys is None else Fight("", wide_names)) as gm:
        await gm.press(*keys or ())
        before = gm.text
        for size in ((1, 1), (2, 90), (300, 2), (12, 5), (40, 12), (70, 8), (120, 30), (250, 80), (80, 24)):
            await gm.pilot.resize_terminal(*size)
            await gm.pilot.pause()
            assert len(gm.lines) == size[1]
        assert gm.lines[-3:] == before.split("\n")[-3:]
        assert gm.lines[0] in before


@pytest.mark.parametrize(("in_fight", "keys"), [(False, ""), (True, "?")])
async def test_a_row_that_runs_off_the_screen_ends_in_an_ellipsis(in_fight, keys):
    async with playing(Fight() if in_fight else None, (120, 24)) as gm:
        await gm.press(*keys)
        whole = gm.lines[-1].rstrip()
        for width in (len(whole), len(whole) - 1, 30, 7):
            await gm.pilot.resize_terminal(width, 24)
            await gm.pilot.pause(0.05)
            await gm.settle()
            assert gm.lines[-1] == (whole if width == len(whole) else whole[: width - 1] + "…")


async def test_text_that_runs_off_the_bottom_of_its_pane_ends_in_an_ellipsis():
    async with playing(Fight("", f'notes = "{"secret " * 250}"\n{SKIRMISH}'), (160, 50)) as gm:
        assert [line for line in gm.lines if "secret" in line][-1].rstrip().endswith("…")


@pytest.mark.parametrize("keys", [["a"], ["a", "enter"], ["a", "enter", "enter"]])
async def test_odds_are_shown_as_whole_figures_at_every_width(keys):
    async with playing(bundled_fight("skyport", seed=5), (200, 24)) as gm:
        await gm.press("r", "r", *keys)
        figure = r"\b(?:hit|avg|fel)[a-z]* +[<>]?[\d.]+%?"
        everything = {" ".join(one.split()) for one in re.findall(figure, gm.text)}
        assert everything
        for width in range(34, 100, 3):
            await gm.pilot.resize_terminal(width, 24)
            await gm.pilot.pause(0.03)
            await gm.settle()
            question = "\n".join(gm.lines[-9:-2])
            assert {" ".join(one.split()) for one in re.findall(figure, question)} <= everything
            assert not re.search(r"\b(hit|avg?|fe|fel|fells?)\b *…?$", question, re.MULTILINE)


async def test_a_warning_is_shown_whole_on_a_narrow_screen():
    async with playing(Fight("damage brute 2; attack", LISTED + KIRA + BRUTE), (44, 24)) as gm:
        assert "a blow will kill Brute" in gm.text
