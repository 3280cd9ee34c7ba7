"""Reading a dungeon's file."""

import pytest

from affray import read_encounter
from tests.support.dungeons import table, three_rooms
from tests.support.effects import event
from tests.support.fights import KIRA, affray, write


@pytest.mark.parametrize(
    ("more", "line", "words", "status"),
    [
        (table("door", at="e2"), 'at = "e2"', "`e2` is `.` on the map, and no door", 1),
        (table("door", at="z9"), 'at = "z9"', "off the map", 1),
        (table("door", at="d2") * 2, None, "described twice", 1),
        (table("door", locked=True), "[[door]]", "has no square", 1),
        (table("door", at="d2", key="gold key"), 'key = "gold key"', "nobody has the key `gold key`", 0),
        (table("door", at="d2", pick="luck"), 'pick = "luck"', "cannot be played", 1),
        (table("door", at="d2", open=True), "open = true", "`/` is an open one", 1),
        ('[door]\nat = "d2"\n', "[door]", "needs double brackets", 1),
        (table("room", name="Den", at="e1-z3"), 'at = "e1-z3"', "`z3` is off the map, which runs from a1 to m3", 1),
        (table("room", name="A1", at="e1"), 'name = "A1"', "is also a square", 1),
        (table("room", name="Den", at="east"), 'at = "east"', "two opposite corners", 1),
        (table("room", name="Den", at="e1", text="Hm"), 'text = "Hm"', "did you mean `read`", 1),
        (table("room", name="Wolf", at="e1"), "[[room]]", "will mean the combatant", 0),
        (event("e2 opens", do="say Hm"), 'when = "e2 opens"', "no door there", 1),
        (
            table("room", name="Den", at="e1") + event("enter Dem", do="say Hm"),
            None,
            "no room called `Dem`; use Den",
            1,
        ),
    ],
)
def test_check_names_a_mistake_with_its_line(more, line, words, status):
    text = three_rooms(more)
    result = affray("check", write(text))
    assert (result.status, words in result.err) == (status, True), result.err
    assert line is None or f"fight.toml:{text.splitlines().index(line) + 1}:" in result.err


def test_a_key_that_an_event_gives_is_not_lost():
    more = table("door", at="d2", key="gold key") + event("enter b2", do="gain target gold key")
    assert affray("check", write(three_rooms(more))).err == ""


@pytest.mark.parametrize(
    ("top", "ground", "fog"),
    [("", "....", False), ("", "...+", True), ("dark = true", "....", True), ("fog = false", "...+", False)],
)
def test_fog_is_the_default_only_with_a_door_or_darkness(top, ground, fog):
    assert read_encounter(write(f'{top}\nmap = "{ground}"\n{KIRA}at = "a1"')).fog == fog


def test_tables_as_people_type_them_read_as_clean_ones():
    typed = '[[Doors]]\nAt = "D2"\nKey = "Iron Key"\n[[rooms]]\nname = "Den"\nat = "E1 – I3"\nDark = "yes"\n'
    clean = table("door", at="d2", locked=True, key="Iron Key") + table("room", name="Den", at="e1-i3", dark=True)
    first, second = (read_encounter(write(three_rooms(more, asha="darkvision = 60"))) for more in (typed, clean))
    assert first == second and first.combatants[0].darkvision == 12


def test_a_map_with_a_mistake_is_not_also_called_missing():
    result = affray("check", write(three_rooms(top='party_at = ["a3"]', ground="..D\n" * 3)))
    assert ("has `D` in row 1" in result.err, "there is no `map`" in result.err) == (True, False)


def test_a_torch_with_no_light_is_pointed_out_in_a_dark_dungeon():
    assert (
        "`torch` gives no light" in affray("check", write(three_rooms(top="dark = true", asha='items = ["torch"]'))).err
    )
