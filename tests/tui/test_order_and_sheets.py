"""What the turn order and the sheets show, and what they leave out."""

import re

import pytest

from tests.support.app import bundled_fight, click, playing
from tests.support.fights import (
    Fight,
    affray,
)


def order_rows(user):
    return "\n".join(line.partition("│")[0] for line in user.lines if "│" in line)


async def test_a_crowded_order_leaves_out_those_who_are_dead_or_have_fled():
    async with playing(Fight("add bandit x8; out bandit* fled; add brute")) as gm:
        assert "10 gone" in gm.text
        assert "Brute 2" in gm.lines[4]


@pytest.mark.parametrize(("crowd", "shown"), [("", "poisoned 3"), ("add hound x9", "pois")])
async def test_one_condition_does_not_hide_another_in_the_order(crowd, shown):
    fight = bundled_fight("phantom-train", f"{crowd}; condition osei surprised; condition osei poisoned for 3 rounds")
    async with playing(fight.do("order osei first")) as gm:
        for _ in range(20):
            if "surp" not in order_rows(gm):
                await gm.press("down")
        assert "surp" in order_rows(gm)
        assert shown in order_rows(gm)


async def test_unspent_points_stay_on_a_short_sheet():
    fight = bundled_fight("phantom-train", "force levelup osei; condition osei surprised; condition osei poisoned")
    async with playing(fight) as gm:
        await gm.click("Osei ")
        assert "2 ability, 2 skill" in gm.text


@pytest.mark.parametrize(
    ("encounter", "name"), [("phantom-train", "Conductor"), ("skyport", "Corrigan"), ("old-bridge", "Voss")]
)
async def test_no_health_is_shown_for_the_dead(encounter, name):
    fight = bundled_fight(encounter, save="a.jsonl")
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
        assert re.search(rf"{name} +([a-z…]+ +)?dead", order_rows(gm))
        assert f"─ {name} ─" in gm.lines[1]
        assert health not in "\n".join(line.partition("│")[2] for line in gm.lines)
