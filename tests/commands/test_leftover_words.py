"""No word of an accepted line is silently ignored, or silently taken as plain text when it looks like more."""

import random

import pytest

from affray import Refused, Table, read_encounter
from affray.seats.local import LocalSeat
from tests.support.fights import LISTED, Fight, affray, write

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
    tables = (
        f'[[combatant]]\nname = {name!r}\nat = "{at}"\nhero = {str(at[0] == "a").lower()}\nveteran = true\n'
        for name, at in places.items()
    )
    return f'rules = "{rules}"\n{MAP}{LISTED}{EVENT}' + "".join(table + SHEETS[rules] + SPECIALS for table in tables)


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
camp | gain bram 4 gold; lose bram 3 gold | gain asha 4 gold; drop gold; split gold | then RULES; previous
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
ONLY_TEXT = ("say", "whisper", "note", "party", "keep", "remind", "accept", "decline", "allow", "deny")
"""Everything after these commands, and after any names, is a message or a name."""
STRAYS = {"dice": "3d7", "square": "f4", "modifier": "+7", "setting": "auto=yes", "combatant": "warg", "word": "zzyzx"}
PUNCTUATION = str.maketrans("", "", ",:() ")
FILLER = ("to", "new", "at", "of")
NAMES_ARE_PROSE = ("prep", "try", "feat", "deed", "rename", "buy", "train", "add")
"""In a description or a new name, another combatant's name is not a mistake."""


def scripts(rules):
    return [
        script.strip()
        for line in (IN_EVERY_GAME.replace("RULES", rules) + LINES[rules]).splitlines()
        if line
        for script in line.split("|")
    ]


def outcome(read, script):
    """Return the last line's warnings, and everything else that can be seen, with how that line was read."""
    table = Table.start(read, seed=1)
    *earlier, last = script.split(";")
    for line in earlier:
        table.do(line)
    reading, said = LocalSeat(table).complete(last).reading, table.do(last)
    news, _, warnings = said.partition("Warning:")
    seat = LocalSeat(table)
    log = [line.text for entry in seat.log(0, seat.view().log_length) for line in entry.lines]
    return warnings, repr((table.state(), log, news, seat.view().dice, reading.replace("Warg", "<named>"))).lower()


@pytest.mark.parametrize("rules", SHEETS)
def test_every_command_has_a_line_here_which_plays_with_no_warning(rules):
    read = read_encounter(write(encounter(rules)))
    assert [script for script in scripts(rules) if outcome(read, script)[0]] == []
    tried = {word for script in scripts(rules) for word in script.replace(";", " ").split()}
    verbs = {usage.split()[0] for usage, _ in LocalSeat(Table.start(read)).handbook().commands}
    assert verbs - tried - {"NAME:", *ONLY_TEXT} == set()


@pytest.mark.parametrize("rules", SHEETS)
@pytest.mark.parametrize("kind", STRAYS)
def test_a_stray_word_anywhere_is_refused_or_understood(rules, kind):
    read, stray, accepted = read_encounter(write(encounter(rules))), STRAYS[kind], 0
    for script in scripts(rules):
        earlier, _, last = script.rpartition(";")
        words, plain = last.split(), outcome(read, script)[1]
        for place in range(1, len(words) + 1):
            line = " ".join((*words[:place], stray, *words[place:]))
            try:
                warnings, seen = outcome(read, f"{earlier};{line}")
            except Refused:
                continue
            accepted += 1
            assert "only part of" not in warnings
            assert seen != plain, f"`{stray}` is ignored in `{line}`"
            # Plain text shows up as it was typed, and changes nothing else.
            as_text = seen.replace(f" {stray}", "").replace(f"{stray} ", "")
            is_only_text = as_text.translate(PUNCTUATION) == plain.replace(f" {stray}", "").translate(PUNCTUATION)
            may_be_text = kind == "word" or (kind == "combatant" and words[0] in NAMES_ARE_PROSE)
            # These two commands keep a part of their line as text, which is read when it is played.
            may_be_text |= words[0] == "at" or "each turn" in last
            assert may_be_text or not is_only_text, f"`{stray}` is silently only text in `{line}`"
    assert accepted >= 2


@pytest.mark.parametrize("rules", SHEETS)
def test_words_shuffled_from_all_the_lines_are_never_ignored(rules):
    """Taking any one word out of an accepted line changes what it does, unless the word is said twice or is filler."""
    read, rng, accepted = read_encounter(write(encounter(rules))), random.Random(1), 0
    lines = [script for script in scripts(rules) if ";" not in script and not script.startswith(("odds", "force"))]
    for _ in range(400):
        words = rng.choice(lines).split()
        extra = rng.choice([word for line in lines if line.split()[0] == words[0] for word in line.split()])
        if extra in words or extra in FILLER:
            continue
        place = rng.randint(1, len(words))
        try:
            _, seen = outcome(read, " ".join((*words[:place], extra, *words[place:])))
        except Refused:
            continue
        accepted += 1
        assert seen != outcome(read, " ".join(words))[1], f"`{extra}` is ignored in {words}, at {place}"
    assert accepted >= 5


@pytest.mark.parametrize(
    ("line", "name", "expected"),
    [
        ("move sprint j1", "Asha", {"at": "j1"}),
        ("move towards the warg", "Asha", {"at": "h3"}),
        ("move run next to warg", "Asha", {"at": "h3"}),
        ("add Imp side=party x2 hidden", "Imp 2", {"side": "party", "hidden": True}),
        ("add 2 Imp at c3 body=4", "Imp 2", {"body": 4}),
        ("add x2 orc", "Orc 3", {"body": 3}),
        ("add Imp notes=runs after bram", "Imp", {"notes": "runs after bram"}),
        ("add new Day After Tomorrow", "Day After Tomorrow", {"side": "foes"}),
        ("add orc from fight.toml body=5 last", "Orc 2", {"body": 5, "destiny": 2}),
        ("side orc to party", "Orc", {"side": "party"}),
        ("rename orc To Wit", "To Wit", {"at": "b1"}),
        ("set orc speed 30 ft; orc: move h1", "Orc", {"at": "h1"}),
        (
            "condition orc dazed attack, check -1 body -2",
            "Orc",
            {"conditions": [{"name": "dazed", "effect": "−1 to attack and check, −2 to body", "duration": ""}]},
        ),
        (
            "condition the orc dazed until end of round",
            "Orc",
            {"conditions": [{"name": "dazed", "effect": "", "duration": "until the end of round 1"}]},
        ),
        (
            "condition asha grappled by Orc until end of next turn",
            "Asha",
            {
                "conditions": [
                    {"name": "grappled by Orc", "effect": "", "duration": "until the end of Asha's next turn"}
                ]
            },
        ),
    ],
)
def test_a_line_as_people_type_it_does_what_was_meant(line, name, expected):
    fight = Fight("", encounter("destiny"))
    assert [fight.table.do(one) for one in line.split(";")][-1] == ""
    assert {key: fight[name][key] for key in expected} == expected


@pytest.mark.parametrize(
    ("line", "order"),
    [
        ("add 2 orcs before bram", "Asha Orc2 Orc3 Bram Orc Warg"),
        ("add new Imp x2 after orc", "Asha Bram Orc Imp1 Imp2 Warg"),
        ("add new Imp first", "Imp Asha Bram Orc Warg"),
        ("add new Thief; add 2 thieves after bram", "Asha Bram Thief2 Thief3 Orc Warg Thief"),
    ],
)
def test_an_arrival_goes_where_the_gm_says(line, order):
    fight = Fight(f"next; {line}", encounter("destiny"))
    assert ([name.replace(" ", "") for name in fight.state["order"]], fight.state["turn"]) == (order.split(), "Bram")


@pytest.mark.parametrize(
    ("line", "pointed_out"),
    [
        ("move orc c3", "move nobody"),
        ("move c3 then sprint", "`then`"),
        ("move walk e1", "`walk`"),
        ("roll 1d20 vs 15", "`vs 15`"),
        ("roll 2d6 adv", "`adv`"),
        ("roll 2d6 fire + str", "`+`"),
        ("add new Imp hero", "`hero`"),
        ("add Imp side=party after nobody", "`after`"),
        ("add orc side=party", "someone new"),
        ("condition orc bra prone", "`bra`"),
        ("out orc for 2 rounds", "`rounds`"),
        ("set orc side party body 3", "`body`"),
        ("prep drop rope", "without `prep`"),
        ("attack orc melee ranged", "`melee` and `ranged`"),
        ("add orc; damage orc 2", "part of the name Orc 2"),
        ("next; amend 1 roll 1d6 for warg; roll 3", "`warg`"),
    ],
)
def test_what_could_mean_more_is_refused(line, pointed_out):
    earlier, _, last = line.partition("; ") if "; " in line else ("", "", line)
    Fight(earlier, encounter("destiny")).refuses(last, pointed_out)


@pytest.mark.parametrize(
    ("line", "notice"),
    [("set orc speed 30", "taken as 30 ft"), ("set orc max_health 2", "`health` is over `max_health`")],
)
def test_an_odd_value_is_set_with_a_notice(line, notice):
    assert notice in Fight("", encounter("destiny")).table.do(line)


def test_a_script_prints_warnings_by_line_on_standard_error_even_with_json():
    script = 'condition orc "hit for 1d6"\nnext\nset orc speed 30\nsay we are #1'
    result = affray("run", write(encounter("destiny")), "--script", "-", "--json", stdin=script)
    assert result.json["turn"] == "Bram"
    assert [line.partition(" is ")[0] for line in result.err.splitlines()] == [
        "line 3: warning: `speed` 30",
        "line 4: warning: `#1`",
    ]
