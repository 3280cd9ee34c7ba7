"""Ways into a table's web server, without a browser."""

import contextlib
import json
import os
import select
import socket
import threading
import time
from urllib.parse import urlsplit

import websocket

from tests.support.fights import KILL, affray, is_running
from tests.support.hosts import until


def invite(name, seat=None, table="a"):
    """Return the guest's link."""
    result = affray("invite", name, "--web", "--table", table, *(("--seat", seat) if seat else ()))
    assert result.status == 0, result.err
    return result.out.strip()


def kill(process):
    os.kill(process, KILL)
    until(lambda: not is_running(process))


def open_socket(link, **options):
    address = urlsplit(link)
    # The socket is made here, so that no proxy setting can lead it away from loopback.
    options.setdefault("socket", socket.create_connection((address.hostname, address.port), 30))
    return websocket.create_connection(
        f"ws://{address.netloc}/socket", timeout=30, skip_utf8_validation=True, **options
    )


def patched(old, patch):
    """Do what `patch.js` does."""
    if isinstance(patch, list):
        return patch[0]
    if isinstance(old, list):
        return [patched(one, patch[str(place)]) if str(place) in patch else one for place, one in enumerate(old)]
    changed = {key: patched(old.get(key), one) for key, one in patch.items() if one}
    return {key: one for key, one in (old | changed).items() if patch.get(key) != []}


class PageWire:
    """A page's socket, which keeps every byte that it is sent. It says hello with the link's token or code."""

    def __init__(self, link, **hello):
        self.socket = open_socket(link)
        self.received = []
        self.update = None
        kind, _, secret = urlsplit(link).fragment.partition("=")
        self.socket.send(json.dumps({"token" if kind == "s" else "code": secret, **hello}))
        self.first = self.hear()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.shutdown()

    @property
    def view(self):
        # A call is answered after any update that was due.
        self.call("log", 0, 0)
        return self.update["view"]

    def hear(self, *kinds):
        """Return the next message of one of these kinds, or of any kind. It is None once the host has hung up."""
        with contextlib.suppress(websocket.WebSocketConnectionClosedException, ConnectionError):
            while text := self.socket.recv():
                self.received.append(text)
                message = json.loads(text)
                if message["is"] == "update":
                    self.update = message
                    self._whole = {**message, "log": {str(one["number"]): one for one in message["latest"]}}
                elif message["is"] == "change":
                    self._whole = patched(self._whole, message["patch"])
                    latest = sorted(self._whole["log"].values(), key=lambda one: one["number"])
                    message = self.update = {**self._whole, "latest": latest}
                if not kinds or message["is"] in kinds:
                    return message
        return None

    def call(self, name, *arguments):
        """A call that comes too fast is made again, so that no test depends on the machine's speed."""
        while True:
            self.socket.send(json.dumps({"id": 1, "name": name, "arguments": arguments}))
            answer = self.hear("reply", "refusal", "goodbye", "waiting")
            if not answer or answer.get("kind") != "busy":
                return answer
            self.received.pop()
            time.sleep(0.3)

    def send(self, line):
        return self.call("send", line, self.view["number"])


class Relay:
    """A loopback port that passes bytes on to a table, as a tunnel does. It can go silent, as lost Wi-Fi does."""

    def __init__(self, link):
        self._target = urlsplit(link)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._pairs, self._silenced = {}, []
        self.link = link.replace(self._target.netloc, f"127.0.0.1:{self._listener.getsockname()[1]}")
        self.is_silent = self._is_closed = False
        self._thread = threading.Thread(target=self._run)
        self._thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._is_closed = True
        self._thread.join()
        for one in (self._listener, *self._pairs, *self._silenced):
            one.close()

    def _run(self):
        while not self._is_closed:
            if self.is_silent:
                self._silenced += self._pairs
                self._pairs = {}
            for ready in select.select([self._listener, *self._pairs], [], [], 0.02)[0]:
                if ready is self._listener:
                    near = ready.accept()[0]
                    try:
                        far = socket.create_connection((self._target.hostname, self._target.port))
                    except ConnectionError:
                        near.close()
                    else:
                        self._pairs |= {near: far, far: near}
                elif ready in self._pairs and not self.is_silent:
                    self._pass_on(ready)

    def _pass_on(self, source):
        with contextlib.suppress(OSError):
            if data := source.recv(65536):
                self._pairs[source].sendall(data)
                return
        other = self._pairs.pop(source)
        del self._pairs[other]
        source.close(), other.close()
