"""`amend`, and the branches that it and undo leave."""

from pathlib import Path

import pytest

from affray import Table
from tests.support.app import playing
from tests.support.encounters import BS, DESTINY, EXCHANGE
from tests.support.fights import BRUTE, KIRA, LISTED, Fight, affray


def amended(fight, line):
    fight.table.do(line)
    return fight


def healths(fight):
    return [one["health"] for one in fight.state["combatants"]]


def test_a_face_is_changed_and_the_later_dice_stand():
    fight = amended(Fight(EXCHANGE, DESTINY), "amend 1 same; roll 8 9")
    assert (healths(fight), fight.state["actions"], fight.state["turn"]) == ([1, 2, 3], 5, "Rat")


def test_a_new_target_keeps_the_roll():
    assert healths(amended(Fight(EXCHANGE, DESTINY), "amend 1 attack rat")) == [1, 4, 2]


def test_destiny_is_spent_on_an_earlier_action():
    fight = amended(Fight(EXCHANGE, DESTINY), "amend 3 same; destiny moss")
    assert (healths(fight), fight["Moss"]["destiny"]) == ([3, 3, 3], 1)


def test_a_new_defense_keeps_the_face_if_it_is_the_same_die_and_otherwise_needs_another():
    script = "attack brute; roll 4; parry; roll 3; next"
    assert "Brute parries: GRIT d6 (3) − 2 Hammer = 1 against 2, holds" in amended(Fight(script), "amend 1 same").log
    fight = Fight(script).refuses("amend 1 same; dodge", "Action 1 needs other dice: Brute dodges")
    assert "Brute dodges: DEFT d8 (2) against 2, holds" in amended(fight, "amend 1 same; dodge; roll 2").log
    fight = amended(Fight("brute: attack kira; roll 6; parry deft; roll 3; next"), "amend 1 same; dodge")
    assert "Kira dodges: DEFT d6 (3) against 4, holds" in fight.log


def test_an_impossible_action_is_named_and_forcing_drops_it_with_its_turn():
    fight = Fight(EXCHANGE, DESTINY).refuses(
        "amend 1 same; roll 10 10", "Action 3 was Thug's, who no longer has that turn"
    )
    news = fight.table.do("force amend 1 same; roll 10 10")
    assert (healths(fight), fight.state["turn"], fight.state["actions"]) == ([3, 0, 3], "Rat", 5)
    assert "Thug: up → unconscious, health 3 → 0" in news
    assert amended(Fight(EXCHANGE, DESTINY), "amend 1 same; roll 10 10; at 3 drop").state == fight.state


def test_a_turn_that_was_never_played_is_pointed_out():
    fight = Fight("attack thug; roll 10 10; next; attack moss; roll 8", DESTINY)
    fight.refuses("amend 1 same; roll 1 1", "after a turn of Thug's")
    assert amended(fight, "amend 1 same; roll 1 1; at 3 next").log[-2].startswith("Rat attacks Moss")


def test_a_later_action_that_needs_other_dice_is_rolled_typed_or_dropped():
    script = "prep; thug: attack moss; roll 9 9"
    line = "amend 1 set thug body 3"
    Fight(script, DESTINY).refuses(line, "Action 2 needs other dice: Thug attacks: Body 3 = 3d10")
    assert healths(amended(Fight(script, DESTINY), f"{line}; at 2 roll 8 8 8"))[0] == 1
    assert healths(amended(Fight(script, DESTINY), f"{line}; at 2 drop"))[0] == 4
    assert "Thug attacks Moss: Body 3 (" in "".join(amended(Fight(script, DESTINY), f"force {line}").log)


def test_a_later_blow_that_now_lands_needs_an_answer():
    fight = Fight("prep; kira: attack brute; roll 4; tank; roll 8; roll 4", LISTED + KIRA + BRUTE)
    line = "amend 1 condition brute dazed +1"
    fight.refuses(line, "needs an answer: The blow lands on Brute")
    assert amended(fight, f"{line}; at 2 wound")["Brute"]["grit"] == "d8"


def test_a_later_attack_never_slides_to_another_target():
    fight = Fight("prep; moss: attack; rat; melee; roll 8 8", DESTINY)
    fight.refuses("amend 1 remove rat", "Rat is no longer a target")


def test_a_rule_can_be_overruled_for_a_later_action():
    fight = Fight("prep; thug: attack moss; roll 9 9", DESTINY).refuses("amend 1 kill thug", "Thug is dead")
    assert healths(amended(fight, "amend 1 kill thug; at 2 force"))[0] == 2


def test_the_set_up_can_be_amended():
    fight = Fight("roll 1; roll 5", KIRA + BRUTE)
    assert amended(fight, "amend 0 roll 6").state["order"] == ["Brute", "Kira"]
    assert fight.do("undo").state["order"] == ["Kira", "Brute"]


def test_an_autopilot_turn_keeps_its_target_and_can_be_given_another():
    fight = Fight("prep; kira: move aside; next; next; next; next; autopilot; roll 4; dodge; roll 1")
    assert "Kira slashes at Bandit 1" in amended(fight, "amend 1 damage brute 1").log[-3]
    assert "Kira slashes at Bandit 2" in amended(fight, "amend 7 same; attack bandit2 slash").log[-3]


def test_retyping_an_autopilots_attack_keeps_its_move_its_prep_and_its_turn():
    armed = BS.replace("hp = 20\n", 'hp = 20\nat = "a1"\n').replace('"2d(6-1)+1"', '"2d(6-1)+1", sheathed = true')
    fight = Fight("autopilot; roll 3 4; roll 6 6", f'map = "....."\n{armed}at = "e1"\n')
    assert amended(fight, "amend 1 attack bo unarmed; roll 1 2").log[-5:][::3] == [
        "Ada runs to d1: from a1, using 3 of 7 squares",
        "Ada draws Axe",
    ]
    assert fight.state["turn"] == "Bo"


def test_an_autopilots_prep_that_is_no_longer_due_is_no_snag():
    armed = BS.replace('"2d(6-1)+1"', '"2d(6-1)+1", sheathed = true')
    fight = Fight("say go; autopilot; roll 3 4; roll 6 6", armed)
    assert amended(fight, "amend 1 ada: draw").log.count("Ada draws Axe") == 1


def test_one_ruling_passes_all_the_turns_that_were_gained():
    fight = Fight("damage thug,rat 9; next; prep", DESTINY)
    assert amended(fight, "amend 1 drop; at 3 next").log[-1] == "Moss prepares"


def test_an_amend_survives_a_restart_and_is_undone_and_redone_whole():
    fight = Fight(EXCHANGE, DESTINY, save="a.jsonl")
    before, after = fight.state, amended(fight, "amend 1 same; roll 8 9").state
    assert fight.do("next; undo").state == after
    fight.table.close()
    with Table.resume("a.jsonl") as table:
        assert (table.do("undo"), table.state(), table.do("redo"), table.state()) == ("", before, "", after)


def test_an_open_question_stays_open_and_can_then_be_answered_or_cancelled():
    fight = amended(Fight("attack thug; roll 8 1; next; attack moss", DESTINY, save="a.jsonl"), "amend 1 attack rat")
    assert fight.question == {"for": "Thug", "dice": ["d10", "d10"]}
    assert healths(fight.do("cancel")) == [4, 4, 2]
    assert Table.read("a.jsonl").state() == fight.state


def test_a_gms_command_goes_in_ahead_of_an_open_question():
    fight = Fight("attack brute; roll 4; condition brute dazed +1")
    assert fight.question["for"] == "Brute"
    assert "+ 1 dazed" in fight.do("dodge; roll 1").log[-1]
    Fight("attack brute; roll 4").refuses("remove brute", "`cancel` it first").refuses("next", "A question is open")


def test_the_dice_after_an_amend_are_not_ones_that_were_seen():
    fight = Fight("roll 20d20; roll 20d20", dice="auto")
    seen = {line.partition(":")[2] for line in fight.log[-2:]}
    assert amended(fight, "amend 1 drop").do("roll 20d20").log[-1].partition(":")[2] not in seen


@pytest.mark.parametrize(
    ("line", "saying"),
    [
        ("amend", "Say which action"),
        ("amend 9 next", "from 0 for the set-up to 5"),
        ("amend 1", "Say what to play"),
        ("amend 1 same; dodeg", "answers no question of action 1"),
        ("amend 1 same; roll 11 1", "no face"),
        ("amend 1 undo", "stands alone"),
        ("amend 3 same; at 1 drop", "from 3 to 5"),
        ("amend 1 same; at 3 roll 1", "asks nothing"),
    ],
)
def test_a_bad_amend_is_explained_and_changes_nothing(line, saying):
    Fight(EXCHANGE, DESTINY).refuses(line, saying)


def test_branches_are_listed_looked_at_and_returned_to():
    fight = Fight(
        "attack; cancel; attack thug; roll 8 8; next; undo; undo; attack rat; roll 8 1", DESTINY, save="a.jsonl"
    )
    listed = "1: actions 1 to 2, from: Moss attacks Thug: Body 2 (8, 8), 2 hits"
    assert fight.table.do("branches") == listed == affray("show", "a.jsonl", "--branches").out.strip()
    left, here = affray("show", "a.jsonl", "--branch", 1, "--json").json, fight.state
    assert fight.refuses("branch 2", "1 branch").do("branch 1").state == left
    assert "Moss attacks Rat" in fight.table.do("branches")
    assert fight.do("undo").state == here


def test_a_script_prints_what_an_amend_changed():
    Path("a.toml").write_text(DESTINY)
    script = EXCHANGE.replace("; ", "\n") + "\namend 1 same; roll 8 9\nundo"
    out = affray("run", "a.toml", "--dice", "typed", "--script", "-", stdin=script).out
    assert "Amended action 1: Thug: health 3 → 2" in out
    assert out.endswith("Taken back: the amend\n")


async def test_in_the_app_an_action_is_picked_in_the_log_and_the_change_is_shown_first():
    fight = Fight(EXCHANGE, DESTINY)
    async with playing(fight) as gm:
        await gm.click("Moss attacks Thug")
        await gm.press("C", "2", "backspace", "9", "enter")
        assert all(words in gm.text for words in ("Thug: health 3 → 2", "was Thug takes 1", "now Thug takes 2"))
        assert healths(fight) == [1, 3, 3]
        await gm.press("enter")
        assert healths(fight) == [1, 2, 3]
        await gm.press("u")
        assert (healths(fight), "Undone: the amend" in gm.text) == ([1, 3, 3], True)


async def test_in_the_app_each_snag_is_put_to_the_gm():
    fight = Fight("prep; thug: attack moss; roll 9 9", DESTINY)
    async with playing(fight) as gm:
        await gm.type(":amend 1 set thug body 3")
        await gm.press("enter")
        assert all(words in gm.text for words in ("Action 2 needs other dice", "Let the app roll", "Drop that action"))
        await gm.press("2", *"8 8 8", "enter", "enter")
        assert healths(fight)[0] == 1


async def test_in_the_app_the_target_is_changed_and_destiny_spent_from_lists():
    fight = Fight(EXCHANGE, DESTINY)
    async with playing(fight) as gm:
        await gm.press("C")
        await gm.click("Spend Destiny")
        await gm.press("enter", "enter", *":amend 1", "enter", "1")
        await gm.click("Rat")
        await gm.press("enter")
        assert healths(fight) == [2, 4, 2]


async def test_in_the_app_typed_faces_replace_the_old_ones():
    fight = Fight("attack brute; roll 4; parry; roll 5")
    async with playing(fight) as gm:
        await gm.press("C")
        await gm.click("Brute parries, needing")
        await gm.press("4")
        assert gm.lines[-1].strip() == "It should be: 4"
