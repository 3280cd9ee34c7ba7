"""How well the autopilot plays, measured by seeded forecasts and by duels that are solved exactly."""

from functools import cache

import pytest

from affray import read_encounter
from affray.forecast.report import margin
from affray.tactics import worth
from affray.tactics.orders import order_for
from affray.tactics.pilot import Autopilot
from tests.support.duels import Duel
from tests.support.fights import LISTED, changed, write
from tests.support.tactics import FIGHTS, party_wins, tally_of


@pytest.mark.parametrize(("name", "least"), [("archer", 0.9), ("doorway", 0.65), ("duel", 0.77)])
def test_fights_that_punish_careless_play_are_won(name, least):
    assert party_wins(FIGHTS / f"{name}.toml", 600) >= least


def test_first_aid_is_as_good_as_never_giving_it_and_as_always_giving_it(monkeypatch):
    def always(_valuation, deed, fallen, _is_a_lull):
        return worth.Plan(1e9, order_for(deed, fallen), fallen)

    for stats in ("mind = 1\nbody = 3", "mind = 4\nbody = 1"):
        heroes = f'[[combatant]]\nname = "A"\ncount = 3\nhero = true\nveteran = true\ndestiny = 0\n{stats}\n'
        foes = f'[[combatant]]\nname = "B"\ncount = 3\n{stats.splitlines()[1]}\n'
        path = write(f'rules = "destiny"\n{heroes}{foes}')
        judged = party_wins(path)
        for fixed in (lambda *_: None, always):
            with monkeypatch.context() as patch:
                patch.setattr(worth, "for_first_aid", fixed)
                assert judged >= party_wins(path) - margin(200, 400)


@pytest.mark.parametrize(
    ("hero", "foe"),
    [
        ('grit = "d4"\ndeft = "d8"\nweapon = "katana"', 'grit = "d4"\nweapon = { name = "Cudgel", blunt = 3 }'),
        ('grit = "d8"\ndeft = "d4"\nweapon = "spear"', 'grit = "d6"\nweapon = "katana"\narmor = "mail"'),
        ('grit = "d6"\ndeft = "d8"\nweapon = "hammer"\narmor = "padded"', 'grit = "d4"\nweapon = "spear"'),
    ],
)
def test_the_marked_answers_come_within_six_points_of_the_best_play(hero, foe):
    # With d8 in the stats that a wound may be shifted to, the duel is small enough to solve quickly.
    first = changed('[[combatant]]\nname = "Kira"\nhero = true\nveteran = true\nwits = "d8"\nlure = "d8"', hero)
    duel = Duel(read_encounter(write(f'{LISTED}{first}[[combatant]]\nname = "Foe"\nminion = true\n{foe}\n')))
    best, marked = duel.chance_to_win(plays_best=True), duel.chance_to_win(plays_best=False)
    assert 0.1 < marked <= best + 0.001 < 0.99
    assert best - marked < 0.06


GAMES = {
    "grit": ('grit = "d6"\nweapon = "spear"\narmor = "mail"', 'grit = "d6"\nweapon = "spear"\narmor = "mail"'),
    "destiny": ("body = 2\ngrace = 2\nmind = 3\ndestiny = 0", "body = 2"),
    "bs": ('hp = 14\nweapon = { name = "Axe", damage = "2d(6-1)" }',) * 2,
    "d20": ('hp = 14\nac = 13\nweapon = { name = "Axe", bonus = 4, damage = "1d8+2" }',) * 2,
}
ROOM = 'map = """\n' + ".........\n....#....\n.........\n" + '"""\n'
MANA = "human = false\nmana = 6\npowers.it = "
NAP = 'special = { name = "Nap", do = "condition self dazed for 2 rounds" }'
OPTIONS = [
    ("grit", 'anything = "knife"'),
    ("grit", 'anything = { name = "Bow", pierce = 1, range = 8 }'),
    ("grit", 'accessory = { name = "Ring", kind = "attack" }'),
    ("grit", 'accessory = { name = "Ward", kind = "stat" }'),
    ("grit", 'special = { name = "Feint", do = "condition target dazed +1 attack for 1 round" }'),
    ("destiny", 'traits = [{ name = "Bow", dice = 1, for = "ranged" }]'),
    ("destiny", 'traits = ["unicorn"]'),
    ("destiny", "destiny = 2"),
    ("destiny", 'special = { name = "Salve", do = "heal target 1", range = 3 }'),
    ("bs", "fate = 2"),
    ("bs", MANA + '{ rank = 1, damage = "1", range = 6 }'),
    ("bs", MANA + '{ rank = 1, heal = "1d(6-1)" }'),
    ("bs", NAP),
    ("d20", 'special = { name = "Spark", do = "damage target 1", range = 6 }'),
    ("d20", 'special = { name = "Blast", do = "damage target 1d6", area = "burst 1", range = 4, uses = 1 }'),
    ("d20", 'items = [{ name = "Tonic", special = { do = "heal self 2", uses = 1 } }]'),
]


@cache
def pairs_in_a_room(rules, more="hidden = false"):
    hero, foe = GAMES[rules]
    heroes = changed(f'[[combatant]]\nname = "A"\ncount = 2\nhero = true\nveteran = true\n{hero}', more)
    foes = f'[[combatant]]\nname = "B"\ncount = 2\nat = ["i1", "i3"]\n{foe}\n'
    return party_wins(write(f'rules = "{rules}"\n{ROOM}{heroes}at = ["a1", "a3"]\n{foes}'), 300)


@pytest.mark.parametrize(("rules", "option"), OPTIONS)
def test_one_more_option_never_lowers_a_forecast_beyond_its_margin(rules, option):
    without = pairs_in_a_room(rules)
    assert 0.1 < without < 0.95
    assert pairs_in_a_room(rules, option) >= without - margin(round(300 * without), 300)


FIELD = 'rules = "d20"\nmap = """\n' + ("." * 20 + "\n") * 3 + f'"""\n{LISTED}'
SWORD = 'weapon = { name = "Sword", damage = "1d8+3", bonus = 5 }'
BOW = 'weapon = { name = "Bow", damage = "1d8+2", bonus = 4, range = 16 }'
BOLT = 'weapon = { name = "Bolt", damage = "1d6", bonus = 5, range = 6 }'
GOLEM = 'temperament = "holds post"\nweapon = { name = "Fist", damage = "4d8", bonus = 5 }'


@cache
def duel_on_a_field(hero, foe, field=FIELD):
    def combatant(name, at, keys):
        return changed(f'[[combatant]]\nname = "{name}"\nat = "{at}"\nhp = 24\nac = 13', keys)

    return party_wins(write(field + combatant("A", "a2", f"hero = true\n{hero}") + combatant("B", "q2", foe)), 200)


@pytest.mark.parametrize(
    ("hero", "option", "foe"),
    [
        (SWORD, 'weapons = [{ name = "Sling", damage = "1d4", range = 16 }]', BOW),
        (SWORD, 'special = { name = "Spark", do = "damage target 1", range = 16 }', BOW),
        (BOLT, 'weapons = [{ name = "Staff", damage = "1d8+1", bonus = 5 }]', GOLEM),
        (BOLT, 'special = { name = "Touch", do = "damage target 4" }', GOLEM),
    ],
)
def test_a_poor_second_way_to_attack_is_no_trap(hero, option, foe):
    without = duel_on_a_field(hero, foe)
    assert without > 0.3 and duel_on_a_field(f"{hero}\n{option}", foe) >= without - margin(round(200 * without), 200)


def test_a_hero_does_not_sprint_up_to_give_away_the_first_blow():
    assert duel_on_a_field(SWORD, SWORD) == duel_on_a_field(SWORD, f'{SWORD}\ntemperament = "holds post"') > 0.5


def test_an_archer_behind_a_chasm_steps_out_of_a_shorter_range():
    field = FIELD.replace("." * 20, "..............__....")
    assert duel_on_a_field('weapon = { name = "Javelin", damage = "3d6", bonus = 5, range = 4 }', BOW, field) == 0


def test_a_special_that_gives_temporary_hit_points_is_used():
    ward = 'special = { name = "Ward", step = "free", do = "temp self 15", uses = 1 }'
    assert duel_on_a_field(f"{SWORD}\n{ward}", SWORD) > duel_on_a_field(SWORD, SWORD) + 0.15


def test_a_stalemate_is_seen_within_a_few_rounds(monkeypatch):
    turns, take_turn = [], Autopilot.take_turn
    monkeypatch.setattr(Autopilot, "take_turn", lambda pilot: turns.append(1) or take_turn(pilot))
    assert tally_of(FIGHTS / "walled-apart.toml", 1).draws == 1
    assert 8 <= len(turns) <= 8 * 5


def test_a_fight_is_no_stalemate_while_an_event_is_still_to_come():
    late = '[[event]]\nname = "Cave-in"\nwhen = "round 30"\ndo = "kill foes"\n'
    assert tally_of(write((FIGHTS / "walled-apart.toml").read_text() + late), 1).wins["party"] == 1
