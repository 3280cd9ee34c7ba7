"""Going from fight to fight, and back (C1)."""

import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from affray import AffrayError, Refused, Table, read_encounter
from affray.base.paths import bundled_encounters
from affray.frontend.catalog import LocalCatalog
from affray.history.find_file import newest_save
from affray.history.links import where_it_stands
from affray.seats.local import LocalSeat
from tests.support.app import bundled_fight
from tests.support.evening import GAMES, evening, gate, items
from tests.support.fights import Fight, affray, posix_only, warnings, write
from tests.support.plugins import BRAWL, install
from tests.support.random_fights import random_line

SAVE = Path("kept/gate.jsonl")
COPY_OF_BRAM = '[[combatant]]\nname = "Bram"\nhero = true\nveteran = true\nat = "c2"\n'


@pytest.mark.parametrize("rules", GAMES)
def test_the_party_goes_on_with_its_wounds_items_and_lasting_conditions(rules):
    fight = evening("damage asha 1; condition bram poisoned; condition asha prone for 2 rounds", rules, save=SAVE)
    before, message = fight["Asha"], fight.table.do("then")
    assert (
        message
        == "On to Hall, with Asha and Bram. Left behind: Asha's condition prone, Wolf's 7 gold and Wolf's collar"
    )
    assert fight["Asha"] == before | {"at": "a1", "conditions": before["conditions"][:-1]}
    assert (fight["Bram"]["at"], "each" in str(fight["Bram"]["conditions"])) == ("b1", True)
    assert (Table.read(SAVE).state()["ended"], Table.read(fight.table.path).state()) == (True, fight.state)
    assert fight.table.path.parent == SAVE.parent.absolute()


def test_a_renamed_hero_keeps_one_identity_and_the_dead_are_not_brought_back():
    fight = evening("rename bram Grey; damage grey 2; then", hall=COPY_OF_BRAM)
    assert (fight.state["order"], fight["Grey"]["at"], fight["Grey"]["health"]) == (["Asha", "Grey", "Troll"], "c2", 7)
    assert fight.do("rename grey Old; then hall.toml").state["order"] == ["Asha", "Old", "Troll"]
    assert fight.do("kill old; then hall; then hall").state["order"] == ["Asha", "Troll"]


def test_a_special_that_names_one_of_this_fights_foes_stays_behind():
    fight = bundled_fight("thresher-barn")
    assert "special Pull the governor pin" in fight.table.do("then skyport")
    assert "governor" not in str(fight.state)
    bundled_fight("thresher-barn", "party")
    assert warnings('rules = "destiny"\ninclude = "party.toml"') == []


def test_a_new_hero_with_a_dead_heros_name_is_someone_else():
    fight = evening("seat guest sam asha; whisper bram Psst; kill bram; then; add Bram hero=yes", save=SAVE)
    assert "Psst" not in affray("export", "last", "--campaign", "--as", "bram").out
    assert fight.do("seat guest sam bram; previous").table.do("seats") == "guest sam: plays Asha"


def test_a_hero_who_takes_a_foes_place_is_pointed_out():
    assert "takes the place of this fight's Troll" in evening("rename bram Troll").table.do("then")


def test_who_rolls_seats_and_auto_go_on():
    fight = evening("seat guest sam bram; seat guest jo asha; dice heroes; auto; rename bram Grey; kill asha; then")
    assert fight.table.do("seats") == "guest sam: plays Grey\nguest jo: spectator"
    assert (fight.seat.view().dice, fight["Troll"]["auto"], fight["Grey"]["auto"]) == ("heroes", True, False)
    assert not evening("then")["Troll"]["auto"]


@pytest.mark.parametrize(
    ("before", "line", "saying"),
    [
        ("", "then nowhere", "no such file"),
        ("", "then old-bridge", "uses `grit`, and the party uses `destiny`"),
        ("", "then kept/gate.jsonl", "is a save"),
        ("kill party", "then", "no living hero"),
        ("attack wolf", "then", "A question is open"),
        ("then", "then", "names no next fight"),
        ("", "previous", "No fight came before"),
        ("then", "undo", "`previous` goes back"),
    ],
)
def test_a_change_that_cannot_be_made_changes_nothing(before, line, saying):
    fight = evening(before, save=SAVE)
    saves = {path: path.read_bytes() for path in SAVE.parent.iterdir()}
    fight.refuses(line, saying)
    assert {path: path.read_bytes() for path in SAVE.parent.iterdir()} == saves


@posix_only
def test_a_save_that_cannot_be_made_leaves_the_fight_as_it_was(monkeypatch):
    fight = evening("next", save=SAVE)
    before = fight.state
    monkeypatch.setattr(os, "link", lambda *_: (_ for _ in ()).throw(FileExistsError()))
    with pytest.raises(AffrayError):
        fight.do("then")
    assert (fight.state, Table.read(SAVE).state(), where_it_stands(SAVE)) == (before, before, SAVE)


@pytest.mark.parametrize("save", [SAVE, None])
def test_going_back_and_forward_keeps_both_fights_and_a_revoked_seat_stays_revoked(save):
    fight = evening(
        "seat guest sam bram; then; damage troll 3; unseat guest sam; seat guest jo asha; previous", save=save
    )
    assert (fight.state["title"], fight.table.do("seats")) == ("Gate", "guest jo: plays Asha")
    assert fight.do("bram: say Why?; then")["Troll"]["health"] == 6
    fight.do("previous; gain bram rope; then")
    assert (fight["Troll"]["health"], items(fight, "Bram")) == (9, ["rope"])


DIES_IN_A_WRITE = """
import os, sys, affray
table, line, syncs = affray.Table.resume(sys.argv[1]), sys.argv[2], int(sys.argv[3])
calls, write = iter(range(1, 99)), os.write
def write_then_die(descriptor, data):
    # Odd counts die half way through a write, and even ones just after it.
    if next(calls) == (syncs + 1) // 2:
        write(descriptor, data[: len(data) // 2] if syncs % 2 else data)
        os.kill(os.getpid(), 9)
    return write(descriptor, data)
os.write = write_then_die
table.do(line)
"""


@pytest.mark.parametrize(
    ("line", "syncs"), [*(("then", count) for count in range(1, 7)), *(("previous", count) for count in range(1, 5))]
)
def test_a_kill_at_any_write_of_the_change_leaves_one_whole_fight(line, syncs):
    fight = evening("seat guest sam bram; damage asha 2" + ("; then" if line == "previous" else ""), save=SAVE)
    start = fight.table.path
    fight.table.close()
    killed = subprocess.run([sys.executable, "-c", DIES_IN_A_WRITE, start, line, str(syncs)])
    assert killed.returncode in (9, -9)
    listed = LocalCatalog().saves()[0]
    for path in (listed.path, where_it_stands(start)):
        with Table.resume(path) as table:
            assert (table.state()["combatants"][0]["health"], table.do("seats")) == (7, "guest sam: plays Bram")
    with Table.resume(listed.path) as table:
        if table.state()["title"] == "Gate":
            table.do("then")
        assert table.state()["order"] == ["Asha", "Bram", "Troll"]


def test_a_campaigns_folder_can_be_moved_and_a_missing_save_is_named():
    evening("then", save=SAVE).table.close()
    SAVE.parent.rename("moved")
    hall = next(Path("moved").glob("hall*"))
    with Table.resume(hall) as table:
        assert "Back at Gate" in table.do("previous")
        table.do("then")
    Path("moved/gate.jsonl").unlink()
    with Table.resume(hall) as table, pytest.raises(Refused, match=r"Gate is missing; put gate\.jsonl beside"):
        table.do("previous")


def test_a_script_goes_on_in_the_new_fight_and_last_is_its_save():
    result = affray(
        "run", write(gate()), "--save", "kept/", "--script", "-", stdin="damage asha 2\nthen\ndamage troll 1"
    )
    assert result.out.splitlines()[-3:] == [
        "     Round 1",
        "     Asha's turn",
        "   1 Troll takes 1 damage: health 9 → 8",
    ]
    assert affray("show", "last", "--json").json["title"] == "Hall"
    assert "went from here to Hall" in affray("run", next(Path("kept").glob("gate*")), "--script", "-").err


def test_party_puts_the_heroes_of_a_save_or_a_file_into_a_later_fight():
    event = '[[event]]\nname = "Grief"\nwhen = "bram falls"\ndo = ["damage asha 1"]'
    evening("damage asha 2", hall=event, save=SAVE).table.close()
    assert (affray("check", "hall.toml").status, affray("check", "hall.toml", "--party", "last").status) == (1, 0)
    for party, health in (("last", 7), ("fight.toml", 9)):
        state = affray("run", "hall.toml", "--party", party, "--script", "-", "--json").json
        assert (state["order"], state["combatants"][0]["health"]) == (["Asha", "Bram", "Troll"], health)
    assert "hit" in affray("odds", "hall.toml", "force asha: attack troll", "--party", "last").out
    assert "party" in affray("simulate", "hall.toml", "--party", "last", "--fights", 2, "--json").json["wins"]
    assert "this is a save" in affray("check", "last", "--party", "fight.toml").err


def test_a_campaigns_forecast_says_where_the_party_breaks_and_that_rest_helps():
    # The hall's trap fells anyone who comes in hurt, and the gate hurts everyone.
    trap = '[[event]]\nname = "Trap"\nwhen = "round 1"\ndo = ["damage party {}", "{}"]\n'
    text = gate(hall=trap.format(6, "flee troll"))
    write(text + trap.format(4, "kill wolf"))
    found = affray("simulate", "fight.toml", "--campaign", "--fights", 4, "--json").json
    assert [one["breaks"] for one in found["without_rests"]["fights"]] == [0, 4]
    assert [one["wins"] for one in found["with_rests"]["fights"]] == [4, 4]
    assert "likeliest to break in Hall (100%)" in found["without_rests"]["verdict"]


def test_mistakes_in_links_and_squares_are_named():
    text = gate()
    assert "did you mean `hall.toml`" in warnings(text.replace('"hall.toml"', '"hal.toml"'))[0]
    write(Path("hall.toml").read_text().replace('["a1"]', '["z9"]'), "hall.toml")
    assert "hall.toml:7: `z9` is off the map" in affray("check", "hall.toml").err
    Fight("", text).refuses("then", "off the map")


def test_a_plug_in_written_against_the_release_gets_the_whole_evening(monkeypatch):
    fight = evening("kill wolf; camp; split; asha: give bram 10 gold; then", install(monkeypatch, BRAWL, "Brawl"))
    assert (fight.state["title"], items(fight, "Bram")) == ("Hall", ["13 gold"])


@pytest.mark.parametrize("name", ["ferry-landing", "skyport", "pawnshop", "toll-house"])
@pytest.mark.parametrize("seed", range(2))
def test_a_random_evening_always_reads_back_from_the_newest_save(name, seed):
    rng, changes = random.Random(seed), 0
    with Table.start(read_encounter(bundled_encounters()[name]), save=SAVE, seed=seed) as table:
        seat = LocalSeat(table)
        for _ in range(90):
            line = rng.choice(["then", f"then {name}", "previous", "camp"]) if rng.random() < 0.2 else None
            path, before = table.path, seat.view()
            stood_at = line and newest_save()
            try:
                message = table.do(line or random_line(seat, rng))
            except Refused:
                assert seat.view() == before
            if table.path != path:
                changes += 1
                if message.startswith("On to"):
                    assert affray("show", "last", "--json").json == table.state()
                elif line == "previous":
                    assert newest_save().samefile(stood_at)
        fights = seat.view().fight_number
        assert seat.retelling(for_players=True, whole_campaign=True).markdown.count("**") == 2 * fights
    assert changes
