"""Loads modules more quickly, by keeping the garbage collector away from them."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading_for_good() -> Iterator[None]:
    """What the block loads is never freed, so searching it for garbage would slow the start and some keys."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
