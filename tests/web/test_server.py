"""The web server's guards: names, origins, routes, sizes and rates."""

import contextlib
import http.client
import json
import socket
import struct
import sys
import time
from unittest import mock
from urllib.parse import urlsplit

import ifaddr
import pytest
import websocket

from affray.base import system
from affray.web.address import networks, read_address
from tests.support.fights import ROOT, SKIRMISH, affray, write
from tests.support.hosts import ConnectedSeat, serve, until
from tests.support.web import PageWire, invite, open_socket


@pytest.fixture
def link():
    serve(web=0)
    return invite("sam", "Kira")


def get(link, path="/", method="GET", **headers):
    with contextlib.closing(http.client.HTTPConnection(urlsplit(link).netloc, timeout=30)) as connection:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        return response.status, response.headers, response.read()


def status_of_socket(link, **options):
    try:
        open_socket(link, **options).shutdown()
    except websocket.WebSocketBadStatusException as refusal:
        return refusal.status_code
    return 101


def test_every_answer_has_a_strict_policy_and_the_page_is_under_50_kb(link):
    names = [path.name for path in (ROOT / "engine/affray/web/page").iterdir() if path.stem != "replay"]
    answers = [get(link, f"/{name.removesuffix('index.html')}", **{"Accept-Encoding": "gzip"}) for name in names]
    assert ({status for status, _, _ in answers}, sum(len(body) for *_, body in answers) < 50_000) == ({200}, True)
    for _, headers, _ in (*answers, get(link, "/nothing")):
        policy = headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none';") and "unsafe" not in policy and "*" not in policy
        assert (headers["Referrer-Policy"], headers["Set-Cookie"]) == ("no-referrer", None)


def test_there_is_no_route_to_a_file(link):
    for path in ("/a.jsonl", "/fight.toml", "/../server.py", "/%2e%2e/server.py", "//etc/hostname", "/page/main.js"):
        assert get(link, path)[0] == 404, path
    assert (get(link, method="POST")[0], get(link, "/socket", Origin=link.partition("/#")[0])[0]) == (405, 400)


def test_only_the_tables_own_names_and_page_are_answered(link):
    port = urlsplit(link).port
    for host in (f"localhost:{port}", "127.0.0.1:9000", "[::1]:9000"):
        assert (get(link, Host=host)[0], status_of_socket(link, host=host, origin=f"http://{host}")) == (200, 101)
    for host in (f"other.example:{port}", "127.0.0.1.other.example", "other.example@127.0.0.1", "192.0.2.7"):
        assert (get(link, Host=host)[0], status_of_socket(link, host=host, origin=f"http://{host}")) == (403, 403)
    for origin in ("http://other.example", "http://127.0.0.1:1", "null", f"http://127.0.0.1:{port}.other.example"):
        assert status_of_socket(link, origin=origin) == 403
    assert status_of_socket(link, suppress_origin=True) == 403


def test_behind_a_proxy_links_have_its_address_and_its_name_is_answered():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    affray("serve", write(SKIRMISH), "--save", "a.jsonl", "--web", port, "--web-url", "https://Table.example:443/game")
    local = f"http://127.0.0.1:{port}/"
    assert invite("sam").startswith("https://table.example/game/#s=")
    assert status_of_socket(local, host="table.example", origin="https://table.example") == 101
    assert status_of_socket(local, origin="https://table.example") == 101
    assert status_of_socket(local, host="table.example", origin="https://other.example") == 403


def test_a_malformed_message_is_refused_and_a_huge_or_binary_one_ends_the_connection(link):
    with PageWire(link) as page:
        for text in ("", "[", '{"id": 1}', '{"id": 1, "name": "send", "arguments": [3]}', "[" * 9000):
            page.socket.send(text)
            assert "malformed" in page.hear("refusal")["reason"]
        page.socket.send("x" * 40_000)
        assert page.hear() is None
    with PageWire(link) as page:
        page.socket.send_binary(b"{}")
        assert page.hear() is None
    with contextlib.closing(open_socket(link)) as bare:
        bare.send('{"token": 3}')
        assert "malformed" in bare.recv()


def test_the_same_command_sent_twice_for_one_view_is_played_once(link):
    with PageWire(link) as page:
        number = page.view["number"]
        answers = [page.call("send", "prep hello", number)["is"] for _ in range(2)]
        assert (answers, json.dumps(page.update).count("hello") > 0) == (["reply", "refusal"], True)
    assert affray("export", "a.jsonl").out.count("hello") == 1


@pytest.mark.parametrize("opcode", [websocket.ABNF.OPCODE_TEXT, websocket.ABNF.OPCODE_PING])
def test_a_flood_is_cut_off_and_the_others_play_on(link, opcode):
    with PageWire(invite("eve", "spectator")) as flooding, PageWire(link) as page:
        with pytest.raises((ConnectionError, websocket.WebSocketConnectionClosedException)):
            for _ in range(1_000_000):
                flooding.socket.send("{}", opcode)
        assert page.send("say hello")["is"] == "reply"


def test_a_stalled_page_holds_nobody_up_and_is_sent_the_latest_view_when_it_wakes(link):
    with PageWire(invite("eve", "spectator")) as stalled, PageWire(link) as page, ConnectedSeat() as gm:
        for number in range(500):
            gm.do(f"say {number} {'🕯' * 3000}")
            page.hear("update")
            # It takes this many patches to fill a socket, which is more than a GM may send at once.
            time.sleep(0.02)
        length = page.view["log_length"]
        until(lambda: stalled.view["log_length"] == length)
        assert stalled.update["latest"] == page.update["latest"]
        assert stalled.update["view"]["number"] < page.update["view"]["number"]


def test_idle_connections_lock_nobody_out(link):
    address = urlsplit(link)
    with contextlib.ExitStack() as stack:
        idle = [stack.enter_context(socket.create_connection((address.hostname, address.port), 5)) for _ in range(120)]
        assert PageWire(link).view["own"] == ["Kira"]
        with contextlib.suppress(ConnectionResetError):
            assert idle[0].recv(1) == b""


def test_requests_and_pages_are_limited(link):
    with ConnectedSeat() as gm:
        asking = [PageWire(gm.seat.attendance().web.join_link, name="x" * 999) for _ in range(11)]
        assert "Too many" in asking[-1].first["reason"]
        assert [len(one.name) for one in gm.seat.attendance().web.requests] == [32] * 10
    pages = [PageWire(link) for _ in range(5)]
    assert "another window" in pages[0].hear("goodbye")["reason"]
    assert [page.view["own"] for page in pages[1:]] == [["Kira"]] * 4


@pytest.mark.skipif(sys.platform != "linux", reason="the mock answers with Linux's flags")
def test_a_link_to_every_network_names_only_an_interface_that_is_up():
    off, unplugged, working = 0x1002, 0x1003, 0x1043
    interfaces = {"eth0": ("192.168.0.2", off), "eth1": ("192.168.0.3", unplugged), "wlan0": ("192.0.2.7", working)}
    adapters = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, (ip, _) in interfaces.items()]

    def flags(_socket, _call, request):
        return request[:16] + struct.pack("H22x", interfaces[request[:16].rstrip(b"\0").decode()][1])

    with mock.patch("ifaddr.get_adapters", return_value=adapters), mock.patch("fcntl.ioctl", flags):
        assert read_address("0.0.0.0:8765").url == "http://192.0.2.7:8765/"
        assert [one.name for one in networks()] == ["wlan0"]


def test_the_system_says_that_loopback_is_up():
    assert system.is_interface_down(socket.if_nameindex()[0][1]) is False


def test_on_a_network_the_table_answers_to_the_address_that_it_was_reached_at():
    address = read_address("0.0.0.0:8765")
    answered = [
        address.allows_host(host, "192.0.2.7") for host in ("192.0.2.7:8765", "192.0.2.8:8765", "other.example")
    ]
    assert (answered, address.is_on_loopback, read_address("8765").is_on_loopback) == (
        [True, False, False],
        False,
        True,
    )


def test_two_who_move_at_the_same_moment_both_move_and_are_sent_only_what_changed():
    serve((ROOT / "encounters/wax-cellars.toml").read_text("utf-8"), dice="auto", web=0)
    with PageWire(invite("sam", "Wren")) as wren, PageWire(invite("kit", "Odo")) as odo:
        seen = wren.view["number"], odo.view["number"]
        assert wren.call("send", "move b8", seen[0])["is"] == odo.call("send", "move b12", seen[1])["is"] == "reply"
        assert [one["at"] for one in wren.view["combatants"]] == ["d10", "b8", "b12", "b10"]
        changes = [len(one) for one in wren.received if '"is":"change"' in one]
        assert max(changes) < len(wren.received[0]) / 3
