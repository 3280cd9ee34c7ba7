"""A page's WebSocket, as a channel that the host can use like a terminal's."""

import asyncio
import contextlib
from collections.abc import Callable

import msgspec
from aiohttp import WSMsgType, web
from msgspec import Struct

from affray.network.rate_limit import RateLimit


class PageChannel:
    def __init__(
        self, socket: web.WebSocketResponse, transport: asyncio.Transport, peer: str, trust: Callable[[], object]
    ) -> None:
        self.peer = peer
        self.trust = trust
        """Lifts the limits that are set on a stranger's connection."""
        self._socket = socket
        self._transport = transport
        self._frames = RateLimit(generous=False)
        self._outbox: asyncio.Queue[bytes | None] = asyncio.Queue()
        self._is_closed = False
        self._writing = asyncio.create_task(self._write())

    @property
    def is_closing(self) -> bool:
        return self._is_closed or self._transport.is_closing()

    @property
    def is_backed_up(self) -> bool:
        return bool(self._transport.get_write_buffer_size())

    def send(self, message: Struct) -> None:
        if not self._is_closed:
            self._outbox.put_nowait(msgspec.json.encode(message))

    async def drain(self) -> None:
        if not self._is_closed:
            await self._outbox.join()

    async def receive(self) -> bytes:
        while True:
            frame = await self._socket.receive()
            if not self._frames.allows_one_more():
                # No page sends this fast, so there is nobody to explain it to.
                self._transport.abort()
                raise EOFError
            if frame.type == WSMsgType.TEXT:
                return str(frame.data).encode()
            if frame.type == WSMsgType.PING:
                await self._socket.pong(frame.data)
            elif frame.type != WSMsgType.PONG:
                raise EOFError

    def close(self) -> None:
        if not self._is_closed:
            self._is_closed = True
            self._outbox.put_nowait(None)
            # Closing waits for the page to read what is left, which a stalled one never does.
            asyncio.get_running_loop().call_later(1, self._transport.abort)

    async def wait_until_closed(self) -> None:
        self.close()
        await self._writing

    async def _write(self) -> None:
        while (data := await self._outbox.get()) is not None:
            with contextlib.suppress(OSError):
                await self._socket.send_frame(data, WSMsgType.TEXT)
            self._outbox.task_done()
        self._outbox.task_done()
        with contextlib.suppress(OSError):
            await self._socket.close()
