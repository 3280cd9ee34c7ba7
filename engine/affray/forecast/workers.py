"""Plays a forecast's fights in a pool of worker processes, one for each core, or with one job in this process.

The fights are divided into batches. A task plays its batch for a moment and returns the rest, which is submitted
again. That is how results come in while the forecast is still running.
"""

import contextlib
import ctypes
import io
import multiprocessing
import os
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait

from msgspec import Struct
from msgspec.structs import replace

from affray.base import limits, posix
from affray.base.errors import AffrayError
from affray.forecast.pool import WorkerPool, failure_of
from affray.forecast.simulation import Scenario, Simulator
from affray.forecast.tally import Tally

_TASK_SECONDS = 0.1
_FIGHTS_FOR_A_CARELESS_ONE = 3
_BATCHES_PER_WORKER = 4
"""With this many tasks queued, a worker stays busy between one call of `collect` and the next."""


class _Progress(Struct, frozen=True):
    worker_id: int
    tally: Tally
    """The results of every fight of the forecast that this worker has played, in any task."""
    unplayed: range


class _Share:
    """The fights of one forecast that one process plays."""

    def __init__(self, scenario: Scenario, seed: int) -> None:
        self._careful, self._careless = Simulator(scenario, seed), Simulator(replace(scenario, careless=True), seed)
        self._has_two_figures = scenario.heroes and not scenario.later

    def play(self, fight_numbers: range, seconds: float, is_wanted: Callable[[], bool] = lambda: True) -> _Progress:
        """Play at least one of these fights, and more of them while there is time, unless the forecast is dropped."""
        deadline = time.monotonic() + seconds
        while fight_numbers and is_wanted():
            number, fight_numbers = fight_numbers[0], fight_numbers[1:]
            tally = self._careful.play(number)
            if self._has_two_figures and (number + 1) % _FIGHTS_FOR_A_CARELESS_ONE == 0:
                other = self._careless.play(number)
                tally.careless = Counter({"": other.draws, **other.wins})
            if time.monotonic() >= deadline:
                break
        # Ctrl-C can leave the running tally with half of a fight in it.
        copy = Tally()
        copy.add(self._careful.tally)
        return _Progress(os.getpid(), copy, fight_numbers)


class Workers:
    """They play one forecast at a time, and can go on to another, since they are slow to start."""

    def __init__(self, jobs: int) -> None:
        self.jobs = jobs
        self._wanted = multiprocessing.get_context("spawn").RawValue(ctypes.c_long)
        self._pool: WorkerPool | None = None
        self._starting, self._is_stopped = threading.Lock(), False

    @property
    def have_started(self) -> bool:
        return self._pool is not None

    def start(self) -> None:
        """This takes a moment, so a screen calls it from another thread."""
        with self._starting:
            if not (self._pool or self._is_stopped):
                self._pool = WorkerPool(self.jobs, _prepare, self._wanted)

    def drop_tasks(self) -> None:
        """Have each task so far end after the fight that it is playing."""
        self._wanted.value += 1

    def submit(self, scenario: Scenario, seed: int, fight_numbers: range) -> Future[_Progress]:
        self.start()
        assert self._pool
        try:
            return self._pool.submit(_play_for_a_moment, self._wanted.value, scenario, seed, fight_numbers)
        except BrokenExecutor as error:
            raise failure_of(error) from None

    def stop(self) -> None:
        with self._starting:
            self._is_stopped = True
            if self._pool:
                self._pool.stop()


class Forecast:
    """A forecast, which starts at the first call of `collect`.

    Unless it is lent `workers`, it has its own. They end when it finishes or is stopped, or when this process dies.
    With `jobs` set to 1 it has none, and `collect` plays the fights.
    """

    def __init__(
        self,
        scenario: Scenario,
        fights: int = limits.DEFAULT_FIGHTS,
        seed: int = 0,
        jobs: int | None = None,
        workers: Workers | None = None,
    ) -> None:
        self.scenario, self._seed = scenario, seed
        self.start = scenario.sample
        self.fights = fights
        self._tally_by_worker: dict[int, Tally] = {}
        self._workers = workers or Workers(min(jobs or posix.cores(), fights))
        self._release = self._workers.drop_tasks if workers else self._workers.stop
        self._own_share = _Share(scenario, seed) if jobs == 1 else None
        batches = min(1 if self._own_share else self._workers.jobs * _BATCHES_PER_WORKER, fights)
        self._batches = [range(first, fights, batches) for first in range(batches)]
        self._tasks: list[Future[_Progress]] = []

    @property
    def running(self) -> bool:
        return bool(self._batches or self._tasks)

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
        if self._own_share:
            self._play_here(self._own_share, seconds)
        else:
            # Ctrl-C in the middle of this could leave one of the pool's locks held, and the pool would never stop.
            with posix.interrupts_blocked():
                self._take_from_workers(seconds)

    def _play_here(self, share: _Share, seconds: float) -> None:
        if not self._batches:
            return
        try:
            # Anything that a rule set prints would land in the middle of the report.
            with contextlib.redirect_stdout(io.StringIO()):
                progress = share.play(self._batches.pop(), seconds)
        except AffrayError as error:
            raise failure_of(error) from None
        self._tally_by_worker[progress.worker_id] = progress.tally
        self._batches = [progress.unplayed] if progress.unplayed else []

    def _take_from_workers(self, seconds: float) -> None:
        while self._batches:
            self._tasks.append(self._submit(self._batches.pop(0)))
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
            raise failure_of(error) from None
        if not self._tasks:
            self.stop()

    def stop(self) -> None:
        self._release()
        self._batches, self._tasks = [], []

    def _submit(self, fight_numbers: range) -> Future[_Progress]:
        return self._workers.submit(self.scenario, self._seed, fight_numbers)


# The rest of this file runs in the workers.


_wanted: ctypes.c_long
"""The number of the forecast that the parent is waiting for."""
_shares: dict[int, _Share] = {}


def _prepare(wanted: ctypes.c_long) -> None:
    global _wanted
    _wanted = wanted


def _play_for_a_moment(forecast: int, scenario: Scenario, seed: int, fight_numbers: range) -> _Progress:
    # A screen is waiting for a first figure, so a worker reports its first fight at once.
    seconds = _TASK_SECONDS if forecast in _shares else 0
    if forecast not in _shares:
        _shares.clear()
        _shares[forecast] = _Share(scenario, seed)
    return _shares[forecast].play(fight_numbers, seconds, lambda: forecast == _wanted.value)
