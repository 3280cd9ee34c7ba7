"""A forecast on all cores. Run as a module, this is one worker.

The workers are plain subprocesses: `multiprocessing`'s own cannot start under Textual, which replaces standard error.
"""

import contextlib
import os
import subprocess
import sys
import threading
import time
from multiprocessing.connection import Connection, Pipe, wait
from typing import cast

from affray.base import limits, posix
from affray.base.errors import AffrayError
from affray.forecast.simulation import Scenario, Tally, simulate

_REPORT_SECONDS = 0.1


class Forecast:
    """Starts at once. The workers end with `stop`, or by themselves if this process dies."""

    def __init__(
        self, scenario: Scenario, fights: int = limits.USUAL_FIGHTS, seed: int = 0, jobs: int | None = None
    ) -> None:
        self.scenario = scenario
        self.start = scenario.sample
        self.fights = fights
        self._tallies: dict[Connection, Tally] = {}
        self._running: dict[Connection, subprocess.Popen[bytes]] = {}
        jobs = min(jobs or posix.cores(), fights)
        for _ in range(jobs):
            ours, theirs = Pipe()
            with theirs:
                # -P keeps the current folder off the path that modules are loaded from.
                command = [sys.executable, "-P", "-m", __name__]
                self._running[ours] = posix.start_in_own_session(command, stdin=theirs.fileno())
        for first, connection in enumerate(self._running):
            connection.send((scenario, seed, range(first, fights, jobs)))

    @property
    def running(self) -> bool:
        return bool(self._running)

    @property
    def tally(self) -> Tally:
        whole = Tally()
        for part in self._tallies.values():
            whole.add(part)
        return whole

    def listen(self, seconds: float = 0) -> None:
        """Take in what the workers have reported, waiting that long at most for the first of it."""
        while self._running and (ready := wait(list(self._running), seconds)):
            seconds = 0
            for connection in cast(list[Connection], ready):
                try:
                    report = connection.recv()
                except (EOFError, OSError):
                    report = "a worker stopped on a fault, or was killed"
                if isinstance(report, Tally):
                    self._tallies[connection] = report
                elif report is None:
                    self._dismiss(connection)
                else:
                    self.stop()
                    raise AffrayError(f"The fight cannot be played out: {report}")

    def stop(self) -> None:
        for connection in list(self._running):
            self._dismiss(connection)

    def _dismiss(self, connection: Connection) -> None:
        worker = self._running.pop(connection)
        worker.kill()
        worker.wait()
        connection.close()


def _work(parent: Connection) -> None:
    posix.give_way()
    scenario, seed, numbers = parent.recv()
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()
    tally, due = Tally(), 0.0
    try:
        for tally in simulate(scenario, seed, numbers):
            if time.monotonic() >= due:
                parent.send(tally)
                due = time.monotonic() + _REPORT_SECONDS
    except AffrayError as error:
        parent.send(getattr(error, "reason", str(error)))
    parent.send(tally)
    parent.send(None)


def _exit_with(parent: Connection) -> None:
    """End this worker as soon as its parent ends, even in the middle of a fight that takes minutes.

    The parent sends nothing after the task, so the connection becomes readable only when the parent has gone.
    """
    parent.poll(None)
    os._exit(1)


if __name__ == "__main__":
    with contextlib.suppress(EOFError, OSError):
        _work(Connection(os.dup(0)))
