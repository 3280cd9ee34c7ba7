"""Ways into the product that the tests share: the Python API and the command."""

import contextlib
import io
import json
import signal
import sys
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import pytest

from affray import Refused, Table, read_encounter
from affray.cli import main
from affray.seats.local import LocalSeat

ROOT = Path(__file__).parents[2]
WINDOWS = sys.platform == "win32"
posix_only = pytest.mark.skipif(WINDOWS, reason="it needs something that only POSIX has")
AFFRAY = [sys.executable, "-m", "affray"]

LISTED = '[house_rules]\ninitiative = "listed"\n'
KIRA = """
[[combatant]]
name = "Kira"
hero = true
grit = "d4"
lure = "d8"
weapon = "katana"
armor = "splint"
"""
BRUTE = """
[[combatant]]
name = "Brute"
wits = "d8"
deft = "d8"
weapon = "hammer"
armor = "padded"
"""
BANDITS = """
[[combatant]]
name = "Bandit"
count = 2
minion = true
grit = "d8"
weapon = "knife"
"""
SKIRMISH = LISTED + KIRA + BRUTE + BANDITS


def write(text, name="fight.toml"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def changed(block, lines):
    """A combatant's table, with keys added or replaced."""
    keys = [line.split("=")[0] for line in lines.splitlines()]
    return "\n".join(line for line in block.splitlines() if line.split("=")[0] not in keys) + f"\n{lines}\n"


def warnings(encounter):
    heard = []
    read_encounter(write(encounter), warn=heard.append)
    return heard


class Fight:
    """A table with typed dice. A script's lines are separated by semicolons."""

    def __init__(self, script="", encounter=SKIRMISH, **options):
        self.table = Table.start(read_encounter(write(encounter)), **{"dice": "typed", "seed": 1, **options})
        self.seat = LocalSeat(self.table)
        self.do(script)

    def do(self, script):
        for line in script.split(";"):
            self.table.do(line)
        return self

    def refuses(self, line, saying=""):
        before = self.state
        with pytest.raises(Refused) as refusal:
            self.table.do(line)
        assert saying in str(refusal.value)
        assert self.state == before
        return self

    def __getitem__(self, name):
        return next(one for one in self.state["combatants"] if one["name"] == name)

    @property
    def state(self):
        return self.table.state()

    @property
    def question(self):
        return self.state["question"]

    @property
    def log(self):
        return [line.text for entry in self.seat.log(0, self.seat.view().log_length) for line in entry.lines]


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


def affray(*arguments, stdin=""):
    """The command, run in this process."""
    out, err = io.StringIO(), io.StringIO()
    typed = io.TextIOWrapper(io.BytesIO(stdin if isinstance(stdin, bytes) else stdin.encode()))
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err), mock.patch("sys.stdin", typed):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
    return Result(status, out.getvalue(), err.getvalue())


def part(whole, like):
    """As much of `whole` as `like` mentions, for comparing with it."""
    if isinstance(like, dict) and isinstance(whole, dict):
        return {key: part(whole.get(key), value) for key, value in like.items()}
    if isinstance(like, list) and isinstance(whole, list) and len(like) == len(whole):
        return [part(*pair) for pair in zip(whole, like, strict=True)]
    return whole


KILL = signal.SIGTERM if WINDOWS else signal.SIGKILL
"""On Windows, that signal ends a process with no warning."""


def is_running(pid):
    if WINDOWS:
        import _winapi

        try:
            process = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, pid)
        except OSError:
            return False
        has_ended = _winapi.WaitForSingleObject(process, 0) == _winapi.WAIT_OBJECT_0
        _winapi.CloseHandle(process)
        return not has_ended
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False
