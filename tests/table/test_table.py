"""The T rulings, the GM's commands, the command language, and undo."""

import pytest

from affray import Refused
from tests.support.fights import BANDITS, BRUTE, KIRA, LISTED, SKIRMISH, Fight


def turns(fight, count):
    return [fight.do("next").state["turn"] for _ in range(count)]


def test_t1_a_later_step_gives_up_the_earlier_ones_and_only_next_ends_the_turn():
    fight = Fight("prep draws breath").refuses("move", "move step is over").refuses("attack brute", "combat step")
    assert (fight.state["step"], fight.state["turn"]) == ("done", "Kira")


@pytest.mark.parametrize(
    ("script", "following"),
    [
        ("next; remove kira", ["Bandit 1", "Bandit 2", "Brute"]),
        ("next; remove brute", ["Bandit 2", "Kira"]),
        ("next; order kira last", ["Bandit 1", "Bandit 2", "Brute"]),
        ("next; order bandit2 first", ["Bandit 2", "Bandit 1", "Bandit 2", "Kira"]),
        ("order kira after bandit1", ["Brute", "Bandit 1", "Bandit 2", "Brute"]),
        ("kill kira", ["Brute", "Bandit 1", "Bandit 2", "Brute"]),
        ("out brute fled; next; revive brute", ["Bandit 2", "Kira", "Brute"]),
        ("add brute", ["Brute", "Bandit 1", "Bandit 2", "Brute 2", "Kira"]),
    ],
)
def test_t2_changing_the_order_skips_no_turn_and_repeats_none(script, following):
    assert turns(Fight(script), len(following)) == following


def test_t2_an_emptied_fight_can_be_filled_again():
    fight = Fight("remove *").refuses("next", "Nobody is up").refuses("move", "Nobody has the turn")
    assert (fight.state["turn"], fight.do("add bandit").state["turn"]) == (None, "Bandit 3")


@pytest.mark.parametrize(("line", "state"), [("damage brute 2", "down"), ("kill brute", "dead"), ("out brute", "out")])
def test_t3_the_fallen_keep_their_place_and_can_be_brought_back(line, state):
    fight = Fight(line).refuses("brute: attack kira", "cannot act")
    assert (fight["Brute"]["state"], fight.state["order"][1]) == (state, "Brute")
    assert turns(fight.do("revive brute"), 1) == ["Brute"]


def test_t3_the_out_have_a_reason():
    assert Fight("out bandit* ran for the trees")["Bandit 2"]["reason"] == "ran for the trees"


def test_t3_when_a_group_flees_the_fallen_stay():
    fight = Fight("damage bandit1 1; out bandit* fled")
    assert (fight["Bandit 1"]["state"], fight["Bandit 2"]["state"]) == ("down", "out")


def test_t4_after_the_end_actions_use_no_steps():
    assert Fight("damage brute 2; prep; end; aid brute; roll 1")["Brute"]["state"] == "up"


def test_t4_the_app_says_when_one_side_is_left_and_only_the_gm_ends_the_fight():
    fight = Fight("damage brute,bandit* 2")
    assert fight.log[-1] == "Only one side is up: party"
    assert fight.do("next; aid brute; roll 6").state["ended"] is False
    assert fight.do("end").refuses("next", "has ended").state["ended"] is True
    assert fight.do("force next").state["ended"] is False


def test_t5_a_late_arrival_rolls_for_a_place_and_waits_if_it_has_gone_by():
    fight = Fight("roll 2; roll 5; next; add brute; roll 3", KIRA + BRUTE)
    assert fight.state["order"] == ["Kira", "Brute 2", "Brute"]
    assert turns(fight, 3) == ["Kira", "Brute 2", "Brute"]


def test_t5_reinforcements_are_fresh_and_no_number_is_used_twice():
    fight = Fight("damage bandit* 1; remove bandit2; add bandit x2")
    assert fight.state["order"][-3:] == ["Bandit 1", "Bandit 3", "Bandit 4"]
    assert fight["Bandit 4"]["state"] == "up"
    fight.refuses("add bandit x499", "at most 500")


def test_t6_a_check_and_an_action_out_of_turn_use_no_step_unless_the_gm_says_so():
    fight = Fight("check wits; roll 1; brute: attack kira; roll 6; dodge; roll 1; kira: prep")
    assert fight.state["step"] == "move"
    assert fight.do("check wits combat; roll 1").state["step"] == "prep"


@pytest.mark.parametrize(
    ("before", "line"),
    [
        ("prep", "move away"),
        ("next", "attack kira slash"),
        ("", "attack kira"),
        ("out brute", "attack brute"),
        ("damage kira 3", "check wits"),
        ("", "check wits accessory"),
        ("attack brute; roll 1; none", "shift wits"),
        ("attack brute; roll 1; dodge; roll 8; roll 9", "durability"),
        ("attack brute pierce; roll 1; tank; roll 9; roll 6", "armor"),
    ],
)
def test_t7_a_rules_refusal_can_be_forced_and_that_is_logged(before, line):
    fight = Fight(before).refuses(line, "`force`").do(f"force {line}")
    assert any(told.startswith("The GM overrules") for told in fight.log)


@pytest.mark.parametrize(
    ("line", "key", "value"),
    [
        ("set brute grit d8", "grit", "d8"),
        ("set brute GRIT = d10", "state", "down"),
        ("set brute side Party", "side", "party"),
        ("set brute minion yes", "minion", True),
        ("set brute armour none", "armor", None),
        ("set brute state out", "state", "out"),
        ("set brute notes Owes Kira money", "notes", "Owes Kira money"),
        (
            'set brute anything { name = "Ring", kind = "tank" }',
            "anything",
            {"name": "Ring", "kind": "tank", "used": False},
        ),
    ],
)
def test_t7_any_value_can_be_set_and_undone(line, key, value):
    fight = Fight()
    before = fight.state
    assert fight.do(line)["Brute"][key] == value
    assert fight.do("undo").state == before


def test_t7_parts_of_gear_and_of_the_fight_can_be_set():
    fight = Fight("set brute weapon.blunt 1; set round 7; set turn bandit1; set step prep; set kira name Kira Vale")
    assert fight["Brute"]["weapon"]["blunt"] == 1
    assert [fight.state[key] for key in ("round", "turn", "step")] == [7, "Bandit 1", "prep"]
    assert fight.state["order"][0] == "Kira Vale"
    fight.refuses("set brute grit d7", "not one of").refuses("set brute wepon knife", "did you mean `weapon`")
    fight.refuses("set brute name bandit1", "already called").refuses("set bandit1 armor.blunt d6", "as a whole")


def test_t7_a_house_rule_changes_from_now_on():
    tie = "kira: attack brute; roll 4; dodge; roll 2"
    fight = Fight(tie)
    assert fight.question is None
    assert fight.do(f"rule ties attacker; {tie}").question == {"for": "Brute", "dice": ["d10"]}


def test_t8_a_question_with_one_answer_is_not_asked():
    fight = Fight("set brute lure d8; attack brute; roll 1; none")
    assert (fight.question, fight["Brute"]["grit"]) == (None, "d8")


@pytest.mark.parametrize("name", ["bandit2", '"Bandit 2"', "BANDIT 2", "“bandit 2”", "'Bandit 2'"])
def test_a_name_can_be_typed_in_many_ways(name):
    assert Fight(f"ATTACK {name} Pierce; roll 1").question["for"] == "Bandit 2"
    assert Fight(f"{name}: check wits").question["for"] == "Bandit 2"


@pytest.mark.parametrize("name", ["Zoë", "O'Neil", "Undo", "Mr. X: the return", "Left, Right", "龍", "A*", "move"])
def test_awkward_names_can_be_completed_targeted_and_made_to_act(name):
    fight = Fight("", f'{LISTED}{KIRA}{BRUTE}[[combatant]]\nname = "{name}"')
    typed = fight.seat.complete("kill ").words[-1]
    assert fight.do(f"damage {typed} 1")[name]["grit"] == "d8"
    assert fight.do(f"{typed}: check wits").question["for"] == name
    assert fight.do(f"cancel; attack; target {name}; slash; roll 1").question["for"] == name


@pytest.mark.parametrize(
    ("line", "saying"),
    [
        ("atack brute", "did you mean `attack`?"),
        ("attack brutw", "did you mean `Brute`?"),
        ("attack b", "fits several"),
        ("attack bandit 3", "fits several"),
        ("attack brute slsah", "did you mean `slash`?"),
        ("damage brute", "how much"),
        ("damage bandit 1", "fits several"),
        ("damage brute,nobody 1", "Nobody here is called `nobody`"),
        ("damage wolf* 1", "Nobody's name fits"),
        ("next please", "no meaning here"),
        ("kira: next", "No combatant does"),
        ("dodge", "no question is open"),
        ("dice sometimes", "auto, typed or heroes"),
        ("undo", "nothing to undo"),
        ("redo", "nothing to redo"),
        ("cancel", "No action is unfinished"),
        ("note " + "x" * 4000, "4,000"),
    ],
)
def test_a_wrong_command_is_refused_with_the_reason(line, saying):
    Fight().refuses(line, saying)


def test_a_beginning_never_splits_a_number():
    crowd = LISTED + KIRA + BANDITS.replace("count = 2", "count = 10")
    Fight("remove bandit1", crowd).refuses("attack bandit1", "Nobody here")
    Fight("remove bandit1").refuses("out bandit 1", "Nobody here")


def test_a_colon_in_a_note_is_no_actor():
    assert Fight("move left: behind the cart").log[-1] == "Kira moves: left: behind the cart"


@pytest.mark.parametrize(
    ("line", "saying"),
    [
        ("roll 0", "no face"),
        ("roll 1 2", "give 1 face"),
        ("roll two", "no face"),
        ("roll ²", "no face"),
        ("next", "roll"),
    ],
)
def test_a_wrong_face_is_refused(line, saying):
    Fight("attack brute").refuses(line, saying)


def test_a_d10_showing_0_is_a_10():
    assert "d10 (10)" in Fight("attack brute; 4; dodge; 8; 0").log[-1]


def test_the_app_rolls_or_takes_faces_at_any_roll():
    fight = Fight("attack brute; roll; dice auto; tank")
    assert "dice" not in (fight.question or {})
    assert fight.do("undo; dice typed; attack brute").question == {"for": "Kira", "dice": ["d4"]}


def test_with_heroes_dice_only_heroes_are_asked_for_faces():
    fight = Fight("brute: attack kira; dodge", dice="heroes")
    assert fight.question == {"for": "Kira", "dice": ["d6"]}


def test_after_an_undo_or_a_cancel_the_same_command_rolls_the_same_dice():
    for seed in range(5):
        fight = Fight("attack brute", dice="auto", seed=seed)
        rolled = fight.log[-1]
        assert fight.do("cancel; attack brute").log[-1] == rolled
        assert fight.do("undo; note hoping; attack brute").log[-1] == rolled


def test_the_apps_dice_show_every_face_about_equally():
    fight = Fight("; ".join(["check lure"] * 800), dice="auto")
    counts = [sum(f"({face})" in line for line in fight.log) for face in range(1, 9)]
    assert sum(counts) == 800
    assert min(counts) > 70


def test_undo_takes_back_an_unfinished_action_and_redo_brings_back_its_question():
    fight = Fight("attack brute; roll 4")
    asked = fight.state
    assert fight.do("undo").question is None
    assert fight.do("redo").state == asked


def test_back_takes_back_one_answer():
    assert Fight("attack brute; roll 4; dodge; back").question["options"][0] == "dodge"


def test_a_new_action_ends_redo_unless_it_is_cancelled():
    Fight("next; undo; move").refuses("redo")
    assert Fight("next; undo; attack; cancel; redo").state["turn"] == "Brute"


def test_a_mistyped_initiative_roll_can_be_undone():
    fight = Fight("roll 1", KIRA + BRUTE).refuses("cancel", "initiative").do("roll 2; undo")
    assert fight.question == {"for": "Brute", "dice": ["d8"]}
    assert fight.do("undo; roll 6; roll 2").state["turn"] == "Brute"


def test_a_command_made_against_an_old_view_is_refused():
    seat = Fight().seat
    seen = seat.view().number
    seat.send("next", seen)
    with pytest.raises(Refused, match="moved on"):
        seat.send("next", seen)


@pytest.mark.parametrize(
    ("script", "text", "words"),
    [
        ("", "att", ("attack",)),
        ("", "attack ban", ('"Bandit 1"', '"Bandit 2"')),
        ("", 'attack "Bandit 1" sl', ("slash",)),
        ("", "attack bandit 1 sl", ("slash",)),
        ("", "damage kira,br", ("Brute",)),
        ("", "kira: ch", ("check",)),
        ("", "set kira weapon.d", ("weapon.durability", "weapon.dodge_penalty")),
        ("", "dice h", ("heroes",)),
        ("attack brute; roll 1; none", "sh", ("shift lure",)),
    ],
)
def test_completion_follows_the_command(script, text, words):
    assert Fight(script, SKIRMISH).seat.complete(text).words == words
