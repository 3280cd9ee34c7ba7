"""Conditions that act (E2, E6)."""

import pytest

from affray import Table, read_encounter
from affray.base.paths import common_conditions
from affray.encounter.reader import empty_encounter
from tests.support.effects import CHECKS, conditions, health, play, scene, special
from tests.support.fights import write

A_ROUND = "; next" * 5


def test_e2_conditions_act_oldest_first_then_specials_then_recharges_and_then_durations_end():
    ogre = special("Mend", when="turn start", do="heal self 1") + special("Roar", recharge=5, do="say Roar")
    script = "ogre: use roar; condition ogre one damage 1 each turn ended by con dc 10"
    fight = play(
        f"{script}; condition ogre two damage 2 each turn until start of ogre; next; next; next; next; roll 15; roll 6",
        ogre=ogre,
    )
    news = ("takes 1", "one ends", "takes 2", "heals 1", "Roar recharges", "two ends")
    assert [word for line in fight.log for word in news if word in line] == list(news)


@pytest.mark.parametrize("who", ["asha", "bram", "ogre"])
@pytest.mark.parametrize("when", ["turn start", "turn end"])
def test_three_rounds_are_three_bites_whoever_has_the_turn(who, when):
    fight = play(
        f"condition {who} itchy for 3 rounds" + A_ROUND * 5,
        top=f'[condition.itchy]\nwhen = "{when}"\ndo = "damage self 1"\n',
    )
    assert fight[who.title()]["hp"] == 17


def test_a_name_that_is_not_defined_does_nothing_and_a_near_miss_is_refused():
    fight = play().refuses("condition bram posioned", "did you mean `poisoned`")
    assert fight.do('condition bram "posioned"; next').question is None


def test_a_definition_on_the_spot_serves_later_but_changes_nobody_elses():
    fight = play("condition ogre itchy; condition bram itchy damage 2 each turn; condition wolf1 itchy" + A_ROUND)
    assert health(fight) == [20, 18, 18, 20, 20]


@pytest.mark.parametrize(
    "typed", ["damage 2 each turn for 2 rounds", "2 damage per round 2r", "for 2 rounds, takes 2 damage every turn"]
)
def test_a_condition_that_acts_can_be_phrased_in_several_ways(typed):
    assert play(f"condition bram itchy {typed}" + A_ROUND * 3)["Bram"]["hp"] == 16


def test_someone_stunned_cannot_act_even_out_of_turn_unless_forced():
    fight = (
        play("condition asha stunned").refuses("move a2", "while stunned").refuses("asha: attack bram", "while stunned")
    )
    assert fight.do("autopilot").state["turn"] == "Bram"


def test_passing_the_check_to_end_a_stun_gives_the_turn():
    script = "condition bram webbed skips turn ended by str dc 10; next; roll "
    assert (play(script + "10").state["turn"], play(script + "9").state["turn"]) == ("Bram", "Wolf 1")


def test_when_nobody_can_take_a_turn_the_gm_is_told_and_play_goes_on():
    fight = play("condition all stunned for 3 rounds; next")
    assert (fight.state["turn"], fight.state["round"], "Nobody can take a turn" in fight.log[-1]) == (None, 2, True)
    assert fight.do("next; next").state["turn"] is not None


def test_a_definition_gives_modifiers_and_a_duration_unless_they_are_typed():
    top = '[condition.dazed]\nmodifiers = "-2 attack"\nduration = "for 2 rounds"\n'
    fight = play("condition bram dazed; condition ogre dazed -1 for 5 rounds", top=top)
    assert fight["Bram"]["conditions"] == [{"name": "dazed", "effect": "−2 to attack", "duration": "for 2 rounds"}]
    assert fight["Ogre"]["conditions"] == [{"name": "dazed", "effect": "−1 to rolls", "duration": "for 5 rounds"}]


def test_a_starting_condition_acts_too():
    fight = play(asha='conditions = ["surprised"]')
    assert (fight.state["turn"], conditions(fight, "Asha")) == ("Bram", [])


@pytest.mark.parametrize("rules", CHECKS)
def test_immunity_stops_a_condition_and_a_kind_of_damage(rules):
    fight = play(ogre='immune = ["stunned", "fire"]', rules=rules)
    before = fight["Ogre"]
    assert fight.do("condition foes stunned; damage ogre 1 fire")["Ogre"] == before
    assert "stunned" in conditions(fight, "Wolf 1")


@pytest.mark.parametrize("rules", CHECKS)
@pytest.mark.parametrize("file", ["own", "any-game"])
def test_each_bundled_condition_passes_the_check_and_an_empty_fight_has_them(rules, file):
    text = common_conditions(rules if file == "own" else file).read_text(encoding="utf-8")
    heard = []
    encounter = read_encounter(write(scene(top=text[text.index("[condition.") :], rules=rules)), warn=heard.append)
    assert (heard, len(encounter.definitions)) == ([], 23 if rules == "5e" else 9)
    table = Table.start(empty_encounter(rules))
    for line in ("add new Imp", "condition imp stunned"):
        table.do(line)
    assert "skips turns" in table.state()["combatants"][0]["conditions"][-1]["effect"]


def test_e6_destiny_asks_whether_it_is_for_the_latest_roll_or_for_the_poison():
    script = "condition asha poisoned; force attack ogre; roll 1" + A_ROUND + "; destiny asha"
    assert play(script, rules="destiny").question["options"] == ["attack", "hazard"]
    assert health(play(f"{script}; attack", rules="destiny")) == [19, 20, 20, 20, 19]
    assert health(play(f"{script}; hazard; destiny asha", rules="destiny")) == [20, 20, 20, 20, 19]


def test_destiny_gives_back_a_turn_that_poison_took_without_a_second_bite():
    fight = play("set bram health 1; condition bram poisoned; next; destiny bram; next", rules="destiny")
    assert (fight.state["turn"], fight["Bram"]["health"]) == ("Bram", 1)


def test_a_hit_that_destiny_makes_sets_off_what_follows_a_hit():
    fight = play(
        "force attack ogre; roll 1; destiny", asha=special(when="hit", do="condition target marked"), rules="destiny"
    )
    assert conditions(fight, "Ogre") == ["marked"]
