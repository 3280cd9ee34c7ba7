"""An attack with all that its hit sets off, or one effect with all of its lines, is one blow."""

import itertools
import json

import pytest

from affray import Table
from tests.support.effects import CHECKS, WEAPONS, event, play, special
from tests.support.fights import LISTED, ROOT, Fight, affray, part, write
from tests.support.plugins import VOLLEY, install

RIDERS = special("Rot", when="hit", do="damage target 1") + special("Chill", when="hit", do="damage target 2")
NEARLY_DOWN = {"grit": 'grit = "d8"\nminion = true', "destiny": "health = 1", "bs": "hp = 1", "d20": "hp = 1"}


def duel(rules, ogre, asha):
    hero = f'[[combatant]]\nname = "Asha"\nhero = true\nveteran = true\n{asha}\n'
    return f'rules = "{rules}"\n{LISTED}[[combatant]]\nname = "Ogre"\n{ogre}\n{hero}'


def played_out(line, text, seed):
    fight = Fight(line, text, dice="auto", seed=seed)
    while fight.question:
        fight.do(fight.question["options"][0])
    return fight


def blows(rules):
    """Return each way to deal one blow in several parts, as the ogre's keys and the command."""
    twice, weapon = ["damage target 2", "damage target 1d2"], WEAPONS[rules]
    return [
        (RIDERS, "attack asha"),
        (special(do=twice), "use trick asha"),
        (special(do=["attack target", "attack target", "damage target 1"]), "use trick asha"),
        (RIDERS + special(weapon=weapon, do=twice), "use trick asha"),
        (special(weapon=weapon, resist=CHECKS[rules], do=twice, else_="half"), "use trick asha"),
        (event("trigger", targets="asha", do=twice), "trigger surprise"),
    ]


@pytest.mark.parametrize("rules", NEARLY_DOWN)
def test_no_blow_both_fells_and_kills_and_the_next_blow_still_counts(rules):
    for ogre, line in blows(rules):
        fights = [played_out(line, duel(rules, ogre, NEARLY_DOWN[rules]), seed) for seed in range(12)]
        assert {one["Asha"]["state"] for one in fights} - {"up"} == {"down"}, (ogre, line)
        assert not any(one["Asha"].get("failures") for one in fights)
    asha = fights[0].do("force trigger surprise")["Asha"]
    assert (asha["state"], asha.get("failures")) == {"bs": ("down", None), "d20": ("down", 1)}.get(
        rules, ("dead", None)
    )


def test_one_blow_on_the_dying_is_one_failure():
    for ogre, line in blows("d20"):
        fights = [played_out(f"damage asha 1; {line}", duel("d20", ogre, "hp = 1"), seed) for seed in range(8)]
        assert max(one["Asha"]["failures"] for one in fights) == 1, (ogre, line)


def test_temporary_hp_that_stop_a_part_of_a_blow_do_not_stop_its_failure():
    fight = Fight(
        "damage asha 1; temp asha 2; use trick asha", duel("d20", special(do=["damage target 2"] * 3), "hp = 1")
    )
    assert (fight["Asha"]["temp_hp"], fight["Asha"]["failures"]) == (0, 1)


def test_two_attacks_are_two_blows():
    fight = Fight("attack asha; roll 8; attack asha; roll 8", duel("destiny", f"attacks = 2\n{RIDERS}", "health = 1"))
    assert fight["Asha"]["state"] == "dead"


def test_one_blow_sets_off_what_answers_harm_only_once():
    thorns = special("Thorns", when="hurt", do="damage target 1")
    fight = Fight("attack asha; roll 8", duel("destiny", f"health = 9\n{RIDERS}", f"health = 9\n{thorns}"))
    assert (fight["Asha"]["health"], fight["Ogre"]["health"]) == (5, 8)


def test_a_critical_doubles_the_dice_that_harm_its_target_and_no_others():
    lines = ["damage target 1d8", "heal self 1d4", "damage self 1d4"]
    fight = play(
        "damage ogre 5; ogre: use trick asha; roll 20; roll 1 1", ogre=special(range=9, weapon=WEAPONS["d20"], do=lines)
    )
    asked = []
    while fight.question:
        asked.append(fight.question["dice"])
        fight.do("roll")
    assert asked == [["d8", "d8"], ["d4"], ["d4"]]


def test_with_a_weapon_and_a_check_else_is_for_those_who_were_hit_and_resisted():
    sting = special(
        range=9, weapon={"name": "Sting", "damage": "1"}, resist="con dc 11", do="damage target 8", else_="half"
    )
    scripts = ("roll 1", "roll 15; roll 15", "roll 15; roll 2")
    assert [play(f"ogre: use trick asha; {one}", ogre=sting)["Asha"]["hp"] for one in scripts] == [20, 15, 11]


def test_an_immune_defender_who_fails_to_parry_keeps_their_weapon_whole():
    text = duel("grit", 'weapon = "katana"', 'weapon = "spear"\nimmune = ["slash"]')
    fight = Fight("attack asha slash; roll 1; parry", text)
    while fight.question:
        fight.do("roll 6" if "dice" in fight.question else fight.question["options"][0])
    assert fight["Asha"] == Fight("", text)["Asha"]


def test_the_odds_count_a_criticals_doubled_rider():
    rider = special(when="hit", do="damage target 1d19")
    text = duel("d20", f'weapon = {{ name = "Claw", damage = "1" }}\n{rider}', "hp = 99\nac = 30")
    # Only a 20 hits, for 1 and twice 10 on average.
    assert Fight("", text).table.do("odds attack asha") == "Ogre: hit 5% avg 1.1"


@pytest.mark.parametrize("rules", ["destiny", "grit"])
def test_a_forecast_counts_no_death_from_the_blow_that_fells(rules):
    # The event decides the fight after the ogre's one attack.
    bram = '[[combatant]]\nname = "Bram"\nhero = true\nveteran = true\n' + event("round 2", do="kill ogre")
    ogre = f'temperament = "goes for Asha"\n{RIDERS}'
    text = duel(rules, ogre, NEARLY_DOWN[rules] + ("\ndestiny = 0" if rules == "destiny" else "")) + bram
    asha = affray("simulate", write(text), "--fights", "40", "--jobs", "1", "--seed", "1", "--json").json["heroes"][
        "Asha"
    ]
    assert asha["drops"] > asha["dies"] == 0


def test_a_plugin_gets_one_blow_with_no_work(monkeypatch):
    code = VOLLEY + "\n\nVolley.health_rules.further_harm_kills = True\n"
    rules, health, script = install(monkeypatch, code, "Volley"), "hp = 1", "attack asha; roll 5"
    assert Fight(script, duel(rules, RIDERS, health))["Asha"]["state"] == "down"


def test_a_plugins_critical_doubles_a_riders_dice(monkeypatch):
    doubled = 'harm(target, roll_dice(attacker, "V1", "Damage", "1d4", twice=hit > 1)[0], attacker)'
    rules = install(monkeypatch, VOLLEY.replace("harm(target, hit, attacker)", doubled), "Volley")
    text = duel(rules, special(when="hit", do="damage target 1d8"), "hp = 30")
    scripts = ("roll 4; roll 1", "roll 5; roll 1 1")
    assert [Fight(f"attack asha; {one}", text).question["dice"] for one in scripts] == [["d8"], ["d8", "d8"]]


@pytest.mark.parametrize("path", sorted((ROOT / "tests/history/corrected").glob("*.jsonl")), ids=lambda path: path.stem)
def test_a_save_from_before_a_rule_was_corrected_shows_what_happened_then_and_plays_on(path):
    """These files were written by a release. Never make them again: add new ones."""
    then = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    assert part(affray("show", path, "--json").json, then) == then
    for number, amends in itertools.product(range(1, then["actions"] + 1), (False, True)):
        with Table.resume(path, copy_to=f"{number}{amends}.jsonl") as table:
            if amends:
                table.do(f"force amend {number} same")
            while question := table.state()["question"]:
                table.do(question.get("options", ["roll"])[0])
            assert table.state()["actions"] == then["actions"]
            assert table.state()["order"] == then["order"]
            table.do("next")
