"""What the autopilot does with each thing that a sheet or a map offers, and with a temperament."""

import pytest

from tests.support.fights import LISTED, Fight, affray, warnings, write
from tests.support.tactics import FIGHTS

BOW = 'traits = [{ name = "Bow", dice = 1, for = "ranged" }]'


def lane(*combatants, rules="destiny", length=24):
    """Each combatant is a name, a square and more keys. The first has the turn, and `Ann` and `Bea` are heroes."""
    tables = (
        f'[[combatant]]\nname = "{name}"\nat = "{at}"\nhero = {str(name in ("Ann", "Bea")).lower()}\n'
        f"veteran = true\nauto = true\n{more}\n"
        for name, at, more in combatants
    )
    return f'rules = "{rules}"\nmap = """\n{"." * length}\n{"." * length}"""\n{LISTED}{"".join(tables)}'


def played(text, script="autopilot"):
    return Fight(script, text, dice="auto")


def said(fight):
    return "\n".join(fight.log)


def test_an_archer_keeps_her_bow_across_a_chasm_and_takes_up_the_katana_when_the_enemy_is_close():
    text = (FIGHTS / "archer.toml").read_text().replace("minion = true", 'grit = "d4"\narmor = "mail"')
    assert played(text)["Kira"]["weapon"]["name"] == "Bow"
    close = text.replace('at = "f1"', 'at = "a2"').replace('deft = "d4"', 'grit = "d4"\ndeft = "d8"')
    assert played(close.replace('armor = "mail"', ""))["Kira"]["weapon"]["name"] == "Katana"


def test_a_guard_holds_a_doorway():
    text = (FIGHTS / "doorway.toml").read_text().replace("[[combatant]]", f"{LISTED}[[combatant]]", 1)
    assert played(text)["Guard"]["at"] in ("f3", "g3")


def test_an_archer_steps_out_of_reach_of_a_charge_and_still_shoots():
    fight = played(lane(("Ann", "l1", f"grace = 3\n{BOW}"), ("Ogre", "q1", "body = 9\nspeed = 5")))
    assert fight["Ann"]["at"][0] < "k"
    assert "Ann shoots at Ogre" in said(fight)


def test_a_unicorn_strikes_with_telekinesis_only_when_they_cannot_get_close():
    text = lane(("Ann", "a1", 'traits = ["unicorn"]\nbody = 3\nspeed = 1'), ("Ogre", "f1", "speed = 0")).replace(
        "......", "..__.."
    )
    assert "telekinesis" in said(played(text))
    assert "telekinesis" not in said(played(text.replace("f1", "b1")))


@pytest.mark.parametrize(("foe", "left"), [("hp = 30\nstrength = 10", 1), ("hp = 1", 2)])
def test_fate_is_spent_only_when_the_fight_is_in_doubt(foe, left):
    assert played(lane(("Ann", "a1", "hp = 30\nfate = 2"), ("Ogre", "b1", foe), rules="bs"))["Ann"]["fate"] == left


def test_someone_who_can_reach_nobody_takes_a_stance():
    sling = 'hp = 9\nweapon = { name = "Sling", damage = "1d6", range = 9 }'
    fight = played(lane(("Ann", "a1", "hp = 9\nspeed = 0"), ("Ogre", "f1", sling), rules="bs"))
    assert fight["Ann"]["conditions"]


def test_a_special_in_another_step_is_used_as_well_as_the_attack():
    jab = 'special = { name = "Jab", step = "prep", do = "damage target 1" }'
    log = said(played(lane(("Ann", "a1", jab), ("Ogre", "b1", "body = 9"))))
    assert ("uses Jab" in log, "attacks Ogre" in log) == (True, True)


def test_one_who_holds_a_post_stays_there_but_attacks_whoever_comes():
    text = lane(("Ogre", "a1", 'temperament = "holds its post"'), ("Ann", "d1", ""))
    fight = played(text)
    assert (fight["Ogre"]["at"], "Ogre stays put, with nobody in reach" in fight.log) == ("a1", True)
    assert "Ogre attacks Ann" in said(played(text.replace("d1", "b1")))


def test_one_who_keeps_their_distance_backs_away():
    fight = played(lane(("Imp", "l1", f'temperament = "keeps its distance"\n{BOW}'), ("Ann", "m1", "")))
    assert fight["Imp"]["at"][0] == "e"


def test_one_who_goes_for_someone_passes_an_easier_target():
    def attacked(more):
        return said(played(lane(("Ogre", "a1", more), ("Ann", "b1", "health = 1"), ("Bea", "f2", "body = 4"))))

    assert "attacks Ann" in attacked("")
    assert "attacks Bea" in attacked('temperament = "goes for bea"')


def test_one_who_flees_when_hurt_leaves_at_half_health_and_undo_brings_them_back():
    text = lane(("Ogre", "a1", 'body = 2\ntemperament = ["flees when hurt"]'), ("Ann", "b1", ""))
    assert played(text, "damage ogre 1; autopilot")["Ogre"]["state"] == "up"
    fight = played(text, "damage ogre 2; autopilot")
    assert (fight["Ogre"]["state"], fight["Ogre"]["reason"]) == ("out", "fled")
    assert fight.do("undo")["Ogre"]["state"] == "up"


def test_a_temperament_is_set_in_a_fight_survives_resuming_and_is_kept_from_players():
    text = lane(("Ogre", "a1", ""), ("Ann", "d1", ""))
    Fight("set ogre temperament holds post and goes for Ann", text, save="a.jsonl").table.close()

    def ogre(*flags):
        return affray("show", "a.jsonl", "--json", *flags).json["combatants"][0]

    assert ogre()["temperament"] == ["holds post", "goes for Ann"]
    assert not ogre("--as", "Ann").get("temperament")


@pytest.mark.parametrize(
    ("written", "saying"),
    [("holds pots", "did you mean `holds post`?"), ("holds post, keeps distance", "choose one"), ("sly", "goes for")],
)
def test_a_wrong_temperament_names_the_fix(written, saying):
    assert saying in affray("check", write(lane(("Ogre", "a1", f'temperament = "{written}"')))).err


def test_going_for_someone_who_is_not_there_gets_a_warning():
    (warning,) = warnings(lane(("Ogre", "a1", 'temperament = "goes for Anne"'), ("Ann", "d1", "")))
    assert "did you mean `Ann`?" in warning
