"""Several are asked at once, and the order of their answers changes nothing."""

import random

import pytest

from affray.base.errors import Refused
from tests.support.effects import scene, special
from tests.support.fights import Fight, affray
from tests.support.players import seat_of

CHECKS = {"grit": "deft", "destiny": "body", "bs": "strength dc 8", "d20": "dex dc 10", "5e": "dex dc 10"}


def answer_in_any_order(fight, seed):
    """Each combatant has dice of their own, which fall the same whoever goes first. Return who was asked at once."""
    order, dice, most = random.Random(seed), {}, []
    while fight.question:
        most = max(most, fight.state["awaited"], key=len)
        name = order.choice(fight.state["awaited"])
        who = [one.name for one in fight.seat.history.head.fight.combatants].index(name)
        seat, own = seat_of(fight, who), dice.setdefault(name, random.Random(name))
        question = seat.view().question
        faces = " ".join(str(own.randint(1, sides)) for sides in question.dice)
        seat.play(f"roll {faces}" if question.dice else question.suggested)
        if order.random() < 0.3 and fight.question:
            seat_of(fight, 0).play("say Hurry")
    return most


def outcome(fight):
    lines = [line.text for entry in fight.seat.log(0, 999) for line in entry.lines if "Hurry" not in line.text]
    return fight.state["combatants"], lines


@pytest.mark.parametrize("rules", CHECKS)
@pytest.mark.parametrize("line", ["all: check {}", "ogre: use trick"])
def test_the_order_of_arrival_changes_nothing_and_talk_loses_no_answer(rules, line):
    blast = special(targets="all", range=9, resist=CHECKS[rules], do="damage target 1")
    results = []
    for seed in range(6):
        fight = Fight(line.format(CHECKS[rules]), scene(ogre=blast, rules=rules))
        assert len(answer_in_any_order(fight, seed)) >= 4
        results.append(outcome(fight))
    assert all(one == results[0] for one in results)


def test_an_early_answer_survives_a_resume_and_the_whole_is_one_undo():
    fight = Fight("party: check dex dc 10; bram: roll 17", scene(), save="a.jsonl")
    assert fight.state["awaited"] == ["Asha"]
    fight.table.close()
    played = affray("run", "a.jsonl", "--script", "-", stdin="roll 3\n")
    assert "17" in played.out
    assert affray("run", "a.jsonl", "--script", "-", "--json", stdin="undo\n").json["actions"] == 0


def test_only_the_gm_answers_for_everyone_and_has_a_key_for_each():
    fight = Fight("all: check dex dc 10", scene())
    with pytest.raises(Refused, match="Only the GM"):
        seat_of(fight, 1).play("roll all")
    keys = {one.key: one.line for one in fight.seat.view().shortcuts if one.in_a_question}
    fight.do(keys["f6"])
    assert fight.state["awaited"] == ["Asha", "Wolf 1", "Wolf 2", "Ogre"]
    fight.do(keys["&"])
    assert (fight.question, fight.state["actions"]) == (None, 1)


def test_in_camp_one_players_open_question_holds_nobody_else_up():
    fight = Fight("camp", scene())
    asha, bram = seat_of(fight, 0), seat_of(fight, 1)
    asha.play("check dex dc 10")
    bram.play("check str dc 10")
    assert (asha.view().question.who, bram.view().question.who) == ("Asha", "Bram")
    bram.play("roll 19")
    asha.play("roll 2")
    told = " ".join(line.text for entry in asha.log(0, 99) for line in entry.lines)
    assert ("(19)" in told, "(2)" in told, fight.question) == (True, True, None)


@pytest.mark.parametrize("finished", [False, True])
def test_after_talk_one_undo_still_drops_the_whole_roll_and_keeps_the_talk(finished):
    fight = Fight("party: check dex dc 10; bram: roll 17", scene())
    seat_of(fight, 1).play("say Hurry")
    fight.do("roll 3; undo" if finished else "undo")
    assert (fight.question, fight.seat.log(0, 9)[-1].lines[0].text) == (None, "Bram says: Hurry")
    fight.do("undo")
    assert (fight.question, fight.state["actions"]) == (None, 0)
