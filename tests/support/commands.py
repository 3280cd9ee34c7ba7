"""One small fight in each rule set, and a line for each command that can be played in it."""

from affray import read_encounter
from tests.support.effects import CHECKS
from tests.support.fights import LISTED, write

MAP = 'map = """\n' + "..........\n" * 5 + '"""\n'
SHEETS = {
    "grit": 'weapon = "katana"\nanything = "spear"\naccessory = { name = "Charm", kind = "noncombat" }\n',
    "destiny": 'body = 3\ndestiny = 2\ntraits = ["winged", "unicorn", "Rope"]\n',
    "bs": (
        'hp = 20\nstrength = 10\nhuman = false\nmana = 9\nfate = 1\nrainbow = 5\nfeats = ["Leap"]\nitems = ["rope"]\n'
        'skills = { blades = 1 }\npowers = { bolt = { damage = "1d6", range = 6 } }\n'
        'weapon = { name = "Bow", damage = "1d6", shots = 2, loaded = 1 }\n'
    ),
}
SPECIALS = """special = [
    { name = "Jab", do = "damage target 1" },
    { name = "Flask", area = "burst 1", range = 4, do = "damage target 1" },
]
"""
EVENT = '[[event]]\nname = "Collapse"\nwhen = "round 9"\ndo = "say Crash"\n'
PLACES = {"Asha": "a1", "Bram": "a2", "Orc": "b1", "Warg": "j5"}


def encounter(rules, places=PLACES):
    heroes = {"Asha", *(name for name, at in places.items() if at[0] == "a")}
    tables = (
        f'[[combatant]]\nname = {name!r}\nat = "{at}"\nhero = {str(name in heroes).lower()}\nveteran = true\n'
        for name, at in places.items()
    )
    return f'rules = "{rules}"\n{MAP}{LISTED}{EVENT}' + "".join(table + SHEETS[rules] + SPECIALS for table in tables)


def dungeon(rules):
    """The party is beside a closed door and a locked one, and the foes are out of sight."""
    ground = 'map = """\n..#.......\n..+.#.....\n..#.......\n+##.......\n..........\n"""\n'
    text = encounter(rules, {"Asha": "b2", "Bram": "a3", "Orc": "f2", "Warg": "j2"}).replace(MAP, ground)
    return f'{text}[[door]]\nat = "a4"\npick = "{CHECKS[rules]}"\n'


def read_for(rules):
    """Return what finds the encounter in which a script is played."""
    fight, crawl = (read_encounter(write(make(rules))) for make in (encounter, dungeon))
    return lambda script: crawl if script in split(IN_A_DUNGEON) else fight


def split(text):
    return [script.strip() for line in text.splitlines() for script in line.split("|") if script.strip()]


IN_EVERY_GAME = """
move c3 sprint | move to warg | move c3 quietly | prep | prep pray | next | autopilot | hold | hold; stepin asha
roll 1d20+5 | roll 2d6 fire | attack orc | aid bram | condition orc dazed -1 attack for 2 rounds | status orc prone
condition orc dazed until end of bram | condition orc dazed; clear orc dazed | add orc x2 | add new Imp at c3 hidden
add Imp side=party after bram | damage orc 1 | damage bram 1; heal bram 1 | kill orc | out orc bribed | flee orc
surrender orc | kill orc; revive orc | rest bram | scene | end | force initiative orc | rename orc Grom
side orc party | auto orc on | remove orc | order orc before bram | hide orc | hide orc; reveal orc | place orc c3
map 12x8 | terrain c3-d4 wall | set orc side party | set orc speed 3 | set round 3 | set turn bram
rule initiative rules | bram: move c3 | next; undo | next; undo; redo | next; back | attack; cancel | dice typed
next; amend 1 kill orc | branches | next; undo; branch 1 | seat guest sam bram | seat guest sam bram; unseat guest sam
seats | odds attack orc | use jab orc | special flask c2 | damage foes 1 | damage within 1 of orc 1d4 | surprise foes
at round 3: kill orc | trigger collapse | disarm collapse | remind hm; dismiss | secret roll 1d6
secret status orc hexed | morale foes
condition orc burning damage 1 each turn for 2 rounds | condition orc stunned skips turn
shove orc | grab orc | push orc 2 | pull warg 2 to c3 | fall orc | seize orc | shift 2 | strike
disengage | set orc state down; grab orc; release
set asha state down; orc: grab asha; set asha state up; escape
set asha flies yes; rise | set asha flies yes; rise; land | maneuver | ready attack orc when enemy comes
ready attack orc when enemy comes; go asha | rule opportunity_attacks true; react never attack
zone c3-d4 Flames for 2 rounds | zone c3 Flames; zone off flames | condition orc lame speed half
camp | gain bram 4 gold; lose bram 3 gold | gain asha 4 gold; drop gold; split gold | then RULES; previous
"""
ONLY_IN_A_REACTION = ("negate", "halve")
IN_A_DUNGEON = """
open c2 | open | open c2; close c2 | bram: pick a4 | asha: search | lock c2 | unlock a4 | march b1 | march | alert orc
calm orc | reveal e1-g3 | asha: move b3 | alert orc; force explore
"""
LINES = {
    "grit": """attack orc pierce | check wits need 3 accessory | check grit vs orc deft combat | try leap: deft | swap
        sunder orc | drop weapon | give bram weapon | take bram weapon | bram: drop weapon; loot katana""",
    "destiny": """attack orc ranged | check body need 2 | check mind vs orc grace | try leap: grace | fly c3
        damage asha 1; destiny asha | drop rope | give bram rope | take bram rope | bram: drop rope; loot rope""",
    "bs": """check strength blades dc 3 | check strength vs orc charisma | try leap: strength | defend dodge | luck dc 3
        use bolt orc | feat leap | teleport c3 | tunnel c3 | sheathe | bram: sheathe; bram: draw | reload | fate asha
        karma asha 1 | paragon asha 1 | renegade asha 1 | align asha sun 1 | buy asha strength | buy asha skill baking
        train asha feat Vault | transcend asha blades | deed asha | force levelup asha | drop rope | give bram rope
        take bram rope | bram: drop rope; loot rope""",
}
