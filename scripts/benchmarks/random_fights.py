"""Small fights on maps, made from a seed, in which the first hero can be given one more option."""

import random
import re
from collections.abc import Iterator

from affray.battlefield import grid

_MAPS = (
    ["." * 16] * 8,
    [".........", "....#....", ".........", "..#......", "........."],
    ["......__......"] * 6 + ["." * 14],
    ["......#......."] * 2 + ["." * 14] + ["......#......."] * 3,
    ["...~~~~~~~~..."] * 6,
    ["." * 22] * 3,
    ["." * 12, "..##...##...", "..##...##...", "." * 12, "..##...##...", "." * 12],
    ["." * 14, "..^.......^...", "..^.......^...", "." * 14],
    [".....#.......", "...../.......", ".....#.......", ".....+......."],
)
# Heroes start on an H, foes who come to them on an F, and foes who hold a post on a P.
_SCENES = {
    "a doorway": """
        HH..#....FF.P
        HH..#....FF..
        HH.......FF..
        HH..#....FF..
        ....#....FF.P""",
    "a bridge": """
        HH...___P...FF
        HH...___....FF
        HH..........FF
        HH...___....FF
        .....___P...FF""",
    "a marsh": """
        HH..~~~~~~..P..FF
        HH..~~~~~~.....FF
        HH..~~~~~~.....FF
        HH..~~~~~~..P..FF
        ...............FF""",
    "a guarded gate": """
        HH..........#P.FF
        HH.........P#..FF
        HH.............FF
        HH.........P#..FF
        ............#P.FF""",
    "an ambush": """
        FF......P......FF
        FF....#...#....FF
        F......HHH......F
        F......HHH......F
        ......#...#......
        ........P........""",
    "a ledge": """
        ..P..P..P..P......
        ______________....
        ______________....
        HHH...........FFFF
        HHH...........FFFF
        ..............FF..""",
    "a long road": """
        HH......................FFF
        HH..........#.....P.....FFF
        HH..........#.....P.....FFF
        ........................F..""",
}
_USUAL_HARM = {"grit": 1, "destiny": 1, "bs": 3, "d20": 4}
_SPARE_WEAPONS = {
    "grit": ('anything = "katana"', 'anything = { name = "Sling", blunt = 1, range = 8 }'),
    "d20": (
        'weapons = [{ name = "Maul", bonus = 5, damage = "2d6+3" }]',
        'weapons = [{ name = "Sling", bonus = 4, damage = "1d4", range = 8 }]',
    ),
}
_SMALL, _USUAL, _BIG = range(3)
_HOLDS_POST = 'temperament = "holds post"'


def sheet(rules: str, size: int, shoots: bool) -> str:
    weapon = 'weapon = { name = "Bow", range = 10,' if shoots else 'weapon = { name = "Sword",'
    if rules == "d20":
        return f'hp = {(8, 18, 40)[size]}\nac = 13\n{weapon} bonus = 5, damage = "{("1d6", "1d8+2", "2d6+3")[size]}" }}'
    if rules == "bs":
        return f'hp = {(7, 16, 34)[size]}\n{weapon} damage = "{size + 1}d(6-1)" }}'
    if rules == "grit":
        body = ("minion = true", "", 'grit = "d4"\narmor = "mail"')[size]
        return f"{body}\n{weapon} pierce = {(1, 2, 2)[size]} }}"
    health = f"destiny = 0\nhealth = {(2, 5, 9)[size]}"
    if shoots:
        return f'{health}\nbody = 2\ngrace = {size + 1}\ntraits = [{{ name = "Bow", dice = 1, for = "ranged" }}]'
    return f"{health}\nbody = {2 * size + 1}"


def options_in(rules: str) -> dict[str, str]:
    """Return the line of a sheet that gives each option."""
    harm = _USUAL_HARM[rules]
    better, worse = ("-1", "+1") if rules == "grit" else ("+1", "-1")
    specials = {
        "a touch": f'do = "damage target {harm * 3 // 2}", uses = 3',
        "a spark": 'do = "damage target 1", range = 8',
        "a bomb": f'do = "damage target {harm}", area = "burst 1", range = 4, uses = 1',
        "a cone": f'do = "damage target {harm}", area = "cone 3", recharge = 5',
        "a burn": 'do = "condition target seared damage 1 each turn for 3 rounds", range = 6',
        "a cure": f'do = "heal target {harm}", uses = 2',
        "a curse": f'do = "condition target cursed {worse} attack for 2 rounds", range = 5',
        "a blessing": f'do = "condition target blessed {better} attack for 3 rounds"',
        "a gust": 'do = "push target 2", range = 5',
        "a fire": f'do = "damage target {harm}", area = "burst 1", range = 6, uses = 1, lasts = "for 3 rounds"',
        "a parry": 'when = "would be hit", do = "negate", uses = 1',
        "a riposte": 'when = "hurt", step = "reaction", do = "damage target 1"',
    }
    options = {name: f'special = {{ name = "Gift", {keys} }}' for name, keys in specials.items()}
    options |= zip(("a melee weapon", "a sling"), _SPARE_WEAPONS.get(rules, ()), strict=False)
    options["a pool"] = (
        "pools = { slot = 2 }\n"
        f'special = [{{ name = "Dart", do = "damage target {harm}", range = 8, cost = "1 slot" }},'
        ' { name = "Ward", when = "would be hit", do = "negate", cost = "1 slot" }]'
    )
    return options | {"flight": "flies = true", "speed": "speed = 10"}


def rules_of(seed: int) -> str:
    return list(_USUAL_HARM)[seed % len(_USUAL_HARM)]


def random_fight(seed: int, option: str = "") -> str:
    """Return the text of an encounter, in which the heroes start on the left and the foes on the right."""
    chance, rules = random.Random(seed), rules_of(seed)
    rows = chance.choice(_MAPS)
    left = _squares(chance, [row[:4] for row in rows], ".")
    right = _squares(chance, [row[-4:].rjust(len(row)) for row in rows], ".")
    heroes = chance.choice((1, 2, 2, 3))
    tables = _heroes(chance, rules, left[-heroes:], option)
    for size in _sizes_of_foes(chance, heroes):
        stats, speed = sheet(rules, size, shoots=chance.random() < 1 / 3), chance.choice((7, 7, 7, 5, 3))
        habit = chance.choice([""] * 6 + [_HOLDS_POST, 'temperament = "keeps distance"'])
        tables.append(f'name = "Foe {len(tables)}"\nat = "{right.pop()}"\nspeed = {speed}\n{stats}\n{habit}')
    return _encounter(rules, "\n".join(rows), tables)


def staged_fight(seed: int, option: str = "") -> str:
    """Return the text of an encounter in one of the scenes that GMs often set, with a larger party."""
    chance, rules = random.Random(seed), rules_of(seed)
    rows = chance.choice(list(_SCENES.values())).split()
    camp, ranks, posts = (_squares(chance, rows, mark) for mark in "HFP")
    heroes = chance.choice((2, 3, 3, 4))
    tables = _heroes(chance, rules, camp[:heroes], option)
    for size in _sizes_of_foes(chance, heroes):
        is_posted = bool(posts) and chance.random() < 1 / 3
        stats = sheet(rules, size, shoots=chance.random() < (2 / 3 if is_posted else 1 / 4))
        at, habit = (posts.pop(), _HOLDS_POST) if is_posted else (ranks.pop(), f"speed = {chance.choice((7, 7, 5))}")
        tables.append(f'name = "Foe {len(tables)}"\nat = "{at}"\n{stats}\n{habit}')
    return _encounter(rules, re.sub("[HFP]", ".", "\n".join(rows)), tables)


def _squares(chance: random.Random, rows: list[str], mark: str) -> list[str]:
    """Return the squares that have this mark, in a random order."""
    found = [grid.square((x, y)) for y, row in enumerate(rows) for x, one in enumerate(row) if one == mark]
    return chance.sample(found, len(found))


def _heroes(chance: random.Random, rules: str, squares: list[str], option: str) -> list[str]:
    tables = []
    for number, at in enumerate(reversed(squares)):
        stats = sheet(rules, _USUAL, shoots=chance.random() < 0.5)
        more = "" if number else option
        tables.append(f'name = "Hero {number}"\nhero = true\nveteran = true\nat = "{at}"\n{stats}\n{more}')
    return tables


def _sizes_of_foes(chance: random.Random, heroes: int) -> Iterator[int]:
    # Each size of foe is about as strong as two of the size below it.
    strength = 2 * heroes + chance.choice((-1, 0, 1))
    while strength > 0:
        size = chance.choice([size for size in (_SMALL, _USUAL, _USUAL, _BIG) if 2**size <= strength + 1])
        strength -= 2**size
        yield size


def _encounter(rules: str, ground: str, tables: list[str]) -> str:
    return f'rules = "{rules}"\nmap = """\n{ground}\n"""\n' + "".join(f"[[combatant]]\n{one}\n" for one in tables)
