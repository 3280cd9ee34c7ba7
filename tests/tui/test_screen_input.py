"""Input that comes faster than the screen is painted, and pasted text."""

import pytest
from textual import events

from affray_tui.app.application import TableChanged
from tests.support.app import SharedGmSeat, click, paste, playing, wheel
from tests.support.fights import BRUTE, KIRA, LISTED, Fight, changed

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


@pytest.mark.parametrize("text", ["one\ntwo\nthree", "one\r\ntwo\r\n\r\nthree\r\n", "one\u2028two\rthree"])
@pytest.mark.parametrize(
    ("in_fight", "keys"),
    [(True, ""), (True, ":"), (True, "/"), (True, "R/"), (True, "T3"), (False, "o"), (False, ["n", "enter"])],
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
        await gm.burst("n", "enter", paste("x" * 300))
        assert "limited to 200 characters" in gm.text


@pytest.mark.parametrize(("moves", "marked"), [([], "▸ t Tank"), (["up"], "▸ p Parry")])
async def test_going_through_a_questions_other_answers_leaves_the_mark_where_it_was(moves, marked):
    brute = changed(BRUTE, 'accessory = { name = "Boots", kind = "dodge" }')
    async with playing(Fight("damage brute 1; attack brute; roll 4", LISTED + KIRA + brute)) as gm:
        await gm.press(*moves)
        assert marked in gm.text
        await gm.press("+")
        assert "▸ d Dodge" in gm.text
        await gm.press("+")
        assert marked in gm.text
