"""Moving on the map, scrolling it, and showing it on a small screen."""

import re

import pytest

from tests.support.app import bundled_fight, drag, playing
from tests.support.fights import (
    BRUTE,
    KIRA,
    LISTED,
    Fight,
)


def wide_field(at="a1"):
    ground = "\n".join(["." * 60] * 40)
    return Fight("", f'map = """\n{ground}"""\n{LISTED}{KIRA}at = "{at}"\n{BRUTE}at = "d1"')


async def test_a_move_shows_the_squares_in_reach_by_gait_and_is_picked_by_arrows_or_mouse():
    fight = wide_field()
    async with playing(fight) as gm:
        await gm.press("m", "down", "right")
        assert "2 o • o * * * * * - -" in gm.text
        await gm.press("enter")
        assert fight["Kira"]["at"] == "b2"
        await gm.press("u", "m")
        left, top = gm.find("Kio")
        await gm.pilot.click(offset=(left + 2 * 9, top + 2))
        assert (fight["Kira"]["at"], fight.state["step"]) == ("j3", "prep")


async def test_a_large_map_scrolls_with_the_cursor_and_gives_way_to_the_sheet():
    async with playing(wide_field("ax35")) as gm:
        assert " aw  ay " in gm.text
        assert "· Ki· " in gm.text
        await gm.press("m", *["up"] * 30, "enter")
        assert "  5 ·" in gm.text
        assert "Out of reach" in gm.text
        await gm.press("x", "v")
        assert "Katana" in gm.text


@pytest.mark.parametrize("keys", ["v", "Rv"])
async def test_the_map_takes_the_orders_place_on_a_screen_of_one_column(keys):
    async with playing(bundled_fight("sunken-bell"), (60, 24)) as gm:
        assert "─ Order" in gm.lines[1]
        await gm.press(*keys)
        assert "─ Map" in gm.lines[1]
        await gm.press("v")
        assert "─ Order" in gm.lines[1]


async def test_the_map_can_be_called_up_during_a_defense():
    async with playing(Fight("map 8x6; place kira a1; place brute b1; attack brute; roll 4")) as gm:
        assert "─ Map" not in gm.text
        await gm.press("v")
        assert "─ Map" in gm.text


def crowd():
    rats = '[[combatant]]\nname = "Rat"\ncount = 3\nat = ["b1", "c1", "d1"]\n'
    return Fight("kill rat2", f'map = """\n.....#......\n~~...#......"""\n{LISTED}{KIRA}at = "a1"\n{rats}')


@pytest.mark.parametrize(
    ("size", "tokens"),
    [
        ((80, 24), "Ki R1 r2 R3"),
        ((56, 24), "►Ki  R1 xr2  R3"),
        ((120, 30), "►Ki) [R1] xr2] [R3]"),
        ((170, 45), "► Ki ) [ R1 ] x r2 ] [ R3 ]"),
    ],
)
async def test_squares_grow_with_the_room_and_no_two_tokens_touch(size, tokens):
    async with playing(crowd(), size) as gm:
        if size[0] < 70:
            await gm.press("v")
        assert tokens in gm.text
        assert all(words in gm.text for words in ("█ wall", "~ difficult", "r2 fallen", "Ki Kira", "R Rat"))


async def test_terrain_is_painted_and_tokens_are_placed_in_a_fight_and_undo_stops_at_the_maps_own_changes():
    fight = crowd()
    async with playing(fight) as gm:
        await gm.burst("#", "down", " ", "right", "right", "_", "tab", "down", *["right"] * 4, "enter")
        await gm.burst(drag(gm.find("R3"), (gm.find("R3")[0] + 20, gm.find("R3")[1])))
        assert (gm.app.seat.view().map[1][:4], fight["Kira"]["at"], fight["Rat 3"]["at"]) == ("___.", "e2", "h1")
        await gm.burst(*"uuuu")
        assert (gm.app.seat.view().map[1][:4], fight["Rat 2"]["state"]) == ("~~..", "dead")
        assert "nothing here to undo" in gm.text


async def test_the_paint_key_makes_a_map_and_offers_each_token_in_turn():
    fight = Fight()
    async with playing(fight) as gm:
        await gm.burst("#", "enter", "tab", "enter", "right", "enter", "x", "x")
        assert (fight["Kira"]["at"], fight["Brute"]["at"]) == ("a1", "b1")
        assert re.search("Ki +Br", gm.text)
