"""An even fight of four against four in each game, with the gear that a starting party has."""

_SHEETS = {
    "destiny": "body = 2\ndestiny = 0",
    "grit": 'grit = "d4"\nlure = "d8"\nweapon = "katana"\narmor = "splint"',
    "bs": 'hp = 20\nstrength = 11\nweapon = { name = "Sword", damage = "2d(6-1)" }\narmor = { name = "Fur", soak = 1 }',
    "d20": 'hp = 20\nac = 14\nweapon = { name = "Sword", bonus = 4, damage = "1d8+2" }',
}
GAMES = tuple(_SHEETS)


def four_v_four(rules: str, heroes: bool) -> str:
    """Heroes take longer to play, since they weigh first aid on every turn once one of them has fallen."""
    sides = {"Guard": "hero = true\nveteran = true" if heroes else 'side = "party"', "Raider": ""}
    groups = (f'[[combatant]]\nname = "{name}"\ncount = 4\n{side}\n{_SHEETS[rules]}\n' for name, side in sides.items())
    return f'rules = "{rules}"\n' + "".join(groups)
