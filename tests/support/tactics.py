"""Small `d20` fights for the autopilot to play, and seeded forecasts of any fight."""

from affray import read_encounter
from affray.forecast.simulation import Scenario, simulate
from tests.support.fights import LISTED, ROOT, Fight, changed, write

FIGHTS = ROOT / "tests/tactics/fights"


def tally_of(path, fights):
    *_, tally = simulate(Scenario.of_encounter(read_encounter(path)), 1, range(fights))
    return tally


def party_wins(path, fights=400):
    return tally_of(path, fights).wins["party"] / fights


SWORD = 'weapon = { name = "Sword", damage = "1d8+3", bonus = 5 }'
BOW = 'weapon = { name = "Bow", damage = "1d8+2", bonus = 5, range = 12 }'
FIELD = ["." * 16] * 8


def one(name, *keys):
    """`Ann` and `Bea` are heroes."""
    hero = str(name in ("Ann", "Bea")).lower()
    usual = f'[[combatant]]\nname = "{name}"\nhero = {hero}\nauto = true\nhp = 20\nac = 13\n{SWORD}'
    return changed(usual, "\n".join(keys)) if keys else f"{usual}\n"


def fight_of(*tables, ground=()):
    rows = "".join(f"{row}\n" for row in ground)
    return 'rules = "d20"\n' + (f'map = """\n{rows}"""\n' if rows else "") + LISTED + "".join(tables)


def first_turn(*tables, ground=()):
    return Fight("autopilot", fight_of(*tables, ground=ground), dice="auto")


def said(fight):
    return "\n".join(fight.log)


def wins(*tables, ground=()):
    return party_wins(write(fight_of(*tables, ground=ground)), 100)


GATE = ["......#......."] * 3 + ["." * 14] + ["......#......."] * 3
ORCS = one("Orc", "count = 3", 'at = ["l3", "l4", "l5"]')
