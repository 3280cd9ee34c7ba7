"""A campaign holds together when its saves are renamed, copied, recovered or moved with their folder."""

import contextlib
import os
import random
import shutil
from pathlib import Path

import pytest

from affray import Refused, Table, read_encounter
from affray.frontend.catalog import LocalCatalog
from tests.support.evening import GAMES, evening, gate, items
from tests.support.fights import LISTED, ROOT, WINDOWS, Fight, affray, posix_only, write
from tests.support.moving import CHANGES, copied, copy_folder, damaged, recovered

GATE = Path("kept/gate.jsonl")


def play(save, script=""):
    result = affray("run", save, "--script", "-", "--json", stdin=script.replace(";", "\n"))
    return result.json | {"said": result.err}


def health(state, name):
    return next(one["health"] for one in state["combatants"] if one["name"] == name)


def listed():
    return [one for one in LocalCatalog().saves() if not one.is_example]


def in_the_hall(script=""):
    table = evening(f"then; damage troll 1; {script}", save=GATE).table
    table.close()
    return table.path


@pytest.fixture
def no_setting(monkeypatch):
    monkeypatch.delenv("AFFRAY_SAVES")


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("goes_back", [True, False])
def test_the_fight_that_was_just_left_is_found_in_whichever_file_it_was_played(change, goes_back):
    hall = CHANGES[change](in_the_hall())
    play(hall, "damage troll 2" + ("; previous" if goes_back else ""))
    assert health(affray("show", "last", "--json").json, "Troll") == 6
    assert Path(listed()[0].path).samefile(hall)
    assert {Path(one.path).resolve() for one in listed()} == set(Path.cwd().rglob("*.jsonl"))
    assert health(play(GATE, "then"), "Troll") == 6


def test_an_older_copy_is_returned_to_only_once_it_has_been_opened():
    hall = in_the_hall()
    backup = hall.read_bytes()
    play(hall, "damage troll 2")
    write(backup, "kept/backup.jsonl")
    assert health(play(GATE, "then"), "Troll") == 6
    assert health(play("kept/backup.jsonl", "previous; then"), "Troll") == 8


@pytest.mark.parametrize("change", ["renamed", "recovered", "moved elsewhere"])
def test_an_earlier_fight_is_found_in_its_new_file(change):
    hall = in_the_hall()
    play(CHANGES[change](GATE))
    assert "**Gate**" in affray("export", hall, "--campaign", "--recap").out
    assert play(hall, "previous")["title"] == "Gate"
    assert affray("show", "last", "--json").json["title"] == "Hall"


@pytest.mark.parametrize("script", ["damage wolf 1", "then; damage troll 1"])
def test_a_backup_is_not_last_until_it_is_played(script):
    table = evening(script, save=GATE).table
    stale = table.path.read_bytes()
    table.do("gain asha 500 gold")
    table.close()
    copied(table.path)
    write(stale, "kept/old.jsonl")
    assert Path(listed()[0].path).samefile(table.path)
    play("last", "gain asha 1 gold")
    assert gold_of(Table.read(table.path).state())["Asha"] == 541
    play("kept/old.jsonl", "gain asha 2 gold")
    assert gold_of(play("last"))["Asha"] == 42


def test_a_hero_who_fled_is_back_for_their_share():
    assert gold_of(evening("flee bram; kill wolf; camp; split").state) == {"Asha": 43, "Bram": 3}


def test_a_damaged_earlier_save_is_named_until_it_is_recovered():
    hall = in_the_hall()
    damaged(GATE)
    assert "affray recover" in affray("run", hall, "--script", "-", stdin="previous").err
    affray("recover", GATE)
    assert play(hall, "previous; then")["title"] == "Hall"


def test_a_copy_of_an_earlier_fight_that_went_another_way_is_no_part_of_the_story():
    hall = in_the_hall()
    play(copied(GATE), "undo; kill asha")
    assert health(play(hall, "previous"), "Asha") == 9


def test_what_a_later_fight_lacks_or_a_missing_one_is_pointed_out():
    hall = in_the_hall()
    play(GATE, "gain asha rope")
    assert "Gate was played on after Hall began" in play(hall, "previous")["said"]
    hall.unlink()
    assert "No save of Hall was found" in play(GATE, "then")["said"]


def test_looking_back_moves_nothing_and_playing_there_does():
    fight = evening("seat guest sam bram; then; then hall", save=GATE)
    for line in ("previous", "previous", "bram: say Nice gate", "then"):
        fight.do(line)
        assert Path(listed()[0].path).name.endswith("-2.jsonl"), line
        assert affray("show", "last", "--json").json == Table.read(listed()[0].path).state()
    assert [one.title for one in listed()] == ["Campaign: Gate", "1. Gate", "2. Hall", "3. Hall"]
    fight.do("previous; gain bram rope")
    assert listed()[0].title == "Gate"


@pytest.mark.parametrize("saves", [".", "saves", "../saves"])
@pytest.mark.parametrize("how", ["renamed", "copied"])
@pytest.mark.parametrize("is_released", [False, True])
def test_then_opens_the_file_that_moved_with_the_save(saves, how, is_released):
    write(gate(), "old/fights/gate.toml")
    Path("hall.toml").rename("old/fights/hall.toml")
    save = Path(os.path.normpath(f"old/fights/{saves}/gate.jsonl"))
    Table.start(read_encounter("old/fights/gate.toml"), save=save).close()
    if is_released:
        save.write_bytes(save.read_bytes().replace(b'"folder":', b'"unknown":'))
    copy_folder(Path("old"), Path("new")) if how == "copied" else Path("old").rename("new")
    write(Path("new/fights/hall.toml").read_text().replace("Hall", "New Hall"), "new/fights/hall.toml")
    assert play(Path("new", *save.parts[1:]), "then")["title"] == "New Hall"


def test_a_save_that_moves_alone_keeps_its_link():
    evening(save=GATE).table.close()
    write("not this one", "far/away/hall.toml")
    assert play(GATE.rename("far/away/gate.jsonl"), "then")["title"] == "Hall"


def test_a_copied_folder_is_a_campaign_of_its_own():
    hall = in_the_hall()
    copy_folder(Path("kept"), Path("copy"))
    play(Path("copy", hall.name), "damage troll 5")
    play(hall, "damage troll 1")
    assert [health(play(f"{folder}/gate.jsonl", "then"), "Troll") for folder in ("copy", "kept")] == [3, 7]
    assert len({(one.title, one.detail) for one in listed()}) == 4


@pytest.mark.parametrize("from_inside", [False, True])
@posix_only
def test_an_open_fight_follows_its_folder(from_inside, monkeypatch):
    write(gate(), "old/gate.toml")
    Path("hall.toml").rename("old/hall.toml")
    new = Path("far/new" if from_inside else "new").absolute()
    new.parent.mkdir(exist_ok=True)
    old = Path("old").absolute()
    with Table.start(read_encounter(old / "gate.toml"), save=old / "saves/gate.jsonl") as table:
        if from_inside:
            monkeypatch.chdir(old)
        old.rename(new)
        assert "folder was moved" in table.do("damage wolf 1")
        assert [table.do(line)[:12] for line in ("then", "previous")] == ["On to Hall, ", "Back at Gate"]
    assert (old.exists(), len(list(new.glob("saves/*")))) == (False, 2)


@pytest.mark.usefixtures("no_setting")
def test_home_and_last_find_every_save_from_anywhere(monkeypatch, tmp_path):
    for folder in ("game/saves", "far", "other"):
        Path(folder).mkdir(parents=True)
    write('{"not": "a save"}\n', "other/data.jsonl")
    play("old-bridge")
    affray("run", "skyport", "--save", "other/odd.name", "--script", "-")
    affray("run", "toll-house", "--save", "other/plain.jsonl", "--script", "-")
    monkeypatch.chdir("game")
    affray("run", "pawnshop", "--save", "saves", "--script", "-")
    next(Path("saves").iterdir()).rename("saves/renamed.jsonl")
    monkeypatch.chdir(tmp_path / "far")
    assert [Path(one.path).name for one in listed()] == ["renamed.jsonl", "plain.jsonl", "odd.name"]
    assert affray("show", "last", "--json").json["rules"] == "bs"


def test_last_keeps_to_the_saves_of_one_setting_and_home_lists_all(monkeypatch):
    for folder, name in (("monday", "skyport"), ("friday", "pawnshop")):
        monkeypatch.setenv("AFFRAY_SAVES", folder)
        affray("run", name, "--save", f"{folder}/a.jsonl", "--script", "-")
    monkeypatch.setenv("AFFRAY_SAVES", "monday")
    assert (affray("show", "last", "--json").json["rules"], len(listed())) == ("destiny", 2)


@pytest.mark.parametrize("folder", ["two  spaces", "cafe\u0301", "100%41", *(() if WINDOWS else ("caf\udce9", "a\nb"))])
def test_a_campaign_in_a_folder_with_any_name(folder):
    write(gate(), f"{folder}/gate.toml")
    Path("hall.toml").rename(f"{folder}/hall.toml")
    save = Path(folder, "é.jsonl" if WINDOWS else "\udcff.jsonl")
    assert affray("run", f"{folder}/gate.toml", "--save", save, "--script", "-", stdin="then").status == 0
    assert play("last", "previous; then")["title"] == "Hall"
    assert "**Gate**" in affray("export", "last", "--campaign", "--recap").out
    assert affray("check", f"{folder}/gate.toml", "--json").json
    assert affray("simulate", f"{folder}/gate.toml", "--campaign", "--fights", 1).status == 0


LATE = '[[combatant]]\nname = "Cato"\nhero = true\nveteran = true\narrives = 5\nitems = ["9 gold"]\n'


@pytest.mark.parametrize("rules", GAMES)
@pytest.mark.parametrize("script", ["then", "camp; then", "camp; undo; redo; rest; then"])
def test_a_hero_who_has_not_arrived_goes_on_with_their_gold(rules, script):
    fight = Fight(script, gate(rules) + LATE)
    assert (fight["Cato"]["state"], fight["Cato"]["hidden"], items(fight, "Cato")) == ("up", False, ["9 gold"])


def test_a_late_hero_is_in_the_party_of_a_file_and_of_a_skipped_fight():
    text = gate() + LATE
    assert "Cato" in Fight("camp; then", text.replace(LISTED, "")).state["order"]
    assert "Cato" in affray("run", "hall.toml", "--party", write(text), "--script", "-", "--json").json["order"]


def test_a_released_campaign_opens_renamed_and_its_late_hero_goes_on_from_camp():
    shutil.copytree(ROOT / "tests/history/saves/968e36e/campaign", "kept")
    maze = next(Path("kept").glob("the-reed-maze*")).rename("kept/maze.jsonl")
    Path("kept/ferry.jsonl").rename("kept/first.jsonl")
    assert play(maze, "previous")["title"] == "The Ferry Landing"
    state = play("last", "then")
    assert (state["title"], gold_of(state)["Cato"]) == ("Heron Point", 9)


def gold_of(state):
    heroes = (one for one in state["combatants"] if one["hero"])
    return {one["name"]: sum(int(item.split()[0]) for item in one["items"] if "gold" in item) for one in heroes}


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.usefixtures("no_setting")
def test_a_random_evening_loses_no_action_hero_or_coin_however_its_files_are_moved(seed, tmp_path):
    rng, home = random.Random(seed), tmp_path / "home0"
    write(gate(rng.choice(GAMES)) + LATE, home / "gate.toml")
    write('then = "hall.toml"\n' + Path("hall.toml").read_text(), home / "hall.toml")
    Path("hall.toml").unlink()
    table = Table.start(read_encounter(home / "gate.toml"), save=home / "saves/gate.jsonl", seed=seed)
    gold, fights = {"Asha": 40, "Bram": 0, "Cato": 9}, 1
    for step in range(1, 40):
        before, event = table.state(), rng.choice(["play", "play", "camp", "then", "look", "file", "file", "folder"])
        if event == "play":
            gold[name := rng.choice(list(gold))] += step
            table.do(f"gain {name} {step} gold")
        elif event == "camp":
            with contextlib.suppress(Refused):
                table.do("camp")
        elif event == "then":
            table.do("then")
            fights += 1
        elif event == "look":
            back = rng.randrange(fights)
            for line in ["previous"] * back + ["then"] * back:
                table.do(line)
                assert affray("show", "last", "--json").json == before
        else:
            table.close()
            save = table.path.absolute()
            if event == "folder":
                old, home = home, tmp_path / f"home{step}"
                copy_folder(old, home) if rng.random() < 0.5 else old.rename(home)
                save = home / save.relative_to(old)
            else:
                other = rng.choice(sorted(home.glob("saves/*.jsonl")))
                changed = rng.choice([CHANGES["renamed"], copied])(other)
                save = changed if other == save else save
                save = recovered(save) if rng.random() < 0.3 else save
            table = Table.resume(save)
            table.do("note Back at the table")
            assert {Path(one.path).resolve() for one in listed()} >= set(home.rglob("*.jsonl"))
        assert gold_of(table.state()) == gold, (step, event)
        assert affray("show", "last", "--json").json == table.state(), (step, event)
    table.close()
    assert len(affray("export", "last", "--campaign", "--format", "json").json["fights"]) == fights
