"""What a game gets from the kit with no further code. The games are the manual's."""

import re
import tomllib
from fractions import Fraction
from pathlib import Path
from types import ModuleType

import pytest

from affray import Table, ruleset
from affray.history.records import Player
from affray.seats.player import PlayerSeat
from tests.support.fights import LISTED, ROOT, Fight, affray, write
from tests.support.plugins import BRAWL, VOLLEY, install

ANN = '[[combatant]]\nname = "Ann"\nhero = true\n'
TROLL = '[[combatant]]\nname = "Troll"\ntroll = true\n'


@pytest.fixture
def volley(monkeypatch):
    return f'rules = "{install(monkeypatch, VOLLEY, "Volley")}"\n'


def odds(encounter, line):
    return affray("odds", write(encounter), line, "--json").json["odds"][0]


def party_wins(encounter, fights=300):
    result = affray("simulate", write(encounter), "--fights", fights, "--seed", 1, "--jobs", 1, "--json")
    return result.json["wins"].get("party", 0) / fights


def test_the_manual_documents_every_public_name():
    page = (ROOT / "docs/kit.md").read_text(encoding="utf-8")
    documented = set(re.findall(r"\w+", " ".join(re.findall("`(.*?)`", page))))
    modules = [value for name in ruleset.__all__ if isinstance(value := getattr(ruleset, name), ModuleType)]
    assert {*ruleset.__all__, *(name for module in modules for name in module.__all__)} - documented == set()


def test_an_attack_has_exact_odds_though_its_die_explodes(volley):
    row = odds(volley + LISTED + ANN + TROLL + "guard = 8\n", "attack troll")
    assert Fraction(row["hit"]) == Fraction(1, 6) * Fraction(5, 6)
    assert Fraction(row["damage"]["1"]) == Fraction(1, 36)


def test_each_target_is_offered_with_its_odds(volley):
    fight = Fight("attack", volley + LISTED + ANN + TROLL + '[[combatant]]\nname = "Imp"\nguard = 6\n')
    shown = fight.seat.advice(["target Troll", "target Imp"]).odds
    assert "50%" in shown["target Troll"]
    assert "17%" in shown["target Imp"]


def test_a_rule_at_the_start_of_a_turn_asks_for_dice_and_survives_a_restart_and_an_undo(volley):
    fight = Fight("damage troll 2; next", volley + LISTED + ANN + TROLL, save="a.jsonl")
    assert fight.question["for"] == "Troll"
    assert PlayerSeat(fight.table, Player("sam", (0,))).view().round == 1
    fight.table.close()
    with Table.resume("a.jsonl") as table:
        table.do("roll 4")
        assert (table.state()["turn"], table.state()["combatants"][1]["hp"]) == ("Troll", 5)
        table.do("undo")
        assert (table.state()["turn"], table.state()["combatants"][1]["hp"]) == ("Ann", 4)


def test_a_held_turn_starts_only_once(volley):
    fight = Fight("damage troll 2; next; roll 6; hold; stepin troll", volley + LISTED + ANN + TROLL)
    assert (fight.question, fight.state["turn"], fight["Troll"]["hp"]) == (None, "Troll", 5)


def test_a_rule_at_the_end_of_a_turn_can_fell_someone(monkeypatch):
    burning = (
        VOLLEY + "\n    def on_turn_end(self, fighter):\n        if fighter.is_hero:\n            harm(fighter, 6)\n"
    )
    fight = Fight("next", f'rules = "{install(monkeypatch, burning, "Volley")}"\n' + LISTED + ANN + TROLL)
    assert (fight["Ann"]["state"], fight["Troll"]["state"], fight.state["turn"]) == ("down", "up", "Troll")


def test_the_forecast_knows_what_a_turn_rule_does(volley):
    duel = volley + ANN + TROLL
    assert party_wins(duel) < party_wins(duel.replace("troll = true", "")) - 0.05


def test_the_recap_credits_harm_and_healing_to_their_sources(volley):
    Fight(
        "attack troll; roll 5; next; roll 4; damage ann 1", volley + LISTED + ANN + TROLL, save="a.jsonl"
    ).table.close()
    ann, troll = affray("export", "a.jsonl", "--format", "json").json["recap"]["combatants"]
    assert [(one["dealt"], one["took"]) for one in (ann, troll)] == [(2, 1), (0, 2)]


def test_the_builder_and_set_and_the_schema_follow_the_declared_fields(volley):
    name = tomllib.loads(volley)["rules"]
    assert affray("new", "made.toml", "--rules", name, "--heroes", 1, "--foes", 1).status == 0
    hero = tomllib.loads(Path("made.toml").read_text())["combatant"][0]
    assert {"hp", "aim", "guard", "range"} <= set(hero)
    assert "max_hp" not in hero
    fight = Fight("set ann aim 2", volley + ANN + TROLL).refuses("set ann aim 4", "3 or less")
    assert fight["Ann"]["aim"] == 2
    assert '"guard"' in affray("schema").out


def test_the_autopilot_goes_by_a_plug_ins_reach(monkeypatch):
    archers = BRAWL.replace(
        "    def read(", "    def reach(self, actor):\n        return 9 if actor.is_hero else 1\n\n    def read("
    )
    rules = f'rules = "{install(monkeypatch, archers, "Brawl")}"\n'
    field = rules + 'map = "' + "." * 10 + '"\n' + LISTED + ANN + 'at = "a1"\n[[combatant]]\nname = "Og"\nat = "j1"\n'
    fight = Fight("autopilot", field, dice="auto")
    assert fight["Ann"]["at"] == "a1"
    assert any("Ann punches Og" in line for line in fight.log)


def test_a_plug_in_gets_odds_beside_its_targets(monkeypatch):
    rules = f'rules = "{install(monkeypatch, BRAWL, "Brawl")}"\n'
    fight = Fight("punch", rules + LISTED + ANN + '[[combatant]]\nname = "Og"\ncount = 2\n')
    assert "42%" in fight.seat.advice(["target Og 1"]).odds["target Og 1"]


def test_a_roll_that_repeats_without_end_gets_odds_to_a_stated_depth(monkeypatch):
    endless = BRAWL.replace(
        "    total = face +",
        "    while face % 6 == 0:\n            face += puncher.roll('P1', 'Again', 6)[0]\n        total = face +",
    ).replace("total < 4", "total < 9")
    duel = f'rules = "{install(monkeypatch, endless, "Brawl")}"\n' + LISTED + ANN + '[[combatant]]\nname = "Og"\n'
    row = odds(duel, "punch og")
    assert row["depth"] == 5
    assert float(Fraction(row["hit"])) == pytest.approx(1 / 6 * 4 / 6 * 5 / 6, abs=1e-4)
    assert "5 more rolls" in affray("odds", "fight.toml", "punch og").out


def test_dice_with_too_many_ways_to_count_get_an_estimate_that_says_so(monkeypatch):
    summed = BRAWL.replace(
        '(face,) = puncher.roll("P1", f"{puncher.name} punches", 6)',
        'face = sum(puncher.roll("P1", "Punch", *[6] * 9))',
    )
    rules = f'rules = "{install(monkeypatch, summed.replace("total < 4", "total < 32"), "Brawl")}"\n'
    fight = Fight("punch", rules + LISTED + ANN + '[[combatant]]\nname = "Og"\ncount = 2\n')
    shown = re.match(r"hit ~(\d+)%", fight.seat.advice(["target Og 1"]).odds["target Og 1"])
    assert int(shown[1]) == pytest.approx(100 * 1 / 2 * 5 / 6, abs=4)
    assert "estimates from 5,000 tries" in fight.do("cancel").table.do("odds punch og 1")
