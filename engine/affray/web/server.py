"""The web server. It has the page's own files and one WebSocket, and no other route."""

import asyncio
import contextlib
import logging
import socket
from collections.abc import Awaitable, Callable
from functools import partial
from importlib import resources
from weakref import WeakSet

from aiohttp import web

from affray.network.messages import LONGEST_REQUEST
from affray.web.address import Address
from affray.web.page_channel import PageChannel
from affray.web.strangers import Strangers

_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
    "Server": "Affray",
}
_WRONG_HOST = "This table does not answer to that name. If it is behind a proxy, its GM gives the name with --web-url."
_HEARTBEAT_SECONDS = 20
_RECEIVE_BUFFER = 32 * 1024
"""All that arrives together is parsed together, so a small buffer bounds the time that one client can take."""


def _page_files() -> dict[str, tuple[bytes, str]]:
    """Return each route's body and type. They are read once, so no request ever leads to a path."""
    files = {}
    for file in resources.files("affray.web").joinpath("page").iterdir():
        if (kind := _TYPES.get(file.name.rpartition(".")[2])) and not file.name.startswith("replay."):
            files["/" if file.name == "index.html" else f"/{file.name}"] = file.read_bytes(), kind
    return files


class WebServer:
    def __init__(
        self, listener: socket.socket, address: Address, attend: Callable[[PageChannel], Awaitable[None]]
    ) -> None:
        """Start serving in the running event loop. `attend` is given each page's socket, for as long as it is open."""
        self.address = address
        self._attend = attend
        self._files = _page_files()
        self._strangers = Strangers()
        self._transports = WeakSet[asyncio.Transport]()
        # A malformed request is answered, and is not worth a traceback on the GM's terminal.
        quiet = logging.Logger(__name__, logging.CRITICAL)
        self._http = web.Server(self._answer, logger=quiet, access_log=None, lingering_time=0)
        self._listener = listener
        listener.setblocking(False)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _RECEIVE_BUFFER)
        self._accepting = asyncio.create_task(self._accept())

    def close(self) -> None:
        """Stop listening now, and drop every connection once its last message has had time to leave."""
        loop = asyncio.get_running_loop()
        self._accepting.cancel()
        # Windows' event loop has no readers to remove.
        with contextlib.suppress(NotImplementedError):
            loop.remove_reader(self._listener)
        self._listener.close()
        for transport in self._transports:
            loop.call_later(0.02, transport.abort)

    async def _accept(self) -> None:
        loop = asyncio.get_running_loop()
        while True:
            try:
                connection, (peer, *_) = await loop.sock_accept(self._listener)
                if not self._strangers.allows(peer):
                    connection.close()
                    await asyncio.sleep(0)
                    continue
                transport, _ = await loop.connect_accepted_socket(self._http, connection)
            except OSError:
                # The client has already gone, or this process has no descriptors left for now.
                await asyncio.sleep(0.05)
                continue
            self._transports.add(transport)
            self._strangers.add(transport, peer)

    async def _answer(self, request: web.BaseRequest) -> web.StreamResponse:
        transport, host = request.transport, request.headers.get("Host", "")
        if transport is None or not self._strangers.allows(request.remote or ""):
            return _refusal(429, "Too many requests, too fast; wait a moment.")
        if not self.address.allows_host(host, transport.get_extra_info("sockname")[0]):
            return _refusal(403, _WRONG_HOST)
        if request.method not in ("GET", "HEAD"):
            return _refusal(405, "This table takes only GET.")
        if request.path == "/socket":
            if not self.address.allows_origin(request.headers.get("Origin", ""), host):
                return _refusal(403, "Only this table's own page may connect.")
            return await self._open_socket(request, transport)
        if request.path not in self._files:
            return _refusal(404, "There is no such page.")
        body, kind = self._files[request.path]
        response = web.Response(body=body, content_type=kind, charset="utf-8", headers=_HEADERS)
        response.enable_compression()
        return response

    async def _open_socket(self, request: web.BaseRequest, transport: asyncio.Transport) -> web.StreamResponse:
        # Pings are answered by the channel, so that they count toward its rate.
        opened = web.WebSocketResponse(
            autoping=False, heartbeat=_HEARTBEAT_SECONDS, compress=False, max_msg_size=LONGEST_REQUEST
        )
        if not opened.can_prepare(request):
            return _refusal(400, "This address is for the page's WebSocket.")
        opened.headers["Server"] = _HEADERS["Server"]
        await opened.prepare(request)
        channel = PageChannel(opened, transport, request.remote or "", partial(self._strangers.trust, transport))
        try:
            with contextlib.suppress(OSError, EOFError):
                await self._attend(channel)
        finally:
            await channel.wait_until_closed()
        return opened


def _refusal(status: int, reason: str) -> web.Response:
    response = web.Response(status=status, text=reason, headers=_HEADERS)
    response.force_close()
    return response
