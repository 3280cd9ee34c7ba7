"""A special does not take anyone from the square that their weapon calls for, unless it is worth that."""

import pytest

from tests.support.fights import BRUTE, KIRA, LISTED, Fight, changed
from tests.support.tactics import BOW, FIELD, first_turn, one, said

BOMB = 'special = { name = "Bomb", area = "burst 1", range = 5, do = "damage target 4", uses = 1 }'
BEA = one("Bea", 'at = "a4"', BOW)
ORCS = one("Orc", "count = 2", 'at = ["h4", "j4"]', "hp = 60")


def test_a_bomb_is_thrown_where_it_catches_both():
    assert "Ann uses Bomb on Orc 1 and Orc 2" in said(
        first_turn(one("Ann", 'at = "d4"', BOMB), BEA, ORCS, ground=FIELD)
    )


def test_a_spell_that_is_a_little_better_than_a_sword_does_not_keep_a_swordsman_from_the_front():
    dart = 'special = { name = "Dart", range = 6, do = "damage target 6", uses = 3 }'
    archers = one("Archer", "count = 2", 'at = ["h4", "j4"]', "hp = 60", BOW)
    fight = first_turn(one("Ann", 'at = "a3"', dart), BEA, archers, ground=FIELD)
    assert fight["Ann"]["at"] >= "g" and "Ann uses Dart" in said(fight)


def test_a_spell_that_is_far_better_than_a_sword_is_cast():
    bolt = 'special = { name = "Bolt", range = 9, do = "damage target 12", uses = 3 }'
    archers = one("Archer", "count = 2", 'at = ["h4", "j4"]', "hp = 60", BOW)
    fight = first_turn(one("Ann", 'at = "a3"', bolt), BEA, archers, ground=FIELD)
    assert "Ann uses Bolt" in said(fight)


def test_a_small_blessing_does_not_keep_a_swordsman_from_closing_in():
    bless = 'special = { name = "Bless", do = "condition target blessed +1 attack for 3 rounds" }'
    foe = one("Orc", 'at = "p4"', "hp = 60", BOW.replace("12", "20"))
    fight = first_turn(one("Ann", 'at = "a3"', bless), one("Bea", 'at = "a8"'), foe, ground=FIELD)
    assert fight["Ann"]["at"] >= "h"


def test_an_archer_who_can_outrun_the_chargers_does_not_stop_to_trade_blows_while_under_fire():
    touch = 'special = { name = "Shock", do = "damage target 6", uses = 3 }'
    chargers = one("Orc", "count = 2", 'at = ["b1", "b2"]', "speed = 5", "hp = 60")
    foes = chargers, one("Archer", 'at = "p2"', "hp = 60", BOW.replace("12", "20"))
    fight = first_turn(one("Ann", 'at = "a1"', BOW, touch), *foes, ground=["." * 16] * 4)
    assert "Ann uses Shock" not in said(fight) and fight["Ann"]["at"] >= "f"


def test_a_quick_swordsman_does_not_run_about_with_a_sling_where_there_is_no_room_to_get_clear():
    sling = 'weapons = [{ name = "Sling", damage = "1d6", bonus = 5, range = 8 }]'
    fight = first_turn(one("Ann", 'at = "c2"', sling), one("Orc", 'at = "d2"', "speed = 6"), ground=["." * 12] * 3)
    assert "Ann attacks Orc with Sword" in said(fight)


def test_a_foe_who_keeps_its_distance_still_summons_when_it_has_a_shot():
    call = 'special = { name = "Call", do = "add Orc", uses = 2 }'
    shaman = one("Shaman", 'at = "p4"', 'temperament = "keeps distance"', BOW, call)
    fight = first_turn(
        shaman, one("Ann", 'at = "e4"', "hp = 90", BOW), one("Orc", 'at = "p6"', "hp = 40"), ground=FIELD
    )
    assert "Shaman uses Call" in said(fight)


def test_a_guard_is_attacked_once_no_other_enemy_can_come():
    guard = one("Guard", 'at = "e1"', 'temperament = "holds post"')
    fight = first_turn(one("Ann", 'at = "a4"'), guard, one("Orc", 'at = "p8"'), ground=["........__......"] * 8)
    assert "Ann attacks Guard" in said(fight)


def test_an_enemy_who_will_never_come_or_shoot_is_left_until_after_one_who_is_only_out_of_range():
    coward = one("Coward", 'at = "h1"', 'temperament = "keeps distance"', "hp = 12")
    sentry = one("Sentry", 'at = "p8"', 'temperament = "holds post"', BOW.replace("12", "8"))
    assert "Ann attacks Sentry" in said(first_turn(one("Ann", 'at = "a4"', BOW), coward, sentry, ground=FIELD))


@pytest.mark.parametrize(("damage", "weapon"), [("1d8+3", "Bow"), ("2d6+2", "Maul")])
def test_an_archer_with_allies_joins_the_melee_only_for_a_clearly_stronger_blow(damage, weapon):
    bow = 'weapon = { name = "Bow", damage = "1d8+3", bonus = 5, range = 12 }'
    maul = f'weapons = [{{ name = "Maul", damage = "{damage}", bonus = 5 }}]'
    heroes = one("Ann", 'at = "b2"', bow, maul), one("Bea", 'at = "e2"')
    fight = first_turn(*heroes, one("Orc", 'at = "f2"', "hp = 60"), ground=["." * 8] * 3)
    assert f"Ann attacks Orc with {weapon}" in said(fight)


def test_someone_who_holds_a_sling_closes_in_on_an_archer_for_the_sword_that_they_could_draw():
    sling = 'weapon = { name = "Sling", blunt = 1, range = 12 }\nanything = "katana"\nat = "a1"'
    archer = 'weapon = { name = "Bow", pierce = 2, range = 12 }\ntemperament = "holds post"\nat = "l1"'
    fight = Fight("autopilot", f'map = "{"." * 12}"\n' + LISTED + changed(KIRA, sling) + changed(BRUTE, archer))
    assert fight["Kira"]["at"] >= "d"


def after_an_ally_falls(own_body, body, foe_at):
    """Return where Ann goes from f1, with her ally down at a1."""
    ann = f'name = "Ann"\nhero = true\nbody = {own_body}\nhealth = 9\nat = "f1"'
    ally = f'name = "Bea"\nhero = true\ndestiny = 0\nhealth = 3\nbody = {body}\nat = "a1"'
    foe = f'name = "Ogre"\nbody = 3\nhealth = 9\ntemperament = "holds post"\nat = "{foe_at}"'
    tables = "".join(f"[[combatant]]\n{one}\n" for one in (ann, foe, ally))
    fight = Fight("damage bea 3; autopilot", f'rules = "destiny"\nmap = "{"." * 20}"\n' + LISTED + tables)
    assert fight["Bea"]["state"] == "down"
    return fight["Ann"]["at"]


def test_nobody_walks_back_for_first_aid_that_is_worth_less_than_closing_in():
    assert after_an_ally_falls(own_body=9, body=1, foe_at="t1") > "f1"


def test_first_aid_for_a_strong_ally_is_worth_leaving_an_enemy():
    assert after_an_ally_falls(own_body=1, body=9, foe_at="g1") == "b1"


@pytest.mark.parametrize(("foe_at", "pace"), [("m1", "runs"), ("x1", "sprints")])
def test_a_shot_is_given_up_for_a_sprint_only_if_that_brings_a_better_blow_sooner(foe_at, pace):
    bow, maul = BOW.replace("12", "30"), 'weapons = [{ name = "Maul", damage = "3d6+3", bonus = 5 }]'
    sentry = one("Sentry", f'at = "{foe_at}"', 'temperament = "holds post"', "hp = 60", bow)
    assert f"Ann {pace} to" in said(first_turn(one("Ann", 'at = "a1"', bow, maul), sentry, ground=["." * 24]))
