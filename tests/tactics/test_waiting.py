"""Heroes do not bring an enemy into the fight early, unless what they gain by it is worth more."""

from tests.support.tactics import BOW, FIELD, first_turn, one, said

SHORT_BOW = BOW.replace("12", "6")
WEAK_BOW = 'weapon = { name = "Bow", damage = "1d4", bonus = 5, range = 30 }'
ROAD = ["." * 26] * 3


def test_a_quick_hero_does_not_run_ahead_of_the_rest_to_escape_a_few_arrows():
    heroes = one("Ann", 'at = "a1"', "speed = 14"), one("Bea", 'at = "a2"', "speed = 2")
    foes = one("Orc", "count = 3", 'at = ["x1", "x2", "x3"]'), one("Archer", 'at = "z2"', WEAK_BOW)
    assert "b" <= first_turn(*heroes, *foes, ground=ROAD)["Ann"]["at"][0] < "p"


def test_a_hero_stops_short_of_a_charge_while_the_shooting_is_even():
    heroes = one("Ann", 'at = "a1"'), one("Bea", 'at = "a2"', WEAK_BOW)
    foes = one("Orc", "count = 2", 'at = ["x1", "x2"]'), one("Archer", 'at = "z2"', WEAK_BOW)
    assert "b" <= first_turn(*heroes, *foes, ground=ROAD)["Ann"]["at"][0] < "p"


def test_a_lone_hero_under_heavy_fire_does_not_wait():
    foes = one("Orc", 'at = "x1"'), one("Archer", "count = 3", 'at = ["z1", "z2", "z3"]', BOW.replace("12", "30"))
    assert first_turn(one("Ann", 'at = "a1"'), *foes, ground=ROAD)["Ann"]["at"][0] >= "m"


def test_a_hero_stays_out_of_range_of_a_sentry_while_a_charger_is_on_its_way():
    sentry = one("Sentry", 'at = "m1"', 'temperament = "holds post"', SHORT_BOW)
    fight = first_turn(one("Ann", 'at = "a2"'), sentry, one("Orc", 'at = "z2"'), ground=ROAD)
    assert fight["Ann"]["at"][0] < "g"


def test_one_blow_is_not_worth_the_charge_of_three_who_could_reach_nobody():
    orcs = one("Orc", "count = 3", 'at = ["o1", "o2", "o3"]')
    scout = one("Scout", 'at = "i2"', "speed = 2")
    fight = first_turn(one("Ann", 'at = "a2"'), one("Bea", 'at = "a1"'), scout, orcs, ground=ROAD)
    assert "Ann attacks" not in said(fight)


def test_a_blow_is_worth_the_charge_of_one_weak_enemy():
    rat = one("Rat", 'at = "o1"', 'weapon = { name = "Bite", damage = "1", bonus = 0 }')
    fight = first_turn(one("Ann", 'at = "a2"'), one("Scout", 'at = "i2"'), rat, ground=ROAD)
    assert "Ann attacks Scout" in said(fight)


def test_of_two_enemies_who_are_otherwise_alike_the_one_who_shoots_is_attacked():
    foes = one("Orc", 'at = "d3"'), one("Archer", 'at = "d5"', BOW)
    assert "Ann attacks Archer" in said(first_turn(one("Ann", 'at = "d4"'), *foes, ground=FIELD))


def test_a_guard_is_passed_by_on_the_way_to_an_enemy_who_is_shooting():
    guard = one("Guard", 'at = "e1"', 'temperament = "holds post"')
    fight = first_turn(one("Ann", 'at = "c4"'), guard, one("Archer", 'at = "n4"', BOW), ground=FIELD)
    assert "Ann attacks" not in said(fight) and fight["Ann"]["at"] >= "j"


def test_heroes_do_not_wait_for_a_swordsman_who_could_stay_back_and_shoot():
    heroes = one("Ann", 'at = "a1"'), one("Bea", 'at = "a2"', SHORT_BOW)
    sling = 'weapons = [{ name = "Sling", damage = "1d4", bonus = 5, range = 30 }]'
    assert first_turn(*heroes, one("Orc", 'at = "z2"'), ground=ROAD)["Ann"]["at"] == "a1"
    assert first_turn(*heroes, one("Orc", 'at = "z2"', sling), ground=ROAD)["Ann"]["at"][0] > "g"
