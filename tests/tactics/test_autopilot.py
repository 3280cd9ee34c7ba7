"""The autopilot, in a real fight."""

import pytest

from affray import Refused, Table
from affray.base.paths import bundled_encounters
from tests.support.encounters import BS, DESTINY_THUGS
from tests.support.fights import BANDITS, BRUTE, KIRA, LISTED, Fight, affray, changed, write

PLATE = 'armor = { name = "Plate", blunt = "d4", pierce = "d4", slash = "d4" }'


def test_it_plays_a_foes_turn_as_one_action_and_the_hero_still_defends():
    fight = Fight("next; autopilot; roll 6")
    assert fight.question["for"] == "Kira"
    assert fight.do("dodge; roll 1").state["turn"] == "Bandit 1"
    assert fight.do("undo").state == Fight("next").state


def test_it_resumes_in_the_middle_of_its_turn():
    Fight("next; autopilot; roll 6", save="a.jsonl").table.close()
    with Table.resume("a.jsonl") as table:
        table.do("tank")
        table.do("roll 1")
        assert table.state()["turn"] == "Bandit 1"


def test_it_picks_the_weakest_enemy_who_is_up_and_seen():
    assert "at Bandit 2" in Fight("hide bandit1; autopilot; roll 1").log[-1]
    assert "at Brute" in Fight("damage bandit* 1; autopilot; roll 1").log[-1]


@pytest.mark.parametrize(("weapon", "verb"), [("hands", "swings"), ("katana", "slashes")])
def test_it_never_attacks_with_energy_0(weapon, verb):
    fight = Fight("autopilot; roll 1", LISTED + changed(KIRA, f'weapon = "{weapon}"') + changed(BRUTE, PLATE))
    assert fight.log[-1].startswith(f"Kira {verb} at")


def test_on_a_map_it_closes_in_and_sprints_only_when_a_run_falls_short():
    def placed(at, keys=""):
        return f'map = "{"." * 30}"\n' + LISTED + KIRA + 'at = "a1"\n' + BRUTE + f'at = "{at}"\n{keys}'

    near, coming = Fight("autopilot", placed("f1")), Fight("autopilot", placed("z1"))
    assert (near["Kira"]["at"], near.question["dice"]) == ("e1", ["d4"])
    far = Fight("autopilot", placed("z1", 'temperament = "holds post"'))
    assert (far["Kira"]["at"], far.state["turn"]) == ("v1", "Brute")
    # She stops short of the charge of a foe who is coming anyway.
    assert "h" <= coming["Kira"]["at"] < "r"


def test_an_archer_stops_as_soon_as_they_can_shoot():
    archer = changed(KIRA, 'weapon = { name = "Bow", pierce = 2, range = 6 }\nat = "a1"')
    brute = BRUTE + 'at = "j1"\nspeed = 3'
    assert Fight("autopilot", f'map = "{"." * 12}"\n' + LISTED + archer + brute)["Kira"]["at"] == "d1"


def test_it_tends_a_fallen_ally_but_not_a_minion():
    lone_bandit = LISTED + KIRA + BRUTE + BANDITS.replace("count = 2", "")
    assert Fight("damage brute 2; next; autopilot; roll 1", lone_bandit)["Brute"]["state"] == "up"
    assert "at Kira" in Fight("damage bandit1 1; next; autopilot; roll 1").log[-1]


def test_a_defender_on_auto_soaks_a_blow_on_their_armor():
    fight = Fight("auto; attack brute blunt; roll 1", LISTED + changed(KIRA, 'weapon = "hammer"') + BRUTE, seed=4)
    assert (fight["Brute"]["grit"], fight.question) == ("d6", None)
    assert any("Padded takes the blow" in line for line in fight.log)


def test_a_foe_spends_destiny_to_live_and_a_heros_is_left_to_their_player():
    script = "set thug1 health 1; set thug1 destiny 1; {}autopilot; roll 8 1 1"
    assert Fight(script.format(""), DESTINY_THUGS)["Thug 1"]["state"] == "up"
    assert Fight(script.format("set thug1 hero yes; "), DESTINY_THUGS)["Thug 1"]["state"] == "down"


def test_it_leaves_an_earlier_fall_as_the_table_left_it():
    fight = Fight(
        "set thug1 health 1; set thug1 destiny 1; attack thug1; roll 8 1 1; next; autopilot; roll 1 1", DESTINY_THUGS
    )
    assert fight["Thug 1"]["state"] == "down"


def test_it_goes_by_the_odds_and_not_by_hit_points_or_the_size_of_the_dice():
    knight = '[[combatant]]\nname = "Knight"\nside = "thugs"\nhp = 50\narmor = { name = "Plate", soak = 11 }\n'
    zap = 'human = false\ncharisma = 1\nmana = 9\npowers = { zap = { rank = 1, damage = "3d6", ability = "charisma" } }'
    fight = Fight("autopilot; roll 3 4", BS.replace("karma = 3", zap) + knight)
    assert fight.log[-1].startswith("Ada attacks Bo with Axe")


def test_an_idle_turn_says_why():
    assert "Kira has no enemy in sight that they can get at" in Fight("hide *; reveal kira; autopilot").log


def test_it_shoots_reloads_and_draws():
    bow = BS.replace('damage = "2d(6-1)+1"', 'damage = "2d(6-1)+1", range = 9, shots = 1')
    assert "Ada reloads Axe: shots 0 → 1" in Fight("autopilot", bow, dice="auto").log
    assert "Ada draws Axe" in Fight("autopilot", bow.replace("shots = 1", "sheathed = true"), dice="auto").log


def test_someone_hidden_shows_themselves_to_attack():
    assert Fight("hide brute; next; autopilot")["Brute"]["hidden"] is False


def test_it_stops_when_there_is_nobody_to_fight():
    Fight("kill bandit*", LISTED + KIRA + BANDITS).refuses("autopilot", "nobody left").refuses(
        "kira: autopilot", "the turn"
    )


def test_odd_names_do_not_throw_it():
    odd = LISTED + KIRA + changed(BRUTE, "name = 'Zoë \"the, Ox\": next #1'")
    assert "at Zoë" in Fight("autopilot; roll 1", odd).log[-1]


@pytest.mark.parametrize("name", bundled_encounters())
def test_it_can_play_everyone_in_a_bundled_fight_to_the_end(name):
    fight = Fight("auto *", bundled_encounters()[name].read_text(encoding="utf-8"), dice="auto")
    while not fight.seat.view().standing:
        if fight.state["exploring"]:
            try:
                fight.do("march")
            except Refused:
                assert any(one["state"] == "dead" for one in fight.state["combatants"])
                return
        else:
            assert fight.do("autopilot").question is None
        assert fight.state["round"] < 100


@pytest.mark.parametrize(
    "sheet",
    [
        'rules = "bs"\n{}hp = 300\nstrength = 10\nweapon = {{ name = "Avalanche", damage = "40d6" }}\n',
        'rules = "bs"\n{}hp = 30\nhuman = false\nmana = 99\npowers.nova.damage = "9d20kh5+3d6!"\n',
        'rules = "destiny"\n{}mind = 50\nbody = 9\nconditions = ["inspired +200 aid"]\n',
    ],
)
def test_dice_with_too_many_outcomes_for_exact_odds_are_still_played(sheet):
    rules, _, stats = sheet.format("|").partition("|")
    text = rules + "".join(f'[[combatant]]\nname = "{side}"\nside = "{side}"\ncount = 2\n{stats}' for side in "ab")
    result = affray("simulate", write(text), "--fights", 4, "--jobs", 1, "--seed", 1, "--json").json
    assert (result["fights"], result["attacks"] > 4) == (4, True)
