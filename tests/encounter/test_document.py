"""Changing a GM's TOML keeps all that was not changed."""

import tomllib

import pytest
import tomli
from hypothesis import given, settings
from hypothesis import strategies as st

from affray.base.paths import bundled_encounters
from affray.encounter.document import Document, replaced

SCATTERED = '''# About the file.

title = "A"   # Its name.
map = """
..##
####"""

# The first foe.
[[combatants]]
Name = "Orc"
armour = "mail"  # Stolen.
weapon.name = "Axe"
items = [
    "rope",  # Fifty feet.
]

[[event]]
name = "Between"

# The second foe.
[[combatants]]
name = "Imp"
[combatants.powers.fire]
rank = 1
# The end.
'''


def test_a_change_touches_one_line_however_its_key_is_spelled():
    changed = Document(SCATTERED).with_value(("combatant", 0, "armor"), "splint")
    assert changed.text == SCATTERED.replace('"mail"', '"splint"')


def test_a_new_key_goes_below_its_tables_last_and_above_the_next_tables_comment():
    changed = Document(SCATTERED).with_value(("rules",), "bs").with_value(("event", 0, "when"), "round 2")
    assert changed.text == SCATTERED.replace('####"""\n', '####"""\nrules = "bs"\n').replace(
        '"Between"\n', '"Between"\nwhen = "round 2"\n'
    )


def test_a_table_goes_or_moves_with_its_own_comment_and_no_other():
    without = Document(SCATTERED).with_value(("combatant", 0), None).text
    assert ("first foe" in without, "second foe" in without, "About the file" in without) == (False, True, True)
    swapped = Document(SCATTERED).swapped(("combatant", 0), ("combatant", 1)).text
    assert swapped.index("second foe") < swapped.index("Imp") < swapped.index("Between") < swapped.index("first foe")


def test_a_new_special_gets_a_header_below_its_combatant():
    changed = Document(SCATTERED).with_value(("combatant", 0, "special", 0), {"name": "Roar"}).text
    assert changed.index("Fifty") < changed.index('[[combatants.special]]\nname = "Roar"\n\n[[event]]')


def paths_in(value, path=()):
    inner = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, item in inner:
        yield (*path, key)
        yield from paths_in(item, (*path, key))
    if isinstance(value, dict):
        yield (*path, "new key")


WORDS = st.text('a #"\\\n[é\x7f', max_size=6)
VALUES = st.none() | st.integers(0, 9) | WORDS | st.lists(WORDS, min_size=1) | st.fixed_dictionaries({"a b": WORDS})
TEXTS = [SCATTERED, *(path.read_text(encoding="utf-8") for path in bundled_encounters().values())]


def without_empty(value):
    if isinstance(value, dict):
        return {key: inner for key, item in value.items() if (inner := without_empty(item)) not in ([], {})}
    return [without_empty(item) for item in value] if isinstance(value, list) else value


@settings(max_examples=150)
@given(st.sampled_from(TEXTS), st.data())
def test_any_changes_give_the_values_asked_for(text, data):
    document = Document(text)
    for _ in range(3):
        before = tomli.loads(document.text)
        path, value = data.draw(st.sampled_from(list(paths_in(before)))), data.draw(VALUES)
        is_a_whole_table = isinstance(path[-1], int) and isinstance(document.get(path), dict)
        value = None if is_a_whole_table else value
        document = document.with_value(path, value)
        assert without_empty(tomli.loads(document.text)) == without_empty(replaced(before, path, value))


@pytest.mark.parametrize("name", bundled_encounters())
def test_adding_and_removing_a_foe_leaves_a_bundled_file_as_it_was(name):
    text = bundled_encounters()[name].read_text(encoding="utf-8")
    place = ("combatant", len(tomllib.loads(text)["combatant"]))
    assert Document(text).with_value(place, {"name": "X"}).with_value(place, None).text == text
