"""The D rulings, beyond the worked examples in cases/destiny.toml."""

import pytest

from tests.support.fights import Fight, changed, warnings

RUE = '[[combatant]]\nname = "Rue"\nhero = true\nmind = 2\nbody = 2\ngrace = 4\ncourage = 2\n'
MOSS = '[[combatant]]\nname = "Moss"\nhero = true\nbody = 5\ngrace = 2\ncourage = 2\n'
THUG = '[[combatant]]\nname = "Thug"\nbody = 2\ngrace = 2\n'
FELLS_RUE = "thug: attack rue; roll 10 10"


def encounter(rue="", thug="", house=""):
    return f'rules = "destiny"\n[house_rules]\n{house}\n{changed(RUE, rue)}{MOSS}{changed(THUG, thug)}'


def alley(script="", **changes):
    return Fight(script, encounter(**changes))


def dice(fight):
    return len(fight.question["dice"])


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({}, None),
        ({"thug": "body = 9"}, None),
        ({"rue": "mind = 3"}, "total 10, and this one's total 11"),
        ({"rue": "grace = 6\nmind = 1\ncourage = 1"}, "go up to 5"),
        ({"rue": "destiny = 3"}, "starts with 2 Destiny"),
        ({"rue": 'traits = ["wings"]'}, "did you mean `winged`?"),
        ({"house": "courage = false"}, None),
        ({"house": "courage = false", "rue": "mind = 4"}, "total 8"),
    ],
)
def test_d1_creation(changes, said):
    heard = warnings(encounter(**changes))
    assert said in heard[0] if said else heard == []


def test_d1_without_courage_it_is_neither_shown_nor_rolled():
    fight = alley("rule courage no").refuses("check courage", "without Courage")
    assert fight.do("check").question["options"] == ["mind", "body", "grace"]
    assert len(fight.seat.view().combatants[0].sheet.tables[0][0]) == 3


def test_d1_health_follows_body_unless_the_gm_gives_more():
    assert alley(thug="health = 12")["Thug"]["max_health"] == 12
    assert alley(thug="health = 1")["Thug"]["max_health"] == 4
    moss = alley("set moss body 2")["Moss"]
    assert (moss["health"], moss["max_health"]) == (4, 4)


def test_d2_a_late_arrival_is_placed_by_grace():
    assert alley("add rue").state["order"] == ["Rue", "Rue 2", "Moss", "Thug"]


@pytest.mark.parametrize(
    ("line", "count"), [("check grace", 4), ("check mind+grace", 6), ("check MIND + body need 2", 4), ("aid moss", 2)]
)
def test_d3_a_pool_is_the_sum_of_its_stats(line, count):
    assert dice(alley(line)) == count


@pytest.mark.parametrize(
    ("faces", "told"), [("7 7 1 8", "1 hit of 2 needed, fails"), ("10 2 5 8", "3 hits of 2 needed, succeeds")]
)
def test_d3_a_check_needs_its_hits(faces, told):
    assert alley(f"check grace need 2; roll {faces}").log[-1].endswith(told)


@pytest.mark.parametrize(("theirs", "told"), [("1 1", "Rue wins"), ("8 1", "a tie"), ("10 1", "Thug wins")])
def test_d3_a_contest_goes_to_more_hits(theirs, told):
    assert told in alley(f"check mind vs thug body; roll 9 1; roll {theirs}").log[-1]


def test_d3_a_condition_adds_or_takes_dice_but_leaves_one():
    assert dice(alley("condition rue inspired +2 mind; check mind")) == 4
    assert dice(alley("condition rue reeling -9; attack thug")) == 1


@pytest.mark.parametrize(
    ("words", "count"), [("", 2), ("surprise", 6), ("ranged", 4), ("mind", 2), ("surprise grace", 4)]
)
def test_d4_the_kind_of_attack_picks_the_stats(words, count):
    assert dice(alley(f"attack thug {words}")) == count


def test_d4_an_attack_with_no_target_asks_whom_and_how():
    assert alley("attack; thug").question["options"] == ["melee", "surprise", "ranged"]


def test_d5_the_gms_damage_fells_and_then_kills():
    fight = alley("damage thug 99")
    assert (fight["Thug"]["state"], fight.do("damage thug 1")["Thug"]["state"]) == ("down", "dead")


def test_d6_healing_stops_at_the_maximum_and_does_nothing_for_the_dead():
    assert alley("damage thug 1; aid thug; roll 10 10")["Thug"]["health"] == 4
    assert alley("damage thug 9; damage thug 1; aid thug; roll 10 10")["Thug"]["state"] == "dead"


def test_d7_it_is_spent_after_next_with_a_reminder_and_no_question():
    fight = alley(FELLS_RUE)
    assert ("Rue could spend Destiny on this: 2 left" in fight.log, fight.question) == (True, None)
    rue = fight.do("next; move; destiny")["Rue"]
    assert (rue["state"], rue["health"], rue["destiny"]) == ("up", 4, 1)


@pytest.mark.parametrize(
    "before", ["", "thug: attack rue; roll 1 1", f"{FELLS_RUE}; moss: check mind; roll 8", f"{FELLS_RUE}; destiny rue"]
)
def test_d7_with_nothing_to_spend_it_on_nothing_is_spent(before):
    alley(before).refuses("destiny rue", "nothing to change").refuses("force destiny rue")


def test_d7_it_is_not_wasted_on_someone_who_is_gone():
    alley("attack thug; roll 1 1; remove thug").refuses("destiny rue", "nothing to change")


def test_d7_none_left_is_refused():
    alley("attack thug; roll 8 8").refuses("destiny thug", "no Destiny left")


def test_d7_what_the_gm_changed_since_stays_changed():
    assert alley("damage moss 2; thug: attack moss; roll 8 8; heal moss 1; destiny moss")["Moss"]["health"] == 6


def test_d8_failed_first_aid_heals_a_point_a_die():
    assert alley("damage moss 5; aid moss; roll 1 1; destiny rue")["Moss"]["health"] == 4


def test_d8_the_house_rule_holds_destiny_to_a_hit_a_die():
    alley("check mind need 3; roll 1 1", house='destiny_reach = "dice"').refuses("destiny rue", "cannot make 3 hits")
    assert alley("check mind need 3; roll 1 1; destiny rue").log[-1].endswith("3 hits")


def test_d8_destiny_answers_destiny_and_the_later_stands():
    fight = alley("attack thug; roll 1 1; destiny rue; destiny thug", thug="destiny = 1")
    assert (fight["Thug"]["health"], fight["Thug"]["destiny"], fight["Rue"]["destiny"]) == (4, 0, 1)
    assert fight.do("destiny rue")["Thug"]["health"] == 2


def test_d8_it_wins_a_lost_contest():
    assert alley("thug: check body vs rue; roll 10 10; roll 1 1; destiny").log[-1] == "Rue wins the contest after all"


def test_d8_it_never_comes_back():
    fight = alley(f"{FELLS_RUE}; destiny rue; damage rue 1; rest; scene")
    assert (fight["Rue"]["destiny"], fight["Rue"]["health"]) == (1, 4)


def test_d9_each_victim_of_a_hazard_answers_it_alone():
    fight = alley("kill rue,moss; destiny")
    assert fight.question["options"] == ["target Rue", "target Moss"]
    fight.do("moss")
    assert [fight[name]["state"] for name in ("Rue", "Moss")] == ["dead", "up"]
    assert fight.do("destiny")["Rue"]["state"] == "up"


def test_d10_the_winged_are_grounded_under_half_health_and_destiny_puts_that_right():
    fight = alley("damage rue 2; rue: fly", rue='traits = ["winged"]')
    assert fight["Rue"]["can_fly"]
    assert "grounded" in fight.do("thug: attack rue; roll 8 1").refuses("fly", "grounded").log[-1]
    assert fight.do("destiny rue").log[-1] == "Rue can fly again"
    fight.refuses("moss: fly", "no wings")


def test_d10_telekinesis_works_for_any_action():
    assert dice(alley("check grace+mind telekinesis", rue='traits = ["unicorn"]')) == 2
    assert dice(alley("aid moss telekinesis", rue='traits = ["unicorn"]')) == 1


@pytest.mark.parametrize(
    ("line", "count"),
    [
        ("check grace", 5),
        ("attack thug", 4),
        ("attack thug ranged", 5),
        ("check mind", 2),
        ("check mind with old map", 5),
    ],
)
def test_d11_gear_adds_dice_to_a_stat_a_kind_of_action_or_a_roll_that_names_it(line, count):
    gear = (
        '{ name = "Boots", for = "grace" }, { name = "Axe", dice = 2, for = ["melee"] }, { name = "Old map", dice = 3 }'
    )
    assert dice(alley(line, rue=f"traits = [{gear}]")) == count


def test_d11_gear_changes_hands_with_its_dice():
    fight = alley("give thug boots", rue='traits = [{ name = "Boots", for = "body" }]')
    assert (fight["Rue"]["traits"], fight["Thug"]["traits"][-1]["name"]) == ([], "Boots")
