"""Where the autopilot stands, when some enemies are slow, far off or will not come."""

from tests.support.fights import affray, write
from tests.support.tactics import BOW, FIELD, first_turn, one, said

HOLDS = 'temperament = "holds post"'
CLUB = 'weapon = { name = "Club", damage = "3d8", bonus = 5 }'
LONG_FIELD = ["." * 24] * 8


def squares_between(fight, first, second):
    (x, y), (other_x, other_y) = ((ord(at[0]), int(at[1:])) for at in (fight[first]["at"], fight[second]["at"]))
    return max(abs(x - other_x), abs(y - other_y))


def test_a_sprint_goes_past_an_idle_guard_to_the_archer_who_is_shooting():
    foes = one("Guard", 'at = "j2"', HOLDS), one("Archer", 'at = "m8"', BOW, HOLDS)
    fight = first_turn(one("Ann", 'at = "a1"'), *foes, ground=FIELD)
    assert squares_between(fight, "Ann", "Archer") == 1


def test_a_hero_stops_short_of_a_guard_so_as_to_strike_first():
    fight = first_turn(one("Ann", 'at = "a1"'), one("Guard", 'at = "n1"', HOLDS), ground=FIELD)
    assert 2 <= squares_between(fight, "Ann", "Guard") <= 8


def test_a_blow_is_struck_from_a_square_that_the_guard_cannot_reach():
    foes = one("Archer", 'at = "f2"', "hp = 4", BOW), one("Guard", 'at = "d1"', HOLDS, CLUB)
    fight = first_turn(one("Ann", 'at = "a2"'), *foes, ground=FIELD)
    assert "Ann attacks Archer" in said(fight) and squares_between(fight, "Ann", "Guard") > 1


def test_an_archer_who_cannot_outrun_the_wolf_still_gets_clear_of_the_ogre():
    foes = one("Wolf", 'at = "i5"', "speed = 12"), one("Ogre", 'at = "i4"', "speed = 2", CLUB)
    fight = first_turn(one("Ann", 'at = "h4"', BOW), *foes, ground=FIELD)
    assert "Ann attacks" in said(fight) and squares_between(fight, "Ann", "Ogre") > 3


def test_an_archer_answers_the_shots_before_a_charger_who_is_far_off():
    foes = one("Plodder", 'at = "m1"', "speed = 2"), one("Archer", 'at = "m8"', BOW)
    assert "Ann attacks Archer" in said(first_turn(one("Ann", 'at = "a4"', BOW), *foes, ground=FIELD))


def test_a_quick_hero_waits_with_the_rest_for_an_enemy_who_is_coming():
    heroes = one("Ann", 'at = "a1"', "speed = 14"), one("Bea", 'at = "a2"')
    fight = first_turn(*heroes, one("Orc", "count = 2", 'at = ["n1", "n2"]'), ground=LONG_FIELD)
    assert "attacks" not in said(fight) and squares_between(fight, "Ann", "Orc 1") > 8


def test_a_forecast_names_ranged_gear_that_was_never_worth_using():
    def unused(stats):
        hero = f'name = "Ann"\nhero = true\nveteran = true\ndestiny = 0\n{stats}\n'
        bow = 'traits = [{ name = "Bow", dice = 1, for = "ranged" }]\n'
        path = write(f'rules = "destiny"\n[[combatant]]\n{hero}{bow}[[combatant]]\nname = "Orc"\n')
        return affray("simulate", path, "--fights", 30, "--seed", 1, "--jobs", 1, "--json").json["unused"]

    assert unused("body = 5\ngrace = 1") == ["Ann's Bow"]
    assert unused("body = 1\ngrace = 5") == []
