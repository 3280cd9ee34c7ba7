"""Pasted text."""

import pytest

from tests.support.app import paste, playing
from tests.support.fights import (
    Fight,
)


@pytest.mark.parametrize("text", ["one\ntwo\nthree", "one\r\ntwo\r\n\r\nthree\r\n", "one\u2028two\rthree"])
@pytest.mark.parametrize(
    ("in_fight", "keys"),
    [(True, ""), (True, ":"), (True, "/"), (True, "R/"), (True, "T3"), (False, "o"), (False, "n")],
)
async def test_no_editor_joins_the_lines_of_a_paste(in_fight, keys, text):
    async with playing(Fight() if in_fight else None) as gm:
        await gm.burst(*keys, paste(text))
        assert "Nothing was pasted: that is 3 lines" in gm.text
        assert "one two" not in gm.text


async def test_a_pasted_line_keeps_its_spaces_and_loses_its_newline():
    fight = Fight()
    async with playing(fight) as gm:
        await gm.burst(*":note", paste(" the rope "), paste("frays\n"), "enter")
        assert fight.log[-1] == "GM's note: the rope frays"


async def test_a_paste_that_has_nowhere_to_go_says_so():
    async with playing(Fight()) as gm:
        await gm.burst("?", paste("next"))
        assert "nowhere to type" in gm.text
    async with playing() as gm:
        await gm.burst("n", paste("x" * 300))
        await gm.wait_for("limit of 200 characters")
