"""Small encounters for the rule sets other than `grit`, whose own is in fights.py."""

from tests.support.fights import LISTED

DESTINY_THUGS = """rules = "destiny"
[[combatant]]
name = "Moss"
body = 3
grace = 4
[[combatant]]
name = "Thug"
side = "thugs"
body = 2
count = 2
"""
BS = f"""rules = "bs"
{LISTED}
[[combatant]]
name = "Ada"
strength = 12
hp = 20
karma = 3
weapon = {{ name = "Axe", damage = "2d(6-1)+1" }}
[[combatant]]
name = "Bo"
side = "thugs"
hp = 200
armor = {{ name = "Coat", soak = 2 }}
"""

DESTINY = f"""rules = "destiny"
{LISTED}
[[combatant]]
name = "Moss"
hero = true
body = 2
mind = 4
grace = 2
courage = 2
[[combatant]]
name = "Thug"
body = 2
[[combatant]]
name = "Rat"
"""
EXCHANGE = "attack thug; roll 8 1; next; attack moss; roll 9 9; next; attack moss; roll 8"


def encounter(rules, **combatants):
    tables = (f'[[combatant]]\nname = "{name}"\n{keys}\n' for name, keys in combatants.items())
    return f'rules = "{rules}"\n{LISTED}{"".join(tables)}'


FATED_HEROES = encounter(
    "bs", Ada="hero = true\nhp = 9\nfate = 2", Bo="hero = true\nhp = 9\nfate = 2", Cy="hero = true\nhp = 9"
)
