"""One blow with several types of damage."""

import pytest

from tests.support.effects import play, scene, special
from tests.support.fights import affray, write


def strike(script, damage="1d8+1 slashing + 1d6 fire", **parts):
    return play(script, ground="", asha=f'weapon = {{ name = "Brand", damage = "{damage}" }}', **parts)


@pytest.mark.parametrize("damage", ["1d8+1 slashing + 1d6 fire", "1D8 + 1 Slashing damage plus 1d6 Fire damage"])
def test_the_dice_are_asked_for_at_once_and_each_type_meets_its_own_resistance(damage):
    assert strike("attack ogre; roll 15; roll 5 4", damage, ogre='resistant = ["fire"]')["Ogre"]["hp"] == 12
    assert strike("attack ogre; roll 20", damage).question["dice"] == ["d8", "d8", "d6", "d6"]


def test_it_is_one_blow_to_the_dying():
    assert strike("damage bram 19; attack bram; roll 15; roll 5 4")["Bram"]["failures"] == 0
    assert strike("damage bram 20; attack bram; roll 15; roll 5 4")["Bram"]["failures"] == 1


@pytest.mark.parametrize(("keys", "left"), [({}, 15), ({"kinds": ["fire"]}, 12), ({"kinds": ["cold"]}, 10)])
def test_a_reaction_halves_the_whole_blow_or_only_its_own_type(keys, left):
    skin = special(when="would be hurt", do="halve", offer="always", **keys)
    assert strike("attack ogre; roll 15; roll 5 4", ogre=skin)["Ogre"]["hp"] == left


def test_fire_stops_a_return_even_if_the_blade_was_enough():
    troll = special(when="falls", stopped_by=["fire"], do="revive self")
    assert strike("damage ogre 19; attack ogre; roll 15; roll 5 4", ogre=troll)["Ogre"]["state"] == "dead"


def test_the_odds_count_both():
    weapon = 'weapon = { name = "Brand", bonus = 50, damage = "2 slashing + 1d2 fire" }'
    (row,) = affray(
        "odds", write(scene(ground="", asha=weapon, ogre='vulnerable = "fire"')), "attack ogre", "--json"
    ).json["odds"]
    assert row["damage"] == {"0": "1/20", "4": "9/20", "6": "37/80", "8": "1/40", "10": "1/80"}
