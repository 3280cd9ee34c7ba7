"""Keeps the garbage collector from slowing the start, keys and forecasts."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 10_000
"""One list of targets in a crowd passes Python's usual 700, and the full collections that followed took 20 ms."""
OBJECTS_BETWEEN_COLLECTIONS_IN_A_WORKER = 100_000
"""A forecast's worker holds up no key when it pauses, and its cache makes each search slow."""


def collect_less(objects_between: int = _OBJECTS_BETWEEN_COLLECTIONS) -> None:
    """Stop searching for garbage in what has been loaded, which is never freed, and search the rest less often."""
    gc.freeze()
    gc.set_threshold(objects_between)


@contextmanager
def loading_for_good() -> Iterator[None]:
    """What the block loads is never freed, so searching it for garbage would slow the start and some keys."""
    gc.disable()
    try:
        yield
    finally:
        collect_less()
        gc.enable()
