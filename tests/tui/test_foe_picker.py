"""The list of foes behind `+`, and keeping a combatant by key."""

import pytest

from tests.support.app import click, playing
from tests.support.fights import Fight, write


@pytest.mark.parametrize(
    ("keys", "added"),
    [
        ("bandit x2", ["Bandit 3", "Bandit 4"]),
        ("2 bandits", ["Bandit 3", "Bandit 4"]),
        ("Ogre grit=d4", ["Ogre"]),
        ("new Toad", ["Toad"]),
        ("toad x2 hidden", ["Gas Toad 1", "Gas Toad 2"]),
        ("3 mudlarks", ["Mudlark 1", "Mudlark 2", "Mudlark 3"]),
        ([*"boss", "down"], ["Old Undertow"]),
        ("wyv", ["Wyvern"]),
    ],
)
async def test_what_is_typed_after_plus_finds_a_kind_that_is_here_or_a_foe_in_a_bestiary(keys, added):
    write('[[combatant]]\nname = "Wyvern"\n', "my foes.toml")
    fight = Fight(dice="auto")
    async with playing(fight) as gm:
        await gm.burst("+", *keys, "enter")
        assert fight.state["order"][4:] == added, gm.text


async def test_the_list_previews_the_marked_foe_and_a_second_click_adds_it():
    fight = Fight(dice="auto")
    async with playing(fight) as gm:
        await gm.burst("+", *"soldier")
        await gm.burst(click(*gm.find("Sedge Adder")))
        assert "Venom: on a hit" in gm.text
        await gm.burst(click(5, gm.find("▸ Sedge Adder")[1]))
        assert fight.state["order"][-1] == "Sedge Adder"


async def test_the_selected_combatant_is_kept_by_two_keys():
    async with playing(Fight()) as gm:
        await gm.burst("down", "*", "enter")
        assert "Brute is kept in your bestiary" in gm.text
    async with playing() as gm:
        assert "My bestiary for grit" in gm.text
