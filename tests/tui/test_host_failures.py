"""What the screens at a shared table do when the host is killed or stops, or its save is overwritten."""

import os
import signal
from pathlib import Path

import pytest

from affray import Table
from tests.support.fights import (
    KILL,
    SKIRMISH,
    affray,
    is_running,
    posix_only,
)
from tests.support.hosts import ConnectedSeat, serve, until
from tests.support.terminal import Terminal


@pytest.mark.usefixtures("tables")
def test_the_gms_screen_starts_a_killed_host_again_and_the_players_come_back():
    pid = serve(SKIRMISH)
    with ConnectedSeat() as setup:
        setup.do("seat guest sam kira")
    with Terminal("join") as gm, ConnectedSeat("sam") as sam:
        gm.wait_for("Kira's turn")
        os.kill(pid, KILL)
        gm.wait_for("Enter starts it again")
        assert sam.seat.stopped_host_save() is None
        until(lambda: not is_running(pid))
        gm.send("\r")
        until(lambda: gm.read(0.02) is not None and "no host" not in gm.text and not sam.seat.connection_problem())
        gm.send("n")
        gm.wait_for("Brute's turn")
        assert sam.view.turn == "Brute"


@pytest.mark.usefixtures("tables")
def test_quitting_after_the_host_was_killed_says_how_to_host_again():
    pid = serve(SKIRMISH)
    with Terminal("join", size=(200, 24)) as gm:
        gm.wait_for("Kira's turn")
        os.kill(pid, KILL)
        gm.wait_for("The host has stopped")
        gm.send("q")
        gm.wait_for_exit()
        assert gm.received.decode().splitlines()[-1].endswith(f"affray serve {Path('a.jsonl').resolve()}")
    assert "if you are the GM" in affray("join").err


@pytest.mark.usefixtures("tables")
def test_a_stopped_host_freezes_no_screen_and_plays_the_waiting_command_once():
    pid = serve(SKIRMISH)
    with Terminal("join") as patient, Terminal("join") as hasty:
        for terminal in (patient, hasty):
            terminal.wait_for("Kira's turn")
        os.kill(pid, signal.SIGSTOP)
        try:
            patient.send("n")
            patient.wait_for("Waiting for the host")
            patient.send("nR:")
            patient.wait_for(" : ")
            hasty.send("R\x11")
            assert hasty.wait_for_exit() == 0
            assert b"not answering" in hasty.received
        finally:
            os.kill(pid, signal.SIGCONT)
        patient.wait_for("Brute's turn")
        until(lambda: patient.read(0.02) is not None and "Waiting for the host" not in patient.text)
    assert Table.read("a.jsonl").state()["actions"] == 1


@pytest.mark.usefixtures("tables")
@posix_only
def test_the_gm_is_told_when_a_players_command_finds_the_save_changed():
    serve(SKIRMISH)
    with ConnectedSeat() as gm, gm.do("seat guest sam kira") and ConnectedSeat("sam") as sam:
        Path("a.jsonl").write_text("something else")
        assert sam.seat.send("next", sam.view.number).text == ""
        until(lambda: gm.view and "a-recovered.jsonl" in gm.seat.notice())
        assert (sam.view.notice, Table.read("a-recovered.jsonl").state()["turn"]) == ("", "Brute")
