"""The buttons that spend a hero's own points, such as Destiny and Fate."""

import pytest

from affray import Refused
from affray.base.paths import bundled_encounters
from tests.support.app import SharedPlayerSeat, bundled_fight, playing
from tests.support.encounters import FATED_HEROES, encounter
from tests.support.fights import Fight
from tests.support.players import seat_of

HERO = "hero = true\ndestiny = 2"
DESTINY = encounter("destiny", Moss=HERO, Pip=HERO, Thug="")


def buttons(seat, verb):
    return {one.label: one.line for one in seat.view().shortcuts if one.verb == verb and one.offered}


def both_could_spend():
    """Moss has the turn and has missed, and Pip has just been hurt."""
    hazard = '[[event]]\nname = "Rocks"\nwhen = "trigger"\ndo = "damage pip 9"\n'
    fight = Fight("attack thug", DESTINY + hazard)
    return fight.do(f"roll{' 1' * len(fight.question['dice'])}; trigger rocks")


def test_a_seat_with_two_heroes_has_a_destiny_button_for_each_that_names_whose():
    fight = both_could_spend()
    seat = seat_of(fight, 0, 1)
    assert list(buttons(seat, "destiny")) == ["Moss's Destiny", "Pip's Destiny"]
    with pytest.raises(Refused, match=r"Say for whom: .*Moss.* or .*Pip"):
        seat.play("destiny")
    seat.play(buttons(seat, "destiny")["Pip's Destiny"])
    assert (fight["Pip"]["state"], fight["Pip"]["destiny"], fight["Moss"]["destiny"]) == ("up", 1, 2)
    assert list(buttons(seat, "destiny")) == ["Moss's Destiny"]


async def test_the_key_asks_whose_point_it_is():
    fight = both_could_spend()
    async with playing(SharedPlayerSeat(fight.table, own=(0, 1))) as sam:
        await sam.press("d")
        assert (fight["Pip"]["destiny"], fight["Moss"]["destiny"]) == (2, 2)
        await sam.click("Pip's Destiny")
        assert (fight["Pip"]["destiny"], fight["Moss"]["destiny"]) == (1, 2)


@pytest.mark.parametrize("script", ["", "camp"])
def test_fate_works_in_a_fight_and_in_camp_and_a_seat_sees_only_its_own(script):
    fight = Fight(script, FATED_HEROES)
    ada, both, cy = seat_of(fight, 0), seat_of(fight, 0, 1), seat_of(fight, 2)
    assert (list(buttons(both, "fate")), buttons(cy, "fate")) == (["Ada's Fate", "Bo's Fate"], {})
    ada.play(buttons(ada, "fate")["Fate"]), ada.play("fate ?")
    assert (fight["Ada"]["fate"], fight["Bo"]["fate"], buttons(ada, "fate")) == (0, 2, {})


@pytest.mark.parametrize("script", ["", "camp"])
@pytest.mark.parametrize("name", bundled_encounters())
def test_no_button_of_a_seat_names_another_hero_or_is_refused_for_its_own_words(name, script):
    fight = bundled_fight(name, script)
    heroes = {who: one.name for who, one in enumerate(fight.seat.history.head.fight.combatants) if one.hero}
    for who, own in heroes.items():
        seat = seat_of(fight, who)
        for one in (one for one in seat.view().shortcuts if one.offered):
            assert not any(other in f"{one.label} {one.line}" for other in heroes.values() if other != own)
            if one.line:
                seat.play(one.line), fight.do("undo")
