"""Input that comes faster than the screen is painted."""

import pytest
from textual import events

from affray_tui.app.application import TableChanged
from tests.support.app import SharedGmSeat, click, playing, wheel
from tests.support.fights import (
    Fight,
)

NOTES = "; ".join(f"note line {number}." for number in range(40))


@pytest.mark.parametrize(
    ("script", "inputs"),
    [
        ("next; next", lambda: ["u", "pagedown"]),
        ("next; next", lambda: ["u", "u", wheel(5, 14, 1)]),
        (NOTES, lambda: ["pageup", "pageup", "pageup", "pagedown"]),
        (NOTES, lambda: ["pageup", click(9, 12), "?"]),
        (NOTES, lambda: ["R", "end", "left", "pageup", "pageup"]),
        (NOTES, lambda: ["?", "end", "up", "up"]),
        (NOTES, lambda: ["?", "home", "down"]),
        (NOTES, lambda: ["C", "end", "pageup"]),
        ("", lambda: ["a", click(9, 21)]),
        ("", lambda: ["a", "down", "?", "s"]),
        ("", lambda: ["/", *"hold", click(5, 1)]),
        ("next; undo; note other", lambda: ["B", "1"]),
        ("map 40x40; place * c3", lambda: ["shift+left", "shift+left", "shift+right"]),
        ("", lambda: ["T", "3", *"ana", "enter", click(9, 21)]),
    ],
)
async def test_a_burst_ends_on_the_same_screen_as_the_same_input_given_slowly(script, inputs):
    async with playing(Fight(script)) as slow:
        for one in inputs():
            await slow.burst(one)
        expected = slow.text
    async with playing(Fight(script)) as fast:
        await fast.burst(*inputs())
        assert fast.text == expected


async def test_keys_that_are_waiting_are_not_held_up_by_odds():
    fight, asked = Fight(NOTES), []
    advice = fight.seat.advice
    fight.seat.advice = lambda answers: asked.extend(answers) or advice(answers)
    async with playing(fight) as gm:
        await gm.burst("a", "pageup", wheel(5, 12, -1), "down", "x")
        assert asked == []
        await gm.burst("a")
        assert len(asked) == 3


async def test_a_click_aimed_at_the_screen_before_someone_elses_move_answers_nothing():
    fight = Fight()
    async with playing(SharedGmSeat(fight.table)) as gm:
        aimed_at = gm.find("a attack")
        await gm.burst([events.Callback(lambda: fight.do("attack brute; roll 4")), TableChanged()], click(*aimed_at))
        assert "look again" in gm.text
        assert "Brute defends" in gm.text
