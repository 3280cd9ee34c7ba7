"""The `d20` rules, beyond the worked examples in cases/d20.toml."""

import re
import tomllib
from fractions import Fraction
from pathlib import Path

import icepool
import pytest

from affray import Table
from tests.support.app import playing
from tests.support.fights import LISTED, ROOT, Fight, affray, changed, warnings, write

ASHA = """
[[combatant]]
name = "Asha"
hero = true
hp = 20
ac = 16
dex = 2
weapon = { name = "Sword", bonus = 5, damage = "1d8+3", type = "slashing" }
weapons = [{ name = "Bow", bonus = 4, damage = "1d6+2", type = "piercing", range = "60 ft" }]
"""
BRAM = '[[combatant]]\nname = "Bram"\nhero = true\nhp = 12\nwis = 3\n'
ORC = '[[combatant]]\nname = "Orc"\nhp = 15\nac = 13\nweapon = { name = "Axe", bonus = 4, damage = "1d12" }\n'
RULES = 'rules = "d20"\n'
D20 = RULES + LISTED + ASHA + ORC + BRAM
DYING = "damage asha 20; next; next; next"


def test_r1_the_highest_initiative_goes_first_and_a_tie_keeps_the_files_order():
    fight = Fight("roll 10; roll 12; roll 15", RULES + ASHA + ORC + BRAM + "initiative = -2\n")
    assert fight.state["order"] == ["Bram", "Asha", "Orc"]


def test_r1_hit_dice_are_rolled_once_for_each_combatant():
    fight = Fight("roll 1 2; roll 8 8", RULES + LISTED + ASHA + changed(ORC, 'hp = "2d8+1"\ncount = 2'))
    assert [(fight[name]["hp"], fight[name]["max_hp"]) for name in ("Orc 1", "Orc 2")] == [(4, 4), (17, 17)]


def test_r2_the_odds_of_an_attack_agree_with_icepool():
    def damage(face):
        return 2 @ icepool.d8 + 3 if face == 20 else icepool.d8 + 3 if face + 5 >= 13 else 0

    expected = icepool.d20.highest(2).map(damage)
    row = affray("odds", write(D20), "attack orc adv", "--json").json["odds"][0]
    assert {int(amount): Fraction(chance) for amount, chance in row["damage"].items()} == {
        amount: Fraction(ways, expected.denominator()) for amount, ways in expected.items()
    }


@pytest.mark.parametrize(
    ("script", "ending"),
    [
        ("check dex dc 12; roll 10", "succeeds"),
        ("check dex dc 13; roll 10", "fails"),
        ("check dex adv dc 13; roll 2 11", "succeeds"),
        ("check dex vs orc; roll 8; roll 10", "Orc wins the contest"),
        ("check dex vs bram wis; roll 12; roll 10", "Asha wins the contest"),
    ],
)
def test_r2_checks_and_contests(script, ending):
    assert Fight(script, D20).log[-1].endswith(ending)


@pytest.mark.parametrize(
    ("condition", "attack", "hp"),
    [
        ("orc prone dis attack adv attacked", "attack orc; roll 2 8; roll 1", 11),
        ("asha poisoned dis", "attack orc; roll 2 19", 15),
        ("asha poisoned dis", "attack orc adv; roll 8; roll 1", 11),
        ("orc covered +2 ac", "attack orc; roll 9", 15),
        ("asha raging +2 damage", "attack orc; roll 8; roll 1", 9),
    ],
)
def test_r3_conditions_give_advantage_and_modifiers(condition, attack, hp):
    fight = Fight(f"condition {condition}; {attack}", D20)
    assert (fight.question, fight["Orc"]["hp"]) == (None, hp)


@pytest.mark.parametrize(("trait", "hp"), [("resistant", 12), ("vulnerable", 1), ("immune", 15)])
def test_r4_the_gms_damage_can_have_a_type(trait, hp):
    fight = Fight("damage orc 7 fire", RULES + LISTED + ASHA + ORC + f'{trait} = "Fire"\n')
    assert fight["Orc"]["hp"] == hp
    fight.refuses("damage orc 7 fier", "did you mean `fire`")


def test_r4_temporary_hp_go_first_and_do_not_add_up():
    fight = Fight("temp asha 5; temp asha 3; damage asha 7", D20)
    assert (fight["Asha"]["hp"], fight["Asha"]["temp_hp"]) == (18, 0)


@pytest.mark.parametrize(
    ("faces", "state", "hp", "asks_again"),
    [
        ((10, 9, 10, 19), "down", 0, False),
        ((9, 10, 9), "down", 0, True),
        ((9, 1), "dead", 0, False),
        ((9, 9, 20), "up", 1, False),
    ],
)
def test_r5_death_saves(faces, state, hp, asks_again):
    fight = Fight("damage asha 20", D20)
    for face in faces:
        while not fight.question:
            fight.do("next")
        fight.do(f"roll {face}")
    assert (fight["Asha"]["state"], fight["Asha"]["hp"]) == (state, hp)
    fight.do("next; next")
    assert bool(fight.question) == asks_again


def test_r5_harm_is_a_failure_and_healing_clears_the_count():
    fight = Fight("damage asha 20; damage asha 1; damage asha 9", D20)
    assert (fight["Asha"]["state"], fight["Asha"]["failures"]) == ("down", 2)
    fight.do("heal asha 4")
    assert [fight["Asha"][key] for key in ("state", "hp", "failures")] == ["up", 4, 0]


def test_r5_first_aid_makes_a_dying_hero_stable():
    fight = Fight("", D20).refuses("aid bram", "not dying").do("damage asha 20; bram: aid asha; roll 7")
    assert fight.log[-1] == "Asha is stable"
    assert fight.do("next; next; next").question is None


def test_a_fight_that_stopped_at_a_death_save_resumes_there():
    Fight(DYING, D20, save="a.jsonl").table.close()
    with Table.resume("a.jsonl") as table:
        assert table.state()["question"]["for"] == "Asha"
        table.do("roll 20")
        assert table.state()["combatants"][0]["hp"] == 1


def test_on_a_map_the_first_weapon_that_reaches_is_used():
    field = RULES + 'map = "......"\n' + LISTED + ASHA + 'at = "a1"\n' + ORC + 'at = "f1"\n'
    fight = Fight("", field).refuses("attack orc sword", "5 squares away").do("attack orc; roll 9; roll 1")
    assert fight["Orc"]["hp"] == 12


def test_weapons_change_hands_and_the_party_takes_them_along():
    Fight("damage asha 3; give bram bow; party next.toml", D20)
    asha, bram = tomllib.loads(Path("next.toml").read_text())["combatant"]
    assert (asha["hp"], asha["max_hp"], bram["weapon"]["name"]) == (17, 20, "Bow")


def test_a_score_given_for_a_modifier_and_a_misspelled_type_are_pointed_out():
    heard = " ".join(warnings(RULES + ASHA + ORC + 'str = 16\nimmune = ["posion"]\n'))
    assert "for a score of 16, write 3" in heard
    assert "did you mean `poison`?" in heard


def test_the_builder_writes_numbers_as_numbers():
    assert affray("new", "made.toml", "--rules", "d20", "--heroes", 1, "--foes", 1).status == 0
    hero = tomllib.loads(Path("made.toml").read_text())["combatant"][0]
    assert (hero["hp"], hero["weapon"]["bonus"], hero["weapon"]["damage"]) == (10, 4, "1d8+2")


def test_the_manuals_encounter_loads_with_no_warning():
    page = (ROOT / "docs/d20.md").read_text(encoding="utf-8")
    assert warnings(re.search("```toml\n(.*?)```", page, re.DOTALL)[1]) == []


async def test_an_attack_by_keys_shows_odds_for_each_target_and_weapon():
    fight = Fight("", D20)
    async with playing(fight) as gm:
        await gm.press("a")
        assert re.search(r"Orc.*65%", gm.text)
        await gm.press("enter")
        assert re.search(r"Bow.*60%", gm.text)
        await gm.press("enter", "8", "enter", "5", "enter")
    assert fight["Orc"]["hp"] == 7


@pytest.mark.parametrize("types", ["fire, cold", "cold and Fire", "acid, cold and fire", '["cold, fire"]'])
def test_several_damage_types_can_be_given_as_one_text(types):
    assert Fight(f"set orc resistant {types}; damage orc 8 fire", D20)["Orc"]["hp"] == 11


@pytest.mark.parametrize(
    ("line", "saying"),
    [
        ("set orc resistant fier", "did you mean `fire`?"),
        ("set orc resistant fire cold", "with commas"),
        ("add Imp hp=9 immune=all", "list each type"),
        ("condition orc blinded attackers have advantage", "bearer's own rolls"),
        ("condition orc raging resistant slashing", "use `set`"),
        ("condition orc savage adv damage", "no effect on damage"),
    ],
)
def test_a_line_that_may_not_do_what_was_meant_gets_a_warning(line, saying):
    assert saying in affray("run", write(D20), "--script", "-", stdin=line).err


@pytest.mark.parametrize("line", ["condition orc advantage", "damage orc 5 necrotic", "check dex save dc 13"])
def test_an_everyday_line_is_played_with_no_warning(line):
    result = affray("run", write(D20), "--script", "-", stdin=line)
    assert (result.status, result.err) == (0, "")


def test_a_lower_maximum_lowers_their_hp():
    asha = Fight("set asha max_hp 10", D20)["Asha"]
    assert (asha["hp"], asha["max_hp"]) == (10, 10)
