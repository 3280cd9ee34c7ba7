"""Keeps the garbage collector from slowing the start, and keys."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 10_000
"""One list of targets in a crowd passes Python's usual 700, and the full collections that followed took 20 ms."""


@contextmanager
def loading_for_good() -> Iterator[None]:
    """What the block loads is never freed, so searching it for garbage would slow the start and some keys."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        gc.enable()
