"""Dungeons: a small one to vary, and random ones of any size under any rule set."""

import random

import tomli_w

from affray.battlefield import areas, grid
from affray.encounter.writer import inline
from tests.support.effects import CHECKS
from tests.support.fights import LISTED, Fight

THREE_ROOMS = "...#.....#...\n...+.....+...\n...#.....#...\n"
_CELL = 7
"""A random dungeon has one room in each cell of a lattice."""


def three_rooms(more="", top="", asha="", wolf="", ogre="", ground=THREE_ROOMS, rules="d20"):
    """Asha and Bram are in the first room, a wolf is in the second, and an ogre in the third."""
    health = "hp = 20\n" if rules in ("d20", "5e", "bs") else "health = 20\n" if rules == "destiny" else ""
    hero = "hero = true\nveteran = true\n"
    everyone = {"Asha": ("a2", hero + asha), "Bram": ("a1", hero), "Wolf": ("h2", wolf), "Ogre": ("l2", ogre)}
    tables = (f'[[combatant]]\nname = "{name}"\nat = "{at}"\n{health}{keys}\n' for name, (at, keys) in everyone.items())
    return f'rules = "{rules}"\n{top}\nmap = """\n{ground}"""\n{LISTED}{"".join(tables)}{more}'


def crawl(script="", **parts):
    options = {key: parts.pop(key) for key in ("save", "dice") if key in parts}
    return Fight(script, three_rooms(**parts), **options)


def table(kind, **keys):
    return f"[[{kind}]]\n{tomli_w.dumps(keys)}"


def random_dungeon(rules, seed, across=3, down=2, foes=6, lights=2, rooms=None):
    """Return the tables of a dungeon with locked and secret doors, dark rooms, events and a party of three."""
    rng = random.Random(seed)
    ground = ("#" * (across * _CELL),) * (down * _CELL)
    cells = [(x, y) for y in range(down) for x in range(across)][:rooms]
    made, doors, floors = [], [], []

    def paint(corner, other, sign):
        nonlocal ground
        ground = grid.painted(ground, corner, other, sign)

    for number, (x, y) in enumerate(cells, 1):
        left, top = x * _CELL + rng.randint(1, 2), y * _CELL + rng.randint(1, 2)
        right, bottom = x * _CELL + rng.randint(4, 5), y * _CELL + rng.randint(4, 5)
        paint((left, top), (right, bottom), ".")
        odd = rng.choice([(left, top), (right, top), (left, bottom)])
        paint(odd, odd, rng.choice(".~=^|_#"))
        floors.append([(a, b) for a in range(left, right + 1) for b in range(top, bottom + 1) if (a, b) != odd])
        room = {"name": f"Vault {number}", "at": areas.rectangle((left, top), (right, bottom))}
        made.append(room | {"read": f"Text {number}.", "notes": f"Note {number}.", "dark": rng.random() < 0.25})
    for x, y in cells[1:]:
        ways = [(-1, 0)] * (x > 0) + [(0, -1)] * (y > 0)
        for dx, dy in rng.sample(ways, rng.randint(1, len(ways))):
            middle = x * _CELL + 3, y * _CELL + 3
            paint(middle, (middle[0] + dx * _CELL, middle[1] + dy * _CELL), ".")
            door = middle[0] + 3 * dx, middle[1] + 3 * dy
            paint(door, door, rng.choice("++++/."))
            if grid.terrain(ground, door) == "+" and rng.random() < 0.3:
                more = [{"secret": True}, {"key": "bone key"}, {"pick": CHECKS[rules]}, {"locked": True}]
                doors.append({"at": grid.square(door), **rng.choice(more)})

    def free_square(room):
        return grid.square(floors[room].pop(rng.randrange(len(floors[room]))))

    health = {"hp": 12} if rules in ("d20", "5e", "bs") else {}
    party = [{"name": name, "hero": True, "veteran": True, "at": free_square(0)} for name in ("Asha", "Bram", "Cy")]
    party[0]["items"], party[1]["darkvision"] = [{"name": "torch", "light": 3}], 4
    party = [one | ({"hp": 40} if health else {}) for one in party]
    rooms_with_space = [room for room in range(1, len(cells)) for _ in range(4)]
    others = []
    for number, room in enumerate(sorted(rng.sample(rooms_with_space, foes)), 1):
        foe = {"name": f"{('Rat', 'Ghoul')[number % 2]} {(number + 1) // 2}", "at": free_square(room), **health}
        foe |= rng.choice([{}] * 8 + [{"hidden": True}, {"calm": True}, {"darkvision": 6}])
        others.append(foe | ({"light": 2} if number < lights else {}))
    others[0]["items"] = ["bone key"]
    events = [{"name": "Dart", "when": f"party enters {free_square(rng.randrange(len(cells)))}"}]
    events.append({"name": "Chill", "when": f"party enters {rng.choice(made[1:])['name']}"})
    events = [one | {"do": ["damage target 1"]} for one in events]
    top = {"title": "A dungeon", "rules": rules, "map": "\n".join(ground), "fog": True}
    return top | {"door": doors, "room": made, "combatant": party + others, "event": events}


def large_dungeon(rules="d20", seed=1):
    """It is 70 by 70, with 60 rooms, 100 foes and 6 lights."""
    return random_dungeon(rules, seed, 10, 10, foes=100, lights=6, rooms=60)


def text_of(tables):
    lists = {key: value for key, value in tables.items() if key in ("door", "room", "combatant", "event")}
    top = tomli_w.dumps({key: value for key, value in tables.items() if key not in lists}, multiline_strings=True)
    return top + "".join(f"[[{key}]]\n{_inline_keys(one)}" for key, many in lists.items() for one in many)


def _inline_keys(keys):
    return "".join(f"{key} = {inline(value)}\n" for key, value in keys.items())


def exploring_line(view, rng):
    """Return a line that a GM or a player might give while the party explores."""
    width, height = len(view.map[0]), len(view.map)
    name, at = rng.choice([(one.name, one.at) for one in view.combatants if one.at] or [("Asha", "a1")])
    x, y = grid.point(at)
    near = grid.square(
        (min(max(x + rng.randint(-4, 4), 0), width - 1), min(max(y + rng.randint(-4, 4), 0), height - 1))
    )
    far = grid.square((rng.randrange(width), rng.randrange(height)))
    lines = ["march"] * 6 + [f"march {near}", f"march {far}", f"move {near}", f"move {far}", "move", "search", "loot"]
    return f'"{name}": {rng.choice([*lines, "open", "close", "pick", f"open {far}", f"pick {near}"])}'
