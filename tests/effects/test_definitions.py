"""What a condition's name means: its definition, the words typed after it, and how long surprise lasts."""

import pytest

from tests.support.effects import CHECKS, conditions, event, play, scene, special
from tests.support.fights import Fight


def without_include(script, rules="destiny", **parts):
    return Fight(script, scene(rules=rules, **parts).replace('include = ["conditions"]\n', ""))


@pytest.mark.parametrize("rules", CHECKS)
def test_the_common_conditions_are_offered_and_work_with_no_include(rules):
    fight = without_include("", rules)
    assert {"poisoned", "burning", "regenerating"} <= set(fight.seat.complete("condition bram ").words)
    assert fight.do("condition bram stunned; next").state["turn"] == "Wolf 1"
    assert any(
        "Bram's condition acts" in line
        for line in fight.do("condition bram regenerating; damage bram 1" + "; next" * 4).log
    )


def test_a_common_condition_also_works_from_a_file_and_from_an_effect():
    fight = without_include(
        "use trick bram; next", asha='conditions = ["poisoned"]\n' + special(do="condition target poisoned")
    )
    assert (fight["Asha"]["health"], fight["Bram"]["health"]) == (19, 19)


def test_a_files_own_definition_or_words_of_the_gms_own_come_before_a_common_condition():
    assert without_include("condition bram poisoned -1; next")["Bram"]["health"] == 20
    assert (
        without_include("condition bram poisoned; next", top='[condition.poisoned]\ndo = "damage self 3"')["Bram"][
            "health"
        ]
        == 17
    )


def test_the_log_says_when_a_condition_is_only_a_label():
    log = play("condition bram wet; condition bram poisoned; condition bram blessed +1").log[-3:]
    assert ["only a label" in line for line in log] == [True, False, False]


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("poisoned ended by con dc 12", "each turn, damage 1d4 poison, con dc 12 ends it"),
        ("poisoned skips turn", "each turn, damage 1d4 poison, skips turns"),
        ("burning damage 2 each turn", "each turn, damage 2, dex dc 10 ends it"),
        ("burning ended by con dc 5", "each turn, damage 1d6 fire, con dc 5 ends it"),
        ("bleeding heal 1 each turn", "at each turn's end, damage 1d4 and heal 1"),
        ("stunned ended by con dc 5", "advantage on attacks against them, skips turns, con dc 5 ends it"),
        ("prone -2 ac", "−2 to ac"),
        ("prone -2 attack", "−2 to attack"),
        ("poisoned dis attack", "disadvantage on attack, each turn, damage 1d4 poison"),
    ],
)
def test_words_after_a_defined_condition_add_to_it_or_replace_the_part_that_they_name(words, told):
    assert play(f"condition bram {words}").log[-1].endswith(f": {told}")


def test_added_words_keep_the_usual_duration_and_leave_the_definition_as_it_was():
    fight = play("condition ogre surprised damage 1 each turn; condition bram surprised" + "; next" * 3)
    assert (fight["Bram"]["hp"], fight["Ogre"]["hp"], conditions(fight, "Ogre")) == (20, 19, [])


@pytest.mark.parametrize("spring", ["move a2", "move a2; autopilot", "autopilot"])
def test_whoever_springs_an_ambush_loses_only_the_rest_of_that_turn(spring):
    fight = play(
        spring, top=event("enter a2-d5", do="surprise party") + event("enter b1-d1", do="surprise party"), dice="auto"
    )
    assert fight.question is None and not any("Asha attacks" in line for line in fight.log)
    while fight.state["round"] == 1:
        fight.do("next")
    assert (fight.state["turn"], conditions(fight, "Asha")) == ("Asha", [])


def test_whoever_is_surprised_in_mid_turn_cannot_act():
    play("move a2; surprise party").refuses("attack bram", "cannot act while surprised")


@pytest.mark.parametrize(("when", "lost"), [("turn start", 1), ("turn end", 2)])
def test_surprise_at_either_end_of_a_turn_takes_one_turn(when, lost):
    fight, turns = play(ogre=special(when=when, uses=1, do="surprise self")), set()
    while fight.state["round"] < 4:
        turns.add((fight.do("next").state["round"], fight.state["turn"]))
    assert [number for number in (1, 2, 3) if (number, "Ogre") not in turns] == [lost]
