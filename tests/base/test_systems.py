"""What must hold on Windows as on POSIX. `scripts/wine` runs these there."""

import json
import os
import socket
import subprocess
import threading
import tracemalloc
from pathlib import Path

import pytest

from affray import Table, read_encounter
from affray.base.paths import slug
from affray.network.discovery import Caller, find_tables
from affray.network.sockets import known_sockets
from tests.support.fights import AFFRAY, SKIRMISH, WINDOWS, affray, write
from tests.support.hosts import ConnectedSeat, serve, until
from tests.support.web import PageWire, invite, kill
from tests.tui.test_builder import editing

windows_only = pytest.mark.skipif(not WINDOWS, reason="on POSIX the system says who is at each end of a socket")
TROLL = """Mire Troll
Large giant, chaotic evil
Armor Class 13
Hit Points 30 (4d10 + 8)
Speed 30 ft.
STR 16 (+3) DEX 10 (+0) CON 14 (+2) INT 6 (-2) WIS 8 (-1) CHA 6 (-2)
Actions
Claw. Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 6 (1d6 + 3) slashing damage.
"""


def run(*arguments, **options):
    result = subprocess.run([*AFFRAY, *map(str, arguments)], capture_output=True, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout.decode()


async def test_an_evening_is_imported_built_forecast_played_with_a_phone_killed_resumed_and_retold(tables):
    troll = run("import", write(TROLL, "troll.txt"))
    async with editing(f'title = "a:b?"\nthen = "deep down/second"\n{troll}') as builder:
        await builder.burst("h", *"Zoë", "enter", "m", "enter", "x", "s")
    write(f'title = "CON"\n{troll}', "deep down/second.toml")
    assert json.loads(run("simulate", "fight.toml", "--fights", 20, "--jobs", 2, "--json"))["fights"] == 20
    host = serve(Path("fight.toml").read_text(encoding="utf-8"), dice="auto", web="127.0.0.1:0")
    phone = PageWire(invite("sam", "Zoë"))
    phone.send("say Hold the bridge")
    with ConnectedSeat() as gm:
        gm.do("damage zoë 3; kill mire; then")
    kill(host)
    run("run", "last", "--script", write("damage mire 5", "lines.txt"))
    story = run("export", "last", "--campaign", "--as", "gm")
    assert all(words in story for words in ("Hold the bridge", "CON", "Zoë takes 3", "30 → 25"))


@pytest.mark.parametrize(("title", "name"), [("CON", "con-fight"), ("a:b?", "ab"), ("Lpt1.", "lpt1-fight")])
def test_any_title_makes_a_name_that_windows_takes(title, name):
    assert slug(title).replace("a-b", "ab") == name


def test_piped_output_is_utf_8_with_plain_line_ends():
    story = run("export", "example-grit", env=os.environ | {"PYTHONUTF8": "0"})
    assert "−" in story and "\r" not in story


def test_an_open_save_can_be_read_and_cannot_be_played_twice():
    with Table.start(read_encounter(write(SKIRMISH)), save="a.jsonl") as table:
        table.do("next")
        assert json.loads(run("show", "a.jsonl", "--json"))["turn"] == "Brute"
        assert "in use" in affray("run", "a.jsonl", "--script", "-").err


@pytest.mark.parametrize("folder", ["C:/Users/gm/game", "/home/gm/game"])
def test_a_save_from_either_system_finds_its_next_fight(folder):
    write(f'then = "more/second"\n{SKIRMISH}', "first.toml")
    write(f'title = "Second"\n{SKIRMISH}', "more/second.toml")
    Table.start(read_encounter(Path("first.toml")), save="a.jsonl").close()
    here, saved = Path.cwd().as_posix().encode(), Path("a.jsonl").read_bytes()
    assert here in saved
    write(saved.replace(here, folder.encode()), "a.jsonl")
    assert affray("run", "a.jsonl", "--script", "-", "--json", stdin="then").json["title"] == "Second"


def test_reading_a_small_file_claims_little_memory():
    Table.start(read_encounter(write(SKIRMISH)), save="a.jsonl").close()
    lines = [("run", "a.jsonl", "--script", write("next", "lines.txt")), ("import", write(TROLL, "troll.txt"))]
    assert [affray(*line).status for line in lines] == [0, 0]
    tracemalloc.start()
    try:
        assert [affray(*line).status for line in lines] == [0, 0]
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


def port_of_the_host():
    return int(known_sockets()[0].read_bytes()[64:])


@windows_only
def test_a_stranger_at_the_hosts_port_is_told_nothing(tables):
    serve()
    with socket.create_connection(("127.0.0.1", port_of_the_host()), 30) as stranger:
        stranger.sendall(b'{"affray": 5, "version": "1", "want": "seat"}'.ljust(32) + b"\n")
        try:
            assert stranger.recv(100) == b""
        except ConnectionError:
            assert find_tables(Caller())[0]


@windows_only
def test_someone_who_poses_as_the_host_is_sent_no_command(tables):
    serve()
    address, heard = known_sockets()[0], []
    with socket.create_server(("127.0.0.1", 0)) as impostor:
        address.write_bytes(address.read_bytes()[:64] + b"%d" % impostor.getsockname()[1])

        def pose():
            with impostor.accept()[0] as client:
                client.recv(32)
                client.sendall(bytes(32))
                heard.append(client.recv(100))

        threading.Thread(target=pose, daemon=True).start()
        assert find_tables(Caller()) == ([], [])
        assert until(lambda: heard) == [b""]
    kill(json.loads(address.with_name("host.json").read_bytes())["process_id"])


@windows_only
def test_an_invitation_by_ssh_says_what_to_use_instead():
    assert "--web" in affray("invite", "sam", "ssh-ed25519 AAAA").err
