"""Limits on the connections that have not yet shown a token or the table's code."""

import asyncio
from collections import Counter

from affray.network.rate_limit import RateLimit

_MOST_STRANGERS = 100
_SECONDS_AS_A_STRANGER = 10
_MOST_ADDRESSES = 1000


class Strangers:
    def __init__(self) -> None:
        self._peers: dict[asyncio.Transport, str] = {}
        self._limits: dict[str, RateLimit] = {}

    def allows(self, peer: str) -> bool:
        """Count a connection or a request from this address, and return whether it is within the address's rate."""
        if len(self._limits) > _MOST_ADDRESSES:
            self._limits.clear()
        return self._limits.setdefault(peer, RateLimit(generous=False)).allows_one_more()

    def add(self, transport: asyncio.Transport, peer: str) -> None:
        """When there are too many, the busiest address loses its oldest, so that idle connections lock nobody out."""
        self._peers = {one: its_peer for one, its_peer in self._peers.items() if not one.is_closing()}
        if len(self._peers) >= _MOST_STRANGERS:
            ((busiest, _),) = Counter(self._peers.values()).most_common(1)
            self._drop(next(one for one, its_peer in self._peers.items() if its_peer == busiest))
        self._peers[transport] = peer
        asyncio.get_running_loop().call_later(_SECONDS_AS_A_STRANGER, self._drop, transport)

    def trust(self, transport: asyncio.Transport) -> None:
        self._peers.pop(transport, None)

    def _drop(self, transport: asyncio.Transport) -> None:
        if self._peers.pop(transport, None) is not None:
            transport.abort()
