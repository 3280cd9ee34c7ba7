"""Guests, through a real OpenSSH server."""

import os
import re
import shlex
import signal
import subprocess
import time
from pathlib import Path

import pytest

from affray import Table
from affray.hosting import guests
from tests.support.fights import AFFRAY, BRUTE, KIRA, LISTED, affray, changed, is_running
from tests.support.hosts import (
    home,  # noqa: F401 (home is a fixture)
    new_key,
    serve,
    until,
)
from tests.support.ssh import needs_ssh
from tests.support.terminal import Terminal

pytestmark = [pytest.mark.usefixtures("tables"), needs_ssh]
PIP = changed(KIRA, 'name = "Pip"')


def apps_of(guest):
    def is_theirs(process):
        try:
            folder = f"AFFRAY_TABLES={os.environ['AFFRAY_TABLES']}".encode()
            return (
                f"--guest\0{guest}\0".encode() in (process / "cmdline").read_bytes()
                and folder in (process / "environ").read_bytes()
            )
        except OSError:
            return False

    return [path.name for path in Path("/proc").glob("[0-9]*") if is_theirs(path) and is_running(path.name)]


def test_a_guest_whose_name_is_not_latin_asks_to_take_back_a_roll_and_the_gm_agrees_with_one_key(server):
    serve(dice="auto")
    server.invite("оля", "kira")
    with Terminal("join") as gm, Terminal(command=server.ssh("оля")) as olya:
        olya.wait_for("YOUR TURN")
        olya.send(":roll d20\r")
        olya.wait_for("Kira rolls")
        olya.send("u")
        olya.wait_for("You have asked the GM")
        gm.wait_for("guest оля asks to take back: Kira rolls")
        gm.send("Y")
        until(lambda: olya.read(0.02) is not None and "Kira rolls" not in olya.text)


def test_a_gm_two_players_and_a_spectator_finish_a_fight_with_a_connection_cut_in_mid_attack(server):
    serve(LISTED + changed(BRUTE, "minion = true") + KIRA + PIP)
    for name, seat in (("sam", "kira"), ("jo", "pip"), ("tv", "spectator")):
        server.invite(name, seat)
    server.admit(Path(new_key("gm")).read_text())
    join = shlex.join(["env", f"AFFRAY_TABLES={os.environ['AFFRAY_TABLES']}", *AFFRAY, "join"])
    with (
        Terminal(command=[*server.ssh("gm", "-t"), join]) as gm,
        Terminal(command=server.ssh("jo")) as jo,
        Terminal(command=server.ssh("tv"), size=(120, 40)) as tv,
    ):
        with Terminal(command=server.ssh("sam")) as sam:
            for terminal in (gm, jo, tv, sam):
                terminal.wait_for("Brute's turn")
            bells = sam.received.count(b"\a")
            gm.send(":attack kira\r6\r")
            sam.wait_for("Kira defends against blunt 4")
            tv.wait_for("waiting for Kira")
            assert (sam.received.count(b"\a") - bells, "YOUR ANSWER" in sam.text, len(apps_of("sam"))) == (1, True, 1)
        until(lambda: not apps_of("sam"))
        with Terminal(command=server.ssh("sam")) as sam:
            sam.wait_for("Kira defends against blunt 4")
            sam.send("d1\r")
            gm.wait_for("holds")
            gm.send(":next\r")
            for player, name in ((sam, "Kira"), (jo, "Pip")):
                player.wait_for(f"YOUR TURN, as {name}")
                player.send(":attack brute\r1\r")
                gm.wait_for(f"{name} slashes at Brute")
                gm.wait_for("Brute defends")
                gm.send(":none\r")
                player.wait_for("Brute is wounded" if name == "Kira" else "Brute falls unconscious")
                player.send(":next\r" * (name == "Kira"))
            gm.wait_for("Only one side is up")
            gm.send(":end\r")
            for terminal in (gm, jo, tv, sam):
                terminal.wait_for("The fight has ended")
            assert b"Hammer" not in jo.received + tv.received
        jo.send("q")
        assert jo.wait_for_exit() == 0
    assert Table.read("a.jsonl").state()["ended"]


def test_a_guests_key_gives_no_shell_no_files_and_no_tunnel(server):
    serve()
    server.invite("sam", "kira")
    ran = subprocess.run(
        [*server.ssh("sam"), f"touch {Path.cwd()}/escaped"], capture_output=True, text=True, stdin=subprocess.DEVNULL
    )
    assert (ran.returncode, "needs a terminal" in ran.stderr, Path("escaped").exists()) == (1, True, False)
    files = subprocess.run([*server.ssh("sam", "-s"), "sftp"], capture_output=True, input=b"\0\0\0\5\1\0\0\0\3")
    assert (files.returncode, files.stdout) == (1, b"")
    tunnel = subprocess.run(
        server.ssh("sam", "-W", f"127.0.0.1:{server.port}"), capture_output=True, stdin=subprocess.DEVNULL
    )
    assert (tunnel.returncode, tunnel.stdout) == (255, b"")
    with Terminal(command=[*server.ssh("sam", "-t"), "affray join --as gm"]) as sam:
        sam.wait_for("you: Kira")
        for line in ("party out.toml", "add from fight.toml"):
            sam.send(f":{line}\r")
            sam.wait_for(f"Only the GM can use `{line.split()[0]}`")
            sam.send("\x03")
        sam.send("Rp")
        sam.wait_for("p does nothing in a replay")


def test_a_guest_who_joins_again_ends_their_lingering_session(server):
    serve()
    server.invite("sam", "kira")
    with Terminal(command=server.ssh("sam")) as old:
        old.wait_for("you: Kira")
        with Terminal(command=server.ssh("sam")) as new:
            new.wait_for("you: Kira")
            old.wait_for("You have joined from another terminal")
            until(lambda: len(apps_of("sam")) == 1)


def test_a_line_appended_to_a_file_with_no_last_newline_leaves_both_keys_working(server):
    serve()
    server.admit(" ".join(Path(new_key("gm")).read_text().split()[:2]))
    with Path("authorized_keys").open("a") as keys:
        subprocess.run([*AFFRAY, "invite", "sam", new_key("sam"), "--seat", "kira"], stdout=keys, check=True)
    assert subprocess.run([*server.ssh("gm"), "true"], stdin=subprocess.DEVNULL).returncode == 0
    with Terminal(command=server.ssh("sam")) as sam:
        sam.wait_for("you: Kira")


def test_revoking_an_invitation_ends_the_guests_session_and_denies_their_key(server):
    serve()
    assert (
        affray("invite", "sam", new_key("sam"), "--add", "--seat", "kira", "--keys-file", "authorized_keys").status == 0
    )
    with Terminal(command=server.ssh("sam")) as sam:
        sam.wait_for("you: Kira")
        assert affray("invite", "sam", "--revoke", "--keys-file", "authorized_keys").status == 0
        sam.wait_for("taken your seat away")
    again = subprocess.run(server.ssh("sam"), stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert "Permission denied" in again.stderr


def test_invite_refuses_the_startup_file_with_which_sshd_gives_a_guest_a_shell(server, monkeypatch):
    serve()
    server.invite("sam", "kira")
    (Path.home() / ".bashrc").write_text("if [ -t 1 ]; then echo Another shell; exec sh; fi\n")
    with Terminal(command=server.ssh("sam")) as sam:
        until(lambda: sam.read(0.02) is not None and ("Another shell" in sam.text or "you: Kira" in sam.text))
        if "you: Kira" in sam.text:
            pytest.skip("this account's login shell does not read .bashrc under sshd")
    monkeypatch.setattr(guests, "LOGIN_CHECK_SECONDS", 2)
    result = affray("invite", "jo", new_key("jo"))
    assert (result.status, result.out, "would not land in Affray" in result.err) == (1, "", True)


def test_the_line_holds_the_key_and_nothing_that_came_with_it():
    key = Path(new_key("sam")).read_text().split()
    line = affray("invite", "Sam", f'{key[0]} {key[1]} x" command="sh').out
    assert re.fullmatch(
        rf'restrict,pty,command="[^"]+ join --guest sam" {key[0]} {re.escape(key[1])} affray-guest-sam\n', line
    )
    for name, text, saying in [
        ("sam", Path("sam").read_text(), "private key"),
        ("sam", f"{key[0]} {key[1][:-12]}", "not a whole"),
        ("sam", f'command="sh" {key[0]} {key[1]}', "not a whole"),
        ("sam", f"{key[0]} {key[1]}\n" * 2, "one key at a time"),
        ("sam;sh", " ".join(key), "cannot be a guest's name"),
    ]:
        result = affray("invite", name, "-", stdin=text)
        assert (result.status, result.out, saying in result.err) == (1, "", True)


def test_a_gm_and_two_guests_play_the_bundled_evening_with_a_camp_and_a_host_killed_during_a_change(server):
    host = int(re.search(r"process (\d+)", affray("serve", "ferry-landing", "--save", "kept/", "--seed", 1).out)[1])
    server.invite("sam", "fenn")
    server.invite("jo", "odile")
    server.admit(Path(new_key("gm")).read_text())
    join = shlex.join(["env", f"AFFRAY_TABLES={os.environ['AFFRAY_TABLES']}", *AFFRAY, "join"])
    with (
        Terminal(command=[*server.ssh("gm", "-t"), join]) as gm,
        Terminal(command=server.ssh("sam")) as sam,
        Terminal(command=server.ssh("jo")) as jo,
    ):

        def everyone_sees(words):
            for terminal in (gm, sam, jo):
                terminal.wait_for(words)

        everyone_sees("The Ferry Landing")
        gm.send(":kill foes\rKD")
        everyone_sees("share 37 gold")
        sam.send("t2")
        everyone_sees("Fenn picks up beacon key")
        sam.send('"gm I pocket it\r')
        gm.wait_for("Fenn whispers to the GM")
        jo.send("'Onward\r")
        everyone_sees("Odile says: Onward")
        assert b"pocket" not in jo.received
        gm.send("N\r\r")
        everyone_sees("Mire Hound")
        gm.send(":kill foes\rK")
        everyone_sees("CAMP")
        gm.send("N\r")
        gm.wait_for("On to Heron Point?")
        # The host is killed as soon as the old save has its link, which is before any screen has heard of the change.
        maze = next(Path("kept").glob("the-reed-maze*"))
        size = maze.stat().st_size
        gm.send("\r")
        deadline = time.monotonic() + 30
        while maze.stat().st_size == size:
            assert time.monotonic() < deadline
        os.kill(host, signal.SIGKILL)
        sam.wait_for("no host")
        gm.wait_for("starts it again")
        gm.send("\r")
        until(lambda: (gm.read(0.05), "no host" not in gm.text)[1])
        if not list(Path("kept").glob("heron-point*")):
            gm.send(":then\r")
        everyone_sees("Widow Marl")
        sam.wait_for("you: Fenn")
        gm.send(":kill foes\rE")
        everyone_sees("The fight has ended")
    fenn = next(one for one in affray("show", "last", "--json").json["combatants"] if one["name"] == "Fenn")
    assert fenn["items"] == ["12 gold", "beacon key"]
