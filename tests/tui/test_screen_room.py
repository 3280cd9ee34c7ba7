"""What the screen shows when room is short, and what it leaves out on purpose."""

import re

import pytest

from affray.base.paths import bundled_encounters
from tests.support.app import SharedPlayerSeat, click, playing
from tests.support.fights import BRUTE, KIRA, LISTED, SKIRMISH, Fight, affray


def bundled(name, script="", **options):
    return Fight("", bundled_encounters()[name].read_text(encoding="utf-8"), dice="auto", **options).do(script)


def order_rows(user):
    return "\n".join(line.partition("│")[0] for line in user.lines if "│" in line)


@pytest.mark.parametrize(("in_fight", "keys"), [(False, ""), (False, "n"), (True, "?")])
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


async def test_a_long_command_line_shows_an_ellipsis_at_each_end_that_is_out_of_view():
    async with playing(Fight()) as gm:
        await gm.burst(*":note ", *"x" * 200, *["left"] * 50)
        assert (gm.lines[-1][:5], gm.lines[-1][-2:]) == (" : …x", "x…")


@pytest.mark.parametrize("keys", [["a"], ["a", "enter"], ["a", "enter", "enter"]])
async def test_odds_are_shown_as_whole_figures_at_every_width(keys):
    async with playing(bundled("skyport", seed=5), (200, 24)) as gm:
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


@pytest.mark.parametrize(("crowd", "shown"), [("", "poisoned 3"), ("add hound x9", "pois")])
async def test_one_condition_does_not_hide_another_in_the_order(crowd, shown):
    fight = bundled("phantom-train", f"{crowd}; condition osei surprised; condition osei poisoned for 3 rounds")
    async with playing(fight.do("order osei first")) as gm:
        for _ in range(20):
            if "surp" not in order_rows(gm):
                await gm.press("down")
        assert "surp" in order_rows(gm)
        assert shown in order_rows(gm)


async def test_unspent_points_stay_on_a_short_sheet():
    fight = bundled("phantom-train", "force levelup osei; condition osei surprised; condition osei poisoned")
    async with playing(fight) as gm:
        await gm.click("Osei ")
        assert "2 ability, 2 skill" in gm.text


@pytest.mark.parametrize("keys", ["v", "Rv"])
async def test_the_map_takes_the_orders_place_on_a_screen_of_one_column(keys):
    async with playing(bundled("sunken-bell"), (60, 24)) as gm:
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


@pytest.mark.parametrize("script", ["", "next", "next; next"])
async def test_help_shows_a_player_their_own_sheet_whoever_has_the_turn(script):
    fight = Fight(script, LISTED + KIRA + BRUTE + KIRA.replace("Kira", "Pip"))
    async with playing(SharedPlayerSeat(fight.table)) as player:
        await player.press("?", "s")
        assert player.lines[0].startswith("─ Kira ")


@pytest.mark.parametrize(
    ("encounter", "name"), [("phantom-train", "Conductor"), ("skyport", "Corrigan"), ("old-bridge", "Voss")]
)
async def test_no_health_is_shown_for_the_dead(encounter, name):
    fight = bundled(encounter, save="a.jsonl")
    sheet = next(one.sheet for one in fight.seat.view().combatants if one.name == name)
    health, before = f"{sheet.health}/{sheet.max_health}", fight[name]
    fight.do(f"kill {name}")
    assert fight[name] | {"state": "up", "conditions": before["conditions"]} == before
    for flags in ((), ("--as", "spectator")):
        line = next(
            line for line in affray("show", "a.jsonl", *flags).out.splitlines() if re.match(f"[ >] +{name}", line)
        )
        assert not re.search(r"\d/\d|hurt", line)
    async with playing(fight) as gm:
        row = next(y for y, line in enumerate(gm.lines) if re.match(f" [ ►] {name} ", line))
        await gm.burst(click(4, row))
        assert re.search(rf"{name} +[a-z…]+ +dead", order_rows(gm))
        assert f"─ {name} ─" in gm.lines[1]
        assert health not in "\n".join(line.partition("│")[2] for line in gm.lines)
