"""What a player's seat may know."""

import json

from support import BRUTE, KIRA, LISTED, SKIRMISH, Fight, affray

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


def test_a_players_targets_leave_out_the_hidden_and_others_questions_are_not_shown():
    fight = Fight("hide brute; attack", SKIRMISH)
    assert fight.table.state(player="kira")["question"]["options"] == ["target Bandit 1", "target Bandit 2"]
    assert fight.table.state(player="bandit1")["question"] is None
