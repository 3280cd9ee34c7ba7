"""A spell with no limit is weighed as a weapon is, by its user and by everyone else."""

import pytest

from tests.support.fights import LISTED, Fight
from tests.support.tactics import BOW, FIELD, first_turn, one, said, wins

DAGGER = 'weapon = { name = "Dagger", damage = "1d4", bonus = 2 }'
BOLT = '{ name = "Bolt", damage = "2d10", bonus = 6, range = 12 }'
AS_A_SPECIAL = f'special = {{ name = "Bolt", range = 12, weapon = {BOLT}, do = "say Sparks fly" }}'


def test_a_forecast_is_the_same_whether_a_spell_is_written_as_a_special_or_as_a_weapon():
    def party_wins(spell):
        heroes = one("Ann", 'at = "a4"', "hp = 14", DAGGER, spell), one("Bea", 'at = "c4"', "hp = 30")
        return wins(*heroes, one("Orc", "count = 2", 'at = ["m3", "m5"]', "hp = 25", BOW), ground=FIELD)

    as_a_weapon = party_wins(f"weapons = [{BOLT}]")
    assert 0.2 < as_a_weapon < 0.9
    assert party_wins(AS_A_SPECIAL) == pytest.approx(as_a_weapon, abs=0.03)


@pytest.mark.parametrize("rules", ["grit", "destiny", "bs", "d20"])
@pytest.mark.parametrize(("limit", "target"), [("", "Bea"), (", uses = 1", "Ann")])
def test_a_foe_goes_for_the_hero_whose_spell_never_runs_out(rules, limit, target):
    sheet = {"bs": "hp = 9", "d20": "hp = 9\nac = 12"}.get(rules, "")
    orc, ann, bea = (
        f'[[combatant]]\nname = "{name}"\nhero = {hero}\nauto = true\n{sheet}\n'
        for name, hero in (("Orc", "false"), ("Ann", "true"), ("Bea", "true"))
    )
    spell = f'special = {{ name = "Blast", do = "damage target 8"{limit} }}'
    fight = Fight("autopilot", f'rules = "{rules}"\n{LISTED}{orc}{ann}{bea}{spell}\n', dice="auto")
    first_deed = next(line for line in fight.log if line.startswith("Orc "))
    assert target in first_deed


def test_a_caster_keeps_out_of_reach_when_a_blade_is_only_a_little_stronger_than_the_spell():
    blade = 'weapon = { name = "Blade", damage = "3d6+2", bonus = 6 }'
    ogre = one("Ogre", 'at = "h4"', "hp = 90", "speed = 4")
    fight = first_turn(one("Ann", 'at = "c4"', blade, AS_A_SPECIAL), ogre, ground=FIELD)
    assert "Ann uses Bolt" in said(fight) and fight["Ann"]["at"] < "c"


def test_an_enemy_who_shoots_on_the_way_is_not_put_off_as_one_who_is_still_coming():
    blade = 'weapons = [{ name = "Blade", damage = "1d8+3", bonus = 5 }]'
    foes = one("Ranger", 'at = "m4"', "hp = 12", "speed = 3", BOW, blade), one("Archer", 'at = "m5"', BOW)
    assert "Ann attacks Ranger" in said(first_turn(one("Ann", 'at = "a4"', BOW), *foes, ground=FIELD))
