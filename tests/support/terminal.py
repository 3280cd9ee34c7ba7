"""Runs the real command in a real pseudo-terminal, with an emulator that reads its screen."""

import os
import select
import signal
import struct
import subprocess
import time

import pyte
import pytest

from tests.support.fights import AFFRAY, SKIRMISH, WINDOWS, write

if not WINDOWS:
    import fcntl
    import pty
    import termios

PATIENCE = 30


class Terminal:
    def __init__(self, *arguments, command=AFFRAY, env=None, size=(80, 24), ignore_hang_up=False):
        if WINDOWS:
            pytest.skip("it needs a pseudo-terminal")
        self._master, slave = pty.openpty()
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self.received = b""
        self._set_size(*size)

        def take_the_terminal():
            fcntl.ioctl(0, termios.TIOCSCTTY, 0)
            signal.signal(signal.SIGHUP, signal.SIG_IGN if ignore_hang_up else signal.SIG_DFL)

        self.process = subprocess.Popen(
            [*command, *map(str, arguments)],
            stdin=slave,
            stdout=slave,
            stderr=slave,
            env={**os.environ, "TERM": "xterm-256color", "COLORTERM": "truecolor", **(env or {})},
            start_new_session=True,
            preexec_fn=take_the_terminal,
        )
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.hang_up()

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def send(self, keys):
        os.write(self._master, keys if isinstance(keys, bytes) else keys.encode())

    def read_raw(self, seconds):
        """Return the first bytes that arrive. They bypass the emulator, which is too slow for measuring times."""
        return os.read(self._master, 65536) if select.select([self._master], [], [], seconds)[0] else b""

    def read(self, seconds):
        """Read until the terminal has been quiet for that many seconds, and return what arrived."""
        start = len(self.received)
        while select.select([self._master], [], [], seconds)[0]:
            try:
                data = os.read(self._master, 65536)
            except OSError:
                break
            if not data:
                break
            self.received += data
            # pyte would print the kitty keyboard protocol's sequences.
            self._stream.feed(data.replace(b"\x1b[>25u", b"").replace(b"\x1b[<u", b""))
        return self.received[start:]

    def wait_for(self, words):
        deadline = time.monotonic() + PATIENCE
        while words not in self.text:
            assert time.monotonic() < deadline, f"never saw {words!r} in:\n{self.text}"
            self.read(0.02)

    def wait_for_cursor(self, after):
        """Wait until the terminal's cursor is visible just after these words, or is hidden if they are None."""
        deadline, cursor = time.monotonic() + PATIENCE, self.screen.cursor
        while True:
            before = None if cursor.hidden else self.screen.display[cursor.y][: cursor.x]
            if before == after or (before and after and before.endswith(after)):
                return
            assert time.monotonic() < deadline, f"the cursor is after {before!r} and not {after!r} in:\n{self.text}"
            self.read(0.02)

    def wait_for_exit(self):
        deadline = time.monotonic() + PATIENCE
        while self.process.poll() is None:
            assert time.monotonic() < deadline, "the process never ended"
            self.read(0.02) if self._master is not None else time.sleep(0.02)
        if self._master is not None:
            self.read(0.02)
        return self.process.returncode

    def style_at(self, words):
        y = next(y for y, line in enumerate(self.screen.display) if words in line)
        return self.screen.buffer[y][self.screen.display[y].index(words)]

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self._set_size(columns, rows)

    def hang_up(self):
        if self._master is not None:
            os.close(self._master)
            self._master = None

    def _set_size(self, columns, rows):
        fcntl.ioctl(self._master, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))


def start_skirmish(encounter=SKIRMISH, **options):
    """Run the encounter with the save `a.jsonl`, and wait until the fight is on the screen."""
    terminal = Terminal("run", write(encounter), "--save", "a.jsonl", "--seed", 1, **options)
    terminal.wait_for("? help")
    return terminal
