"""A pool of worker processes, which end when it is stopped or when this process dies."""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from typing import Any, TypeVar

from affray.base import system
from affray.base.collector import OBJECTS_BETWEEN_COLLECTIONS_IN_A_WORKER, collect_less
from affray.base.errors import AffrayError

T = TypeVar("T")

_WORKER_ENVIRONMENT = {
    # Without this, a new worker would import modules from the current folder.
    "PYTHONSAFEPATH": "1",
    # Without this, the pool's helper process would warn of leaked semaphores when Affray is killed.
    "PYTHONWARNINGS": "ignore",
}
_starting = threading.Lock()
"""Threads start pools one at a time, since a start changes the whole process's environment and list of children."""


class WorkerPool:
    def __init__(self, jobs: int, prepare: Callable[..., object] | None = None, *arguments: Any) -> None:
        """Each worker calls `prepare` with the arguments as it starts."""
        # Textual replaces standard error with an object that the pool cannot pass on to a process.
        with _starting, contextlib.redirect_stderr(sys.__stderr__), _worker_environment():
            other_children = set(multiprocessing.active_children())
            self._pool = ProcessPoolExecutor(
                min(jobs, system.MOST_WORKERS),
                multiprocessing.get_context("spawn"),
                initializer=_start_worker,
                initargs=(prepare, arguments),
            )
            # Submitting a task starts a worker. Ctrl-C is for this process to handle, and not for them.
            with system.interrupts_blocked():
                for _ in range(jobs):
                    self._pool.submit(os.getpid)
            self._workers = set(multiprocessing.active_children()) - other_children
        # Starting up is their busiest moment, so this cannot wait until they could do it themselves.
        for pid in filter(None, (worker.pid for worker in self._workers)):
            system.lower_priority(pid)

    def submit(self, task: Callable[..., T], *arguments: Any) -> Future[T]:
        return self._pool.submit(task, *arguments)

    def stop(self) -> None:
        # `shutdown` alone would wait for the fights in progress, and a very large fight can take minutes.
        for worker in self._workers:
            worker.kill()
        self._pool.shutdown()
        self._workers.clear()


def failure_of(error: Exception) -> AffrayError:
    """Explain an error that a task raised."""
    reason = str(error) if isinstance(error, AffrayError) else "a worker hit a bug, or was killed"
    return AffrayError(f"The fight cannot be played out: {reason}")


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


def _start_worker(prepare: Callable[..., object] | None, arguments: tuple[Any, ...]) -> None:
    # Anything that a rule set prints would land in the middle of the parent's screen.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    null = os.open(os.devnull, os.O_WRONLY)
    os.dup2(null, 1)
    os.dup2(null, 2)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if prepare:
        prepare(*arguments)
    collect_less(OBJECTS_BETWEEN_COLLECTIONS_IN_A_WORKER)


def _exit_with_parent() -> None:
    """End this worker as soon as its parent ends, even in the middle of a fight."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
