"""A real host with 20 pages: how long an action takes to reach all of their sockets, and what the page weighs."""

import contextlib
import gzip
import multiprocessing
import statistics
import time
from importlib import resources

import websocket
from benchmarks.fights import encounter, spread

from tests.support.fights import affray
from tests.support.hosts import ConnectedSeat, serve
from tests.support.web import PageWire, invite

PAGES = 20


def flood(link: str) -> None:
    while True:
        with contextlib.suppress(OSError, websocket.WebSocketException), PageWire(link) as page:
            while True:
                page.socket.send('{"id": 1, "name": "log", "arguments": [0, 999]}')


def play(gm: ConnectedSeat, sockets: list[websocket.WebSocket]) -> str:
    seconds, sizes = [], []
    for line in ["autopilot", "next", "rest"] * 50:
        number, began = gm.view.number, time.perf_counter()
        gm.seat.send(line, number)
        frames = [one.recv_data()[1] for one in sockets]
        seconds.append(time.perf_counter() - began)
        sizes += map(len, frames)
    return f"{spread(seconds)}; usually {statistics.median(sizes):,.0f} bytes each, and at most {max(sizes):,}"


def main() -> None:
    files = [
        one.read_bytes() for one in resources.files("affray.web").joinpath("page").iterdir() if "replay" not in one.name
    ]
    sent = sum(len(gzip.compress(one)) for one in files)
    print(f"The page is {len(files)} files, of {sum(map(len, files)):,} bytes, or {sent:,} as sent")
    serve(encounter(12).read_text(), dice="auto", web=0)
    try:
        with ConnectedSeat() as gm:
            seats = [*(f'"{one.name}"' for one in gm.view.combatants), *["spectator"] * PAGES][:PAGES]
            sockets = [PageWire(invite(f"g{number}", seat)).socket for number, seat in enumerate(seats)]
            gm.do("auto *")
            print(f"An action reaches all {PAGES} pages: {play(gm, sockets)}")
            with PageWire(invite("stalled", "spectator")):
                flooding = multiprocessing.Process(target=flood, args=[invite("flooding", "spectator")], daemon=True)
                flooding.start()
                print(f"While one more page reads nothing, and another floods: {play(gm, sockets)}")
                flooding.kill()
    finally:
        affray("serve", "--stop")
