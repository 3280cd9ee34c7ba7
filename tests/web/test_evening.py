"""The GM's side in a real terminal, and a whole evening with every kind of seat."""

import re
import sys
from pathlib import Path

import pytest
import zxingcpp

from affray.network.sockets import host_info, known_sockets
from tests.support.browser import TELEVISION
from tests.support.fights import BRUTE, KIRA, LISTED, SKIRMISH, affray, changed, write
from tests.support.hosts import ConnectedSeat, serve, until
from tests.support.ssh import needs_ssh
from tests.support.terminal import Terminal
from tests.support.web import PageWire, invite, kill


def scan(terminal):
    """Read the QR code off the terminal as a camera would, where a cell is twice as tall as it is wide."""

    def is_light(cell, half):
        return (half == 1 and cell.data == "▄") != cell.reverse

    screen = terminal.screen
    rows = [
        bytes(255 * is_light(screen.buffer[y][x // 4], half) for x in range(4 * screen.columns))
        for y in range(screen.lines)
        for half in (0, 0, 0, 0, 1, 1, 1, 1)
    ]
    found = zxingcpp.read_barcode(memoryview(b"".join(rows)).cast("B", (len(rows), len(rows[0]))))
    return found and found.text


def read_code(terminal):
    return until(lambda: terminal.read(0.1) is not None and scan(terminal))


def choose(terminal, label):
    terminal.wait_for(label)
    terminal.send(re.search(rf"(\d) {re.escape(label)}", terminal.text)[1])


@pytest.mark.parametrize(
    ("env", "size"), [({}, (80, 24)), ({"NO_COLOR": "1"}, (80, 24)), ({"AFFRAY_ASCII": "1"}, (120, 40))]
)
def test_the_gm_goes_from_a_solo_fight_to_a_code_that_scans_and_lets_a_player_in(env, size):
    with Terminal("run", write(SKIRMISH), "--save", "a.jsonl", env=env, size=size) as gm:
        gm.wait_for("? help")
        gm.send("T")
        choose(gm, "Let phones join")
        gm.wait_for("not encrypted")
        choose(gm, "Only this machine")
        with PageWire(read_code(gm), name="Sam", hero="kirra") as page:
            gm.wait_for("Sam asks to play kirra")
            gm.send("\r\r")
            gm.wait_for("guest sam: plays Kira")
            assert page.hear() is None
        gm.send("xT")
        choose(gm, "Change or revoke: guest sam")
        choose(gm, "Show their link")
        if "AFFRAY_ASCII" in env:
            gm.wait_for("Whoever has this link")
        else:
            until(lambda: read_code(gm).endswith(f"#s={page.first['token']}"))


def test_a_request_shows_in_the_fight_and_t_goes_straight_to_it():
    serve(web=0)
    with Terminal("join", env={"AFFRAY_ASCII": "1"}) as gm, ConnectedSeat() as seat:
        gm.wait_for("? help")
        with PageWire(seat.seat.attendance().web.join_link, name="[b]Eve\x1b[2J") as page:
            gm.wait_for("T answers a request: [b]Eve")
            gm.send("T\r")
            gm.wait_for("A larger window shows a QR code")
            choose(gm, "Turn them away")
            assert page.hear()["no_seat"]


LISTS_ITS_MODULES = """
import pathlib, sys
from affray.cli import main
main(sys.argv[1:])
pathlib.Path("loaded").write_text(" ".join(sys.modules))
"""


def test_solo_play_imports_nothing_of_the_web():
    with Terminal("run", write(SKIRMISH), command=[sys.executable, "-c", LISTS_ITS_MODULES]) as gm:
        gm.wait_for("? help")
        gm.send("T")
        gm.wait_for("Let phones join")
        gm.send("xq")
        gm.wait_for_exit()
    names = set(Path("loaded").read_text().split())
    assert "textual" in names and not names & {"aiohttp", "segno", "ifaddr", "affray.web", "affray.hosting"}


@needs_ssh
def test_a_gm_a_player_over_ssh_two_phones_and_a_television_finish_two_fights(visit, server):
    heroes = "".join(changed(KIRA, f'name = "{name}"') for name in ("Kira", "Pip", "Wren"))
    troll = changed(BRUTE, 'name = "Troll"\nat = "b2"')
    write(
        f'title = "Hall"\nmap = """\n....\n....\n....\n"""\nparty_at = ["a1", "a2", "a3"]\n{LISTED}{troll}', "hall.toml"
    )
    serve(f'title = "Gate"\nthen = "hall.toml"\n{LISTED}{heroes}{BRUTE}', dice="auto", web=0)
    server.invite("wren", "Wren")
    phones = {name: visit(invite(name.lower(), name)) for name in ("Kira", "Pip")}
    television = visit(invite("tv", "spectator"), TELEVISION)
    with Terminal("join") as gm, Terminal(command=server.ssh("wren")) as wren, ConnectedSeat() as table:

        def press(terminal, keys):
            """A screen ignores a key that comes just after someone else's answer, so wait for quiet first."""
            number = table.view.number
            terminal.read(0.5)
            terminal.send(keys)
            until(lambda: terminal.read(0.02) is not None and table.view.number != number)

        def play_until_won():
            while not (view := table.view).standing or view.question:
                who, is_attack_open = view.waiting or view.turn, view.step in ("move", "combat")
                can_attack = is_attack_open and next(one for one in view.combatants if one.name == who).state == "up"
                if phone := phones.get(who):
                    phone.sees(view.question.title if view.question else f"{who}'s turn", "#prompt")
                    phone.wait_until_ready()
                    if view.question:
                        phone.page.locator("#choices .marked").click()
                    else:
                        phone.tap("Attack" if can_attack else "End turn")
                    until(lambda: table.view.number != view.number)
                elif who == "Wren":
                    press(wren, "\r" if view.question else "a" if can_attack else "n")
                else:
                    press(gm, "\r" if view.question else "a" if can_attack else "n")

        wren.wait_for("? help")
        kira = phones["Kira"]
        kira.sees("Your turn")
        kira.tap("Attack")
        asked = until(lambda: table.view.question).title
        kira.page.close()
        kira.open(table.seat.attendance().web.url)
        kira.sees(asked, "#prompt")
        play_until_won()
        press(gm, ":then\r")
        television.sees("Hall", "#title")

        kill(host_info(next(path for path in known_sockets() if path.exists())).process_id)
        gm.wait_for("starts it again")
        television.sees("The host is not answering")
        gm.send("\r")
        until(lambda: sum(one.screens for one in table.seat.attendance().holders) == 6)
        play_until_won()
        television.sees(table.view.standing, "#status")
        wren.wait_for(table.view.standing)
        story = affray("export", table.view.save, "--campaign").out
    assert all(words in story for words in ("Gate", "Hall", "Kira slashes", "Pip slashes", "Wren slashes")), story
