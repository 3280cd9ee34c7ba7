"""Specials: using them, aiming them, spending them, and those that are set off."""

import pytest

from affray import Table
from tests.support.effects import CHECKS, FIREBALL, WEAPONS, conditions, health, play, special
from tests.support.fights import LISTED, Fight, affray, write
from tests.support.plugins import BRAWL, VOLLEY, install

OGRES_TURN = "next; next; next; next"
WALLED = 'map = """\n..........\n...###....\n..........\n"""\n'


def caught(area, aim, **parts):
    fight = play(f"use trick {aim}", asha=special(area=area, do="damage target 1", **parts.pop("keys", {})), **parts)
    return [one["name"] for one in fight.state["combatants"] if one["hp"] < 20]


def test_e8_a_burst_catches_all_within_its_size_but_never_its_user():
    assert caught("burst 1", "a1") == ["Bram"]
    assert caught("burst 1", "e2", keys={"range": 6}) == ["Wolf 1", "Wolf 2", "Ogre"]
    assert play("use trick", asha=special(area="burst 1", do="say Boom")).question["for"] == "Asha"


def test_a_line_and_a_cone_start_at_their_user():
    assert caught("line 4", "b1") == ["Bram", "Wolf 1"]
    assert caught("line 5", "e3") == ["Ogre"]
    assert caught("cone 4", "b1") == ["Bram", "Wolf 1", "Ogre"]
    assert caught("cone 4", "a2") == []


def test_walls_stop_an_area_and_its_aim():
    assert caught("burst 2", "e1", ground=WALLED, keys={"range": 6}) == ["Wolf 1", "Wolf 2"]
    play(asha=FIREBALL, ground=WALLED).refuses("use fireball f3", "behind a wall").refuses(
        "use fireball j1", "range is 8"
    )


def test_targets_narrows_an_area():
    assert caught("line 4", "b1", keys={"targets": "enemies"}) == ["Wolf 1"]


def test_with_no_map_the_user_marks_who_is_caught():
    fight = play("use fireball; wolf 2; ogre; done; roll 1 20; roll 3 4", asha=FIREBALL, ground="")
    assert health(fight) == [20, 20, 20, 13, 17]


def test_e4_half_is_half_of_the_same_roll_even_if_everyone_passes():
    assert health(play("use fireball e2; roll 20 1 20; roll 4 5", asha=FIREBALL)) == [20, 20, 16, 11, 16]
    assert health(play("use fireball e2; roll 20 20 20; roll 4 5", asha=FIREBALL)) == [20, 20, 16, 16, 16]


def test_someone_who_is_down_cannot_resist():
    fight = play("damage bram 20; use fireball b1", asha=FIREBALL)
    assert fight.question == {"for": "Asha", "dice": ["d6", "d6"]}


def test_a_line_with_no_target_runs_once_and_only_if_someone_fails():
    drain = special(targets="enemies", resist="con dc 10", do=["damage target 1", "heal self 1"])
    assert health(play("damage asha 5; use trick; roll 1 1 20", asha=drain)) == [16, 20, 19, 19, 20]
    assert health(play("damage asha 5; use trick; roll 20 20 20", asha=drain)) == [15, 20, 20, 20, 20]


def test_a_special_with_a_target_asks_for_one_and_keeps_to_its_range():
    fight = play("use trick", asha=special(range=4, do="damage target 3"))
    assert fight.do("ogre")["Ogre"]["hp"] == 17
    fight.do("undo").refuses("use trick wolf2", "the reach is 4")


def test_e3_uses_last_until_rest_and_can_be_forced():
    fight = play("use trick", asha=special(uses=1, step="free", do="damage ogre 1")).refuses(
        "use trick", "no uses left"
    )
    assert fight.do("force use trick; rest asha; use trick")["Ogre"]["hp"] == 17
    assert fight["Asha"]["specials"] == [{"name": "Trick", "when": "use", "ready": False, "uses_left": 0}]


def test_each_special_takes_its_own_step():
    fight = play("use trick", asha=special(step="prep", do="say Hm"))
    assert fight.state["step"] == "done"


@pytest.mark.parametrize("rules", WEAPONS)
def test_a_weapon_is_the_games_own_attack_and_leaves_the_sheet_as_it_was(rules):
    blast = special(targets="enemies", weapon=WEAPONS[rules], do="condition target marked")
    fight, marked = play(asha=blast, rules=rules, dice="auto"), set()
    before = {key: value for key, value in fight["Asha"].items() if key in ("weapon", "traits")}
    for _ in range(12):
        fight.do("revive foes; asha: use trick" if fight["Ogre"]["state"] != "up" else "asha: use trick")
        while fight.question:
            fight.do(fight.question["options"][0])
        marked.add(sum("marked" in conditions(fight, name) for name in ("Wolf 1", "Wolf 2", "Ogre")))
        fight.do("condition * none; heal * 20")
    assert len(marked) > 1
    assert {key: fight["Asha"][key] for key in before} == before


def test_a_weapon_out_of_its_own_reach_is_still_the_one_that_is_used():
    bow = 'weapon = { name = "Bow", damage = "1", range = 20 }\n'
    fight = play("use trick ogre; roll 15; roll 5", asha=bow + special(range=9, weapon=WEAPONS["d20"]))
    assert (fight["Ogre"]["hp"], fight["Asha"]["weapon"]["name"]) == (15, "Bow")


def test_e1_thorns_answer_each_other_only_once():
    thorns = special(when="hurt", do="damage target 1")
    fight = play("force attack ogre; roll 15", asha=thorns, ogre=thorns)
    assert health(fight) == [19, 20, 20, 20, 18]


def test_a_burst_on_falling_centers_on_its_bearer_and_can_set_off_another():
    blast = special(when="falls", area="burst 1", do="damage target 20")
    assert [one["state"] for one in play("kill wolf1", wolf=blast).state["combatants"]] == [
        "up",
        "up",
        "dead",
        "dead",
        "up",
    ]


def test_an_effects_harm_is_credited_to_its_bearer():
    play("use trick", asha=special(do="damage foes 3"), save="a.jsonl").table.close()
    recap = affray("export", "a.jsonl", "--format", "json").json["recap"]
    assert [one["dealt"] for one in recap["combatants"]] == [9, 0, 0, 0, 0]


def test_regeneration_says_nothing_while_its_bearer_is_unhurt():
    fight = play(OGRES_TURN, ogre=special("Regrowth", when="turn start", uses=1, do="heal self 1d4"))
    assert (fight.question, "Regrowth" in "".join(fight.log), fight["Ogre"]["specials"][0]["ready"]) == (
        None,
        False,
        True,
    )


def test_once_a_multiple_attack_has_begun_the_step_holds_only_attacks():
    fight = play("force attack ogre; roll 1", asha="attacks = 2\n" + special(do="say Hm"))
    assert fight.seat.view().attacks_left == 1
    fight.refuses("use trick", "only attacks left").refuses("move a2", "move step is over")
    assert fight.do("force attack ogre; roll 1").state["step"] == "prep"


POTION = 'items = ["rope", { name = "Potion", special = { step = "prep", do = "heal self 3" } }]\n'


@pytest.mark.parametrize("rules", ["destiny", "bs", "d20"])
def test_a_potion_can_be_handed_over_and_is_used_up(rules):
    fight = play("give bram potion; next; damage bram 5; use potion", asha=POTION, rules=rules)
    assert (health(fight)[1], fight["Asha"]["items"], fight["Bram"]["items"]) == (18, ["rope"], [])
    fight.refuses("force use potion", "no specials")


def test_a_party_file_keeps_specials_uses_items_and_the_conditions_that_they_need():
    hex_ = special("Hex", uses=2, do="condition target hexed")
    fight = play("use hex bram", asha=POTION + hex_, top='[condition.hexed]\ndo = "damage self 2"\n')
    fight.do("party")
    later = Fight("next", f'rules = "d20"\ninclude = ["party.toml"]\n{LISTED}')
    assert later["Asha"]["specials"][0]["uses_left"] == 1
    assert (later["Asha"]["items"], later["Bram"]["hp"]) == (["rope", "Potion"], 18)


def test_a_foe_from_a_file_brings_the_conditions_that_its_specials_give():
    spider = '[[combatant]]\nname = "Spider"\n' + special("Bite", do="condition target envenomed")
    write(f'rules = "d20"\n{spider}[condition.envenomed]\ndo = "damage self 2"\n', "foes.toml")
    assert play("add spider from foes.toml; spider: use bite bram; next")["Bram"]["hp"] == 18


def test_set_gives_a_special_and_refuses_one_with_a_mistake():
    fight = play('set ogre special [{ name = "Roar", do = "damage party 1" }]; ogre: use roar; set ogre attacks 3')
    assert (health(fight)[:2], fight["Ogre"]["attacks"]) == ([19, 19], 3)
    fight.refuses('set ogre special [{ name = "Roar", do = "damge party 1" }]', "did you mean `damage`")


def test_bs_lists_powers_and_specials_together():
    caster = 'human = false\nmana = 9\npowers = { bolt = { damage = "1d6", range = 6 } }\n' + special(do="say Hm")
    fight = play("use", asha=caster, rules="bs")
    assert fight.question["options"] == ["use bolt", "use Trick", "cancel"]
    assert "hit" in fight.seat.advice(["use bolt"]).odds["use bolt"]


def test_a_special_stopped_at_a_question_resumes_and_is_amended_with_its_own_dice():
    play("use fireball e2; roll 1", asha=FIREBALL, save="a.jsonl").table.close()
    with Table.resume("a.jsonl") as table:
        for line in ("roll 20 20", "roll 6 6", "next", "amend 1 same; roll 20"):
            table.do(line)
        assert [one["hp"] for one in table.state()["combatants"]] == [20, 20, 14, 14, 14]


@pytest.mark.parametrize("rules", CHECKS)
def test_the_autopilot_aims_an_area_at_the_most_enemies_and_no_ally(rules):
    blast = special(area="burst 1", range=6, do="damage target 2")
    fight = play("place bram d1; autopilot", asha=blast, rules=rules, dice="auto")
    assert "Asha uses Trick on Wolf 1, Wolf 2 and Ogre" in fight.log


def test_the_autopilot_prefers_an_attack_that_is_better_and_heals_only_the_hurt():
    asha = 'weapon = { name = "Axe", bonus = 9, damage = "9" }\n' + POTION + special(do="damage target 1")
    fight = play("autopilot", asha=asha, ground="", dice="auto")
    assert ("uses" in "".join(fight.log), "attacks" in "".join(fight.log)) == (False, True)
    assert fight.do("undo; damage asha 10; autopilot")["Asha"]["hp"] == 13


@pytest.mark.parametrize(("do", "tends"), [("damage target 9", False), ("damage target 1d20-19", True)])
def test_the_autopilot_weighs_a_special_against_first_aid(do, tends):
    asha = 'wits = "d4"\n' + special(do=do)
    log = "".join(play("damage bram 2; autopilot", asha=asha, rules="grit", ground="", dice="auto").log)
    assert ("uses" in log, "Asha tends Bram" in log) == (not tends, tends)


def test_a_plug_in_written_against_the_release_gets_effects(monkeypatch):
    rules = f'rules = "{install(monkeypatch, BRAWL, "Brawl")}"\ninclude = ["conditions"]\n{LISTED}'
    al = '[[combatant]]\nname = "Al"\nteeth = 9\nattacks = 2\n' + special(when="hit", do="condition target poisoned")
    bo = '[[combatant]]\nname = "Bo"\nhero = true\nteeth = 9\n' + special(when="hurt", do="damage target 2")
    fight = Fight("punch bo; roll 6; stand; punch bo; roll 1; next", rules + al + bo)
    assert (fight["Al"]["teeth"], fight["Bo"]["teeth"]) == (7, 7)


def test_a_plug_in_with_no_weapon_key_makes_its_plain_attack(monkeypatch):
    rules = f'rules = "{install(monkeypatch, VOLLEY, "Volley")}"\n{LISTED}'
    ann = '[[combatant]]\nname = "Ann"\nhero = true\n' + special(
        targets="enemies", weapon="", do="condition target marked"
    )
    fight = Fight("use trick; roll 5", rules + ann + '[[combatant]]\nname = "Imp"\ncount = 2\n')
    assert conditions(fight, "Imp 1") == conditions(fight, "Imp 2") == ["marked"]


@pytest.mark.parametrize("saves", ["1", "20"])
def test_half_halves_each_damage_line_and_keeps_its_kind(saves):
    storm = special(
        targets="wolf1, ogre", resist="dex dc 12", do=["damage target 2d6 fire", "damage target 2d6 cold"], else_="half"
    )
    fight = play(f"use trick; roll {saves} 20; roll 6 6; roll 2 3", asha=storm, ogre='immune = ["fire"]')
    assert (fight["Wolf 1"]["hp"], fight["Ogre"]["hp"]) == (3 if saves == "1" else 12, 18)


def test_with_no_target_in_its_lines_the_bearer_resists_even_on_falling():
    fortitude = special(when="falls", resist="con dc 10", else_=["revive self"])
    fight = play("set ogre hp 1; force attack ogre; roll 15", ogre=fortitude)
    assert (fight.question["for"], fight.do("roll 10")["Ogre"]["state"]) == ("Ogre", "up")


def test_a_question_from_an_effect_that_was_set_off_shows_no_odds_of_the_action_and_names_its_group():
    blast = special(when="falls", area="burst 2", resist="dex dc 10", do="damage target 1d6")
    fight = play("damage ogre 20", ogre=blast)
    assert fight.seat.view().question.group == ("Wolf 1", "Wolf 2")
    assert fight.do("roll 1 1").seat.advice(["roll"]).odds == {"roll": ""}


def test_the_list_shows_the_odds_for_each_target():
    fight = play("use", asha=FIREBALL)
    assert fight.seat.advice(["use Fireball"]).odds == {"use Fireball": "each: hit  55%  avg 5.3"}


def test_a_special_is_not_suggested_between_two_attacks():
    ogre = '[[combatant]]\nname = "Ogre"\nattacks = 2\nspecial = [{ name = "Roar", do = "say Grr" }]\n'
    fight = Fight(
        "attack hob; use",
        f'rules = "d20"\n{LISTED}{ogre}[[combatant]]\nname = "Hob"\nhero = true\nhp = 99',
        dice="auto",
    )
    question = fight.seat.view().question
    assert (question.suggested, question.options[0].warning) == ("cancel", "only attacks are left in this step")


@pytest.mark.parametrize(("whom", "words", "caution"), [("self", "", "unhurt"), ("target", " asha", "no ally is hurt")])
def test_healing_that_would_be_wasted_is_pointed_out_before_and_after(whom, words, caution):
    def cautions():
        options = fight.do("use").seat.view().question.options
        fight.do("cancel")
        return [one.warning for one in options if one.warning]

    fight = play(asha=special(do=f"heal {whom} 2", uses=1))
    assert cautions() == [caution]
    (warning,) = fight.seat.play(f"use trick{words}").warnings
    assert warning == "Nobody there is hurt, so Trick heals nothing; `undo` takes it back"
    fight.do("undo; damage asha 1")
    assert cautions() == []
    assert not fight.seat.play(f"use trick{words}").warnings


def test_a_special_says_what_resisting_it_comes_to():
    (asha,) = [one for one in play(asha=FIREBALL).seat.view().combatants if one.specials]
    does = "burst 1, range 8, resisted by dex dc 12, damage 2d6 fire, or if resisted damage half fire"
    assert asha.specials[0].does == does


@pytest.mark.parametrize("rules", WEAPONS)
def test_a_special_with_no_range_of_its_own_has_that_of_its_weapon(rules):
    weapon = WEAPONS[rules] | ({"for": "ranged"} if rules == "destiny" else {"range": 6})
    assert "Ogre" in "".join(play("use trick ogre", asha=special(weapon=weapon), rules=rules, dice="auto").log[-9:])
    play(asha=special(weapon=weapon, range=2), rules=rules).refuses("use trick ogre", "the reach is 2")
    play(asha=special(weapon=WEAPONS[rules]), rules=rules).refuses("use trick ogre", "the reach is 1")
