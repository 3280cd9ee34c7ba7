"""Whatever edits a user's file changes no byte outside the edit, however the file was saved."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from affray import AffrayError, read_encounter
from affray.base.paths import bundled_encounters, own_bestiary
from affray.frontend.builder.builder import Builder
from affray.frontend.builder.map_editor import MapEditor
from affray.frontend.start import Building
from affray.hosting.authorized_keys import add_invitation, read_keys
from affray.hosting.public_keys import PublicKey
from tests.support.app import paste, playing
from tests.support.fights import Fight, warnings, write
from tests.support.forms import FORMS

ORC = '# First.\n[[combatant]]\nname = "Orc"  # Met Zoë at the cafe.\ncount = 2 # why\nitems = ["rope", "lamp"]\n'
IMP = '# Second.\n[[combatant]]\nname = "Imp"\nnotes = "Zoë, cafe"\nhidden = true\n'
FIGHT = f'''# For Zoë.
title = "Zoë and the cafe"
rules = "destiny"
map = """
  . . #
  . . .
"""

{ORC}
{IMP}
[[event]]
name = "Bell"
when = "round 3"
do = ["say Dong"]
'''
EDITS = {
    "a name": (lambda it: it.enter(("combatant", 0, "name"), "Ogre"), '"Orc"', '"Ogre"'),
    "one fewer": (lambda it: it.change_count(0, -1), "2 # why", "1 # why"),
    "the last line": (lambda it: it.enter(("event", 0, "do"), "say Ding"), "Dong", "Ding"),
    "beside odd letters": (lambda it: it.enter(("title",), it.get(("title",)) + "!"), 'the cafe"', 'the cafe!"'),
    "a move": (lambda it: it.move(("combatant", 0), 1), f"{ORC}\n{IMP}", f"{IMP}\n{ORC}"),
    "a move in a line": (lambda it: it.move(("combatant", 0, "items", 0), 1), '"rope", "lamp"', '"lamp", "rope"'),
    "a removal": (lambda it: it.remove(("combatant", 0)), f"{ORC}\n", ""),
    "a key removed": (lambda it: it.enter(("combatant", 1, "hidden"), False), "hidden = true\n", ""),
    "a painted square": (lambda it: MapEditor(it).paint((1, 1), (1, 1), "wall"), ". . .", ". # ."),
}
every_form = pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)


def opened(data):
    return Builder.open(str(write(data)))


def is_only_added_to(before, after):
    rest = iter(after)
    return all(byte in rest for byte in before)


@every_form
def test_an_edit_gives_the_same_bytes_as_making_it_by_hand(form):
    for name, (edit, old, new) in EDITS.items():
        builder = opened(form(FIGHT))
        edit(builder)
        assert builder.save().read_bytes() == form(FIGHT.replace(old, new)), name


@every_form
def test_what_is_added_can_be_read_and_taking_it_away_later_gives_the_first_bytes(form):
    builder = opened(form(FIGHT))
    builder.add(("event",), "Horn")
    builder.enter(("event", 1, "when"), "round 2")
    builder.enter(("event", 1, "do"), "say Toot")
    builder.enter(("combatant", 0, "notes"), "Оля é")
    assert is_only_added_to(form(FIGHT), builder.save().read_bytes())
    encounter = read_encounter("fight.toml")
    assert ([one.name for one in encounter.events], encounter.combatants[0].notes) == (["Bell", "Horn"], "Оля é")
    builder = Builder.open("fight.toml")
    builder.remove(("event", 1))
    builder.remove(("combatant", 0, "notes"))
    assert builder.save().read_bytes() == form(FIGHT)


@every_form
def test_a_draft_a_copy_and_an_undo_keep_the_bytes_too(form):
    builder, wanted = opened(form(FIGHT)), form(FIGHT.replace('"Orc"', '"Ogre"'))
    builder.enter(("combatant", 0, "name"), "Ogre")
    builder.keep_draft()
    builder = Builder.open("fight.toml")
    builder.file_name = "copy"
    assert builder.save().read_bytes() == wanted
    builder.undo()
    assert builder.save().read_bytes() == form(FIGHT)


def test_a_draft_keeps_its_own_encoding_if_the_file_has_been_converted_meanwhile():
    builder = opened(FORMS["windows-1251"](FIGHT))
    builder.enter(("combatant", 0, "name"), "Ogre")
    builder.keep_draft()
    write(Path("fight.toml").read_bytes().decode("cp1251"))
    saved = Builder.open("fight.toml").save(replace=True).read_bytes()
    assert saved == FORMS["windows-1251"](FIGHT.replace('"Orc"', '"Ogre"'))


@every_form
def test_the_builder_gives_the_notices_that_check_gives(form):
    assert [str(one) for one in opened(form(FIGHT)).remarks()] == warnings(form(FIGHT))


@every_form
def test_keeping_a_combatant_only_adds_to_the_bestiary(form):
    path = write(form(FIGHT.replace("destiny", "grit")), own_bestiary("grit"))
    before = path.read_bytes()
    Fight().table.do("keep brute as Оля")
    assert is_only_added_to(before, path.read_bytes())
    assert read_encounter(path).combatants[-1].name == "Оля"


@every_form
def test_writing_a_party_again_changes_only_what_differs(form):
    gone = '# Gone.\n[[combatant]]\nname = "Old"\nhero = true\n\n'
    Fight().table.do("party")
    text = "# For Zoë, at the cafe.\n" + Path("party.toml").read_text().replace(
        "[[combatant]]", "# Hers.\n[[combatant]]"
    )
    write(form(text.replace("# Hers.", f"{gone}# Hers.").replace("veteran = true", "veteran = false")), "party.toml")
    Fight().table.do("force party")
    assert Path("party.toml").read_bytes() == form(text)


@pytest.mark.parametrize("name", ["mixed encodings", "chat", "other scripts"])
async def test_by_keys_the_notice_shows_and_neither_a_form_nor_the_text_changes_another_byte(name):
    async with playing(Building(opened(FORMS[name](FIGHT))), (60, 24)) as gm:
        await gm.wait_for("this is not Unicode" if name == "mixed encodings" else "Orc")
        await gm.burst("down", "+", "v", *["down"] * (5 if name == "chat" else 2), "end", *" # Mine.", "escape", "s")
    wanted = FIGHT.replace("2 # why", "3 # why").replace('"destiny"', '"destiny" # Mine.')
    assert Path("fight.toml").read_bytes() == FORMS[name](wanted)


async def test_a_letter_that_the_encoding_lacks_is_written_as_an_escape_and_the_gm_is_told():
    async with playing(Building(opened(FORMS["windows-1252"](FIGHT)))) as gm:
        await gm.burst("down", "enter", paste("Яé"), "ctrl+s")
        await gm.wait_for("cannot hold `Я`")
    assert Path("fight.toml").read_bytes() == FIGHT.replace("Orc", "\\u042Fé").encode("cp1252")


def test_such_a_letter_in_single_quotes_is_refused_and_stays_in_the_builder():
    builder = opened(FORMS["windows-1252"](FIGHT))
    builder.set_text(builder.document.text.replace('"Orc"', "'Я'"))
    with pytest.raises(AffrayError, match="put that text in double quotes"):
        builder.save()
    assert (Path("fight.toml").read_bytes(), builder.names[0]) == (FORMS["windows-1252"](FIGHT), "Я")


def test_a_typed_letter_reads_back_even_if_the_edit_removes_the_only_byte_of_another_encoding():
    builder = opened('[[combatant]]\nname = "Zoë"\nnotes = "caf'.encode() + b'\xe9"\n')
    builder.enter(("combatant", 0, "notes"), "Ã©")
    assert read_encounter(builder.save()).combatants[0].notes == "Ã©"


@pytest.mark.parametrize(
    "written", ['["..#", "..."]', '[\n  "..#", # Top.\n  "...",\n]', "'''\n..#\n\n...'''", '"..#\\n..."']
)
def test_painting_keeps_the_way_that_a_map_is_written(written):
    builder = opened(f"map = {written}\n")
    MapEditor(builder).paint((0, 0), (0, 0), "difficult")
    assert builder.save().read_text() == f"map = {written.replace('..#', '~.#')}\n"
    MapEditor(builder).resize("4x3")
    assert builder.encounter.map == ("~.#.", "....", "....")


@pytest.mark.parametrize("answer", ["1", "2", "3"])
async def test_saving_a_read_only_file_asks(answer):
    write(FIGHT).chmod(0o444)
    async with playing(Building(Builder.open("fight.toml"))) as gm:
        await gm.burst("down", "+", "s")
        await gm.wait_for("fight.toml is read-only.")
        await gm.burst(answer, *([*"copy", "enter"] if answer == "1" else []))
    changed = [path.name for path in Path().glob("*.toml") if path.read_text() != FIGHT]
    assert changed == {"1": ["copy.toml"], "2": ["fight.toml"], "3": []}[answer]
    assert Path("fight.toml").stat().st_mode & 0o777 == 0o444


@pytest.mark.parametrize("line", ["force keep brute", "force party"])
def test_no_command_replaces_a_read_only_file(line):
    path = write('rules = "grit"\n', own_bestiary("grit") if "keep" in line else "party.toml")
    path.chmod(0o444)
    with pytest.raises(AffrayError, match="is read-only"):
        Fight().table.do(line)
    assert path.read_text() == 'rules = "grit"\n'


def test_invitations_that_are_added_at_once_are_all_kept():
    def invite(number):
        key = PublicKey("ssh-ed25519", f"AAAA{number}")
        add_invitation(Path("keys"), f'command="affray join --guest g{number}" {key.kind} {key.data}', key)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(invite, range(20)))
    assert len(read_keys(Path("keys"))) == 20


def test_processes_that_keep_at_once_are_all_kept():
    program = """
import sys
from affray import Table, read_encounter
table = Table.start(read_encounter("old-bridge.toml"), dice="auto")
print(flush=True)
input()
for number in range(10):
    table.do(f"keep voss as {sys.argv[1]} {number}x")
"""
    write(bundled_encounters()["old-bridge"].read_bytes(), "old-bridge.toml")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    keepers = [subprocess.Popen([sys.executable, "-c", program, name], **pipes) for name in ("Ann", "Bo")]
    for keeper in keepers:
        keeper.stdout.readline()
    for keeper in keepers:
        keeper.stdin.write(b"\n")
        keeper.stdin.flush()
    assert [(keeper.communicate(), keeper.returncode)[1] for keeper in keepers] == [0, 0]
    assert len(read_encounter(own_bestiary("grit")).combatants) == 20
