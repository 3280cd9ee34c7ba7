"""The B rulings, beyond the worked examples in cases/bs.toml. Faces are pips."""

import json
import re

import pytest

from affray import AffrayError
from tests.support.fights import Fight, affray, changed, warnings

MARA = """[[combatant]]
name = "Mara"
hero = true
strength = 11
hp = 24
skills = { blades = 1 }
weapon = { name = "Sword", damage = "2d(6-1)", skill = "blades" }
"""
OGRE = '[[combatant]]\nname = "Ogre"\nstrength = 10\nhp = 10\nitems = ["key"]\n'
HITS = "attack ogre; roll 6 4; roll 3 3"


def encounter(mara="", ogre="", house='initiative = "listed"'):
    return f'rules = "bs"\n[house_rules]\n{house}\n{changed(MARA, mara)}{changed(OGRE, ogre)}'


def duel(script="", save=None, **changes):
    return Fight(script, encounter(**changes), save=save)


def with_power(power, script="", **changes):
    return duel(script, mara=f"human = false\nmana = 8\npowers = {{ hex = {power} }}", **changes)


def held(fight, name):
    return [condition["name"] for condition in fight[name]["conditions"]]


MODIFIERS = [-15, -12, -9, -7, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27]


def test_b1_the_modifier_table():
    fight = duel()
    for score, modifier in enumerate(MODIFIERS, 1):
        line = fight.do(f"set mara charisma {score}; check charisma; roll 4 3").log[-1]
        assert line.replace("−", "-").endswith(f"= {5 + modifier}")


def test_b1_a_score_of_0_fails_with_no_roll():
    assert duel("check charisma dc -50", mara="charisma = 0").log[-1].endswith("fails")
    assert duel("attack ogre; roll 1 2", ogre="strength = 0").question["for"] == "Mara"


def test_b2_the_working_shows_pips_and_values():
    line = duel("check strength blades dc 9; roll 6 4").log[-1]
    assert line == "Mara checks Strength (blades): (6, 4 → 5 + 3) + 1 STR + 1 blades = 10 against DC 9, succeeds"


def test_b3_a_check_must_be_over_its_dc_and_statuses_count():
    assert duel("check strength dc 9; roll 6 4").log[-1].endswith("fails")
    assert duel("status mara blessed +1 strength; check strength dc 9; roll 6 4").log[-1].endswith("succeeds")


@pytest.mark.parametrize(("faces", "winner"), [("6 5", "Ogre"), ("6 4", "Mara"), ("1 1", "Mara")])
def test_b3_in_a_contest_the_defender_wins_ties(faces, winner):
    assert duel(f"check strength vs ogre; roll 6 4; roll {faces}").log[-1] == f"{winner} wins the contest"


def test_b4_a_fumble_fails_whatever_the_total_and_costs_only_the_rollers_own_turn():
    assert duel("check strength dc -9; roll 1 1").state["step"] == "done"
    assert duel("ogre: attack mara; roll 1 1; ogre: attack mara; roll 1 2; roll 1 1; roll 3").state["step"] == "move"
    assert "fails" in duel("check strength dc -9; roll 1 1").log[-2]


def test_b5_a_critical_adds_a_die_and_must_still_beat_the_dc():
    assert duel("check strength dc 13; roll 6 6; roll 3").log[-1].endswith("= 13 against DC 13, fails")


def test_b5_the_house_rule_asks_only_for_a_score():
    assert duel("check charisma; roll 6 6").question is None
    assert duel("rule crit_needs score; check charisma; roll 6 6").question["dice"] == ["d6"]


def test_b6_the_pips_are_explained_and_the_second_roll_is_neither_critical_nor_underdog():
    fight = duel("check strength; roll 2 2; roll 6 6; roll 2")
    assert "pips 2, 2 are double ones" in fight.log[-2]
    assert (fight.question, fight.log[-1].endswith("= 12")) == (None, True)
    assert duel("rule underdog_threshold 2; check strength; roll 2 2; roll 2 2; roll 1").log[-1].endswith("= 3")


@pytest.mark.parametrize(("strength", "faces", "hp"), [(7, "6 5 4 3 2 1", 15), (2, "1 1", 1), (1, None, 1)])
def test_b7_hp_is_rolled_once_and_is_at_least_1(strength, faces, hp):
    fight = Fight(f"roll {faces}" if faces else "", encounter(ogre=f"strength = {strength}").replace("hp = 10\n", ""))
    assert (fight["Ogre"]["hp"], fight.do("set ogre strength 20")["Ogre"]["max_hp"]) == (hp, hp)


@pytest.mark.parametrize(("name", "hp"), [("baby", 5), ("child", 10), ("adult", 20), ("athlete", 25), ("bear", 85)])
def test_b7_presets(name, hp):
    assert duel(ogre=f'hp = "{name}"')["Ogre"]["max_hp"] == hp


def test_b8_the_aggressor_goes_first_without_a_roll():
    assert duel("roll 6 5", ogre="aggressor = true", house="").state["order"] == ["Ogre", "Mara"]


def test_b8_a_tie_is_rolled_off_until_it_is_broken_and_so_is_a_late_arrivals():
    fight = duel("roll 4 3; roll 3 4; roll 2; roll 2; roll 1; roll 6", house="")
    assert fight.state["order"] == ["Ogre", "Mara"]
    assert fight.do("add ogre; roll 6 1; roll 2; roll 3").state["order"] == ["Ogre", "Ogre 2", "Mara"]


def test_b9_soak_can_take_all_the_damage():
    fight = duel(f"{HITS}; roll 2 3", ogre="armor = { soak = 4 }")
    assert (fight["Ogre"]["hp"], fight.do(f"mara: {HITS}; roll 6 3")["Ogre"]["hp"]) == (10, 7)


def test_b9_a_misspelt_weapon_skill_gets_a_warning():
    assert "did you mean `blades`?" in warnings(encounter(mara='weapon = { skill = "blade" }'))[0]


def test_b9_unarmed_is_one_die():
    assert duel("attack ogre unarmed; roll 6 4; roll 3 3; roll 6")["Ogre"]["hp"] == 5


def test_b9_a_weapon_can_name_its_ability():
    assert "− 4 PER" in duel("attack ogre; roll 6 4", mara='weapon = { ability = "perception" }').log[-1]


def test_b9_shots_run_out_and_are_reloaded_as_prep():
    fight = duel("attack ogre; roll 1 2; roll 6 5", mara="weapon = { shots = 1, range = 9 }")
    fight.refuses("mara: attack ogre", "reload").do("prep reload")
    assert (fight["Mara"]["weapon"]["loaded"], fight.state["step"]) == (1, "done")


def test_b9_a_sheathed_weapon_is_drawn_as_prep():
    fight = duel("mara: sheathe").refuses("attack ogre", "draw").refuses("defend parry", "no weapon in hand")
    assert fight.do("attack").question["options"] == ["cancel", "target Ogre"]
    assert fight.do("cancel; draw; mara: attack ogre").question["for"] == "Mara"


@pytest.mark.parametrize(("reach", "bonus"), [(1, True), (9, False)])
def test_b10_a_parry_helps_only_against_melee(reach, bonus):
    fight = duel("defend parry; next; attack mara; roll 3 3; roll 6 5", ogre=f"weapon = {{ range = {reach} }}")
    assert ("+ 3 parry" in fight.log[-1]) == bonus


def test_b10_a_stance_ends_on_falling_and_one_replaces_another():
    fight = duel("defend dodge; mara: defend tank")
    assert (held(fight, "Mara"), held(fight.do("damage mara 99"), "Mara")) == (
        ["Mortal Soul", "tanking"],
        ["Mortal Soul"],
    )


def test_b11_the_incapacitated_oppose_nothing_and_only_an_attack_kills():
    fight = duel("damage ogre 99; damage ogre 5; check strength vs ogre")
    assert (fight["Ogre"]["state"], fight.log[-1].endswith("succeeds")) == ("down", True)
    assert fight.do("attack ogre")["Ogre"]["state"] == "dead"


def test_b11_first_aid_that_heals_nothing_wakes_nobody():
    assert duel("damage ogre 99; aid ogre; roll 6 3; roll 1")["Ogre"]["state"] == "down"
    assert duel("damage ogre 99; aid ogre; roll 6 2").question is None


def test_b12_loot_is_piled_and_taken():
    crit = "attack ogre; roll 6 6; roll 3; roll 3 3; roll 6 6"
    fight = duel(crit, ogre='weapon = { name = "Club" }\narmor = { name = "Hide" }')
    assert (fight.state["loot"], fight["Ogre"]["weapon"], fight["Ogre"]["armor"]) == (
        ["Club", "Hide", "key"],
        None,
        None,
    )
    fight.do("loot; key; mara: loot club")
    assert (fight["Mara"]["items"], fight["Mara"]["weapon"]["name"], fight.state["loot"]) == (
        ["key"],
        "Club",
        ["Hide", "Sword"],
    )
    assert duel(f"rule crit_strips no; {crit}")["Ogre"]["items"] == ["key"]
    assert duel(f"{HITS}; roll 6 6").state["loot"] == []


def test_b12_things_are_given_taken_and_dropped():
    fight = duel().refuses("take ogre key", "will not part").do("damage ogre 99; take ogre key; mara: give ogre weapon")
    assert (fight["Ogre"]["weapon"]["name"], fight.do("mara: drop key").state["loot"]) == ("Sword", ["key"])


@pytest.mark.parametrize(("rank", "left"), [(0, 4), (3, 7), (4, 8)])
def test_b13_a_use_costs_four_less_the_rank(rank, left):
    assert with_power(rank, "use hex")["Mara"]["mana"] == {"hex": left}


def test_b13_mana_is_spent_even_on_a_failure():
    fight = with_power('{ heal = "5", dc = 9 }', "damage mara 9; use hex mara; roll 3 3")
    assert (fight["Mara"]["mana"], fight["Mara"]["hp"]) == ({"hex": 4}, 15)


@pytest.mark.parametrize(
    ("step", "after"), [("move", "combat"), ("combat", "prep"), ("prep", "done"), ("free", "move")]
)
def test_b13_a_power_uses_its_own_step(step, after):
    assert with_power(f'{{ step = "{step}" }}', "use hex").state["step"] == after


def test_b13_a_power_can_harm_heal_give_a_status_or_move():
    assert with_power('{ rank = 2, damage = "d6+1" }', "use hex ogre; roll 6 5; roll 3 3; roll 4")["Ogre"]["hp"] == 5
    assert with_power('{ heal = "d6" }', "damage mara 9; use; mara; roll 4")["Mara"]["hp"] == 19
    cursed = with_power('{ status = "cursed -2 until end of target" }', "use hex ogre; roll 6 5; roll 1 2; next")
    assert ("cursed" in held(cursed, "Ogre"), "cursed" in held(cursed.do("next"), "Ogre")) == (True, False)
    blink = with_power('{ move = "teleport" }', "use hex past the door; roll 6 3")
    assert (blink.state["step"], "teleports blind (past the door)" in blink.log[-1]) == ("combat", True)


def test_b13_the_question_suggests_a_power_that_can_be_used_and_another_can_be_forced():
    fight = with_power('0, jinx = { step = "prep" }', "defend dodge; use")
    assert fight.seat.view().question.suggested == "use jinx"
    assert fight.refuses("hex", "step is over").do("force hex")["Mara"]["mana"] == {"hex": 4, "jinx": 8}


def test_b13_a_low_gauge_brings_a_status_until_it_is_refilled():
    fight = with_power('{ rank = 1, low = { under = 5, status = "drained -2" } }', "use hex")
    assert held(fight, "Mara") == []
    assert held(fight.do("mara: use hex"), "Mara") == ["drained"]
    assert held(fight.do("rest"), "Mara") == []


def test_b13_a_mortal_soul_blocks_mana_until_the_gm_clears_it():
    fight = duel("status mara wet; clear mara", mara="mana = 4\npowers = { hex = 0 }")
    fight.refuses("use hex", "Mortal Soul").refuses("train mara mana", "Mortal Soul")
    assert fight.do("clear mara mortal soul; train mara mana; use hex")["Mara"]["mana"] == {"hex": 1}


@pytest.mark.parametrize(
    ("script", "strays", "hp"),
    [
        ("teleport; roll 3 3", False, 24),
        ("teleport; roll 3 2", True, 24),
        ("teleport; roll 1 1; roll 4 5", True, 17),
        ("tunnel; roll 1 1", True, 24),
    ],
)
def test_b14_blind_movement_is_a_luck_roll_with_karma(script, strays, hp):
    fight = duel(script, mara="karma = 1")
    assert (any("nearby" in line for line in fight.log), fight["Mara"]["hp"], fight.question) == (strays, hp, None)


def test_b15_karma_counts_at_key_moments_only():
    fight = duel("karma mara +3; check strength dc 9; roll 6 4; check strength dc 9 key; roll 6 4")
    assert [line.rpartition(" ")[2] for line in fight.log[-2:]] == ["fails", "succeeds"]
    assert fight.do("renegade mara 2; paragon mara 1")["Mara"]["paragon"] == -1


def test_b15_a_player_learns_nothing_of_their_karma_or_standing():
    def seen(name, secrets, shifts=""):
        script = f"{shifts}; luck; roll 6 5; check strength dc 2 key; roll 5 5; check strength vs ogre key; 6 5; 1 2"
        duel(script, name, mara=secrets).table.close()
        return affray("show", name, "--as", "mara").out, json.dumps(affray("show", name, "--as", "mara", "--json").json)

    assert seen("a.jsonl", "") == seen("b.jsonl", "karma = 3\nparagon = -2", "karma mara -1")


def test_b16_fate_overcharges_the_next_roll_only():
    fight = duel("fate; check strength; roll 4 3; roll 6; check strength; roll 4 3", mara="fate = 2")
    assert [line.rpartition(" ")[2] for line in fight.log[-2:]] == ["11", "6"]
    assert "Fate 1, prolonging life" in str(fight.seat.view().combatants[0].sheet)
    fight.refuses("fate ogre", "no Fate")


def test_b16_alignment_has_levels_boons_and_restrictions():
    fight = duel(
        'align mara "old gods" 2; align mara old gods boon Never lost; align mara old gods restriction No iron'
    )
    assert fight["Mara"]["alignment"] == {
        "old gods": {"level": 2, "boons": ["Never lost"], "restrictions": ["No iron"]}
    }


def test_b17_nine_points_are_spent_or_kept():
    assert (duel()["Mara"]["rainbow"], warnings(encounter(mara="wealth = 3"))) == (3, [])
    assert "comes to 10" in warnings(encounter(mara='wealth = 3\nfeats = ["Juggling"]'))[0]


def test_b17_kept_points_buy_wealth_and_fate():
    fight = duel("rule fate_rate 2; buy mara fate; buy mara wealth; buy mara wealth").refuses(
        "buy mara wealth", "no points"
    )
    assert (fight["Mara"]["fate"], fight["Mara"]["net_worth"]) == (2, 30_000)
    assert fight.do("set mara wealth 7").refuses("train mara wealth", "at most 7")["Mara"]["net_worth"] == 7_290_000


def test_b18_a_rank_needs_the_level_and_the_fourth_needs_transcendence():
    fight = duel("buy mara skill blades").refuses("buy mara skill blades", "needs level 2")
    fight.do("set mara level 3; buy mara skill blades").refuses("buy mara skill blades", "transcendence")
    assert fight.do("transcend mara blades; buy mara skill blades")["Mara"]["skills"] == {"blades": 4}
    assert "needs level 2" in warnings(encounter(mara="skills = { blades = 3 }"))[0]


@pytest.mark.parametrize(("score", "cost"), [(7, 1), (8, 2), (9, 2), (10, 4), (12, 8)])
def test_b19_the_soft_cap_at_level_8(score, cost):
    fight = duel(mara=f"level = 8\ncharisma = {score}")
    scores = [fight.do("train mara charisma")["Mara"]["charisma"] for _ in range(cost)]
    assert (scores, fight["Mara"]["progress"]) == ([score] * (cost - 1) + [score + 1], {})


def test_b20_a_level_needs_three_points_gained():
    fight = duel("deed mara; damage mara 4; train mara charisma; train mara charisma", mara="level = 9")
    mara = fight.refuses("levelup mara", "2 of the 3").do("train mara perception; levelup mara")["Mara"]
    keys = ("level", "hp", "max_hp", "ability_points", "skill_points", "deeds", "gained")
    assert [mara[key] for key in keys] == [10, 24, 28, 2, 2, 0, 0]
    mara = fight.do("buy mara charisma; buy mara skill first aid")["Mara"]
    assert (mara["ability_points"], mara["skill_points"], mara["charisma"], mara["skills"]["first aid"]) == (1, 1, 9, 1)


def test_b21_a_feat_passes_its_check_but_not_a_contest():
    fight = duel().refuses("buy mara feat Master baker needs baking 1 passes baking", "needs baking 1")
    fight.do(
        "buy mara skill baking; buy mara feat Master baker needs baking 1 passes baking; check charisma baking dc 50"
    )
    assert fight.log[-1].endswith("Master baker needs no roll, succeeds")
    assert fight.do("check charisma baking vs ogre").question["dice"] == ["d6", "d6"]


def test_b21_a_feat_permits_its_action():
    fight = duel("feat wall run move", mara='feats = [{ name = "Cat feet", permits = "wall run" }]')
    assert fight.refuses("ogre: feat wall run", "no feat").state["step"] == "combat"


@pytest.mark.parametrize(
    ("line", "saying"),
    [
        ('weapon = "sword"', "no stock weapons"),
        ('weapon = { damage = "2x6" }', "not dice notation"),
        ('hp = "baer"', "did you mean `bear`?"),
        ("skills = { blades = 5 }", "4 or less"),
        ('powers = { hex = { status = "slow until end of Mara" } }', "`user` or `target`"),
        ("powers = { hex = { low = { under = 2 } } }", "needs a `status`"),
    ],
)
def test_a_wrong_key_is_refused(line, saying):
    with pytest.raises(AffrayError, match=re.escape(saying)):
        duel(ogre=line)
