"""What a player's seat may know."""

import json

import pytest

from affray.table.table import history_of
from affray.views.viewer import Viewer
from tests.support.fights import BRUTE, KIRA, LISTED, SKIRMISH, Fight, affray

LURKER = '[[combatant]]\nname = "Lurker"\nhidden = true\n'


def as_kira(script, encounter, name):
    Fight(script, encounter, save=name).table.close()
    return [affray("show", name, "--as", "kira", *flags).out for flags in ((), ("--json",))]


def test_two_fights_that_differ_only_in_secrets_look_the_same_to_a_player():
    plain = as_kira("attack brute; roll 4; dodge; roll 1", LISTED + KIRA + BRUTE, "a.jsonl")
    secrets = (
        'notes = "The bridge is rotten"\n' + LISTED + KIRA + 'notes = "Cursed"\n' + BRUTE + 'lure = "d4"\n' + LURKER
    )
    script = "note watch this; lurker: move closer; attack brute; roll 4; dodge; roll 2; set brute weapon spear"
    assert as_kira(script, secrets, "b.jsonl") == plain


def test_a_player_sees_allies_sheets_and_only_how_hurt_a_foe_is():
    state = Fight("damage brute 1").table.state(player="Kira")
    kira, brute = state["combatants"][:2]
    assert (kira["grit"], brute["hurt"]) == ("d4", "badly hurt")
    assert "grit" not in brute


def test_a_hidden_attacker_has_no_name_until_revealed():
    fight = Fight("next; next; attack kira; roll 3", LISTED + KIRA + BRUTE + LURKER, save="a.jsonl")
    seen = affray("show", "a.jsonl", "--as", "kira").out
    assert "Someone swings at Kira" in seen
    assert "Lurker" not in seen + json.dumps(fight.table.state(player="kira"))
    assert fight.do("cancel; reveal lurker").table.state(player="kira")["turn"] == "Lurker"


def test_a_choice_in_an_action_that_the_gm_began_is_not_shown_since_it_may_take_in_the_hidden():
    fight = Fight("hide brute; attack", SKIRMISH)
    assert (fight.table.state(player="kira")["question"], fight.table.state(player="kira")["waiting"]) == (None, "Kira")
    fight.do("bandit1; slash; roll 1")
    assert fight.table.state(player="bandit1")["question"]["for"] == "Bandit 1"
    assert fight.table.state(player="kira")["question"] is None


@pytest.mark.parametrize("place", range(3))
def test_a_hidden_combatants_turn_leaves_no_gap_in_the_turns_or_the_log(place):
    blocks = [KIRA, BRUTE]
    plain = Fight("", LISTED + "".join(blocks))
    secret = Fight("", LISTED + "".join([*blocks[:place], LURKER, *blocks[place:]]))

    def as_seen(fight):
        viewer = Viewer.named(history_of(fight.table), "kira")
        return viewer.view(), viewer.log.entries()

    for _ in range(5):
        assert as_seen(secret) == as_seen(plain)
        if secret.state["turn"] == "Lurker":
            assert as_seen(secret.do("move closer")) == as_seen(plain)
            assert as_seen(secret.do("next")) == as_seen(plain)
        plain.do("next"), secret.do("next")


def test_players_number_each_kind_in_the_order_that_they_meet_it():
    fight = Fight("add bandit x2 hidden; add bandit; reveal bandit4")
    assert fight.state["order"][2:] == [f"Bandit {number}" for number in (1, 2, 5, 4, 3)]
    assert fight.table.state(player="kira")["order"][2:] == ["Bandit 1", "Bandit 2", "Bandit 4", "Bandit 3"]


def test_a_dead_combatant_who_can_be_chosen_is_shown_without_health():
    heroes = "".join(f'[[combatant]]\nname = "{name}"\nhero = true\n' for name in ("Rue", "Moss"))
    fight = Fight("kill rue, moss; destiny", f'rules = "destiny"\n{heroes}')
    assert [option.detail for option in fight.seat.view().question.options] == ["party, dead", "party, dead"]
