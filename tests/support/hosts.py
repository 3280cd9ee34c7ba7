"""Ways into a shared table that the tests share."""

import contextlib
import json
import re
import subprocess
import time
from pathlib import Path

import pytest

from affray.base import system
from affray.network import messages
from affray.network.discovery import Caller, find_tables
from affray.network.sockets import known_sockets
from affray.seats.remote import RemoteSeat
from tests.support.fights import SKIRMISH, WINDOWS, affray, write


def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty home folder, so that no test which imports this reads or changes the real one."""
    folder = tmp_path / "home"
    folder.mkdir(mode=0o700, exist_ok=True)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    return folder


def new_key(name, kind="ed25519"):
    """Make a key pair, and return the name of its public file."""
    if WINDOWS:
        pytest.skip("guests join over SSH only on POSIX")
    subprocess.run(["ssh-keygen", "-q", "-t", kind, "-N", "", "-f", name], check=True)
    return f"{name}.pub"


def keys_file():
    return Path.home() / ".ssh/authorized_keys"


def serve(encounter=SKIRMISH, save="a.jsonl", dice="typed", seed=1, web=None):
    """A real host. Returns its process's id."""
    file = save if encounter is None else write(encounter)
    flags = () if encounter is None else ("--save", save, "--dice", dice, "--seed", seed)
    result = affray("serve", file, *flags, *(() if web is None else ("--web", web)))
    assert result.status == 0, result.err
    return int(re.search(r"process (\d+)", result.out)[1])


class ConnectedSeat:
    """A seat over the socket. A script's lines are separated by semicolons."""

    def __init__(self, guest=None, as_=None, name="a"):
        caller = Caller(guest, as_)
        self.seat = RemoteSeat(next(one for one in find_tables(caller)[0] if one.name == name), caller)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.seat.leave()

    @property
    def view(self):
        # A call is answered after any update that was due.
        self.seat.complete("")
        self.seat.complete("")
        return self.seat.view()

    def do(self, script):
        for line in script.split(";"):
            self.seat.send(line, self.view.number)
        return self


class Wire:
    """A bare connection, which keeps every byte that it is sent."""

    def __init__(self, hello=None, **fields):
        self.socket, _ = system.connect_locally(next(path for path in known_sockets() if path.exists()), 30)
        self._lines = self.socket.makefile("rb")
        self.received = bytearray()
        self.number = None
        self.send(hello or {"affray": messages.PROTOCOL, "version": "test", **fields})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._lines.close()
        self.socket.close()

    def send(self, message):
        with contextlib.suppress(BrokenPipeError, ConnectionError):
            self.socket.sendall(message if isinstance(message, bytes) else json.dumps(message).encode() + b"\n")

    def hear(self, *kinds):
        while True:
            line = self._lines.readline()
            assert line, "the host hung up"
            self.received += line
            message = json.loads(line)
            if message["is"] == "update":
                self.number = message["view"]["number"]
            if message["is"] in kinds:
                return message

    def call(self, name, *arguments):
        self.send({"id": 1, "name": name, "arguments": arguments})
        return self.hear("reply", "refusal", "goodbye")
