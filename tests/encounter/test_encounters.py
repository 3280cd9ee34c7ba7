"""Encounter files, as `affray check` reads them."""

import json
import tomllib
import unicodedata
from pathlib import Path

import jsonschema
import pytest

from affray.base.paths import bundled_encounters
from affray.frontend.builder.builder import Builder
from tests.support.fights import KIRA, LISTED, ROOT, Fight, affray, write

CLEAN = """\
title = "Rixe à l'auberge"
rules = "grit"

[[combatant]]
name = "Noël"
hero = true
grit = "d4"
lure = "d8"
weapon = "spear"
armor = "mail"

[[combatant]]
name = "Lout"
count = 2
weapon = { name = "Stool", blunt = 1, slash = "x" }
"""


def curly(text):
    pieces = text.split('"')
    return "".join(piece + "“”"[place % 2] for place, piece in enumerate(pieces[:-1])) + pieces[-1]


SAME = {
    "Notepad": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 with no mark": CLEAN.encode("utf-16-le"),
    "Windows-1252": curly(CLEAN).encode("cp1252"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "a code fence": f"```toml\n{CLEAN}```\n",
    "a chat's whole reply": f"Here’s the fight: enjoy!\n\n```toml\n{CLEAN}```\nTell me if it's too hard.\n",
    "two fences": "Heroes:\n```\n"
    + CLEAN.replace('\n[[combatant]]\nname = "L', '```\nAnd foes:\n```\n[[combatant]]\nname = "L')
    + "```",
    "full-width letters": CLEAN.replace('"d4"', '"ｄ４"').replace("= 2", '= "２"'),
    "curly quotes": curly(CLEAN),
    "no-break spaces": CLEAN.replace(" ", "\u00a0"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "letter case": CLEAN.replace('grit = "d4"', 'GRIT = "D4"').replace("spear", "Spear").replace('"x"', '"X"'),
    "British and plural": CLEAN.replace("armor", "armour").replace("combatant", "combatants"),
    "numbers and words": CLEAN.replace('"d4"', "4")
    .replace('"d8"', '"1d8"')
    .replace("2", '"2"')
    .replace("true", '"yes"'),
    "a table over lines": CLEAN.replace("{ ", "{\n").replace(" }", ",\n}"),
}


@pytest.mark.parametrize("kind", SAME)
def test_a_file_as_people_save_it_reads_as_the_clean_one(kind):
    assert affray("check", write(SAME[kind], "a.toml"), "--json").json == affray("check", write(CLEAN), "--json").json


def test_curly_quotes_inside_text_are_left_alone():
    read = affray("check", write(f'notes = "She said “no”, twice" # “so”\n{KIRA}'), "--json").json
    assert read["notes"] == "She said “no”, twice"


@pytest.mark.parametrize(
    ("old", "new", "line", "saying"),
    [
        ('weapon = "spear"', 'wepon = "spear"', 9, "`wepon` is not a key; did you mean `weapon`?"),
        ('"spear"', '"speer"', 9, "there is no stock `speer`; did you mean `spear`?"),
        ('"d4"', '"d7"', 7, "`d7`, which is not one of d4, d6, d8, d10"),
        ('"d4"', "d4", 7, 'write `"d4"` in quotes'),
        ('"Stool"', "Bar stool", 15, 'write `"Bar stool"` in quotes'),
        ('"Lout"', '"Lout', 13, "closing quote"),
        ("[[combatant]]", "[combatant]", 12, "write `[[combatant]]`"),
        ("count = 2", "count = -2", 14, "`count` must be 1 or more"),
        ("count = 2", "count = 02", 14, "cannot start with 0"),
        ("count = 2", "hid = true", 14, "did you mean `hidden`?"),
        ("count = 2", 'conditions = "prone, blind"', 14, "one condition at a time"),
        ('"spear"', '{ name = "Speer", durability = 3 }', 9, "did you mean the stock `spear`?"),
        ("count = 2", "count = 501", 14, "500 or less"),
        ("count = 2", "count = 500", 12, "limited to 500 combatants"),
        ("count = 2", "count = 2\ncount = 3", 15, "given twice"),
        ("count = 2", 'count = 2\nat = "a1"', 15, "one square each"),
        ("count = 2", "body = 2", 14, "`body` belongs to `destiny`, and this file uses `grit`"),
        ("count = 2", 'conditions = ["slow -1 atack"]', 14, "did you mean `attack`?"),
        ("count = 2", 'title = "Late"', 14, "move it above"),
        ("blunt = 1", "\nblunt = 9", 16, "0 to 4"),
        ("blunt = 1", 'blunt = "x"', 15, "every type"),
        ("hero = true", 'hero = "maybe"', 6, "true or false"),
        ('name = "Lout"\n', "", 12, "no name"),
        ('"Noël"', '"lout 1"', 12, "two combatants are called `Lout 1`"),
        ('"Noël"', f'"{"n" * 201}"', 5, "200 characters"),
        ('"grit"', '"grti"', 2, "did you mean `grit`?"),
        ('rules = "grit"', 'ties = "attacker"', 2, "[house_rules]"),
        ('rules = "grit"', '[house_rules]\nties = "nobody"', 3, "defender, attacker"),
        ('armor = "mail"', '[combatant.armor]\nname = "Coat"\nblunt = "d5"', 12, "armor is d4"),
        ('armor = "mail"', 'accessory = "Lucky coin"', 10, "kind"),
        ('rules = "grit"', 'include = ["gone.toml"]', 2, "no file `gone.toml`"),
        ('rules = "grit"', 'include = "fight.toml"', 2, "includes itself"),
    ],
)
def test_a_mistake_is_refused_with_file_line_and_cause(old, new, line, saying):
    result = affray("check", write(CLEAN.replace(old, new)))
    assert (result.status, result.out) == (1, "")
    assert result.err.startswith(f"fight.toml:{line}: ")
    assert saying in result.err


@pytest.mark.parametrize(
    ("content", "saying"),
    [
        ("", "the file is empty"),
        ('title = "Nobody"', "nobody is in this encounter"),
        (b"PK\x03\x04\0\0\xff", "not a text file"),
        ("#" * 2**20 + CLEAN, "1 MiB"),
        ("a = " + "[" * 5000, "nested too deeply"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_is_no_encounter_is_refused(content, saying):
    result = affray("check", write(content))
    assert result.status == 1
    assert saying in result.err


def test_all_mistakes_are_listed_at_once_in_order():
    wrong = CLEAN.replace("title", "titel").replace("d4", "d5").replace("mail", "male").replace("count", "cuont")
    assert [line.split(":")[1] for line in affray("check", write(wrong)).err.splitlines()] == ["1", "7", "10", "14"]


def test_reading_goes_on_past_missing_quotes():
    wrong = CLEAN.replace('"grit"', "grit").replace("true", "True").replace('"Stool"', "Stool").replace("mail", "male")
    assert [line.split(":")[1] for line in affray("check", write(wrong)).err.splitlines()] == ["2", "6", "10", "15"]


def test_reading_goes_on_past_a_colon_an_open_quote_and_a_stray_line():
    wrong = (
        CLEAN.replace("d4", "d12")
        .replace("count =", "count:")
        .replace('"mail"', '"male')
        .replace("hero = true", "a hero")
    )
    assert [line.split(":")[1] for line in affray("check", write(wrong)).err.splitlines()] == [
        "6",
        "7",
        "10",
        "10",
        "14",
    ]


@pytest.mark.parametrize(("side", "other"), [("foe", "foes"), ("enemies", "foes"), ("heroes", "party")])
def test_two_sides_that_are_likely_one_get_a_warning(side, other):
    result = affray("check", write(f'{CLEAN}[[combatant]]\nname = "Cook"\nside = "{side}"'))
    assert (result.status, f"fight.toml:18: warning: `{side}` and `{other}`" in result.err) == (0, True)


def test_several_traits_in_one_string_are_refused():
    assert (
        "write a list"
        in affray("check", write('rules = "destiny"\n[[combatant]]\nname = "A"\ntraits = "winged, unicorn"')).err
    )


def test_a_second_name_is_never_taken_for_a_reason_or_a_condition():
    fight = Fight()
    for line in ("out bandit1 bandit2", "condition kira brute prone", "condition bandit 1 2 prone"):
        fight.refuses(line, "Put a comma between")
    assert [one["state"] for one in Fight("kill kira brute").state["combatants"]] == ["dead", "dead", "up", "up"]
    fight.do('condition kira and bru prone; out bandit1 "Brute"; out bandit2: and never seen again')
    assert (fight["Brute"]["conditions"][0]["name"], fight["Bandit 1"]["reason"]) == ("prone", "Brute")
    assert fight["Bandit 2"]["reason"] == "and never seen again"


def test_an_include_comes_first_and_its_mistakes_name_its_own_file():
    write(KIRA, "camp/party.toml")
    fight = write(f'include = ["party.toml"]\n{CLEAN}', "camp/fight.toml")
    assert affray("check", fight, "--json").json["combatants"][0]["name"] == "Kira"
    write(KIRA.replace("d4", "d3"), "camp/party.toml")
    assert affray("check", fight).err.startswith(f"{Path('camp/party.toml')}:5: ")


def test_includes_stop_at_eight_deep():
    for depth in range(9):
        write(f'include = "{depth + 1}.toml"', f"{depth}.toml")
    write(KIRA, "9.toml")
    assert affray("check", "1.toml").status == 0
    assert "8 deep" in affray("check", "0.toml").err


def test_defaults_are_filled_in():
    lout = affray("check", write(CLEAN), "--json").json["combatants"][2]
    assert [lout[key] for key in ("name", "side", "grit", "armor")] == ["Lout 2", "foes", "d6", None]
    assert lout["weapon"]["pierce"] == "x"


@pytest.mark.parametrize("name", bundled_encounters())
def test_bundled_encounters_load_by_name_with_no_warning(name):
    result = affray("check", name)
    assert (result.status, result.err) == (0, "")


@pytest.mark.parametrize(
    ("rules", "keys", "saying"),
    [
        ("grit", 'rested = { grit = "d8" }', "`rested.grit` is worse"),
        ("grit", 'weapon = { name = "Spear", pierce = 3 }', "unlike the stock one, this Spear is x for blunt"),
        ("destiny", "health = 9\nmax_health = 4", "`health` is over `max_health`"),
        ("bs", "hp = 9\nmax_hp = 4", "`hp` is over `max_hp`"),
        ("bs", "gauges = { blink = 1 }", "`gauges.blink` is for no power"),
        ("bs", "weapon = { shots = 1, loaded = 6 }", "`loaded` is over `shots`"),
    ],
)
def test_a_value_that_cannot_be_used_as_written_gets_a_warning(rules, keys, saying):
    result = affray("check", write(f'rules = "{rules}"\n[[combatant]]\nname = "A"\n{keys}'))
    assert (result.status, f"fight.toml:2: warning: A: {saying}" in result.err) == (0, True)


def test_a_fence_inside_notes_is_kept():
    assert affray("check", write(f'notes = """\n```\nx\n```\n"""\n{KIRA}'), "--json").json["notes"] == "```\nx\n```"


def test_commands_as_people_type_them_play_as_the_clean_ones_do():
    lines = {
        'condition "Lout 1" wary +1 defense,armor': "  CONDITION\u00a0“lout 1”  wary +1 Defence, Armour",
        "set noel armor padded": "Set Noe\u0308l armour = Padded",
        "lout1: attack noel": "LOUT 1 : Attack ‘Noël’",
        "roll 1": "1",
        "dodge": "Dodge",
        "roll 6": "roll\t6",
        "roll 8": "ROLL 8",
        "armor": "Armour",
        "roll 2d6-1": "roll 2D6 – 1",
        "roll 1 2": "roll 1, 2",
        "set lout2 hidden true": "set lout2 hidden Yes",
    }
    clean, typed = "\n".join(lines), "\r\n".join(("```", *lines.values(), "```"))
    file = write(CLEAN.replace("\n\n", f"\n{LISTED}\n", 1))
    results = [
        affray("run", file, "--dice", "typed", "--script", "-", stdin=script)
        for script in (clean, typed.encode("utf-16"))
    ]
    assert (results[0].status, results[1]) == (0, results[0])


SCHEMA = json.loads((ROOT / "encounters/schema.json").read_text(encoding="utf-8"))


def test_the_shipped_schema_is_the_one_that_the_readers_make_and_leaves_no_key_undescribed():
    assert affray("schema").json == SCHEMA, "remake it: scripts/affray schema > encounters/schema.json"
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    assert ": {}" not in json.dumps(SCHEMA["definitions"])


@pytest.mark.parametrize("name", bundled_encounters())
def test_the_schema_takes_the_bundled_encounters_and_a_written_party(name):
    jsonschema.validate(tomllib.loads(bundled_encounters()[name].read_text(encoding="utf-8")), SCHEMA)
    affray("run", name, "--script", "-", stdin="party")
    jsonschema.validate(tomllib.loads(Path("party.toml").read_text(encoding="utf-8")), SCHEMA)


@pytest.mark.parametrize(
    ("old", "new"), [("weapon =", "wepon ="), ("spear", "speer"), ("d4", "d7"), ("count", "body"), ("= 2", "= -2")]
)
def test_the_schema_refuses_what_the_reader_does(old, new):
    assert not jsonschema.Draft7Validator(SCHEMA).is_valid(tomllib.loads(CLEAN.replace(old, new)))


@pytest.mark.parametrize(("written", "squares"), [('"30 ft"', 6), ('"9 m"', 6), ('"7,5m"', 5), ('"30 squares"', 30)])
def test_a_distance_is_read_in_feet_meters_or_squares(written, squares):
    text = f'[[combatant]]\nname = "A"\nspeed = {written}\nweapon = {{ name = "spear", range = {written} }}'
    result = affray("check", write(text), "--json")
    (read,) = result.json["combatants"]
    assert (read["speed"], read["weapon"]["range"], result.err) == (squares, squares, "")


@pytest.mark.parametrize(("written", "squares"), [(30, 6), (20, 4), (120, 24), ('"25"', 5), (15, 15), (21, 21)])
def test_a_bare_speed_that_looks_like_feet_is_feet_with_a_notice(written, squares):
    result = affray("check", write(f'[[combatant]]\nname = "A"\nspeed = {written}'), "--json")
    assert (result.json["combatants"][0]["speed"], "is taken as" in result.err) == (squares, squares != written)


def test_a_speed_that_affray_writes_has_a_unit_and_is_read_back_the_same():
    Fight('set kira speed "30 squares"; party')
    result = affray("check", write('include = ["party.toml"]', "next.toml"), "--json")
    assert (result.json["combatants"][0]["speed"], result.err) == (30, "")


@pytest.mark.parametrize(("typed", "written"), [("30", "30 ft"), ("4", "4 squares"), ("9 m", "9 m")])
def test_the_builder_writes_a_speed_with_its_unit(typed, written):
    builder = Builder.open(str(write(KIRA)))
    builder.enter(("combatant", 0, "speed"), typed)
    assert f'speed = "{written}"' in builder.document.text


def test_a_bare_distance_that_looks_like_feet_gets_a_warning():
    text = 'rules = "bs"\n[[combatant]]\nname = "A"\nspeed = 30\npowers.bolt.range = 80\nweapon.range = 12'
    speed, bolt = affray("check", write(text)).err.splitlines()
    assert ('write "30 ft"' in speed, 'write "80 ft"' in bolt) == (True, True)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ('name = "Ambush"\n[[combatant]]\nname = "A"', "is its `title`"),
        ('name = "A"\ngrit = "d4"', "below a `[[combatant]]` line"),
        ('[[combatant]]\nname = "A"\ninitiative = 12', "a combatant has no `initiative`"),
        ('[[combatant]]\nname = "A"\ninitiative = "listed"', "is a house rule"),
        ('[combatant.goblin]\ngrit = "d8"', 'with `name = "goblin"`'),
        ('[[combatant]]\nname = "A"\n[combatant.goblin]\ngrit = "d8"', 'has `name = "goblin"`'),
        ('[[combatant goblin]]\ngrit = "d8"', 'has `name = "goblin"`'),
        ('[[monster]]\nname = "A"\ngrit = "d8"', "starts with `[[combatant]]`"),
        ('[[combatant]]\nname = "A"\nspeed = "3 yards"', '"30 ft" or "9 m"'),
    ],
)
def test_a_key_from_another_tools_format_gets_advice_that_leads_the_right_way(text, advice):
    result = affray("check", write(text))
    assert (result.status, advice in result.err) == (1, True), result.err


def test_text_that_is_not_unicode_gets_a_notice_that_names_its_encoding():
    mixed = b"# caf\xe9 au lait\n" + '[[combatant]]\nname = "Zoë"\n'.encode()
    assert "warning: this is" in affray("check", write('[[combatant]]\nname = "Zoë"\n'.encode() + b"# caf\xe9\n")).err
    assert "fight.toml: warning: this is not Unicode, and is read as Windows-1252" in affray("check", write(mixed)).err
    assert "Windows-1252" in affray("check", write(mixed + b"wepon = 1")).err
    played = affray("run", "old-bridge", "--script", "-", stdin="say Zoë".encode("cp1252"))
    assert ("Zoë" in played.out, "Windows-1252" in played.err) == (True, True)
    assert affray("run", "old-bridge", "--script", "-", stdin="say Zoë".encode("utf-16")).err == ""
