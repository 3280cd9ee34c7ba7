"""Fights that are decided by where someone stands, by when a special is used, or by who falls first."""

import pytest

from tests.support.fights import Fight, affray, write
from tests.support.tactics import BOW, FIELD, fight_of, first_turn, one, said, wins

RAPIER = 'weapons = [{ name = "Rapier", damage = "1d10+3", bonus = 5 }]'


def event(when, *lines, name="It"):
    return f'[[event]]\nname = "{name}"\nwhen = "{when}"\ndo = {list(lines)}\n'


SHAMBLERS = one("Shambler", "count = 2", 'at = ["i4", "j5"]', "speed = 2")


@pytest.mark.parametrize(
    "option",
    [
        RAPIER,
        'special = { name = "Shock", do = "damage target 2d6", uses = 3 }',
        'special = { name = "Fan", do = "damage target 4", area = "cone 2" }',
        'special = { name = "Focus", do = "condition self keen +9 attack for 3 rounds" }',
    ],
)
def test_an_archer_who_can_outrun_the_enemy_is_not_drawn_into_a_melee(option):
    assert wins(one("Ann", 'at = "h4"', BOW, option), SHAMBLERS, ground=FIELD) >= 0.9


def test_an_archer_who_cannot_outrun_the_enemy_takes_the_stronger_weapon():
    fight = first_turn(one("Ann", 'at = "h4"', BOW, RAPIER), one("Wolf", 'at = "i4"'), ground=FIELD)
    assert "Ann attacks Wolf with Rapier" in said(fight)


def test_someone_who_keeps_their_distance_shoots_though_they_have_a_better_blade():
    archer = one("Archer", 'at = "h4"', BOW, RAPIER, 'temperament = "keeps distance"')
    fight = first_turn(archer, one("Ann", 'at = "i4"'), ground=FIELD)
    assert "Archer attacks Ann with Bow" in said(fight) and fight["Archer"]["at"] != "h4"


def test_an_archer_with_no_safe_square_runs_to_where_there_is_room():
    ground = ["....__...."] * 11 + ["." * 10]
    ogre = one("Ogre", 'at = "g1"', "hp = 45", "speed = 5", 'weapon = { name = "Club", damage = "2d8+4", bonus = 6 }')
    for more in ("", RAPIER):
        assert wins(one("Ann", 'at = "d1"', BOW, more), ogre, ground=ground) > 0.25


def test_a_flier_shoots_from_over_a_chasm():
    ground = [".....___...."] * 4 + ["." * 12]
    bears = one("Bear", "count = 2", 'at = ["a1", "a3"]', "speed = 8")
    for more in ("", RAPIER):
        fight = first_turn(one("Ann", 'at = "b2"', "flies = true", BOW, more), bears, ground=ground)
        assert fight["Ann"]["at"] in ("g1", "g2", "g3")


def test_a_poor_shot_is_not_worth_giving_away_the_first_blow():
    spark = 'special = { name = "Spark", do = "damage target 1", range = 6 }'
    fight = first_turn(one("Ann", 'at = "a1"', spark), one("Wolf", 'at = "m1"'), ground=FIELD)
    assert "Spark" not in said(fight) and fight["Ann"]["at"][0] < "e"


@pytest.mark.parametrize(("boon", "is_used"), [("+2 attack for 2 rounds", False), ("+9 damage for 4 rounds", True)])
def test_a_boon_for_oneself_is_worth_only_the_attacks_that_come_after_it(boon, is_used):
    focus = f'special = {{ name = "Focus", do = "condition self keen {boon}" }}'
    fight = first_turn(one("Ann", "hp = 60", focus), one("Ogre", "hp = 60", "ac = 23"))
    assert ("Ann uses Focus" in said(fight)) == is_used


ROD = 'weapon = { name = "Rod", damage = "1d4" }'


@pytest.mark.parametrize("line", ["flee wight*", "morale wight*", "side wight* party", "damage wight* 30"])
def test_an_enemy_whose_fall_ends_others_is_attacked_first(line):
    def turn(more, *events):
        return said(first_turn(one("Ann"), one("Chief", ROD, more), one("Wight", "count = 4"), *events))

    assert "Ann attacks Chief" in turn("", event("chief falls", line))
    assert "Ann attacks Chief" in turn(f'special = {{ name = "Rout", when = "falls", do = "{line}" }}')
    assert "Ann attacks Wight" in turn("", event("round 9", line))


@pytest.mark.parametrize(
    ("special", "target"),
    [
        ('do = "heal target 3d8", range = 6', "Priest"),
        ('do = "damage target 2d6", targets = "enemies"', "Priest"),
        ('do = "damage target 1d8", when = "turn start", area = "burst 3", targets = "enemies"', "Priest"),
        ('do = "condition target keen +9 damage for 1 round", when = "turn start", targets = "allies"', "Priest"),
        ('do = "damage target 1"', "Guard"),
        ('do = "heal self 2", when = "turn start"', "Guard"),
    ],
)
def test_heroes_judge_an_enemy_by_their_specials_too(special, target):
    priest = one("Priest", ROD, "hp = 12", f'special = {{ name = "It", {special} }}')
    assert f"Ann attacks {target}" in said(first_turn(one("Ann"), one("Bea"), one("Guard", "count = 2"), priest))


def test_foes_do_not_single_out_a_hero_for_their_specials():
    mage = one("Bea", ROD, 'special = { name = "Blast", do = "damage target 4d6", targets = "enemies" }')
    assert "Orc attacks Ann" in said(first_turn(one("Orc"), mage, one("Ann")))


@pytest.mark.parametrize("area", ['area = "cone 3"', 'area = "burst 1", range = 2'])
def test_someone_who_could_shoot_steps_up_to_use_a_short_area(area):
    mage = one("Ann", 'at = "a3"', BOW, f'special = {{ name = "Fan", {area}, do = "damage target 4d6" }}')
    archers = one("Gob", "count = 4", 'at = ["h2", "h3", "i2", "i3"]', BOW)
    assert "Ann uses Fan" in said(first_turn(mage, archers, ground=FIELD))


@pytest.mark.parametrize(("cost", "is_used"), [(1, True), (10, False)])
def test_the_harm_that_a_special_does_to_its_user_counts_against_it(cost, is_used):
    blood = f'special = {{ name = "Blood", do = ["damage target 8", "damage self {cost}"] }}'
    assert ("uses Blood" in said(first_turn(one("Ann", blood), one("Orc")))) == is_used


def test_a_heros_summons_joins_the_hero_and_is_not_used_if_it_would_join_the_enemy():
    def after(line, when="use", script="autopilot"):
        ann = one("Ann", ROD, f'special = {{ name = "Call", when = "{when}", do = "{line}", uses = 1 }}')
        return Fight(script, fight_of(ann, one("Orc")), dice="auto")

    assert after("add Wolf hp=20")["Wolf"]["side"] == "party"
    assert after("add Wolf hp=20", "hurt", "damage ann 1")["Wolf"]["side"] == "foes"
    assert "Call" not in said(after("add Orc"))


def test_a_hero_lets_a_charger_come_out_of_a_hazard():
    tables = one("Ann", 'at = "a2"'), one("Imp", 'at = "h2"'), event("every round", "damage d1-p8 2d6 fire")
    assert first_turn(*tables, ground=FIELD)["Ann"]["at"][0] in "abc"


def test_both_sides_falling_together_is_no_stalemate():
    bomb = one("Bomb", "hp = 1", "ac = 1", ROD, 'special = { name = "Boom", when = "falls", do = "damage target 30" }')
    result = affray("simulate", write(fight_of(one("Ann"), bomb)), "--fights", 30, "--jobs", 1, "--json").json
    assert "Nobody is left standing in 100% of fights" in result["verdict"] and "stalemate" not in result["verdict"]


def test_a_hero_runs_past_a_guard_to_stop_a_countdown():
    knife = 'hp = 8\nweapon = { name = "Knife", damage = "1d4" }'
    foes = one("Guard", 'at = "b1"'), one("Chanter", 'at = "n1"', knife, 'temperament = "holds post"')
    rite, broken = event("round 5", "kill party", name="Rite"), event("chanter falls", "disarm Rite")
    for more in ("", 'weapons = [{ name = "Sling", damage = "1d4", range = 8 }]'):
        assert first_turn(one("Ann", 'at = "a1"', more), *foes, rite, broken, ground=FIELD)["Ann"]["at"][0] >= "k"
    assert "Ann attacks Guard" in said(first_turn(one("Ann", 'at = "a1"'), *foes, rite, ground=FIELD))


def test_a_summoner_is_attacked_before_those_whom_they_summon():
    def target_with(more):
        witch = one("Witch", "hp = 30", ROD, more)
        return said(first_turn(one("Ann"), one("Bea"), witch, one("Imp", "hp = 7")))

    assert "Ann attacks Witch" in target_with('special = { name = "Call", when = "turn start", do = "add imp" }')
    assert "Ann attacks Imp" in target_with("")


@pytest.mark.parametrize("place", ["h1-i3", "Guard Room", "Room 3"])
def test_nobody_stops_where_an_event_does_harm_in_every_round(place):
    tables = one("Ann", 'at = "d3"'), one("Archer", 'at = "j3"', BOW)
    assert first_turn(*tables, ground=FIELD)["Ann"]["at"] in ("i2", "i3")
    room = f'[[room]]\nname = "{place}"\nat = "h1-i3"\n' * (" " in place)
    fight = first_turn(*tables, room, event("every round", f"damage {place} 2d6 fire"), ground=FIELD)
    assert fight["Ann"]["at"] in ("i4", "j2", "j4") and "Ann attacks Archer" in said(fight)


@pytest.mark.parametrize(("arrives", "is_used"), [("arrives = 4", False), ("hidden = true", True)])
def test_the_last_use_of_a_special_is_kept_for_an_enemy_who_is_still_to_come(arrives, is_used):
    doom = 'special = { name = "Doom", do = "damage target 40", uses = 1 }'
    rat = one("Rat", "hp = 9", 'weapon = { name = "Teeth", damage = "1d4" }')
    assert ("uses Doom" in said(first_turn(one("Ann", doom), rat, one("Troll", arrives)))) == is_used


@pytest.mark.parametrize(("immune", "caught"), [("fire", 4), ("cold", 2)])
def test_an_area_catches_an_ally_only_if_they_are_immune_to_it(immune, caught):
    flame = 'special = { name = "Flame", area = "burst 1", range = 9, do = "damage target 30 fire" }'
    ring = one("Orc", "count = 4", 'at = ["g3", "i3", "g5", "i5"]')
    ann, bea = one("Ann", 'at = "a4"', flame), one("Bea", 'at = "h4"', f'immune = ["{immune}"]')
    fight = first_turn(ann, bea, ring, ground=FIELD)
    assert sum(fight[f"Orc {number}"]["state"] != "up" for number in (1, 2, 3, 4)) == caught
    assert fight["Bea"]["hp"] == 20


def test_an_area_can_be_aimed_at_a_square_that_has_a_combatants_name():
    flame = 'special = { name = "Flame", area = "burst 0", range = 4, do = "damage target 30" }'
    tables = one("Ann", 'at = "a1"', flame), one("Orc", 'at = "c2"'), one("C2", 'at = "p8"')
    assert first_turn(*tables, ground=FIELD)["Orc"]["state"] == "dead"
    assert Fight("use flame square c2", fight_of(*tables, ground=FIELD))["Orc"]["state"] == "dead"


def test_a_forecast_names_an_unused_weapon_and_what_it_assumes_of_events():
    def forecast(*events):
        ann = one("Ann", 'at = "a1"', 'weapons = [{ name = "Spoon", damage = "1" }]')
        path = write(fight_of(ann, one("Orc", 'at = "b1"'), *events, ground=FIELD))
        return affray("simulate", path, "--fights", 30, "--seed", 1, "--jobs", 1, "--json").json

    plain, eventful = forecast(), forecast(event("enter p8", "say Click"), event("orc falls", "say Thud", name="End"))
    assert plain["unused"] == ["Ann's Spoon"]
    for words in ("Nobody foresees a trap", "whose fall"):
        assert words in eventful["tactics"] and words not in plain["tactics"]
