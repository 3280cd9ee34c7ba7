"""A small campaign under any rule set: a gate, then a hall with a map."""

from tests.support.fights import LISTED, Fight, write

GAMES = ("grit", "destiny", "bs", "d20")
POTIONS = '{ name = "2 potions", special = { step = "prep", do = ["heal self 1"] } }'


def _combatant(rules, name, keys=""):
    health = {"bs": "hp = 9\n", "d20": "hp = 9\n", "destiny": "health = 9\n"}.get(rules, "")
    return f'[[combatant]]\nname = "{name}"\n{health}{keys}\n'


def gate(rules="destiny", hall=""):
    """Write the hall, and return the text of the gate. `hall` is more of the hall's file."""
    top, hero = f'rules = "{rules}"\n', "hero = true\nveteran = true\n"
    ground = 'map = """\n....\n....\n"""\nparty_at = ["a1"]\n'
    write(f'title = "Hall"\n{top}{ground}{LISTED}' + _combatant(rules, "Troll", 'at = "d1"') + hall, "hall.toml")
    return (
        f'title = "Gate"\n{top}include = ["conditions"]\nthen = "hall.toml"\n{LISTED}'
        + _combatant(rules, "Asha", f'{hero}items = ["40 gold", "key", {POTIONS}]')
        + _combatant(rules, "Bram", hero)
        + _combatant(rules, "Wolf", 'items = ["7 gold", "collar"]')
    )


def evening(script="", rules="destiny", hall="", **options):
    return Fight(script, gate(rules, hall), **options)


def items(fight, name):
    return fight[name]["items"]
