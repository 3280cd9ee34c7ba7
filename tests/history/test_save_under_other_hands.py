"""Other programs change, move and damage saves. The fight is never lost."""

import json
import random
import re
import shlex
import shutil
from pathlib import Path

import pytest

from affray import Table
from affray.base.paths import example_saves
from affray.replay.source import FileSource
from affray.views.past import Viewpoint
from tests.support.fights import BRUTE, KIRA, Fight, affray, write
from tests.support.meddling import HARMLESS, WHILE_OPEN
from tests.support.terminal import Terminal

SAVE = Path("games/fight.jsonl")
PLAYED = "damage brute 1; next; attack kira; roll 2; dodge; roll 4; roll 9; wound; next; undo; kill bandit2; say Zoë"


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def closed_save():
    fight = Fight(PLAYED, save=SAVE)
    fight.table.close()
    return fight.state


@pytest.mark.parametrize("then", ["next", "odds check grit"])
@pytest.mark.parametrize("meddle", WHILE_OPEN)
def test_the_fight_is_whole_on_disk_before_the_next_result_and_the_other_file_is_kept(meddle, then):
    fight = Fight(PLAYED, save=SAVE)
    WHILE_OPEN[meddle](SAVE)
    theirs = files()
    news = fight.table.do(then)
    assert Table.read(fight.table.path, warn=pytest.fail).state() == fight.state
    if meddle in ("touched", "replaced by an equal copy"):
        assert (fight.table.path, "Warning" in news) == (SAVE, False)
    else:
        assert str(SAVE) in news and news.endswith(str(fight.table.path))
        assert theirs.items() <= files().items()
    assert "Warning" not in fight.table.do("next")
    assert Table.read(fight.table.path).state() == fight.state
    assert "in use" in affray("run", fight.table.path, "--script", "-").err


@pytest.mark.parametrize("meddle", WHILE_OPEN)
def test_the_path_that_closing_leaves_opens_the_fight(meddle):
    fight = Fight(PLAYED, save=SAVE)
    WHILE_OPEN[meddle](SAVE)
    fight.table.close()
    with Table.resume(fight.table.path) as table:
        assert table.state() == fight.state


@pytest.mark.parametrize("meddle", ["an older copy", "moved"])
def test_quitting_names_a_path_that_opens_this_fight(meddle):
    state = closed_save()
    with Terminal("run", SAVE, size=(200, 24)) as terminal:
        terminal.wait_for("Brute's turn")
        WHILE_OPEN[meddle](SAVE)
        terminal.send("q")
        assert terminal.wait_for_exit() == 0
        parting = terminal.received.decode().splitlines()[-1]
    assert str(SAVE) in parting
    assert Table.read(shlex.split(parting.rpartition(": ")[2])[-1]).state() == state


def test_changing_folder_does_not_lose_the_save(monkeypatch):
    fight, place = Fight("next", save=SAVE), SAVE.absolute()
    monkeypatch.chdir("games")
    assert fight.table.do("next") == ""
    assert Table.read(place).state() == fight.state


@pytest.mark.parametrize("change", HARMLESS)
def test_a_harmlessly_changed_save_opens_plays_on_and_is_followed(change):
    state = closed_save()
    changed = write(HARMLESS[change](SAVE.read_bytes()), SAVE).read_bytes()
    shown, follower = affray("show", SAVE, "--json"), FileSource(SAVE, pytest.fail)
    assert (shown.json, shown.err) == (state, "")
    assert affray("run", SAVE, "--script", "-").status == 0
    assert SAVE.read_bytes() == changed
    assert follower.refresh() == follower.refresh()
    played = affray("run", SAVE, "--script", "-", "--json", stdin="next\nnext")
    assert (played.err, played.json) == ("", Table.read(SAVE, warn=pytest.fail).state())
    follower.refresh()
    assert follower.moment(Viewpoint(), 99).turn == played.json["turn"]
    assert list(SAVE.parent.iterdir()) == [SAVE]


def damage_line(number, how=lambda line: line[:40] + b"\n"):
    lines = SAVE.read_bytes().splitlines(keepends=True)
    lines[number - 1] = how(lines[number - 1])
    return write(b"".join(lines), SAVE).read_bytes()


def test_recover_keeps_the_lines_on_both_sides_of_the_damage_and_says_what_is_left_out():
    state = closed_save()
    damaged = damage_line(3)
    assert f"`affray recover {SAVE}`" in affray("run", SAVE, "--script", "-").err
    said = affray("recover", SAVE).out
    assert "line 3." in said and "exact up to action 0" in said
    recovered = Table.read(shlex.split(said.splitlines()[-1])[-1], warn=pytest.fail).state()
    brute = next(one for one in state["combatants"] if one["name"] == "Brute")
    assert brute["grit"] == "d8"
    brute |= {"grit": "d6", "hurt": "unhurt"}
    assert recovered == state
    assert SAVE.read_bytes() == damaged


@pytest.mark.parametrize(
    "how", [lambda line: line * 2, lambda line: line.rstrip(), lambda line: b"\0" * 99 + line, lambda line: line]
)
def test_recover_loses_nothing_where_nothing_is_lost(how):
    state = closed_save()
    damage_line(5, how)
    assert "check the sheets" not in affray("recover", SAVE, "--save", "new.jsonl").out
    assert Table.read("new.jsonl").state() == state


def last_exact_action():
    said = affray("recover", SAVE, "--save", "new.jsonl").out
    found = re.search("exact up to action ([0-9]+)", said)
    assert found or "no action is certain" in said
    return found and int(found[1])


@pytest.mark.parametrize("how", [lambda line: line[:40] + b"\n", lambda _: b""], ids=["damaged", "missing"])
@pytest.mark.parametrize(("line", "action"), [(3, 0), (4, 1), (5, 2), (6, 2), (7, 2), (8, 2), (9, 2), (10, 2), (11, 3)])
def test_recover_counts_an_action_as_exact_only_if_all_its_lines_were_read(line, action, how):
    """Lines 5 to 10 are action 3, an attack."""
    closed_save()
    whole = Table.read(SAVE)
    damage_line(line, how)
    assert last_exact_action() == action
    assert Table.read("new.jsonl").state(at=action) == whole.state(at=action)


def test_recover_does_not_count_actions_that_were_undone_after_the_damage():
    Fight("say a; say b; say c; say lost; undo; undo; undo", save=SAVE).table.close()
    damage_line(6)
    assert last_exact_action() == Table.read("new.jsonl").state()["actions"] == 1


def test_recover_calls_no_action_exact_when_a_roll_of_the_set_up_is_lost():
    Fight("roll; roll; say a", KIRA + BRUTE, save=SAVE).table.close()
    damage_line(3)
    assert last_exact_action() is None


def test_recover_names_a_missing_line_overwrites_nothing_and_needs_the_first_line():
    closed_save()
    damage_line(4, lambda _: b"")
    assert "missing before line 4" in affray("recover", SAVE, "--save", "games/").out
    assert "never overwrites" in affray("recover", SAVE, "--save", SAVE).err
    damage_line(1)
    assert "first line is damaged" in affray("recover", SAVE).err


@pytest.mark.parametrize("name", example_saves())
def test_whichever_lines_are_damaged_the_recovered_save_opens_and_plays_on(name):
    with Table.resume(example_saves()[name], copy_to="whole.jsonl") as table:
        for line in ("undo", "undo", "redo", "dice auto", "force amend 3 drop", "add new Imp", "kill imp", "say last"):
            table.do(line)
    lines, rng = Path("whole.jsonl").read_bytes().splitlines(keepends=True), random.Random(1)
    for trial in range(25):
        lost = rng.sample(range(1, len(lines) - 1), rng.randint(1, 3))
        write(b"".join(line[:30] + b"\n" if at in lost else line for at, line in enumerate(lines)), SAVE)
        assert affray("recover", SAVE, "--save", f"{trial}.jsonl").status == 0
        log = json.loads(affray("export", f"{trial}.jsonl", "--format", "json").out)["log"]
        assert log[-1]["text"] == "last"
        assert affray("run", f"{trial}.jsonl", "--script", "-", stdin="say on\nundo\nundo").status == 0


def test_the_meddling_deletes_no_folder_outside_its_own(monkeypatch):
    save = write("precious", "theirs/a.jsonl").resolve()
    monkeypatch.chdir(write("", "ours/a.jsonl").parent)
    with pytest.raises(AssertionError):
        WHILE_OPEN["its folder deleted"](save)
    assert save.read_text() == "precious"


@pytest.mark.parametrize("save", ["a.jsonl", "../a.jsonl"])
def test_the_fight_goes_on_when_the_current_folder_is_deleted(save, monkeypatch):
    folder = write("", "here/other").parent.resolve()
    monkeypatch.chdir(folder)
    fight = Fight("say one", save=save)
    shutil.rmtree(folder)
    fight.do("say two")
    assert Table.read(fight.seat.view().save).state() == fight.state
