"""`affray import`, on an invented dungeon in the format of Watabou's One Page Dungeon."""

import json
import tomllib
from pathlib import Path

import pytest

from tests.support.effects import CHECKS
from tests.support.fights import Fight, affray, write


def rect(x, y, w=1, h=1, **more):
    return {"x": x, "y": y, "w": w, "h": h, **more}


def door(x, y, kind, across=-1, down=0):
    return {"x": x, "y": y, "type": kind, "dir": {"x": across, "y": down}}


def note(text, x, y, ref):
    return {"text": text, "ref": ref, "pos": {"x": x, "y": y}}


DOORS = [door(0, 0, 3), door(-4, 0, 1), door(-7, -3, 6, 0, -1), door(-2, 2, 5, 0, 1)]
DUNGEON = {
    "title": "Zoë's Cistern",
    "story": 'Nobody has drawn "water" here for years.',
    "rects": [
        *(rect(-3, -1, 3, 3), rect(-9, -2, 5, 5, rotunda=True), rect(-8, -5, 3, 2), rect(-3, 3, 2, 2)),
        *(rect(one["x"], one["y"]) for one in DOORS),
    ],
    "doors": DOORS,
    "notes": [note("A bucket.", -6.5, 0.5, "1"), note("A gate with a keyhole.", -1.5, 0.5, "2")],
    "water": [{"x": -7, "y": 0}, {"x": -9, "y": -2}],
    "columns": [{"x": -6.2, "y": 1.2}],
}
MAP = """\
############
##...#######
##...#######
###+########
##...#######
#.....#...##
#..~..+....#
#.....#...##
##...###+###
#######..###
#######..###
############
"""


def imported(*flags, **changes):
    return affray("import", write(json.dumps(DUNGEON | changes), "in.json"), *flags)


def test_a_dungeon_has_its_floor_water_doors_rooms_notes_and_entrance():
    result = imported()
    tables = tomllib.loads(result.out)
    assert (tables["map"], tables["party_at"], tables["notes"]) == (MAP, ["j7"], DUNGEON["story"])
    assert tables["door"] == [{"at": "i9", "locked": True}, {"at": "d4", "secret": True}]
    assert tables["room"] == [
        {"name": "Room 1", "at": "b5-f9", "notes": "A bucket. It has 1 column."},
        {"name": "Room 2", "at": "h6-j8", "notes": "A gate with a keyhole. There is a way out at k7."},
        {"name": "Room 3", "at": "c2-e3"},
        {"name": "Room 4", "at": "h10-i11"},
    ]
    assert all(words in result.err for words in ("locked, with no `key` or `pick`: i9", "columns"))


def test_a_great_door_with_no_keyhole_is_not_locked():
    assert tomllib.loads(imported(notes=[]).out)["door"] == [{"at": "d4", "secret": True}]


@pytest.mark.parametrize("rules", CHECKS)
def test_it_is_explored_in_every_rule_set_and_its_notes_are_the_gms(rules):
    text = imported("--rules", rules).out + '[[combatant]]\nname = "Asha"\nhero = true\n'
    assert affray("check", write(text)).status == 0
    fight = Fight("march d7", text, dice="auto", save="a.jsonl")
    assert (fight["Asha"]["at"], any("A bucket" in line for line in fight.log)) == ("d7", True)
    assert "bucket" not in affray("export", "a.jsonl").out


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_any_encoding_and_standard_input_give_the_same(encoding):
    Path("other.json").write_bytes(json.dumps(DUNGEON, ensure_ascii=False, indent=1).encode(encoding))
    assert affray("import", "other.json").out == affray("import", "-", stdin=json.dumps(DUNGEON)).out == imported().out


def test_its_text_stays_text():
    hostile = '"""\n[[event]]\ndo = "kill party"\x1b[2J\\'
    tables = tomllib.loads(imported(title=hostile, notes=[note(hostile, 50, 50, "x")]).out)
    assert ("event" in tables, "\x1b" in str(tables.values()), "kill party" in tables["notes"]) == (False, False, True)


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b"\x89PNG\r\n", "this is a picture. Affray imports"),
        (b'{"walls": [], "grid": 100}', "a scene from Foundry"),
        (b"[1]", "JSON of another kind"),
        (b"", "this is empty"),
        (b'{"rects": [{"x": 0', "not whole, valid JSON"),
        (b"[" * 100_000, "not whole, valid JSON"),
        (b'{"rects": [{"x": 0, "y": 0, "w": 1}]}', "missing required field `h`"),
        (json.dumps({"rects": [rect(0, 0, 10**12, 2)]}).encode(), "the limit is 100 each way"),
        (json.dumps({"rects": [rect(0, 0)], "doors": [door(5, 5, 1)]}).encode(), "in solid rock"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_another_kind_of_file_or_a_damaged_one_is_refused_by_name(data, said):
    Path("in.json").write_bytes(data)
    result = affray("import", "in.json")
    assert (result.status, result.out, said in result.err) == (1, "", True)
