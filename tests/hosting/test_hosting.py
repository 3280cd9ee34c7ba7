"""A real host, over its socket."""

import os
import random
import re
import shutil
import signal
import stat
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from affray import AffrayError, Refused, Table
from affray.network import messages
from affray.network.sockets import known_sockets
from affray.seats import calls
from tests.support.app import playing
from tests.support.fights import BRUTE, KILL, KIRA, LISTED, WINDOWS, Fight, affray, is_running, posix_only, write
from tests.support.hosts import (
    ConnectedSeat,
    Wire,
    home,  # noqa: F401 (home is a fixture)
    new_key,
    serve,
    until,
)
from tests.support.terminal import Terminal

pytestmark = pytest.mark.usefixtures("tables")
SECRETS = 'rules = "bs"\nnotes = "ROTTEN"\n' + LISTED
SECRETS += '[[combatant]]\nname = "Ada"\nhero = true\nhp = 20\nkarma = 77\nnotes = "CURSED"\n'
SECRETS += '[[combatant]]\nname = "Bo"\nhp = 4321\nskills = { poisons = 2 }\n'
SECRETS += '[[combatant]]\nname = "Lurker"\nhp = 9\nhidden = true\n'


def test_a_question_opens_at_its_players_seat_and_the_gm_can_answer_for_them():
    serve()
    with ConnectedSeat() as gm:
        gm.do("seat guest sam kira; seat guest tv spectator")
        with ConnectedSeat("sam") as sam, ConnectedSeat("tv") as tv:
            sam.do("next")
            gm.do("attack kira; roll 6")
            assert (sam.view.question.who, tv.view.question, tv.view.waiting) == ("Kira", None, "Kira")
            assert [(one.user, one.seat, one.screens) for one in gm.seat.attendance().holders[1:]] == [
                ("guest sam", "plays Kira", 1),
                ("guest tv", "spectator", 1),
            ]
            assert gm.view.played_by == "guest sam"
            sam.do("dodge").seat.leave()
            until(lambda: gm.view.played_by == "guest sam (not here)")
            gm.do("roll 1")
            assert "holds" in tv.seat.log(tv.view.log_length - 1, tv.view.log_length)[0].lines[-1].text


def test_nobody_has_a_seat_that_was_not_granted_and_a_revoked_one_goes_at_once():
    serve()
    assert "No table that is open has a seat" in affray("join", "--guest", "sam").err
    with Wire(guest="sam") as stranger:
        assert "has no seat" in stranger.hear("goodbye")["reason"]
        assert b"fight" not in stranger.received
    with ConnectedSeat() as gm, gm.do("seat guest sam kira") and ConnectedSeat("sam") as sam:
        gm.do("seat guest sam spectator")
        assert sam.view.role == "spectator"
        gm.do("unseat guest sam")
        assert "taken your seat away" in until(sam.seat.end_reason)


def test_a_guest_cannot_be_the_gm_take_another_seat_or_close_the_table():
    serve()
    with ConnectedSeat() as gm:
        gm.do("seat guest sam kira")
        with pytest.raises(Refused, match="cannot be a GM"):
            gm.do("seat guest sam gm")
    with Wire(guest="sam", as_="gm") as sam:
        assert sam.hear("update")["view"]["role"] == "player"
        for call in (
            ("attendance",),
            ("forecast",),
            ("parts", 0),
            ("preview", "amend 0 same"),
            ("continue_from", {}, 0),
            ("leave",),
        ):
            assert sam.call(*call)["is"] == "refusal"
        assert all(
            sam.call("moment", viewpoint, 0)["is"] == "refusal" for viewpoint in ({"player": "gm"}, {"branch": 1})
        )
    with Wire(guest="sam", want="stop") as sam:
        assert "Only the user who hosts" in sam.hear("goodbye")["reason"]


def test_no_byte_sent_to_a_player_holds_a_secret_and_the_save_is_closed_to_others():
    pid = serve(SECRETS, seed=987654321)
    with ConnectedSeat() as gm:
        gm.do("seat guest sam ada; note WHISPER; say UNDONE; undo; karma ada 1")
        with Wire(guest="sam") as sam:
            sam.hear("update")
            gm.do("lurker: attack ada; roll 4 5; roll 2 3; roll 3; ada: check strength dc 2 key; roll 3 4; next; next")
            calls = [("log", 0, 99), ("handbook",), ("complete", "check strength "), ("complete", "attack ")]
            calls += [
                ("timeline", {}),
                ("recap", {}),
                ("find", {}, "lurker"),
                ("involving", {}, "Lurker"),
                ("moment", {}, 1),
            ]
            assert all(sam.call(*call)["is"] == "reply" for call in calls)
            assert sam.call("send", "attack lu", sam.number)["is"] == "refusal"
            received = re.sub('"number":[0-9]+', "", sam.received.decode())
    secrets = (
        "ROTTEN",
        "CURSED",
        "WHISPER",
        "UNDONE",
        "Lurker",
        "4321",
        "poisons",
        '"karma"',
        "78 karma",
        "987654321",
        "a.jsonl",
    )
    assert ("Someone" in received, [secret for secret in secrets if secret in received]) == (True, [])
    assert WINDOWS or stat.S_IMODE(Path("a.jsonl").stat().st_mode) == 0o600
    assert WINDOWS or b"987654321" not in Path(f"/proc/{pid}/cmdline").read_bytes()


def test_a_secret_action_sends_a_player_nothing_and_does_not_make_their_view_stale():
    serve(SECRETS)
    with ConnectedSeat() as gm, gm.do("seat guest sam ada") and ConnectedSeat("sam") as sam:
        number = sam.view.number
        gm.do("note hm; lurker: move nearer; karma ada 1")
        assert sam.view.number == number
        sam.seat.send("prep", number)


def test_two_commands_against_one_view_apply_once():
    serve()
    with ConnectedSeat() as gm, ConnectedSeat() as other:
        outcomes, seats = [], [(one.seat, one.view.number) for one in (gm, other)]

        def send(seat, number):
            try:
                outcomes.append(seat.send("next", number).text)
            except Refused as refused:
                outcomes.append(str(refused))

        threads = [threading.Thread(target=send, args=pair) for pair in seats]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        send(*seats[0])
        assert (gm.view.turn, sum("moved on" in said for said in outcomes)) == ("Brute", 2)


def test_after_kill_9_a_restart_loses_nothing_and_seats_come_back_by_themselves():
    pid = serve()
    with ConnectedSeat() as gm, gm.do("seat guest sam kira") and ConnectedSeat("sam") as sam:
        gm.do("next; attack kira; roll 6")
        asked = sam.view.question
        os.kill(pid, KILL)
        until(sam.seat.connection_problem)
        with pytest.raises(AffrayError, match="not answering"):
            sam.do("dodge")
        until(lambda: not is_running(pid))
        serve(None)
        until(lambda: not sam.seat.connection_problem())
        assert sam.view.question == asked
        assert len(known_sockets()) == 1
        assert sam.do("dodge").view.question.dice == (6,)


def test_a_seat_stops_waiting_when_its_host_comes_back_with_another_protocol(monkeypatch):
    pid = serve()
    with ConnectedSeat() as gm:
        os.kill(pid, KILL)
        until(lambda: gm.seat.connection_problem() and not is_running(pid))
        with monkeypatch.context() as patch:
            patch.setattr(messages, "PROTOCOL", 99)
            serve(None)
            assert "use the same version" in until(gm.seat.end_reason)


def test_a_stalled_screen_delays_nobody_and_then_catches_up():
    serve(LISTED + KIRA + BRUTE + "count = 150")
    with ConnectedSeat() as gm, gm.do("seat guest tv spectator") and Wire(guest="tv") as stalled:
        gm.do("; ".join(["next"] * 60 + ["say the last word"]))
        updates = 1
        while "the last word" not in str(stalled.hear("update")["latest"]):
            updates += 1
        assert updates < 40


def test_bad_messages_are_refused_in_words_and_harm_no_table():
    serve()
    with ConnectedSeat() as gm:
        gm.do("seat guest sam kira")
        before = Path("a.jsonl").read_bytes()
        for hello, saying in [
            (b"GET / HTTP/1.1\r\n\r\n", "malformed"),
            (b"[" * 20_000 + b"\n", "malformed"),
            (b"x" * 100_000, "limited to 32,768 bytes"),
            ({"affray": 99, "version": "9.1", "want": 7}, "yours is 9.1 (protocol 99)"),
        ]:
            with Wire(hello) as client:
                assert saying in client.hear("goodbye")["reason"]
        with Wire(guest="sam") as sam:
            for line in (b"\xff\n", b"{}\n", b'{"id": 1, "name": "log", "arguments": ["a"]}\n'):
                sam.send(line)
                assert "malformed" in sam.hear("refusal")["reason"]
            assert "no call" in sam.call("__init__")["reason"]
            assert "limited to 4,000" in sam.call("send", "x" * 5000, sam.number)["reason"]
            assert any("too fast" in sam.call("complete", "").get("reason", "") for _ in range(2000))
        assert Path("a.jsonl").read_bytes() == before
        until(lambda: "not here" in gm.view.played_by)
        assert gm.do("next").view.turn == "Brute"


def test_random_messages_get_an_answer_and_hit_no_bug():
    serve()
    rng = random.Random(1)
    values = [
        None,
        True,
        -1,
        0,
        3,
        2**70,
        1.5,
        "",
        "next",
        "amend 1 same",
        "\ud800",
        "\x1b[2J",
        [],
        [-5, 99],
        {},
        {"branch": -1},
        {"player": ""},
    ]
    with ConnectedSeat() as gm, Wire() as client:
        for _ in range(400):
            name = rng.choice((*calls.FOR_ANYONE, "parts", "preview", *calls.FOR_A_REPLAY[:-1]))
            count = len(calls.signature(name)[0].__args__)
            reply = client.call(name, *rng.choices(values, k=rng.choice([count] * 5 + [count + 1])))
            assert "hit a bug" not in reply.get("reason", ""), reply
        assert gm.do("next").view.turn == "Brute"


def test_several_tables_are_listed_joined_by_name_and_closed_one_by_one():
    first, second = serve(), serve(KIRA + BRUTE, save="b.jsonl")
    assert [one["table"].rpartition("/")[2] for one in affray("join", "--list", "--json").json["tables"]] == ["a", "b"]
    assert "in use" in affray("serve", "a.jsonl").err
    assert "say which" in affray("serve", "--stop").err
    with Terminal("join") as terminal:
        terminal.wait_for("Which table?")
        terminal.send("1\r")
        terminal.wait_for("Kira's turn")
        assert affray("serve", "--stop", "a").status == 0
        terminal.wait_for("The GM has closed the table")
    until(lambda: not is_running(first))
    assert (is_running(second), Table.resume("a.jsonl").state()["turn"]) == (True, "Kira")


def test_a_solo_fight_is_opened_to_others_from_the_app_and_outlives_the_gms_terminal():
    with Terminal("run", write(LISTED + KIRA + BRUTE), "--save", "a.jsonl") as gm:
        gm.wait_for("? help")
        gm.send("nT1")
        gm.wait_for("Open, as a")
        gm.send("2sam\r1")
        gm.wait_for("not here")
        with Terminal("join", "--guest", "sam") as sam:
            sam.wait_for("you: Kira")
            gm.wait_for("plays Kira               connected")
            sam.read(0.3)
            assert sam.read(0.7) == b""
            bells = sam.received.count(b"\a")
            gm.send("xn")
            sam.wait_for("YOUR TURN")
            assert sam.received.count(b"\a") == bells + 1
            gm.hang_up()
            gm.wait_for_exit()
            sam.send("n")
            sam.wait_for("─ Brute's turn")


async def test_a_key_meant_for_a_question_that_someone_else_has_just_answered_does_nothing():
    serve()
    with ConnectedSeat() as other, ConnectedSeat() as mine:
        other.do("attack brute; roll 1")
        async with playing(mine.seat) as gm:
            await gm.wait_for("Brute defends")
            screen = gm.app.screen
            other.do("none")
            until(lambda: "lands" in mine.seat.view().question.title)
            screen.catch_up()
            screen.press("enter")
            assert "lands" in other.view.question.title


def test_a_guest_who_comes_early_waits_for_their_seat():
    serve()
    with Terminal("join", "--guest", "sam") as sam, ConnectedSeat() as gm:
        sam.wait_for("Waiting for the GM")
        gm.do("seat guest sam kira")
        sam.wait_for("YOUR TURN")


def test_the_gm_sees_who_is_waiting_and_seats_them_by_keys():
    serve()
    with Terminal("join") as gm:
        gm.wait_for("? help")
        gm.send("T3")
        gm.wait_for("No guest is waiting")
        with Terminal("join", "--guest", "ana") as ana:
            ana.wait_for("No table has a seat for guest ana")
            gm.wait_for("guest ana  no seat                  waiting")
            gm.send("311")
            ana.wait_for("you: Kira")
            gm.wait_for("guest ana  plays Kira               connected")
            assert "no seat" not in gm.text


def test_seating_another_name_than_the_waiting_guests_brings_a_warning_until_they_leave():
    serve()
    with ConnectedSeat() as gm:
        with Terminal("join", "--guest", "ana"):
            until(lambda: gm.seat.attendance().waiting == ("guest ana",))
            assert "did you mean `ana`?" in gm.seat.send("seat guest anna kira", gm.view.number).text
            assert "Waiting: ana" in gm.seat.send("seat guest bob kira", gm.view.number).text
            assert "Warning" not in gm.seat.send("next", gm.view.number).text
        until(lambda: not gm.seat.attendance().waiting)


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="needs openssh-client")
def test_seating_another_name_than_an_invited_guests_brings_a_warning():
    serve()
    assert affray("invite", "ana", new_key("ana"), "--add").status == 0
    with ConnectedSeat() as gm:
        assert gm.seat.attendance().invited == ("guest ana",)
        assert "did you mean `ana`?" in gm.seat.send("seat guest anna kira", gm.view.number).text
        assert gm.seat.send("seat guest ana kira", gm.view.number).text == "guest ana: plays Kira"
        assert gm.seat.attendance().invited == ()
    invited = affray("invite", "bo", new_key("bo"), "--add", "--seat", "brute")
    assert ("guest bo: plays Brute" in invited.err, "Warning" in invited.err) == (True, False)


def test_a_guest_is_asked_again_until_they_name_a_table():
    serve()
    serve(KIRA + BRUTE, save="b.jsonl")
    for name in "ab":
        with ConnectedSeat(name=name) as gm:
            gm.do("seat guest sam kira")
    with Terminal("join", "--guest", "sam") as sam:
        for typed, saying in [
            ("", "Which table?"),
            ("\r", "from 1 to 2"),
            ("9\r", "matches none"),
            ("2\r", "you: Kira"),
        ]:
            sam.send(typed)
            sam.wait_for(saying)
    with Terminal("join", "--guest", "sam") as sam:
        sam.wait_for("Which table?")
        sam.send("\x04")
        assert sam.wait_for_exit() == 1


@pytest.mark.skipif(not shutil.which("systemd-tmpfiles"), reason="needs systemd-tmpfiles")
def test_systemd_tmpfiles_leaves_a_live_table_alone(tables):
    serve()
    litter = write("", tables / "litter")
    for path in tables.rglob("*"):
        os.utime(path, (time.time() - 7200,) * 2)
    rule = write(f"e {tables} - - - mM:1h\n", "clean.conf")
    subprocess.run(["systemd-tmpfiles", "--clean", rule.resolve()], check=True)
    assert not litter.exists()
    assert len(affray("join", "--list", "--json").json["tables"]) == 1


@pytest.mark.parametrize("length", [70, 78, 79, 81, 82])
def test_a_table_in_a_long_folder_is_either_joinable_or_refused(tables, monkeypatch, length):
    folder = Path(f"{tables}/".ljust(length, "x"))
    folder.mkdir()
    monkeypatch.setenv("AFFRAY_TABLES", str(folder))
    served = affray("serve", "old-bridge")
    if served.status:
        assert length > 70
        assert "set AFFRAY_TABLES to a short path" in served.err
        return
    try:
        assert len(affray("join", "--list", "--json").json["tables"]) == 1
    finally:
        os.kill(int(re.search(r"process (\d+)", served.out)[1]), signal.SIGTERM)


def test_a_host_that_cannot_start_leaves_the_gm_in_their_solo_fight():
    with Terminal("run", write(LISTED + KIRA + BRUTE), "--save", "a.jsonl", env={"AFFRAY_TABLES": "/dev/null/x"}) as gm:
        gm.wait_for("? help")
        gm.send("T1")
        gm.wait_for("No socket can be made")
        gm.send("xn")
        gm.wait_for("─ Brute's turn")


@posix_only
def test_seats_are_kept_in_the_save_and_an_undone_arrival_takes_its_seat_with_it():
    fight = Fight("add new Newt; seat guest sam newt; undo; add new Eel hidden", save="a.jsonl")
    assert Table.read("a.jsonl").do("seats") == "guest sam: plays nobody"
    fight.refuses("seat nosuchuser kira", "no user").refuses("seat guest a/b kira", "cannot be a guest's name").refuses(
        "unseat guest bo", "no seat"
    )


AS_ANOTHER = """
import json, os, socket, sys
from affray.network.discovery import Caller, find_tables
from affray.seats.remote import RemoteSeat
from affray import AffrayError
import encodings.idna, importlib.metadata, queue, concurrent.futures.thread
version = importlib.metadata.version("affray")
import affray.network.discovery
affray.network.discovery.version = lambda _: version
os.setgid(65534), os.setuid(65534)
"""
needs_root = pytest.mark.skipif(WINDOWS or os.geteuid() != 0, reason="only root can run a process as another user")


def as_nobody(code):
    """It loads first and then drops to another user, who need not be able to read this checkout."""
    return subprocess.run([sys.executable, "-c", AS_ANOTHER + code], capture_output=True, text=True, check=True).stdout


@needs_root
def test_another_user_is_known_by_the_socket_and_cannot_claim_to_be_a_guest_or_touch_files():
    serve()
    looks = 'print([one.seat for caller in (Caller(), Caller("sam")) for one in find_tables(caller)[0]])'
    with ConnectedSeat() as gm:
        gm.do("seat guest sam kira")
        assert as_nobody(looks) == "[]\n"
        gm.do("seat nobody brute")
        assert as_nobody(looks) == "['plays Brute']\n"
        gm.do("seat nobody gm")
    refused = as_nobody("""
seat = RemoteSeat(find_tables(Caller())[0][0], Caller())
for line in ("party", "add from fight.toml", "amend 0 add from fight.toml"):
    try: seat.send(line, seat.view().number)
    except AffrayError as error: print(error)
""")
    assert refused.count("Only the user who hosts the table") == 3


@needs_root
def test_another_users_socket_cannot_pass_for_the_gms():
    pid = serve()
    squat = """
os.mkdir(folder := os.environ["AFFRAY_TABLES"] + "/affray-table-0")
server = socket.socket(socket.AF_UNIX); server.bind(folder + "/socket"); server.listen(); print(flush=True)
while True:
    client = server.accept()[0]
    try: client.recv(999); client.sendall(b'{"is":"welcome","table":"a","title":"fight","seat":"GM"}\\n')
    except OSError: pass
"""
    with (
        ConnectedSeat() as gm,
        subprocess.Popen([sys.executable, "-c", AS_ANOTHER + squat], stdout=subprocess.PIPE) as squatter,
    ):
        try:
            squatter.stdout.readline()
            assert "several tables; say nobody/a or root/a" in affray("join", "a").err
            os.kill(pid, KILL)
            until(lambda: gm.seat.connection_problem() and not is_running(pid))
            serve(None)
            until(lambda: not gm.seat.connection_problem())
            assert gm.do("next").view.turn == "Brute"
        finally:
            squatter.kill()
