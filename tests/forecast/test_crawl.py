"""A forecast of a dungeon."""

import pytest

from tests.support.dungeons import random_dungeon, table, text_of, three_rooms
from tests.support.effects import CHECKS
from tests.support.fights import affray, write

STRONG = 'weapon = { name = "Axe", bonus = 20, damage = "30" }\nac = 30\n'
ROOMS = table("room", name="Den", at="e1-i3") + table("room", name="Lair", at="k1-m3")


def forecast(text, fights=30):
    return affray("simulate", write(text), "--fights", fights, "--seed", 1, "--jobs", 1, "--json").json


def test_the_party_goes_from_room_to_room_with_the_key_that_it_finds():
    lock = table("door", at="j2", key="iron key")
    with_key = forecast(three_rooms(lock, asha=STRONG, wolf='items = ["iron key"]'))
    assert (with_key["wins"]["party"], with_key["unreached"], min(map(int, with_key["rounds"])) > 1) == (30, [], True)
    without = forecast(three_rooms(lock, asha=STRONG))
    assert without["unreached"] == ["Ogre"] and "could not get at Ogre" in without["verdict"]


@pytest.mark.parametrize(("door", "unreached"), [({"pick": "dex dc 2"}, []), ({"secret": True}, ["Ogre"])])
def test_the_party_picks_locks_and_finds_no_secret_door(door, unreached):
    assert forecast(three_rooms(table("door", at="j2", **door), asha=STRONG))["unreached"] == unreached


def test_a_forecast_says_where_the_party_falls():
    result = forecast(three_rooms(ROOMS, asha=STRONG.replace("30", "9"), ogre=f"{STRONG}attacks = 3\nresistant = []"))
    assert list(result["falls"]) == ["Lair"] and "falls most often in Lair" in result["verdict"]


def test_the_party_carries_its_wounds():
    """Each foe does 12 as it falls, which only both together can fell Asha with."""
    burst = '[[combatant.special]]\nname = "Burst"\nwhen = "falls"\ndo = "damage asha 12"\n'
    both, one = (forecast(three_rooms(asha=STRONG, wolf=burst, ogre=ogre)) for ogre in (burst, ""))
    assert both["heroes"]["Asha"]["drops"] == 1 and one["heroes"]["Asha"]["drops"] == 0


def test_an_aware_foe_behind_a_door_comes_out_and_one_who_is_locked_in_does_not_stall_the_crawl():
    assert forecast(three_rooms(asha=STRONG, ogre="aware = true"))["wins"]["party"] == 30
    result = forecast(three_rooms(table("door", at="j2", locked=True), asha=STRONG, ogre="aware = true"))
    assert (result["wins"]["party"], result["unreached"]) == (30, ["Ogre"])


@pytest.mark.parametrize("rules", CHECKS)
@pytest.mark.parametrize("seed", range(2))
def test_a_random_dungeon_is_played_to_an_end_in_every_game(rules, seed):
    result = forecast(text_of(random_dungeon(rules, seed)), 5)
    assert sum(result["wins"].values()) + result["draws"] == 5 and result["draws"] < 3
