"""Play that a GM who watched the autopilot would object to."""

from affray.forecast.simulation import Scenario, simulate
from affray.tactics.pilot import Autopilot
from tests.support.fights import LISTED, Fight, affray, write
from tests.support.tactics import BOW, FIELD, fight_of, first_turn, one, said

FLEES = 'temperament = "flees when hurt"'
BREATH = 'special = { name = "Breath", area = "cone 3", do = "damage target 9", recharge = 5 }'


def after(script, *tables, ground=()):
    return Fight(f"{script}; autopilot", fight_of(*tables, ground=ground), dice="auto")


def test_no_blow_is_wasted_on_an_enemy_who_is_about_to_flee():
    assert "Ann attacks Orc" in said(after("damage wolf 15", one("Ann"), one("Wolf", FLEES), one("Orc")))
    assert "Ann attacks Wolf" in said(after("damage wolf 15", one("Ann"), one("Wolf"), one("Orc")))


def test_an_enemy_who_will_flee_at_half_is_quicker_to_beat():
    assert "Ann attacks Wolf" in said(first_turn(one("Ann"), one("Orc", "hp = 16"), one("Wolf", FLEES)))


def test_numbered_foes_give_no_first_aid():
    def turn_of(tender):
        foes = f'[[combatant]]\n{tender}\nbody = 1\nmind = 5\n[[combatant]]\nname = "Alpha"\nbody = 6\n'
        text = f'rules = "destiny"\n{LISTED}{foes}[[combatant]]\nname = "Ann"\nhero = true'
        return said(Fight("set alpha health 0; autopilot", text, dice="auto"))

    assert "tends Alpha" in turn_of('name = "Shaman"')
    assert "tends" not in turn_of('name = "Wolf"\ncount = 2')


def test_a_hero_with_a_sling_does_not_leave_a_melee_to_chase_an_archer():
    ann = one("Ann", 'at = "a1"', 'weapons = [{ name = "Sling", damage = "1d4", bonus = 5, range = 20 }]')
    archer = one("Archer", 'at = "n1"', "hp = 2", BOW.replace("12", "20"), 'temperament = "holds post"')
    fight = first_turn(ann, one("Bea", 'at = "a3"'), archer, one("Troll", 'at = "b3"', "hp = 90"), ground=FIELD)
    assert "Ann attacks Archer" in said(fight) and fight["Ann"]["at"][0] < "j"


def test_an_area_is_aimed_from_where_its_user_stands_even_if_they_share_the_square():
    drake = one("Drake", 'at = "a1"', BREATH)
    fight = after("force place ann a1", drake, one("Ann", 'at = "a3"'), ground=["."] * 3)
    assert "Drake uses Breath on Ann" in said(fight) or "Drake attacks Ann" in said(fight)


def test_in_a_forecast_whoever_gets_up_under_an_enemy_moves_aside(monkeypatch):
    take_turn, shared, got_up = Autopilot.take_turn, [], []

    def watched(pilot):
        squares = [one.combatant.at for one in pilot._play.fighters if one.state == "up"]
        shared.append(len(set(squares)) < len(squares))
        got_up.append(pilot._play.fighters[0].state == "up")
        return take_turn(pilot)

    tables = one("Ann", 'at = "a1"'), one("Bea", 'at = "c1"', "hp = 60"), one("Orc", 'at = "b1"', "hp = 60")
    history = Fight("damage ann 20; place orc a1; place bea b1", fight_of(*tables, ground=["..."])).seat.history
    monkeypatch.setattr(Autopilot, "take_turn", watched)
    list(simulate(Scenario.of_action(history, history.head), 1, range(60)))
    assert any(got_up) and not any(shared)


def test_a_forecast_goes_on_when_a_special_removes_its_own_bearer():
    vanish = 'special = { name = "Vanish", when = "turn end", do = "remove self" }'
    tables = one("Ann"), one("Imp", "hp = 12", "ac = 1", vanish), one("Ogre", "hp = 30")
    assert affray("simulate", write(fight_of(*tables)), "--fights", 30, "--jobs", 1, "--json").json["fights"] == 30
