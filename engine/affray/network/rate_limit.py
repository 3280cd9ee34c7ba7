"""How much of the host's time one client may take."""

import contextlib
import time
from collections.abc import Iterator


class RateLimit:
    """A rate limit, counted in seconds of the host's time.

    Each message costs the time that it took to handle, with a minimum. The budget refills as time passes.
    """

    _MINIMUM_COST = 0.005
    _REFILL_PER_SECOND = 0.25
    _MAXIMUM = 2.0

    def __init__(self, generous: bool) -> None:
        self._scale = 10 if generous else 1
        self._left, self._since = self._MAXIMUM * self._scale, time.monotonic()

    def has_time_left(self) -> bool:
        now = time.monotonic()
        self._left = min(
            self._left + (now - self._since) * self._REFILL_PER_SECOND * self._scale, self._MAXIMUM * self._scale
        )
        self._since = now
        return self._left > 0

    def allows_one_more(self) -> bool:
        """Charge the minimum for one message, unless there is no time left for it."""
        if not self.has_time_left():
            return False
        self._left -= self._MINIMUM_COST
        return True

    @contextlib.contextmanager
    def spending(self, writes: bool = False) -> Iterator[None]:
        """Charge for the time that the block takes. A write costs more, so that nobody can quickly fill the save."""
        began = time.monotonic()
        try:
            yield
        finally:
            self._left -= max(time.monotonic() - began, self._MINIMUM_COST * (10 if writes else 1))
