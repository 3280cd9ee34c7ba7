"""Plays a forecast's fights in a pool of worker processes, one for each core.

The fights are divided into batches. A task plays its batch for a moment and returns the rest, which is submitted
again. That is how results come in while the forecast is still running.
"""

import os
import time
from collections import Counter
from concurrent.futures import FIRST_COMPLETED, Future, wait

from msgspec import Struct
from msgspec.structs import replace

from affray.base import limits, posix
from affray.forecast.pool import WorkerPool, failure_of
from affray.forecast.simulation import Scenario, Simulator, Tally

_TASK_SECONDS = 0.1
_FIGHTS_FOR_A_CARELESS_ONE = 3
_BATCHES_PER_WORKER = 4
"""With this many tasks queued, a worker stays busy between one call of `collect` and the next."""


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
        self._pool = WorkerPool(jobs, _prepare, scenario, seed)
        self._tasks = [self._submit(range(first, fights, batches)) for first in range(batches)]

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
            raise failure_of(error) from None
        if not self._tasks:
            self.stop()

    def stop(self) -> None:
        self._pool.stop()
        self._tasks.clear()

    def _submit(self, fight_numbers: range) -> Future[_Progress]:
        return self._pool.submit(_play_for_a_moment, fight_numbers)


# The rest of this file runs in the workers.


_simulator: Simulator
_careless: Simulator | None


def _prepare(scenario: Scenario, seed: int) -> None:
    global _simulator, _careless
    _simulator = Simulator(scenario, seed)
    _careless = Simulator(replace(scenario, careless=True), seed) if scenario.heroes and not scenario.later else None


def _play_for_a_moment(fight_numbers: range) -> _Progress:
    """Play at least one of these fights, and more of them while there is time."""
    deadline = time.monotonic() + _TASK_SECONDS
    while True:
        tally = _simulator.play(fight_numbers[0])
        if _careless and fight_numbers[0] % _FIGHTS_FOR_A_CARELESS_ONE == _FIGHTS_FOR_A_CARELESS_ONE - 1:
            other = _careless.play(fight_numbers[0])
            tally.careless = Counter({"": other.draws, **other.wins})
        fight_numbers = fight_numbers[1:]
        if not fight_numbers or time.monotonic() >= deadline:
            return _Progress(os.getpid(), tally, fight_numbers)
