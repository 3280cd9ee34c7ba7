"""Naming a group, rolling as one, and the GM's `damage` and `heal` (E7)."""

import pytest

from tests.support.effects import CHECKS, conditions, health, play, special


@pytest.mark.parametrize(
    ("names", "hurt"),
    [
        ("party", "AB"),
        ("the foes", "WWO"),
        ("all", "ABWWO"),
        ("all the foes except ogre", "WW"),
        ("f3-b1", "BWWO"),
        ("within 1 of wolf 1", "WW"),
        ("within 2 of c3", "ABWO"),
        ("party and ogre", "ABO"),
        ("asha, e1-f1", "AWW"),
    ],
)
def test_e7_a_group_is_named_in_many_ways(names, hurt):
    assert "".join(one["name"][0] for one in play(f"damage {names} 1").state["combatants"] if one["hp"] < 20) == hurt


def test_a_group_leaves_out_the_dead_and_those_who_are_out():
    fight = play("kill wolf1; flee wolf2; condition foes marked")
    assert [conditions(fight, name) for name in ("Wolf 1", "Wolf 2", "Ogre")] == [[], [], ["marked"]]
    fight.refuses("damage h1-j5 1", "names nobody").refuses("damage a1-z9 1", "no square")


def test_a_whole_name_wins_over_a_group_and_a_group_over_the_start_of_a_name():
    assert health(play("rename bram Allan; damage all 1")) == [19] * 5
    assert health(play("rename bram All; damage all 1")) == [20, 19, 20, 20, 20]


def test_all_before_a_kind_is_not_everyone():
    assert health(play("damage all wolves 1")) == [20, 20, 19, 19, 20]


def test_a_group_rolls_on_one_line_and_the_log_lists_who_failed():
    fight = play("foes: check dex dc 10; roll 3 15 9")
    assert fight.log[-1] == "Failed: Wolf 1 and Ogre"
    assert health(fight.do("damage failed 4; damage passed 2")) == [20, 20, 16, 18, 16]


def test_faces_for_a_group_may_come_in_parts_and_too_many_are_refused():
    fight = play("foes: check dex dc 10; 3, 15").refuses("roll 9 9", "left over")
    assert fight.question["for"] == "Ogre"


def test_a_group_with_pools_can_give_hits_or_faces_without_spaces():
    for faces in ("roll 1 hit, no hits", "roll 81 44", "roll 8 1 / 1 2"):
        assert play(f"set party grace 2; party: check grace; {faces}", rules="destiny").log[-1] == "Failed: Bram"


def test_a_bare_check_asks_the_gm_once_for_the_whole_group():
    assert play("kill wolf1; foes: check; dex; dc 12; roll 20 1").log[-1] == "Failed: Ogre"


def test_each_hero_may_spend_destiny_on_their_own_part_of_a_groups_check():
    fight = play("party: check grace; roll 1 1; destiny asha; destiny bram", rules="destiny")
    assert (fight["Asha"]["destiny"], fight["Bram"]["destiny"]) == (1, 1)


@pytest.mark.parametrize("rules", CHECKS)
def test_morale_is_one_command_and_those_who_fail_flee(rules):
    states = set()
    for seed in range(3):
        fight = play("roll 1d6;" * seed + "morale foes", rules=rules, dice="auto")
        failed = next((line for line in fight.log if line.startswith("Failed")), "")
        assert all((one["reason"] == "fled") == (one["name"] in failed) for one in fight.state["combatants"])
        states |= {one["state"] for one in fight.state["combatants"]}
    assert states == {"up", "out"}


def test_surprise_costs_each_of_a_side_exactly_one_turn():
    fight, turns = play("surprise party"), []
    for _ in range(5):
        turns.append(fight.state["turn"])
        fight.do("next")
    assert turns == ["Wolf 1", "Wolf 2", "Ogre", "Asha", "Bram"]


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("damage wolf 1 2 fell 10 feet", 18),
        ("damage wolf 1 d6 + 1; roll 4", 15),
        ("damage wolf1 (2d6)/2 rocks; roll 4 3", 17),
        ("set wolf1 resistant fire; damage wolf1 7 dragon fire", 17),
        ("damage wolf1 9; heal wolf1 2d4 a potion; roll 1 2", 14),
    ],
)
def test_an_amount_may_be_dice_and_may_have_a_reason(line, left):
    assert play(line)["Wolf 1"]["hp"] == left


@pytest.mark.parametrize(
    ("line", "saying"),
    [
        ("damage asha 2 bram", "`bram`"),
        ("damage asha 2 and 3", "of its own"),
        ("damage asha 1 each turn", "condition"),
        ("damage asha 7 fier", "did you mean `fire`"),
        ("damage asha half", "half of what"),
        ("damage asha 0", "not an amount"),
        ("damage asha 2d", "how much"),
    ],
)
def test_an_amount_that_could_be_misread_is_refused(line, saying):
    play().refuses(line, saying)


def test_a_condition_that_a_group_gains_is_one_line_of_the_log():
    fight = play("surprise foes; condition party blessed +1 for 2 rounds")
    assert fight.log[-2:] == [
        "Wolf 1, Wolf 2 and Ogre gain the condition surprised: skips turns, until the end of their turn",
        "Asha and Bram gain the condition blessed: +1 to rolls, for 2 rounds",
    ]


def test_the_hidden_are_not_counted_in_the_line_of_a_group_that_gains_a_condition():
    lines = play("surprise foes", ogre="hidden = true").log[-2:]
    assert [line.split(" the condition")[0] for line in lines] == ["Wolf 1 and Wolf 2 gain", "Ogre gains"]


@pytest.mark.parametrize(
    ("script", "is_on"), [("auto on", True), ("auto ogre on", False), ("auto on; auto off", False)]
)
def test_auto_for_all_the_foes_covers_those_who_come_later(script, is_on):
    call = special("Call", do="add new Imp hp=3")
    fight = play(f"{script}; ogre: use call; add new Cato hero=yes; add new Rat auto=no", ogre=call, dice="auto")
    assert [fight[name]["auto"] for name in ("Imp", "Cato", "Rat")] == [is_on, False, False]
