"""When the autopilot gives up an attack, or a post, for a special."""

from tests.support.tactics import BOW, FIELD, GATE, ORCS, first_turn, one, said

SHOVE = (
    'special = { name = "Shove", resist = "str dc 13", '
    'do = "condition target low dis attack adv attacked for 1 round" }'
)
CLAWS = 'attacks = 2\nhp = 40\nweapon = { name = "Claw", damage = "2d6+3", bonus = 6 }'


def test_a_shove_that_may_fail_does_not_take_the_place_of_a_sword():
    fight = first_turn(one("Ann", SHOVE), one("Bea", "count = 3", BOW), one("Troll", CLAWS))
    assert "Ann attacks Troll" in said(fight)


def test_a_sure_stun_does_take_the_place_of_a_sword():
    stun = 'special = { name = "Daze", do = "condition target dazed skips turn for 1 round" }'
    fight = first_turn(one("Ann", stun), one("Bea", "count = 3", BOW), one("Troll", CLAWS))
    assert "Ann uses Daze on Troll" in said(fight)


def test_an_enemy_who_can_reach_nobody_is_not_worth_hindering():
    flare = 'special = { name = "Flare", range = 6, do = "condition target blind dis attack adv attacked for 1 round" }'
    foes = one("Troll", 'at = "i4"', CLAWS), one("Archer", 'at = "m4"', BOW)
    fight = first_turn(
        one("Ann", 'at = "d4"', BOW, flare), one("Bea", 'at = "d5"', BOW), *foes, ground=["......__......"] * 7
    )
    assert "Ann attacks Archer" in said(fight)


def test_an_archer_does_not_run_out_of_the_gate_to_throw_a_bomb():
    bomb = 'special = { name = "Bomb", area = "burst 1", range = 4, do = "damage target 2d6", uses = 1 }'
    fight = first_turn(one("Ann", 'at = "c4"', BOW, bomb), one("Bea", 'at = "f4"'), ORCS, ground=GATE)
    assert fight["Ann"]["at"] < "g"


def test_a_guard_does_not_leave_the_gate_to_stun_from_afar():
    stun = 'special = { name = "Daze", range = 8, do = "condition target dazed skips turn for 3 rounds" }'
    heroes = one("Ann", 'at = "f4"', stun), one("Bea", "count = 3", 'at = ["a3", "a4", "a5"]', BOW)
    fight = first_turn(*heroes, one("Orc", "count = 3", 'at = ["g4", "h4", "i4"]', "speed = 3"), ground=GATE)
    assert "Ann uses Daze" in said(fight) and fight["Ann"]["at"] == "f4"


def test_a_swordsman_who_blesses_an_ally_stays_within_a_run_of_the_enemy():
    bless = 'special = { name = "Bless", range = 9, do = "condition target blessed +9 attack for 4 rounds" }'
    heroes = one("Ann", 'at = "h4"', bless), one("Bea", 'at = "a4"', BOW, "attacks = 4")
    fight = first_turn(*heroes, one("Troll", 'at = "j4"', "hp = 200", "speed = 3"), ground=FIELD)
    assert "Ann uses Bless on Bea" in said(fight) and fight["Ann"]["at"] >= "b"


def test_a_turn_with_no_enemy_in_sight_does_not_stop_later_attacks_on_a_foe_like_oneself():
    salve = 'special = { name = "Salve", do = "heal self 2" }'
    hero = one("Ann", "ac = 23", "max_hp = 60", salve)
    assert "Ann uses Salve" in said(first_turn(hero, one("Lurker", "hidden = true")))
    assert "Ann attacks Knight" in said(first_turn(one("Ann"), one("Knight", "ac = 23")))
