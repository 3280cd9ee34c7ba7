"""Plays a forecast's fights in a pool of worker processes, one for each core, or with one job in this process.

A forecast is several runs, one after another: the main figure, and then whatever is compared with it. A run's fights
are divided into batches. A task plays its batch for a moment and returns the rest, which is submitted
again. That is how results come in while the forecast is still running.

A fight's dice depend only on the seed and its number, and each step is finished before the next is chosen. So where a
forecast stops does not depend on the workers, and any other run can be compared with the first, fight by fight.
"""

import contextlib
import ctypes
import io
import multiprocessing
import os
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait

from msgspec import Struct
from msgspec.structs import replace

from affray.base import system
from affray.base.errors import AffrayError
from affray.forecast.certainty import fights_to_play
from affray.forecast.pool import WorkerPool, failure_of
from affray.forecast.simulation import Scenario, Simulator
from affray.forecast.suspects import suspects
from affray.forecast.tally import Tally

_TASK_SECONDS = 0.1
_FIGHTS_FOR_A_CARELESS_ONE, _CARELESS_FIGHTS = 3, 100
_FIGHTS_FOR_A_SUSPECT = 120
_MAIN, _CARELESS, _VERSUS = "", "\ncareless", "\nversus"
"""The names of runs. Any other run is named after what it leaves out, which has no line break."""
_BATCHES_PER_WORKER = 4
"""With this many tasks queued, a worker stays busy between one call of `collect` and the next."""


class _Progress(Struct, frozen=True):
    worker_id: int
    tally: Tally
    """The results of every fight of the run that this worker has played, in any task."""
    unplayed: range


def _play(
    simulator: Simulator, fight_numbers: range, seconds: float, is_wanted: Callable[[], bool] = lambda: True
) -> _Progress:
    """Play at least one of these fights, and more of them while there is time, unless the forecast is dropped."""
    deadline = time.monotonic() + seconds
    while fight_numbers and is_wanted():
        simulator.play(fight_numbers[0])
        fight_numbers = fight_numbers[1:]
        if time.monotonic() >= deadline:
            break
    # Ctrl-C can leave the running tally with half of a fight in it.
    copy = Tally()
    copy.add(simulator.tally)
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

    def submit(self, run: str, scenario: Scenario, seed: int, fight_numbers: range) -> Future[_Progress]:
        self.start()
        assert self._pool
        try:
            return self._pool.submit(_play_for_a_moment, self._wanted.value, run, scenario, seed, fight_numbers)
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
    With `jobs` set to 1 it has none, and `collect` plays the fights. Without `fights`, it stops once it is sure.
    `versus` is a GM's command to compare with. If it `explains`, it goes on to look for what matters most.
    """

    def __init__(
        self,
        scenario: Scenario,
        fights: int | None = None,
        seed: int = 0,
        jobs: int | None = None,
        workers: Workers | None = None,
        versus: str = "",
        explains: bool = False,
    ) -> None:
        self.scenario, self._seed, self.versus = scenario, seed, versus
        self.start = scenario.sample
        self.fights = fights or fights_to_play((), 0)
        """How many fights the main figure is expected to take."""
        self.careless = Tally()
        self.suspects: list[str] = []
        """This and `careless` are filled in once all their fights have been played."""
        self._tallies = defaultdict[str, dict[int, Tally]](dict)
        self._workers = workers or Workers(min(jobs or system.cores(), self.fights))
        self._release = self._workers.drop_tasks if workers else self._workers.stop
        self._own_simulators: dict[str, Simulator] | None = {} if jobs == 1 else None
        self._steps = self._plan(fights is None, explains)
        self._tasks: list[Future[_Progress]] = []
        self._take_next_step()

    def _plan(self, stops_when_sure: bool, explains: bool) -> Iterator[tuple[str, Scenario, range]]:
        """Each step is finished before the next is chosen, so the result does not depend on the number of workers."""
        scenario, played = self.scenario, 0
        while played < self.fights:
            yield _MAIN, scenario, range(played, self.fights)
            played = self.fights
            if stops_when_sure:
                self.fights = fights_to_play(self.tally.wins.values(), played)
        if self.versus:
            yield _VERSUS, replace(scenario, what_if=self.versus), range(played)
        if scenario.heroes and not scenario.later and (careless := played // _FIGHTS_FOR_A_CARELESS_ONE):
            yield _CARELESS, replace(scenario, careless=True), range(_CARELESS_FIGHTS if stops_when_sure else careless)
            self.careless = self.tally_of(_CARELESS)
        tried = suspects(scenario) if explains else {}
        for name, without in tried.items():
            yield name, without, range(min(played, _FIGHTS_FOR_A_SUSPECT))
        self.suspects = list(tried)

    def _take_next_step(self) -> None:
        self._run, self._run_scenario, numbers = next(self._steps, (_MAIN, self.scenario, range(0)))
        batches = self._workers.jobs * _BATCHES_PER_WORKER if self._own_simulators is None else 1
        self._batches = [numbers[first::batches] for first in range(min(batches, len(numbers)))]
        if not numbers:
            self.stop()

    @property
    def running(self) -> bool:
        return bool(self._batches or self._tasks)

    def tally_of(self, run: str) -> Tally:
        whole = Tally()
        for part in self._tallies[run].values():
            whole.add(part)
        return whole

    @property
    def tally(self) -> Tally:
        return self.tally_of(_MAIN)

    @property
    def compared(self) -> Tally | None:
        """The fights after the `versus` command, once they have all been played."""
        tally = self.tally_of(_VERSUS)
        return tally if tally.fights == self.fights else None

    def collect(self, seconds: float = 0) -> None:
        """Take in the finished tasks' results, waiting at most `seconds` for one.

        The forecast keeps going only while this is called regularly.
        """
        if not self.running:
            return
        if self._own_simulators is not None:
            self._play_here(self._own_simulators, seconds)
        else:
            # Ctrl-C in the middle of this could leave one of the pool's locks held, and the pool would never stop.
            with system.interrupts_blocked():
                self._take_from_workers(seconds)

    def _play_here(self, simulators: dict[str, Simulator], seconds: float) -> None:
        simulator = simulators.setdefault(self._run, Simulator(self._run_scenario, self._seed))
        try:
            # Anything that a rule set prints would land in the middle of the report.
            with contextlib.redirect_stdout(io.StringIO()):
                progress = _play(simulator, self._batches.pop(), seconds)
        except AffrayError as error:
            raise failure_of(error) from None
        self._tallies[self._run][progress.worker_id] = progress.tally
        self._batches = [progress.unplayed]
        if not progress.unplayed:
            self._take_next_step()

    def _take_from_workers(self, seconds: float) -> None:
        while self._batches:
            self._tasks.append(self._submit(self._batches.pop(0)))
        finished = wait(self._tasks, seconds, FIRST_COMPLETED).done
        try:
            # Tasks are taken in the order of submission, so that a worker's latest tally is the one that is kept.
            for task in [task for task in self._tasks if task in finished]:
                self._tasks.remove(task)
                progress = task.result()
                self._tallies[self._run][progress.worker_id] = progress.tally
                if progress.unplayed:
                    self._tasks.append(self._submit(progress.unplayed))
        except Exception as error:
            self.stop()
            raise failure_of(error) from None
        if not self._tasks:
            self._take_next_step()

    def stop(self) -> None:
        self._release()
        self._batches, self._tasks = [], []

    def _submit(self, fight_numbers: range) -> Future[_Progress]:
        return self._workers.submit(self._run, self._run_scenario, self._seed, fight_numbers)


# The rest of this file runs in the workers.


_wanted: ctypes.c_long
"""The number of the forecast that the parent is waiting for."""
_simulators: dict[tuple[int, str], Simulator] = {}


def _prepare(wanted: ctypes.c_long) -> None:
    global _wanted
    _wanted = wanted


def _play_for_a_moment(forecast: int, run: str, scenario: Scenario, seed: int, fight_numbers: range) -> _Progress:
    # A screen is waiting for a first figure, so a worker reports its first fight at once.
    seconds = _TASK_SECONDS if (forecast, run) in _simulators else 0
    if (forecast, run) not in _simulators:
        _simulators.clear()
        _simulators[forecast, run] = Simulator(scenario, seed)
    return _play(_simulators[forecast, run], fight_numbers, seconds, lambda: forecast == _wanted.value)
