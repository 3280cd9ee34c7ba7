"""A host that is suspended (SIGSTOP) still has its socket and its save, but answers nobody."""

import contextlib
import os
import signal
import socket

import pytest

from affray import AffrayError, Table
from affray.network import discovery
from affray.network.sockets import known_sockets
from tests.support.fights import affray, is_running
from tests.support.hosts import (
    ConnectedSeat,
    home,  # noqa: F401 (home is a fixture)
    serve,
    until,
)
from tests.support.terminal import Terminal

pytestmark = pytest.mark.usefixtures("tables")


@contextlib.contextmanager
def suspended(pid):
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGCONT)


@pytest.fixture
def short_wait(monkeypatch):
    monkeypatch.setattr(discovery, "LISTING_SECONDS", 0.2)


@pytest.mark.usefixtures("short_wait")
def test_each_command_names_the_process_and_says_how_to_wake_it():
    pid = serve()
    with suspended(pid):
        for line, status in [
            ("join --list", 0),
            ("join", 1),
            ("join a", 1),
            ("serve --stop", 1),
            ("serve --stop a", 1),
        ]:
            result = affray(*line.split())
            assert (result.status, result.out) == (status, "")
            assert "/a is not answering" in result.err and f"`kill -CONT {pid}`" in result.err
        assert affray("join", "--list", "--json").json == {"tables": []}


@pytest.mark.usefixtures("short_wait")
def test_a_host_whose_queue_of_connections_is_full_is_still_named():
    pid = serve()
    with suspended(pid):
        with contextlib.suppress(BlockingIOError):
            for _ in range(1000):
                with socket.socket(socket.AF_UNIX) as client:
                    client.setblocking(False)
                    client.connect(str(known_sockets()[0]))
        assert f"`kill -CONT {pid}`" in affray("join", "--list").err


def test_stop_does_not_close_another_table_in_place_of_the_suspended_one():
    pid, other = serve(), serve(save="ab.jsonl")
    with suspended(pid):
        assert f"`kill -CONT {pid}`" in affray("serve", "--stop", "a").err
        assert "say which" in affray("serve", "--stop").err
    assert is_running(other)


def test_a_guest_is_told_without_the_process_id_and_gets_their_seat_when_the_host_wakes():
    pid = serve()
    with ConnectedSeat() as gm:
        gm.do("seat guest sam kira")
    with suspended(pid), Terminal("join", "--guest", "sam") as sam:
        sam.wait_for("is not answering")
        assert ("kill" in sam.text, "No table" in sam.text) == (False, False)
        os.kill(pid, signal.SIGCONT)
        sam.wait_for("YOUR TURN")


def test_the_screen_says_that_a_command_was_lost_with_its_host_even_after_a_restart():
    pid = serve()
    with Terminal("join") as gm:
        gm.wait_for("Kira's turn")
        with suspended(pid):
            gm.send("n")
            gm.wait_for("Your command is sent")
            os.kill(pid, signal.SIGKILL)
        gm.wait_for("`next` may not have been played")
        until(lambda: not is_running(pid))
        gm.send("\r")
        until(lambda: gm.read(0.02) is not None and "no host" not in gm.text)
        gm.wait_for("`next` may not have been played")
    assert Table.read("a.jsonl").state()["actions"] == 0


def test_a_second_command_is_refused_and_leaving_names_the_unanswered_one():
    pid = serve()
    with ConnectedSeat() as gm:
        gm.seat.watch(lambda: None)
        number = gm.seat.view().number
        with suspended(pid):
            gm.seat.send("next", number)
            with pytest.raises(AffrayError, match="was not sent"):
                gm.seat.send("say hello", number)
            gm.seat.leave()
            assert "`next` may not have been played" in gm.seat.exit_message("affray")
