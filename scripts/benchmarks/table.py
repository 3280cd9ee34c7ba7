"""A real host with 20 clients: how long an action takes to reach them all, and what an idle one is sent."""

import select
import time

from benchmarks.fights import encounter, spread

from tests.support.fights import affray
from tests.support.hosts import ConnectedSeat, Wire, serve
from tests.support.terminal import Terminal

CLIENTS = 20


def main() -> None:
    serve(encounter(12).read_text(), dice="auto")
    try:
        with ConnectedSeat() as gm:
            names = [one.name for one in gm.view.combatants]
            for number in range(CLIENTS + 1):
                gm.do(
                    f'seat guest g{number} "{names[number]}"'
                    if number < len(names)
                    else f"seat guest g{number} spectator"
                )
            clients = [Wire(guest=f"g{number}") for number in range(CLIENTS)]
            for client in clients:
                client.hear("update")
            seconds = []
            for line in ["auto *", *["autopilot", "next", "rest"] * 70]:
                number, began = gm.view.number, time.perf_counter()
                gm.seat.send(line, number)
                for client in clients if line != "auto *" else ():
                    client.hear("update")
                seconds.append(time.perf_counter() - began)
            print(f"An action reaches all {CLIENTS} clients: {spread(seconds[1:])}")
            with Terminal("join", "--guest", f"g{CLIENTS}") as screen:
                screen.wait_for("? help")
                screen.read(0.5)
                idle = len(screen.read_raw(3))
            sent_to = len(select.select([client.socket for client in clients], [], [], 0)[0])
            print(f"In three idle seconds a screen sends {idle} bytes, and the host writes to {sent_to} clients")
    finally:
        affray("serve", "--stop")
