"""Plays a forecast's fights in a pool of worker processes, one for each core.

The fights are divided into batches. A task plays its batch for a moment and returns the rest, which is submitted
again. That is how results come in while the forecast is still running.
"""

import contextlib
import multiprocessing
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait

from msgspec import Struct

from affray.base import limits, posix
from affray.base.errors import AffrayError, reason_of
from affray.forecast.simulation import Scenario, Tally, simulate

_TASK_SECONDS = 0.1
_BATCHES_PER_WORKER = 4
"""With this many tasks queued, a worker stays busy between one call of `collect` and the next."""
_WORKER_ENVIRONMENT = {
    # Without this, a new worker would import modules from the current folder.
    "PYTHONSAFEPATH": "1",
    # Without this, the pool's helper process would warn of leaked semaphores when Affray is killed.
    "PYTHONWARNINGS": "ignore",
}


class _Progress(Struct, frozen=True):
    worker_id: int
    tally: Tally
    """The results of every fight that this worker has played, in any task."""
    unplayed: range


class Forecast:
    """A forecast, which starts at once. Its workers end when it finishes or is stopped, or when this process dies."""

    def __init__(
        self, scenario: Scenario, fights: int = limits.DEFAULT_FIGHTS, seed: int = 0, jobs: int | None = None
    ) -> None:
        self.scenario = scenario
        self.start = scenario.sample
        self.fights = fights
        self._tally_by_worker: dict[int, Tally] = {}
        jobs = min(jobs or posix.cores(), fights)
        batches = min(jobs * _BATCHES_PER_WORKER, fights)
        other_children = set(multiprocessing.active_children())
        # Textual replaces standard error with an object that the pool cannot pass on to a process.
        with contextlib.redirect_stderr(sys.__stderr__), _worker_environment():
            self._pool = ProcessPoolExecutor(
                jobs, multiprocessing.get_context("spawn"), initializer=_start_worker, initargs=(scenario, seed)
            )
            # Submitting the first tasks starts the workers. Ctrl-C is for this process to handle, and not for them.
            with posix.interrupts_blocked():
                self._tasks = [self._submit(range(first, fights, batches)) for first in range(batches)]
        self._workers = set(multiprocessing.active_children()) - other_children

    @property
    def running(self) -> bool:
        return bool(self._tasks)

    @property
    def tally(self) -> Tally:
        whole = Tally()
        for part in self._tally_by_worker.values():
            whole.add(part)
        return whole

    def collect(self, seconds: float = 0) -> None:
        """Take in the finished tasks' results, waiting at most `seconds` for one.

        The forecast keeps going only while this is called regularly.
        """
        finished = wait(self._tasks, seconds, FIRST_COMPLETED).done
        try:
            # Tasks are taken in the order of submission, so that a worker's latest tally is the one that is kept.
            for task in [task for task in self._tasks if task in finished]:
                self._tasks.remove(task)
                progress = task.result()
                self._tally_by_worker[progress.worker_id] = progress.tally
                if progress.unplayed:
                    self._tasks.append(self._submit(progress.unplayed))
        except Exception as error:
            self.stop()
            reason = str(error) if isinstance(error, AffrayError) else "a worker hit a bug, or was killed"
            raise AffrayError(f"The fight cannot be played out: {reason}") from None
        if not self._tasks:
            self.stop()

    def stop(self) -> None:
        # `shutdown` alone would wait for the fights in progress, and a very large fight can take minutes.
        for worker in self._workers:
            worker.kill()
        self._pool.shutdown()
        self._tasks.clear()
        self._workers.clear()

    def _submit(self, fight_numbers: range) -> Future[_Progress]:
        return self._pool.submit(_play_for_a_moment, fight_numbers)


@contextlib.contextmanager
def _worker_environment() -> Iterator[None]:
    """Set the environment variables for the processes that are started within the block."""
    before = {name: os.environ[name] for name in _WORKER_ENVIRONMENT if name in os.environ}
    os.environ.update(_WORKER_ENVIRONMENT)
    try:
        yield
    finally:
        for name in _WORKER_ENVIRONMENT:
            del os.environ[name]
        os.environ.update(before)


# The rest of this file runs in the workers.


class _Simulator:
    """A worker's simulation. It lasts from task to task, because it gets faster as its caches fill."""

    def __init__(self, scenario: Scenario, seed: int) -> None:
        self._next_numbers = deque[int]()
        self._tallies = simulate(scenario, seed, iter(self._next_numbers.popleft, None))

    def play(self, fight_number: int) -> Tally:
        """Play one fight, and return the tally of all the fights so far."""
        self._next_numbers.append(fight_number)
        return next(self._tallies)


_simulator: _Simulator


def _start_worker(scenario: Scenario, seed: int) -> None:
    global _simulator
    posix.lower_priority()
    # Anything that a rule set prints would land in the middle of the parent's screen.
    null = os.open(os.devnull, os.O_WRONLY)
    os.dup2(null, 1)
    os.dup2(null, 2)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    _simulator = _Simulator(scenario, seed)


def _exit_with_parent() -> None:
    """End this worker as soon as its parent ends, even in the middle of a fight."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _play_for_a_moment(fight_numbers: range) -> _Progress:
    """Play at least one of these fights, and more of them while there is time."""
    deadline = time.monotonic() + _TASK_SECONDS
    try:
        while True:
            tally = _simulator.play(fight_numbers[0])
            fight_numbers = fight_numbers[1:]
            if not fight_numbers or time.monotonic() >= deadline:
                return _Progress(os.getpid(), tally, fight_numbers)
    except AffrayError as error:
        # A forecast has no `force`, so the advice to use it is left out.
        raise AffrayError(reason_of(error)) from None
