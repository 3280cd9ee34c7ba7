"""The G rulings, beyond the worked examples in cases/grit.toml."""

import icepool
import pytest

from tests.support.fights import BANDITS, BRUTE, KIRA, LISTED, SKIRMISH, Fight, changed, warnings

LANDS = "attack brute; roll 1; none"


def duel(script="", kira="", brute="", house=""):
    """Kira and the Brute, with keys added or replaced."""
    return Fight(script, f"{LISTED}{house}\n{changed(KIRA, kira)}{changed(BRUTE, brute)}")


def charm(kind):
    return f'accessory = {{ name = "Fox charm", kind = "{kind}" }}'


def test_g1_only_a_hero_with_the_wrong_dice_is_warned_about():
    assert warnings(SKIRMISH) == []
    (warning,) = warnings(KIRA.replace('lure = "d8"', 'lure = "d4"'))
    assert warning.startswith("fight.toml:2: warning: Kira: a hero has one d4, two d6 and one d8")


@pytest.mark.parametrize(
    ("face", "reading"),
    [
        (1, "perfect"),
        (2, "success"),
        (3, "partial success (high)"),
        (4, "partial success (low)"),
        (5, "failure"),
        (6, "critical failure"),
        (8, "critical failure"),
    ],
)
def test_g2_a_check_reads_the_chart(face, reading):
    assert Fight(f"check lure; roll {face}").log[-1] == f"Kira makes a check: LURE d8 ({face}), {reading}"


def test_g2_a_check_has_one_stat_and_no_dc():
    Fight().refuses("check grit+wits", "is not a stat").refuses("check grit dc 3", "`dc` has no meaning")


def test_g3_a_tie_on_the_same_die_keeps_the_files_order():
    fight = Fight("roll 3; roll 3; roll 3", KIRA + BANDITS)
    assert fight.state["order"] == ["Kira", "Bandit 1", "Bandit 2"]


def test_g4_the_default_type_is_the_first_of_the_highest():
    fight = duel("attack brute; roll 3", kira="weapon = { pierce = 2, slash = 2, blunt = 1 }")
    assert "against pierce 1" in fight.seat.view().question.title


def test_g4_a_ranged_weapon_rolls_deft():
    assert duel("attack brute", kira="weapon = { pierce = 1, range = 9 }").question == {"for": "Kira", "dice": ["d6"]}


def test_g4_an_attack_with_no_target_asks_whom_and_how():
    fight = Fight("attack")
    assert fight.question["options"] == ["target Brute", "target Bandit 1", "target Bandit 2"]
    assert fight.do("bandit2").question["options"] == ["blunt", "pierce", "slash", "energy"]
    assert fight.do("pierce; roll 3").log[-1] == "Kira stabs at Bandit 2: GRIT d4 (3) − 1 Katana = 2"


@pytest.mark.parametrize(("face", "total"), [(1, -1), (2, 0), (3, 1), (4, 2)])
def test_g5_each_defense_shows_its_exact_chance_of_a_hit(face, total):
    def fails(roll):
        return (roll > total).probability(True)

    d6, d8, d10 = icepool.d6, icepool.d8, icepool.d10
    chances = {"dodge": fails(d8) * fails(d10), "parry": fails(d6 - 2) * fails(d10), "tank": fails(d8) * fails(d6 - 2)}
    seat = Fight(f"attack brute; roll {face}").seat
    question = seat.view().question
    shown = {answer: odds.split()[1] for answer, odds in seat.advice([*chances, "none"]).odds.items()}
    assert shown == {"none": "100%", **{answer: f"{float(chance):.0%}" for answer, chance in chances.items()}}
    assert chances[question.suggested] == min(chances.values())


def test_g6_weapon_and_armor_both_hinder_a_dodge():
    gear = 'weapon = { name = "hammer", dodge_penalty = 1 }\narmor = { name = "padded", dodge_penalty = 2 }'
    fight = duel("attack brute blunt; roll 4; dodge; roll 2", brute=gear)
    assert fight.log[-1] == "Brute dodges: DEFT d8 (2) + 3 gear = 5 against 4, fails"


@pytest.mark.parametrize(("answer", "die"), [("parry", "d6"), ("parry grit", "d6"), ("parry deft", "d8")])
def test_g7_a_parry_rolls_the_smaller_die_unless_told(answer, die):
    assert Fight(f"attack brute; roll 4; {answer}").question["dice"] == [die]


def test_g7_a_weapon_with_nothing_to_chip_cracks_then_breaks_and_hands_never_wear():
    fight = duel(brute='weapon = { name = "Stick", blunt = 0 }')
    failed_parry = "kira: attack brute; roll 4; parry; roll 6; roll 1"
    assert fight.do(failed_parry)["Brute"]["weapon"]["durability"] == 1
    hands = fight.do(failed_parry)["Brute"]["weapon"]
    assert hands["name"] == "Hands"
    assert fight.do(failed_parry)["Brute"]["weapon"] == hands


def test_g8_a_d10_stays_a_d10_and_upgrades_count():
    fight = duel("attack brute; roll 4; dodge; roll 8; roll 3", brute='armor = { slash = "d10-1" }')
    assert fight.log[-1] == "Brute relies on armor: Armor d10 (3) − 1 upgrade = 2 against 2, holds"


@pytest.mark.parametrize(("die", "value"), [(4, 4), (6, 3), (8, 2), (10, 1)])
def test_g9_the_class_value_comes_off_the_grit_roll(die, value):
    fight = duel("attack brute; roll 4; tank; roll 4; roll 6", brute=f'armor = {{ slash = "d{die}" }}')
    assert f"GRIT d6 (6) − {value} Armor = {6 - value} against 2" in fight.log[-1]


def test_g10_with_no_armor_a_failed_dodge_lands_at_once():
    fight = Fight("attack brute energy; roll 1; dodge; roll 2")
    assert fight.question["options"] == ["wound", "shift lure"]
    fight.refuses("armor", "no armor against energy")


def test_g11_after_no_defense_only_a_wound_or_a_shift():
    assert Fight(LANDS).question["options"] == ["wound", "shift lure"]


def test_g11_dented_armor_keeps_its_upgrades():
    fight = duel("attack brute; roll 1; tank; roll 6; roll 6; armor", brute='armor = { slash = "d6-1" }')
    assert fight["Brute"]["armor"]["slash"] == "d8-1"


def test_g11_the_question_warns_of_a_fall_and_suggests_a_way_out():
    question = Fight(f"damage brute 1; {LANDS}").seat.view().question
    assert (question.options[0].warning, question.suggested) == ("this will knock out Brute", "shift lure")


def test_g13_perishing_can_be_death():
    assert duel("damage brute 2", house='perish = "dead"')["Brute"]["state"] == "dead"


def test_g13_a_wound_kills_someone_who_is_down():
    assert Fight("damage brute 2")["Brute"]["state"] == "down"
    assert Fight("damage brute 3")["Brute"]["state"] == "dead"


def test_g13_someone_can_start_unconscious_and_be_woken():
    fight = duel(brute='grit = "d10"')
    assert fight["Brute"]["state"] == "down"
    assert fight.do("aid brute; roll 1")["Brute"]["state"] == "up"


def test_g14_first_aid_can_fail_and_never_passes_the_starting_die():
    fight = Fight("damage brute 1; kira: aid brute; roll 5")
    assert fight["Brute"]["grit"] == "d8"
    assert fight.do("kira: aid brute; roll 4; kira: aid brute; roll 1")["Brute"]["grit"] == "d6"


def test_g14_nothing_heals_the_dead():
    assert Fight("kill brute; aid brute; roll 1; heal brute 3; rest")["Brute"]["state"] == "dead"


def test_g14_rest_restores_stats_and_wakes_but_mends_no_gear():
    fight = Fight("attack brute; roll 1; parry; roll 6; roll 9; shift lure; roll 1; damage brute 2; rest")
    brute = fight["Brute"]
    assert (brute["state"], brute["grit"], brute["lure"], brute["weapon"]["blunt"]) == ("up", "d6", "d6", 1)


@pytest.mark.parametrize(
    ("slot", "name", "values"),
    [
        ("weapon", "katana", [0, 1, 2, 0]),
        ("weapon", "knife", [0, 1, 0, 0]),
        ("weapon", "spear", [1, 2, 0, 0]),
        ("weapon", "hammer", [2, "x", "x", 0]),
        ("weapon", "hands", [0, 0, 0, 0]),
        ("armor", "mail", ["d10", "d8", "d6", "x"]),
        ("armor", "padded", ["d6", "d10", "d8", "x"]),
        ("armor", "splint", ["d8", "d8", "d8", "x"]),
    ],
)
def test_g15_stock_gear(slot, name, values):
    item = duel(kira=f'{slot} = "{name}"')["Kira"][slot]
    assert [item[key] for key in ("blunt", "pierce", "slash", "energy", "durability")] == [*values, 2]
    assert warnings(KIRA.replace("katana" if slot == "weapon" else "splint", name)) == []


def test_g15_wear_stays_with_the_one_item_and_goes_along_with_it():
    fight = Fight("attack bandit1; roll 1; parry; roll 6; take bandit1 weapon")
    assert fight["Kira"]["anything"]["pierce"] == 0
    assert (fight["Bandit 1"]["weapon"]["name"], fight["Bandit 2"]["weapon"]["pierce"]) == ("Hands", 1)
    assert fight.do("kira: give bandit1 knife")["Bandit 1"]["weapon"]["pierce"] == 0


def test_g15_an_unwilling_owner_refuses_and_a_full_pack_drops_something():
    fight = Fight().refuses("take brute armor", "will not part").do("give brute weapon; kira: give brute armor")
    assert (fight["Brute"]["armor"]["name"], fight.state["loot"]) == ("Splint", ["Padded"])


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"katana"', "{ slash = 2, pierce = 0, blunt = 0 }", None),
        ('"katana"', "{ slash = 3, pierce = 0 }", "costs 3.5 points"),
        ('"katana"', '{ name = "Katana", slash = 3, pierce = 1, blunt = 0, energy = 0 }', "costs 5 points"),
        ('"splint"', '{ slash = "d6-1", pierce = "d10", blunt = "d10" }', None),
        ('"splint"', '{ slash = "d4", pierce = "d8" }', "costs 4 points"),
        ('"katana"', "{ slash = 4 }", "a value of 4"),
    ],
)
def test_g16_custom_gear_has_three_points(old, new, said):
    heard = warnings(KIRA.replace(old, new))
    assert said in heard[0] if said else heard == []


@pytest.mark.parametrize("line", ["swap", "prep swap"])
def test_g17_a_second_weapon_is_swapped_in_as_prep(line):
    fight = duel(line, kira='anything = "spear"')
    kira = fight["Kira"]
    assert (kira["weapon"]["name"], kira["anything"]["name"], fight.state["step"]) == ("Spear", "Katana", "done")


def test_g17_the_better_of_two_armors_rolls_and_wears():
    fight = duel("attack brute; roll 1; tank", brute='anything = "mail"')
    assert fight.question["dice"] == ["d6"]
    brute = fight.do("roll 6; roll 6; armor")["Brute"]
    assert (brute["anything"]["slash"], brute["armor"]["slash"]) == ("d8", "d8")


@pytest.mark.parametrize(
    ("kind", "script", "die"),
    [
        ("stat", "brute: check wits accessory", "d6"),
        ("stat", "brute: aid kira fox charm", "d6"),
        ("stat", "attack brute; roll 4; dodge accessory", "d6"),
        ("noncombat", "brute: check lure accessory", "d4"),
        ("noncombat", "damage kira 3; brute: aid kira accessory", "d6"),
        ("attack", "damage brute 1; brute: attack kira accessory", "d6"),
        ("combat", "damage brute 1; brute: attack kira accessory", "d6"),
        ("defend", "attack brute; roll 4; tank fox", "d6"),
        ("blunt", "brute: attack kira blunt accessory", "d4"),
        ("blunt", "next; attack; blunt accessory", "d4"),
        ("dodge", "attack brute; roll 4; dodge accessory", "d6"),
        ("parry", "attack brute; roll 4; parry accessory", "d4"),
        ("parry", "attack brute; roll 4; parry deft accessory", "d6"),
        ("tank", "attack brute; roll 4; tank accessory", "d6"),
        ("stat", f"damage brute 1; {LANDS}; shift lure accessory", "d6"),
    ],
)
def test_g18_an_accessory_makes_one_die_better(kind, script, die):
    fight = duel(script, brute=charm(kind))
    assert fight.question == {"for": "Brute", "dice": [die]}
    assert fight["Brute"]["accessory"]["used"]


@pytest.mark.parametrize(
    ("kind", "line"),
    [
        ("stat", "brute: check lure accessory"),
        ("attack", "brute: attack kira accessory"),
        ("noncombat", "brute: attack kira accessory"),
        ("noncombat", "brute: aid kira accessory"),
        ("energy", "brute: attack kira blunt accessory"),
        ("dodge", "brute: check deft accessory"),
    ],
)
def test_g18_an_accessory_helps_only_its_kind_and_the_broad_kinds_stop_at_d6(kind, line):
    duel(brute=charm(kind)).refuses(line, "no unused accessory")


def test_g18_it_is_offered_inside_the_question_and_works_once_a_scene():
    fight = duel("attack brute; roll 4", brute=charm("dodge"))
    assert fight.question["options"] == ["dodge", "parry", "tank", "none"]
    assert fight.question["variations"] == ["dodge accessory"]
    assert "variations" not in fight.do("dodge accessory; roll 1; kira: attack brute; roll 4").question
    assert fight.do("cancel; scene; kira: attack brute; roll 4").question["variations"] == ["dodge accessory"]


def test_g18_a_stat_accessory_cancels_even_a_fatal_wound():
    brute = duel(f"damage brute 1; {LANDS}; accessory", brute=charm("stat"), house='perish = "dead"')["Brute"]
    assert (brute["state"], brute["grit"], brute["accessory"]["used"]) == ("up", "d8", True)


def test_g18_bracing_cancels_the_armors_step_and_is_spent_only_if_needed():
    braced = "attack brute; roll 4; dodge brace"
    assert not duel(f"{braced}; roll 1", brute=charm("defend"))["Brute"]["accessory"]["used"]
    fight = duel(f"{braced}; roll 8", brute=charm("defend"))
    assert (fight.question["dice"], fight["Brute"]["accessory"]["used"]) == (["d8"], True)


def test_g18_a_second_accessory_is_spent_on_its_own():
    gear = charm("dodge") + '\nanything = { name = "Boots", kind = "dodge" }'
    brute = duel("attack brute; roll 4; dodge boots", brute=gear)["Brute"]
    assert (brute["accessory"]["used"], brute["anything"]["used"]) == (False, True)


@pytest.mark.parametrize("aim", ["attack brute weapon", "attack; brute weapon; slash"])
def test_g19_an_attack_on_a_weapon_is_a_forced_parry_that_only_wears_it(aim):
    fight = Fight(f"{aim}; roll 1; roll 6")
    assert (fight.question, fight["Brute"]["weapon"]["blunt"], fight["Brute"]["grit"]) == (None, 1, "d6")


def test_g19_each_type_of_a_multi_weapon_is_its_own_exchange():
    Fight().refuses("attack brute slash pierce", "multi")
    multi = "weapon = { slash = 1, energy = 1, multi = true }"
    fight = duel("attack brute slash energy; roll 1; none; wound; roll 2", kira=multi)
    assert "against energy 1" in fight.seat.view().question.title
    felled = duel("damage brute 1; attack brute slash energy; roll 1; none; wound", kira=multi)
    assert (felled.question, felled["Brute"]["state"]) == (None, "down")


@pytest.mark.parametrize(
    ("check", "helps"), [("accessory", True), ("accessory combat", False), ("accessory vs brute", False)]
)
def test_g18_an_outside_combat_accessory_helps_no_check_that_is_part_of_the_fight(check, helps):
    fight = Fight("", LISTED + changed(KIRA, 'accessory = "noncombat"') + BRUTE)
    if helps:
        assert fight.do(f"check wits {check}").question["dice"] == ["d4"]
    else:
        fight.refuses(f"check wits {check}", "no unused accessory")


def test_g18_a_table_can_stop_a_stats_accessory_at_d8():
    fight = Fight("check lure accessory", LISTED + changed(KIRA, 'accessory = "stat"') + BRUTE)
    assert fight.question["dice"] == ["d6"]
    fight.do("cancel; rule accessory_stat_limit d8").refuses("check lure accessory", "no unused accessory")
