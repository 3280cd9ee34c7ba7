"""An even fight of four against four in each game, with the gear that a starting party has."""

_SHEETS = {
    "destiny": "body = 2\ndestiny = 0",
    "grit": 'grit = "d4"\nlure = "d8"\nweapon = "katana"\narmor = "splint"',
    "bs": 'hp = 20\nstrength = 11\nweapon = { name = "Sword", damage = "2d(6-1)" }\narmor = { name = "Fur", soak = 1 }',
    "d20": 'hp = 20\nac = 14\nweapon = { name = "Sword", bonus = 4, damage = "1d8+2" }',
}

FOUR_V_FOUR = {
    rules: f'rules = "{rules}"\n'
    + "".join(
        f'[[combatant]]\nname = "{name}"\n{side}\ncount = 4\n{sheet}\n'
        for name, side in (("Guard", "hero = true\nveteran = true"), ("Raider", 'side = "foes"'))
    )
    for rules, sheet in _SHEETS.items()
}
