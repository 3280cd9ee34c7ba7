"""Cover, doors, shoves, zones, reactions and pools, which are all weighed by the one score."""

import pytest

from tests.support.fights import Fight
from tests.support.good_lines import LINES, scripted_wins
from tests.support.tactics import BOW, FIELD, FIGHTS, fight_of, first_turn, one, party_wins, said

HOLDS = 'temperament = "holds post"'


@pytest.mark.parametrize("trick", LINES)
def test_a_fight_that_only_a_trick_wins_is_won_within_ten_points_of_a_good_line_of_play(trick):
    good = scripted_wins(trick, 100, is_clever=True)
    assert scripted_wins(trick, 100, is_clever=False) < good - 0.3
    assert party_wins(FIGHTS / f"{trick}.toml", 100) >= good - 0.1


def with_opportunity_attacks(*tables, ground=FIELD):
    text = fight_of(*tables, ground=ground).replace("[house_rules]", "[house_rules]\nopportunity_attacks = true")
    return Fight("autopilot", text, dice="auto")


def test_an_archer_moves_to_where_the_target_has_no_cover():
    ground = ["........", "......^.", "........", "........", "........"]
    fight = first_turn(one("Ann", 'at = "a2"', BOW), one("Orc", 'at = "h2"', HOLDS), ground=ground)
    assert "Ann attacks Orc" in said(fight) and "cover" not in said(fight)


def test_a_blow_at_a_leaver_is_weighed_against_what_leaving_gains():
    def leaves(orc):
        return with_opportunity_attacks(one("Ann", 'at = "h4"', BOW), one("Orc", 'at = "i4"', "speed = 2", orc))

    assert leaves("attacks = 1")["Ann"]["at"][0] in "hij"
    assert "opportunity attack" in said(leaves("attacks = 3"))


def test_an_attack_is_readied_for_a_charger():
    fight = with_opportunity_attacks(one("Ann", 'at = "a4"', "speed = 2"), one("Orc", 'at = "h4"'))
    assert "Ann readies" in said(fight)


def test_a_special_that_pushes_is_used_from_where_it_ends_in_a_fall():
    gust = 'special = { name = "Gust", range = 3, do = "push target 2" }'
    ground = ["....__..", "........", "........", "........", "........"]
    assert (
        first_turn(one("Ann", 'at = "a3"', gust), one("Orc", 'at = "e3"', HOLDS), ground=ground)["Orc"]["state"]
        == "out"
    )


def test_a_hero_shoves_an_enemy_into_a_deadly_zone_and_keeps_out_of_it():
    text = fight_of(one("Ann", 'at = "a2"', "str = 18"), one("Orc", 'at = "d2"', "hp = 40"), ground=FIELD)
    fight = Fight("zone d1-e1 Lava: damage target 30; autopilot", text, dice="auto")
    assert "shove" in said(fight) and fight["Ann"]["hp"] == 20


@pytest.mark.parametrize(("slots", "is_used"), [(1, False), (2, True)])
def test_the_last_point_of_a_pool_is_kept_for_a_better_use(slots, is_used):
    dart = '{ name = "Dart", range = 12, cost = "1 slot", do = "damage target 6" }'
    doom = '{ name = "Doom", cost = "1 slot", do = "damage target 30" }'
    ann = one("Ann", 'at = "a4"', BOW, f"pools = {{ slot = {slots} }}", f"special = [{dart}, {doom}]")
    assert ("uses Dart" in said(first_turn(ann, one("Orc", 'at = "m4"', "hp = 60"), ground=FIELD))) == is_used


def test_a_door_is_not_shut_on_the_only_enemy():
    fight = first_turn(one("Ann", 'at = "b1"', BOW), one("Orc", 'at = "h1"', BOW, HOLDS), ground=["../....."])
    assert "closes" not in said(fight)


def test_someone_who_is_asked_at_a_table_is_still_offered_the_reaction_first():
    parry = 'special = { name = "Parry", when = "would be hit", do = "negate" }'
    wasp = one("Wasp", 'weapon = { name = "Sting", bonus = 30, damage = "1" }')
    ogre = one("Ogre", 'weapon = { name = "Club", bonus = 9, damage = "12" }')

    def after(auto):
        return Fight("autopilot", fight_of(wasp, ogre, one("Ann", parry, f"auto = {auto}")), dice="auto")

    assert after("true")["Ann"]["hp"] < 20
    assert after("false").do("")["Ann"]["hp"] == 20


def test_a_hero_disengages_from_a_flyer_whom_they_cannot_hit():
    wyvern = one("Wyvern", 'at = "b1"', "fly_speed = 12", "aloft = true")
    shaman = one("Shaman", 'at = "p4"', 'temperament = "keeps distance"')
    fight = with_opportunity_attacks(one("Ann", 'at = "a1"'), one("Bea", 'at = "a2"'), wyvern, shaman)
    assert "disengages" in said(fight) and fight["Ann"]["at"] >= "e"


def test_an_archer_does_not_plug_a_passage_in_front_of_a_swordsman():
    ground = ["#" * 12, "." * 12, "#" * 12]
    ann = one("Ann", 'at = "a2"', BOW.replace("12", "4"))
    fight = first_turn(ann, one("Bea", 'at = "d2"'), one("Orc", 'at = "i2"'), ground=ground)
    assert fight["Ann"]["at"] < "d"


def test_a_dying_friend_is_steadied_while_no_enemy_can_strike():
    tables = one("Ann", 'at = "b1"'), one("Ogre", 'at = "g1"', "hp = 90", HOLDS), one("Bea", 'at = "a1"')
    script = "damage bea 20; damage bea 1; damage bea 1; autopilot"
    assert Fight(script, fight_of(*tables, ground=FIELD), dice="auto")["Ann"]["at"] < "c"
