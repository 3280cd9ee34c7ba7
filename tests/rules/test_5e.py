"""The F rulings, beyond the worked examples."""

from pathlib import Path

import pytest

from affray import read_encounter
from affray.history.known_saves import read_header
from tests.support.effects import conditions, play, scene, special
from tests.support.fights import affray, write
from tests.support.players import seat_of

BOW = 'weapon = { name = "Bow", damage = "4", range = "20/60" }\n'
PIKE = 'weapon = { name = "Pike", damage = "4 piercing", reach = 10 }\n'


def fifth(script="", **parts):
    return play(script, rules="5e", **parts)


def dice(script, **parts):
    return len(fifth(script, **parts).question["dice"])


def test_f1_movement_adds_up_across_the_turn_and_a_dash_adds_the_speed_once():
    fight = fifth("move a4; dodge; move c5").refuses("move e5", "No path reaches e5").do("move d5")
    fight.refuses("dash", "Asha's action is used").refuses("move e5 dash", "No path")
    assert fifth("move a5; move i5 dash").refuses("dodge", "action is used")["Asha"]["at"] == "i5"
    assert fight.do("undo; move c4; next; next; next; next; next; move a1")["Asha"]["at"] == "a1"


def test_f1_there_is_one_bonus_action_at_any_point_and_a_small_deed_is_not_it():
    fight = fifth("prep; use trick; move a2; dodge", asha=special(step="bonus", do="say Ha"))
    fight.refuses("use trick", "Asha's bonus action is used")
    assert play("use trick", asha=special(step="bonus", do="say Ha")).state["step"] == "done"


def test_f1_a_bare_distance_is_feet_in_a_file_and_in_a_command_and_survives_a_party_file():
    keys = f"speed = 35\ndarkvision = 60\n{BOW}" + special(area="burst 25", range=100, do="damage target 1")
    fight = fifth("set asha speed +10; push ogre 10 from a3; party", asha=keys)
    assert (fight["Ogre"]["at"], read_encounter(write(scene(rules="5e"))).combatants[0].speed) == ("g3", 6)
    asha = read_encounter("party.toml").combatants[0]
    weapon, (trick,) = asha.sheet.weapon, asha.specials
    assert (asha.speed, asha.darkvision, weapon.range, weapon.long_range) == (9, 12, 4, 12)
    assert (trick.area.size, trick.range) == (5, 20)


def test_it_takes_the_foes_and_the_parties_of_d20_whose_distances_stay_squares():
    write(
        'rules = "d20"\n[[combatant]]\nname = "Imp"\nweapon = { name = "Dart", damage = "1", range = 10 }', "old.toml"
    )
    foes = '[[combatant]]\nname = "Imp"\nfrom = "old.toml"\n[[combatant]]\nname = "Lode Wyrm"\nfrom = "bestiary"\n'
    assert read_encounter(write(f'rules = "5e"\n{foes}')).combatants[0].sheet.weapon.range == 10
    result = affray("simulate", "fight.toml", "--party", "salt-crypt", "--fights", 5, "--jobs", 1)
    assert (result.status, "Hedda" in result.out) == (0, True)
    assert fifth("add imp from old.toml").seat.history.head.fight.combatants[-1].sheet.weapon.range == 10


def test_f2_a_reach_weapon_draws_its_blow_further_out_and_disengaging_draws_none():
    assert fifth("place asha d3; move c3", ogre=PIKE).question is None
    assert fifth("place asha d3; move b3", ogre=PIKE).question["for"] == "Ogre"
    assert fifth("place asha d3; move d2; disengage; move a3", ogre=PIKE).question is None


def test_f2_dodging_and_helping():
    assert dice("place asha d3; dodge; ogre: attack asha") == dice("dodge; save dex") == 2
    helped = "place asha d3; place bram d4; help ogre; bram: attack ogre"
    assert (dice(helped), conditions(fifth(f"{helped}; roll 2 3"), "Ogre")) == (2, [])
    assert dice("help bram; bram: check stealth; roll 2 3; bram: check stealth") == 1


def test_f3_a_save_a_skill_and_a_bare_stat_each_add_their_own():
    keys = "dex = 1\nsaves = { dex = 5 }\nskills = { sleight_of_hand = 7 }"
    lines = ("save dex", "asha dex save", "check sleight of hand", "check stealth", "check dex")
    assert [fifth(f"{line}; roll 10", asha=keys).log[-1][-2:] for line in lines] == ["15", "15", "17", "11", "11"]
    trap = special(resist="dex dc 15", range=50, do="damage target 3")
    assert fifth("ogre: use trick asha; roll 10", asha=keys, ogre=trap)["Asha"]["hp"] == 20
    assert fifth("party: save dex dc 15; roll 10 10; damage failed 2", asha=keys)["Bram"]["hp"] == 18


def test_f4_what_is_left_of_every_type_counts_toward_massive_damage():
    brand = 'weapon = { name = "Brand", damage = "25 slashing + %d fire" }'
    states = [fifth("place asha d3; ogre: attack asha; roll 15", ogre=brand % n)["Asha"]["state"] for n in (14, 15)]
    assert states == ["down", "dead"]


def test_f4_a_20_wakes_them_prone_to_play_that_turn():
    fight = fifth("damage bram 20; next; roll 20")
    assert (fight.state["turn"], fight["Bram"]["hp"], conditions(fight, "Bram")) == ("Bram", 1, ["prone"])


def test_f5_prone_helps_those_beside_and_hinders_the_rest_and_standing_costs_half():
    near = fifth("place asha d3; condition ogre prone; attack ogre; roll 2 15")
    far = fifth("place asha c4; condition ogre prone; attack ogre; roll 2 15", asha=BOW)
    assert (near["Ogre"]["hp"], far["Ogre"]["hp"]) == (19, 20)
    fight = fifth("condition asha prone; stand").refuses("move a5", "No path").do("move a4")
    assert conditions(fight, "Asha") == []
    fifth("move a5; condition asha prone").refuses("stand", "half of Asha's speed")
    assert conditions(fifth("condition asha prone; autopilot", dice="auto"), "Asha") == []


def test_f5_the_paralyzed_fail_dex_saves_unrolled_and_a_hit_from_beside_them_is_a_critical():
    fight = fifth("condition ogre paralyzed; ogre: save dex dc 1; damage failed 1")
    assert (fight.question, fight["Ogre"]["hp"]) == (None, 19)
    sword = 'weapon = { name = "Sword", damage = "1d6" }'
    assert dice("condition ogre paralyzed; place asha d3; attack ogre; roll 12 12", asha=sword) == 2


def test_f6_one_blow_of_two_types_asks_for_one_save():
    keys = special(sustained=True, step="free", range=50, do="condition target hexed -1 check")
    brand = 'weapon = { name = "Brand", damage = "3 slashing + 3 fire" }'
    start = "place asha d3; use trick ogre; ogre: attack asha; roll 15"
    kept, lost = (fifth(f"{start}; roll {face}", asha=keys, ogre=brand) for face in (10, 9))
    assert (kept.question, conditions(kept, "Ogre"), conditions(lost, "Ogre")) == (None, ["hexed"], [])


def test_f7_an_enemy_beside_a_shooter_hinders_unless_hidden_and_a_thrown_weapon_is_swung():
    assert [dice(f"place asha d3; {more}attack wolf 1", asha=BOW) for more in ("", "hide ogre; ")] == [2, 1]
    axe = 'weapon = { name = "Axe", damage = "4", reach = 5, range = "20/60 ft" }'
    assert dice("place asha d3; attack ogre", asha=axe) == 1


@pytest.mark.parametrize("resistant", ['["nonmagical"]', '"cold; piercing and slashing from nonmagical attacks"'])
def test_f7_a_magical_weapon_passes_a_resistance_to_the_nonmagical(resistant):
    weapons = (PIKE, PIKE.replace(" }", ", magical = true }"))
    script = "place asha c3; attack ogre; roll 15"
    assert [fifth(script, asha=one, ogre=f"resistant = {resistant}")["Ogre"]["hp"] for one in weapons] == [18, 16]


@pytest.mark.parametrize(("area", "squares"), [("cone 15", "b3 c2 d2 c3 d3 c4 d4"), ("cube 10", "b2 c2 b3 c3")])
def test_f7_the_squares_of_a_cone_and_a_cube(area, squares):
    fight = fifth("place asha a3; use trick d3" if "cone" in area else "place asha a3; use trick c3",
                  asha=special(area=area, lasts=2, ground="difficult"))  # fmt: skip
    assert set(fight.state["zones"][0]["squares"]) == set(squares.split())


def test_f7_only_an_aimed_burst_catches_its_user():
    ball, nova = (special(area="burst 10", do="damage target 1", **more) for more in ({"range": 60}, {"range": 0}))
    assert [fifth(f"use trick {at}", asha=keys)["Asha"]["hp"] for keys, at in ((ball, "b2"), (nova, "a1"))] == [19, 20]
    assert "`cube N`" not in affray("check", write(scene(asha=special(area="cube 2", do="say Hm")))).err


def test_f7_a_diagonal_cone_is_no_larger_than_a_straight_one():
    fight = fifth("use trick d4", asha=special(area="cone 15", lasts=2, ground="difficult"))
    assert set(fight.state["zones"][0]["squares"]) == {"b2", "c2", "b3", "c3", "d2", "b4"}


def test_a_secret_condition_is_not_named_for_what_it_does():
    script = "place asha d3; secret condition ogre prone; secret condition ogre stunned; ogre: save dex dc 5"
    asha = seat_of(fifth(f"{script}; attack ogre; roll 2 2"), 0)
    log = str(asha.log(0, asha.view().log_length))
    assert ("fails the dexterity" in log, "prone" in log, "stunned" in log) == (True, False, False)


def test_a_save_that_is_given_with_a_condition_is_for_that_bearer_alone():
    fight = fifth("condition asha poisoned ended by con dc 12; condition bram poisoned; next; roll 12; next")
    assert (fight.question, conditions(fight, "Asha"), conditions(fight, "Bram")) == (None, [], ["poisoned"])


def test_a_crawl_costs_double_whenever_it_begins_or_ends():
    fifth("condition asha prone; move a3").refuses("stand", "half of Asha's speed")
    assert fifth("move a3; condition asha prone").refuses("move d3", "No path").do("move c3")["Asha"]["at"] == "c3"


def test_being_stunned_ends_concentration_a_grab_and_a_dodge():
    hexes = special(sustained=True, step="free", do="condition target hexed -1 check")
    fight = fifth("place asha d3; use trick ogre; grab ogre; roll 20; roll 1; condition asha stunned", asha=hexes)
    assert conditions(fight, "Ogre") == []
    assert dice("place asha d3; dodge; condition asha incapacitated; ogre: attack asha") == 1


def test_the_blinded_take_no_opportunity_attack_and_a_shove_replaces_one_attack():
    assert fifth("place asha d3; condition ogre blinded; move a3").question is None
    assert dice("place asha d3; grab ogre; roll 1; roll 20; attack ogre", asha="attacks = 2") == 1


def test_the_dying_still_save_and_a_blessing_helps_their_death_save():
    gas = special(resist="con dc 5", range=50, do="damage target 1")
    assert fifth("damage bram 20; ogre: use trick bram; roll 5", ogre=gas)["Bram"]["failures"] == 0
    assert fifth("damage bram 20; condition bram blessed +1d4 save; next; roll 9; roll 1")["Bram"]["successes"] == 1


def test_the_gm_can_say_that_damage_is_nonmagical():
    fight = fifth(
        "damage ogre, wolf 1 10 nonmagical slashing", ogre='resistant = "nonmagical"', wolf='resistant = "slashing"'
    )
    assert (fight["Ogre"]["hp"], fight["Wolf 1"]["hp"]) == (15, 15)


def test_a_distance_in_feet_is_the_same_when_its_line_is_written_out_again():
    assert fifth("within 25 ft of asha takes 3")["Wolf 2"]["hp"] == 17


def test_only_a_physical_type_can_be_nonmagical_and_immunity_comes_first():
    keys = 'resistant = "fire, piercing, and slashing from nonmagical attacks"\nimmune = "slashing"'
    assert fifth("damage ogre 10 fire; damage ogre 10 nonmagical slashing", ogre=keys)["Ogre"]["hp"] == 15


def test_an_item_from_d20_takes_the_areas_of_5e():
    flask = 'items = [{ name = "flask", special = { area = "cone 3", do = "damage target 1" } }]'
    write(scene(asha=flask), "d20.toml")
    later = write('rules = "5e"\n[[combatant]]\nname = "Imp"')
    assert affray("run", later, "--party", "d20.toml", "--save", "a.jsonl", "--script", "-").status == 0
    asha = read_header(Path("a.jsonl")).encounter.combatants[0]
    assert asha.items[0].special.area.is_true


def test_a_random_character_has_a_plain_sword():
    assert affray("new", "new.toml", "--rules", "5e", "--heroes", 4, "--foes", 2, "--seed", 1).status == 0
    sheets = [one.sheet for one in read_encounter("new.toml").combatants]
    assert {str(one.weapon) for one in sheets} == {"+4, 1d8+2 slashing"} and len({one.strength for one in sheets}) > 1


@pytest.mark.parametrize("script", ["camp; rest", "rest", "camp; heal asha 1"])
def test_a_hero_who_wakes_in_camp_or_by_resting_is_not_left_prone(script):
    asha = fifth(f"damage asha 20; {script}")["Asha"]
    assert (asha["state"], asha["conditions"]) == ("up", [])


def test_a_monsters_claws_are_no_loot_and_its_club_is():
    arms = 'weapon = { name = "Claws", damage = "1" }\nweapons = [{ name = "Horn Club", damage = "1" }]'
    fight = fifth("kill ogre; camp; asha: loot", ogre=arms)
    assert ("Club" in str(fight["Asha"]), "Claws" in str(fight["Asha"])) == (True, False)
