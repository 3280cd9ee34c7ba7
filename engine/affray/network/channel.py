"""One client's connection, as the host uses it, whether the client is a terminal or a page."""

import asyncio
from typing import Protocol

from msgspec import Struct

from affray.base.errors import Refused
from affray.network import messages


class Channel(Protocol):
    @property
    def is_closing(self) -> bool: ...

    @property
    def is_backed_up(self) -> bool:
        """Whether the client has yet to read some of what it was sent."""

    def send(self, message: Struct) -> None:
        """Queue a message. This never waits."""

    async def drain(self) -> None:
        """Wait until the client can take more."""

    async def receive(self) -> bytes:
        """Return the next message. Raise EOFError or OSError once the client has gone."""

    def close(self) -> None:
        """Close the connection, after sending what is queued."""


class SocketChannel:
    """A connection to a table's local socket. Each message is a line."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer

    @property
    def is_closing(self) -> bool:
        return self._writer.is_closing()

    @property
    def is_backed_up(self) -> bool:
        return bool(self._writer.transport.get_write_buffer_size())

    def send(self, message: Struct) -> None:
        if not self.is_closing:
            self._writer.write(messages.encode(message))

    async def drain(self) -> None:
        await self._writer.drain()

    async def receive(self) -> bytes:
        try:
            return await self._reader.readuntil(b"\n")
        except asyncio.LimitOverrunError:
            raise Refused(f"A message is limited to {messages.LONGEST_REQUEST:,} bytes") from None

    def close(self) -> None:
        self._writer.close()
        # Closing waits for the client to read what is left, which a stalled one never does.
        if self.is_backed_up:
            asyncio.get_running_loop().call_later(1, self._writer.transport.abort)
