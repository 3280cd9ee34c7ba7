"""Starting, quitting, crashing and losing the terminal, with the real command."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.fights import (
    AFFRAY,
    SKIRMISH,
)
from tests.support.terminal import Terminal, start_skirmish


@pytest.mark.parametrize("loss", ["kill -9", "hang-up", "hang-up with SIGHUP ignored", "kill"])
def test_a_terminal_lost_in_mid_attack_comes_back_to_the_same_question(loss):
    with start_skirmish(ignore_hang_up="ignored" in loss) as terminal:
        terminal.send("a\r\r")
        terminal.wait_for("the blow lands")
        terminal.read(0.2)
        shown = terminal.text
        {"kill -9": terminal.process.kill, "kill": terminal.process.terminate}.get(loss, terminal.hang_up)()
        terminal.wait_for_exit()
    with Terminal() as terminal:
        terminal.wait_for("Resume or replay")
        terminal.send("oa.jsonl\r")
        terminal.wait_for("the blow lands")
        terminal.read(0.2)
        assert terminal.text == shown


def test_with_no_terminal_it_refuses_to_start():
    result = subprocess.run([*AFFRAY, "run", "old-bridge"], stdin=subprocess.DEVNULL, capture_output=True, timeout=30)
    assert result.returncode == 1
    assert b"needs a terminal" in result.stderr


def test_quitting_restores_the_terminal_and_says_how_to_carry_on():
    with Terminal("run", "old-bridge") as terminal:
        terminal.wait_for("? help")
        terminal.send("q")
        assert terminal.wait_for_exit() == 0
    (save,) = Path("kept").iterdir()
    assert f"affray run {save.resolve()}".encode() in terminal.received.rpartition(b"\x1b[?1049l")[2]


def test_a_crash_prints_no_secrets_and_leaves_the_details_in_a_private_file():
    program = """
import sys, affray.cli, affray.seats.local
def send(self, line, seen):
    notes = self.view().notes
    raise KeyError(notes)
affray.seats.local.LocalSeat.send = send
sys.exit(affray.cli.main())
"""
    with start_skirmish(f'notes = "The duke did it"\n{SKIRMISH}', command=[sys.executable, "-c", program]) as terminal:
        terminal.send("n")
        assert terminal.wait_for_exit() == 1
    (report,) = Path().glob("affray-crash-*")
    assert b"duke" not in terminal.received
    assert b"Traceback" not in terminal.received
    assert report.name.encode() in terminal.received
    assert b"Your fight is saved. To continue: affray run " in terminal.received
    assert "KeyError" in report.read_text()
    assert report.stat().st_mode & 0o777 == 0o600
