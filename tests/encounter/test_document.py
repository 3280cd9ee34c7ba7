"""Changing a GM's TOML keeps all that was not changed."""

import random
import re
import tomllib

import pytest
import tomli
from hypothesis import given, settings
from hypothesis import strategies as st

from affray.base.paths import bundled_encounters
from affray.encounter.document import Document
from affray.encounter.key_paths import replaced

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


LISTS = """combatant = [
    # The boss.
    { name = "Orc", count = 2 },  # Big.
    {name='Imp',at="a1"}, # Small.
    { name = "Rat" }
]
"""


def test_an_item_of_a_list_moves_and_goes_with_its_comments():
    top, above, orc, imp, rat, end = LISTS.splitlines(keepends=True)
    document, first, second, third = Document(LISTS), *(("combatant", index) for index in range(3))
    assert document.swapped(first, second).text == top + imp + above + orc + rat + end
    assert document.swapped(second, third).text.endswith(
        """{ name = "Rat" },\n    {name='Imp',at="a1"} # Small.\n]\n"""
    )
    assert document.with_value(first, None).text == top + imp + rat + end
    reordered = document.with_value(("combatant",), [document.get(path) for path in (second, first, third)])
    assert reordered.text == top + imp + above + orc + rat + end


def test_a_change_inside_braces_leaves_the_rest_of_the_line():
    assert Document(LISTS).with_value(("combatant", 1, "name"), "Elf").text == LISTS.replace("Imp", "Elf")


def test_a_keys_comments_outlast_the_key_and_its_list():
    document = Document('at = [\n  "a1", # Door.\n  "b1",\n]\nhidden = true # why\nx = 1\n')
    assert document.with_value(("at",), "a1").with_value(("hidden",), None).text == '# Door.\nat = "a1"\n# why\nx = 1\n'


def random_toml(rng, depth=0):
    """Return a value with any layout that TOML allows. Each comment in it is different."""

    def space():
        return rng.choice(["", " ", " ", "\n  ", f" # {rng.random()}, ]\n", f"\n  # {rng.random()}\n  "])

    kind = rng.choice("[{s" if depth else "[{") if depth < 3 else "s"
    if kind == "s":
        return rng.choice(["1", "true", '"a # b"', "'c,]'", '"""\n# d\n"""', "1979-05-27 07:32:00", '""'])
    keys = rng.sample(["a = ", "'b c'=", "d.e = ", 'd."f" = '], rng.randint(0, 4))
    items = [
        f"{space()}{key * (kind == '{')}{random_toml(rng, depth + 1)}{rng.choice(['', '', space()])}" for key in keys
    ]
    return f"{kind}{','.join(items)}{rng.choice(['', ','] if items else [''])}{space()}{']' if kind == '[' else '}'}"


def test_any_layout_can_be_changed_and_only_a_removed_value_takes_comments_with_it():
    rng = random.Random(1)
    for _ in range(600):
        text = f"top = {random_toml(rng)} # end\n"
        document, before = Document(text), tomli.loads(text)
        path = rng.choice(list(paths_in(before)))
        old, parent = document.get(path), document.get(path[:-1])
        if isinstance(path[-1], int) and path[-1] and rng.random() < 0.5:
            other = (*path[:-1], path[-1] - 1)
            changed, wanted = (
                document.swapped(path, other),
                replaced(replaced(before, other, old), path, parent[other[-1]]),
            )
            may_lose_comments = False
        else:
            grown = rng.sample([*old, "new"], len(old) + 1) if isinstance(old, list) else 5
            value = rng.choice([None, "x", grown, grown])
            changed, wanted = document.with_value(path, value), replaced(before, path, value)
            may_lose_comments = value is None or (isinstance(old, list | dict) and not isinstance(value, list))
        assert without_empty(tomli.loads(changed.text)) == without_empty(wanted), text
        assert may_lose_comments or set(re.findall(r"0\.\d+", changed.text)) == set(re.findall(r"0\.\d+", text)), (
            text,
            changed.text,
        )
