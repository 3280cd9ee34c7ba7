"""Quitting a table that is hosted, finding it again from home, and hosting from a path that is not UTF-8."""

import subprocess
from pathlib import Path

import pytest

from affray import Table
from affray.frontend.catalog import LocalCatalog
from affray.network.discovery import Caller, find_tables
from affray.views.past import Viewpoint
from tests.support.app import playing
from tests.support.fights import SKIRMISH, affray, posix_only, write
from tests.support.hosts import ConnectedSeat, serve, until
from tests.support.terminal import Terminal, start_skirmish
from tests.support.web import kill

pytestmark = pytest.mark.usefixtures("tables")
NOT_UTF_8 = "caf\udce9"


def open_tables():
    return [one.name for one in find_tables(Caller())[0]]


def quit_after_sharing(gm):
    gm.send("T")
    gm.wait_for("4 Let phones join")
    gm.send("4")
    gm.wait_for("Only this machine")
    gm.send("\r")
    gm.wait_for("Nobody is asking")
    gm.send("xq")
    gm.wait_for("Close the table?")


def test_quitting_after_letting_phones_join_asks_and_enter_closes_the_table():
    with start_skirmish(size=(160, 24)) as gm:
        quit_after_sharing(gm)
        gm.send("x")
        gm.wait_for("Kira's turn")
        gm.send("q\r")
        assert (gm.wait_for_exit(), open_tables()) == (0, [])
        assert "The table is closed" in gm.text and "affray run" in gm.text
    Table.resume("a.jsonl").close()


def test_a_table_that_was_left_open_is_marked_at_home_and_enter_joins_it():
    with start_skirmish(size=(160, 24)) as gm:
        quit_after_sharing(gm)
        gm.send("2")
        assert (gm.wait_for_exit(), open_tables()) == (0, ["a"])
        assert "affray serve --stop" in gm.text
    with Terminal() as gm, ConnectedSeat() as other:
        gm.wait_for("hosted now")
        gm.send("\r")
        gm.wait_for("Kira's turn")
        other.do("next")
        gm.wait_for("Brute's turn")
        gm.send("q\r")
        assert (gm.wait_for_exit(), open_tables()) == (0, [])
    assert "hosted now" not in [one.detail for one in LocalCatalog().saves()]


@pytest.mark.parametrize(
    ("web", "seat", "asks"), [(None, {}, False), (0, {}, True), (0, {"as_": "spectator"}, False)], ids=str
)
async def test_whoever_joined_a_served_table_is_asked_only_if_they_are_its_gm_and_browsers_can_join(web, seat, asks):
    serve(web=web)
    with ConnectedSeat(**seat) as joined:
        async with playing(joined) as user:
            await user.press("q")
            assert (not user.app._exit and "Close the table?" in user.text) == asks
    assert open_tables() == ["a"]


def test_home_marks_the_fight_to_which_a_hosted_table_has_gone_on():
    serve()
    with ConnectedSeat() as gm:
        gm.do(f"then {write(SKIRMISH.replace('Kira', 'Pip'), 'next.toml')}")
        (marked,) = {one.path for one in LocalCatalog().saves() if one.detail == "hosted now"}
        assert Path(marked).samefile(gm.view.save)


@posix_only
@pytest.mark.parametrize(("folder", "name"), [(NOT_UTF_8, "a"), ("plain", NOT_UTF_8)], ids=["folder", "file"])
def test_a_save_whose_path_is_not_utf_8_is_served_joined_carried_on_and_restarted(folder, name, monkeypatch):
    Path(folder).mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("AFFRAY_SAVES", str(Path.cwd()))
    write(SKIRMISH, "next.toml")
    process = serve('then = "next.toml"\n' + SKIRMISH, f"{name}.jsonl", web=0)
    catalog = LocalCatalog()
    seat = catalog.open(f"{name}.jsonl", print)
    assert [one.title for one in seat.next_fights()] == ["next"]
    catalog.open(seat.source().continue_from(Viewpoint(), 0), print).leave()
    seat.send("next", seat.view().number)
    kill(process)
    until(seat.stopped_host_save)
    printed = seat.exit_message("cat").partition("again: ")[2].replace(" serve ", " ")
    assert subprocess.check_output(["bash", "-c", printed]) == Path(f"{name}.jsonl").read_bytes()
    catalog.restart_host(seat)
    until(lambda: not seat.connection_problem())
    seat.send("then", seat.view().number)
    assert seat.view().fight_number == 2
    seat.leave()
    assert affray("serve", "--stop", f"{name}.jsonl").status == 0
