"""Hidden foes stay out of a rout, and everyone calls a foe who is in sight by one name."""

import random

import pytest

from tests.support.effects import event, play, scene
from tests.support.fights import Fight


def states(fight):
    return [one["state"] for one in fight.state["combatants"][2:]]


@pytest.mark.parametrize(
    "script",
    [
        "morale foes; roll 1 1",
        "flee foes",
        "surrender all except party",
        "out * except party",
        "trigger surprise; roll 1 1",
    ],
)
def test_a_group_that_leaves_the_fight_leaves_the_hidden_where_they_are(script):
    fight = play(script, ogre="hidden = true", top=event("trigger", do="morale foes"))
    assert (states(fight), fight.question) == (["out", "out", "up"], None)
    assert "Hidden, and so left out: Ogre" in fight.log


@pytest.mark.parametrize("script", ["morale ogre; roll 1", "flee ogre*", "flee e3-f4"])
def test_a_hidden_foe_can_still_be_named(script):
    assert states(play(script, ogre="hidden = true")) == ["up", "up", "out"]


def rats(count, top=""):
    text = f'[[combatant]]\nname = "Asha"\nhero = true\n[[combatant]]\nname = "Rat"\ncount = {count}\nhidden = true\n'
    return f'rules = "d20"\n{text}{top}'


@pytest.mark.parametrize("line", ["reveal rat*", "reveal foes", "reveal rat3,rat1,rat2", "set rat* hidden no"])
def test_those_who_are_revealed_together_keep_their_names(line):
    fight = Fight("roll 10; roll 2; roll 5; roll 19", rats(3))
    order = fight.state["order"]
    fight.do(line)
    assert fight.state["order"] == fight.table.state(player="asha")["order"] == order


@pytest.mark.parametrize("seed", range(12))
def test_everyone_calls_a_foe_by_one_name_which_tells_nothing_of_the_hidden(seed):
    rng = random.Random(seed)
    fight, met = Fight("", rats(rng.randint(2, 6)), dice="auto", seed=seed, save="a.jsonl"), 0
    for _ in range(8):
        hidden = [one["name"] for one in fight.state["combatants"] if one["hidden"]]
        chosen = rng.sample(hidden, min(len(hidden), rng.randint(0, 2)))
        line = f"reveal {','.join(chosen)}" if chosen else rng.choice(["add rat", "add rat hidden"])
        fight.do(line + rng.choice(["", "; undo; redo", f"; amend {fight.state['actions'] + 1} same"]))
        met += len(chosen) or line == "add rat"
        everyone = fight.state["combatants"]
        seen = [one["name"] for one in everyone if not one["hidden"]]
        assert seen == [one["name"] for one in fight.table.state(player="asha")["combatants"]]
        assert set(seen) == {"Asha", *(f"Rat {number + 1}" for number in range(met))}
        assert len({one["name"] for one in everyone}) == len(everyone)
    assert fight.table.read("a.jsonl").state() == fight.state


def test_an_effect_goes_on_meaning_whom_it_meant_when_it_was_written():
    top = event("trigger", "Spring", do=["reveal wolf 2", "damage wolf 2 3"]) + event(
        "wolf 2 falls", do="damage ogre 1"
    )
    fight = Fight("at round 2: damage wolf 2 4; trigger spring", scene(top, wolf="hidden = true"))
    assert any("Wolf 2 is now Wolf 1" in line for line in fight.log)
    fight.do("at round 2: damage wolf 1 5" + "; next" * 5)
    assert [(one["name"], one["hp"]) for one in fight.state["combatants"][2:4]] == [("Wolf 2", 20), ("Wolf 1", 8)]
    assert fight.do("kill wolf 1")["Ogre"]["hp"] == 19
