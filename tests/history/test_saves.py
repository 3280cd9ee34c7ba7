"""A save cannot be lost: not to a crash, a full disk, a second run or a later version."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from affray import AffrayError, Table
from tests.support.fights import AFFRAY, KIRA, ROOT, SKIRMISH, Fight, affray, part, posix_only, write

SAVE = Path("fight.jsonl")
MID_ATTACK = "move; attack brute; roll 4; dodge"


def saved(script, encounter=SKIRMISH):
    fight = Fight(script, encounter, save=SAVE)
    fight.table.close()
    return fight.state


def test_a_half_finished_attack_resumes_at_the_same_question():
    state = saved(MID_ATTACK)
    with Table.resume(SAVE) as table:
        assert table.state() == state
        table.do("roll 1")
        assert table.state()["question"] is None


def test_undo_and_redo_survive_a_restart_and_erase_nothing():
    saved("next; next; undo")
    before = SAVE.read_bytes()
    assert affray("run", SAVE, "--script", "-", "--json", stdin="redo").json["turn"] == "Bandit 1"
    assert affray("run", SAVE, "--script", "-", "--json", stdin="undo\nundo").json["turn"] == "Kira"
    assert SAVE.read_bytes().startswith(before)


def test_editing_the_encounter_changes_no_save():
    state = saved(MID_ATTACK)
    write(KIRA)
    assert affray("show", SAVE, "--json").json == state


def test_a_torn_last_line_is_dropped_with_a_notice_and_play_goes_on():
    saved("next; next")
    SAVE.write_bytes(SAVE.read_bytes()[:-9])
    shown = affray("show", SAVE, "--json")
    assert (shown.json["turn"], "cut short" in shown.err) == ("Brute", True)
    affray("run", SAVE, "--script", "-", stdin="move")
    assert affray("check", SAVE).err == ""


def test_a_save_that_lost_only_its_last_line_end_keeps_that_line():
    saved("next")
    SAVE.write_bytes(SAVE.read_bytes()[:-1])
    affray("run", SAVE, "--script", "-", stdin="next")
    assert affray("show", SAVE, "--json").json["turn"] == "Bandit 1"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'"n":3', b'"n":4'),
        (b'"played","n":3', b'"plaid","n":3'),
        (b'"command":"damage', b'"comm\xff":"damage'),
        (b'"who":1,"values":{"grit":8}', b'"who":9,"values":{"grit":8}'),
        (b'{"grit":8}', b'{"grit":7}'),
        (b'{"grit":8}', b'{"luck":8}'),
        (b'[1," is wounded"]', b'[-1," is wounded"]'),
    ],
)
def test_damage_elsewhere_is_reported_by_line_and_the_file_is_left_alone(old, new):
    saved("move; damage brute 1; next")
    damaged = SAVE.read_bytes().replace(old, new)
    SAVE.write_bytes(damaged)
    for result in (affray("run", SAVE, "--script", "-", stdin="next"), affray("show", SAVE), affray("check", SAVE)):
        assert result.status == 1
        assert result.err.startswith("fight.jsonl:4: this line is damaged")
    assert SAVE.read_bytes() == damaged


def test_a_save_from_a_newer_version_is_refused_by_name():
    write('{"affray":99,"shape":"unknown"}\n', SAVE)
    assert "format 99" in affray("run", SAVE, "--script", "-").err


def test_a_save_past_the_limit_is_refused_unread():
    with SAVE.open("wb") as file:
        file.write(b"{")
        file.truncate(257 * 2**20)
    assert "256 MiB" in affray("show", SAVE).err


def test_control_characters_are_stripped_from_a_save():
    saved("note hello")
    SAVE.write_bytes(SAVE.read_bytes().replace(b"Kira", b"Ki\\u001b[2Jra\\n").replace(b"hello", "hel\x9blo".encode()))
    shown = affray("show", SAVE).out
    assert "Ki[2Jra" in shown
    assert "hello" in shown


def test_an_action_whose_rule_has_changed_since_can_be_cancelled():
    saved(MID_ATTACK)
    SAVE.write_bytes(SAVE.read_bytes().replace(b'["dodge"]', b'["duck"]'))
    assert "`cancel`" in affray("run", SAVE, "--script", "-", stdin="roll 1").err
    assert affray("run", SAVE, "--script", "-", "--json", stdin="cancel").json["step"] == "combat"


def test_on_a_full_disk_nothing_is_played_and_the_fight_goes_on_once_there_is_room():
    resource = pytest.importorskip("resource")
    fight = Fight("move", save=SAVE)
    state, content = fight.state, SAVE.read_bytes()
    limit = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(content) + 10, limit[1]))
    try:
        with pytest.raises(AffrayError, match="Not saved, so not played"):
            fight.do("next")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    assert (fight.state, SAVE.read_bytes()) == (state, content)
    assert fight.do("next").state == Table.read(SAVE).state()


def test_a_save_in_use_can_be_read_but_not_run_again():
    fight = Fight("next", save=SAVE)
    second = subprocess.run([*AFFRAY, "run", SAVE, "--script", "-"], input="next", capture_output=True, text=True)
    assert (second.returncode, "in use" in second.stderr) == (1, True)
    assert affray("show", SAVE, "--json").json == fight.state


def test_nothing_overwrites_a_file():
    write("precious", SAVE)
    assert "never overwrites" in affray("run", "old-bridge", "--save", SAVE, "--script", "-").err
    assert SAVE.read_text() == "precious"
    assert sorted(path.name for path in Path().iterdir()) == [SAVE.name]


def test_save_with_a_save_plays_on_in_a_copy():
    state = saved("next")
    affray("run", SAVE, "--save", "copy.jsonl", "--script", "-", stdin="next")
    assert (Table.read(SAVE).state(), Table.read("copy.jsonl").state()["turn"]) == (state, "Bandit 1")


@posix_only
def test_only_its_owner_can_read_a_save():
    saved("")
    assert SAVE.stat().st_mode & 0o777 == 0o600


def as_it_was_shown(save):
    """A condition's `effect` is prose, and one phrase of it has since been reworded."""
    shown = save.with_suffix(".json").read_text(encoding="utf-8")
    return json.loads(shown.replace("advantage on attacked", "advantage on attacks against them"))


@pytest.mark.parametrize("path", sorted((ROOT / "tests/history/saves").glob("*.jsonl")), ids=lambda path: path.name)
def test_a_real_save_of_each_format_opens_whole_and_plays_on(path):
    """These files were written by a release. Never make them again: add new ones."""
    expected = as_it_was_shown(path)
    with Table.resume(path, copy_to=SAVE) as table:
        state = table.state()
        assert part(state, expected) == expected
        table.do(state["question"].get("options", ["roll"])[0])
        for _ in range(table.state()["actions"]):
            table.do("undo")
        assert table.state() == table.state(at=0)


@pytest.mark.parametrize("path", sorted((ROOT / "tests/history/saves").glob("*/*.jsonl")), ids=lambda path: path.name)
def test_a_save_made_by_a_release_shows_what_it_showed_and_plays_on(path):
    """Each has an amend, a branch and a seat, and stops at a question inside an autopilot's turn."""
    then = as_it_was_shown(path)
    for moment, flags in {"end": (), "middle": ("--at", then["at"]), "player": ("--as", then["as"])}.items():
        assert part(affray("show", path, "--json", *flags).json, then[moment]) == then[moment]
    with Table.resume(path, copy_to=SAVE) as table:
        assert "guest sam" in table.do("seats")
        assert table.do("branches").startswith("1:")
        for _ in range(60):
            if question := table.state()["question"]:
                table.do(question.get("options", ["roll"])[0])
            elif table.state()["actions"] < then["end"]["actions"] + 3:
                table.do("autopilot")
        assert table.state()["actions"] == then["end"]["actions"] + 3
    assert Table.read(SAVE).state() == table.state()


@posix_only
def test_a_resumed_save_is_read_through_the_descriptor_that_locks_it(monkeypatch):
    """On an SMB mount, a locked file cannot be read through any other."""
    saved("next")
    opened, real_open = [], os.open
    monkeypatch.setattr(os, "open", lambda path, *rest: opened.append(Path(path).name) or real_open(path, *rest))
    monkeypatch.setattr(Path, "open", lambda *_: pytest.fail("the save was opened a second time"))
    with Table.resume(SAVE) as table:
        table.do("next")
    assert (opened, table.path) == ([SAVE.name], SAVE)


def test_where_the_system_has_a_full_sync_a_save_uses_it(monkeypatch):
    fcntl = pytest.importorskip("fcntl")
    fight, calls = Fight(save=SAVE), []
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", lambda _, command: calls.append(command))
    fight.do("next")
    assert calls == [51]
