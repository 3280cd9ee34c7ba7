"""Who gets in by browser: the code, requests, links, revoking and restarts."""

import json
import os
import socket
import stat
from pathlib import Path
from unittest import mock
from urllib.parse import urlsplit

import pytest

from affray import Refused
from affray.cli import serve_and_join
from affray.frontend.catalog import LocalCatalog
from affray.hosting.launch import Started
from affray.views.attendance import WebTable
from tests.support.app import playing
from tests.support.fights import KIRA, LISTED, SKIRMISH, WINDOWS, affray, changed, posix_only, write
from tests.support.hosts import ConnectedSeat, Wire, serve, until
from tests.support.web import PageWire, invite, kill


@pytest.fixture
def gm():
    serve(web=0)
    with ConnectedSeat() as seat:
        yield seat


def web_of(gm):
    return gm.seat.attendance().web


def link_with(gm, token):
    return f"{web_of(gm).url}#s={token}"


def is_listening(link):
    with socket.socket() as probe:
        return probe.connect_ex((urlsplit(link).hostname, urlsplit(link).port)) == 0


@posix_only
def test_nothing_listens_until_the_gm_asks_and_then_only_on_loopback():
    process = serve()

    def listening_addresses():
        own = {str(one.readlink()) for one in Path(f"/proc/{process}/fd").iterdir()}
        rows = [row.split() for name in ("tcp", "tcp6") for row in Path(f"/proc/net/{name}").read_text().splitlines()]
        return [row[1].partition(":")[0] for row in rows if row[3] == "0A" and f"socket:[{row[9]}]" in own]

    assert listening_addresses() == []
    assert "closed to browsers" in affray("invite", "sam", "--web", "--seat", "Kira").err
    with ConnectedSeat() as gm:
        assert gm.seat.attendance().holders[1:] == ()
        gm.seat.browsers().open_web("", "")
        assert listening_addresses() == ["0100007F"]
        gm.seat.browsers().close_web()
        assert listening_addresses() == []


def test_serving_a_network_says_that_the_traffic_is_not_encrypted():
    started = Started(1, "a", WebTable("http://192.0.2.7:8765/", "CODE", False, (), ()), False)
    with mock.patch.object(serve_and_join, "host_detached", return_value=started):
        assert "not encrypted" in affray("serve", write(SKIRMISH), "--web", "0").out
    assert "not encrypted" not in affray("serve", write(SKIRMISH), "--web", "0").out


@pytest.mark.parametrize(
    ("flags", "saying"),
    [
        (("--web", "eighty"), "give a port such as 8765"),
        (("--web", "70000"), "give a port such as 8765"),
        (("--web", "0", "--web-url", "table.example"), "such as https://"),
        (("--web-url", "https://table.example"), "goes with --web"),
        (("--web", "TAKEN"), "give another port"),
    ],
)
def test_a_bad_address_is_refused_before_any_save_is_made(flags, saying):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        flags = [flag.replace("TAKEN", str(taken.getsockname()[1])) for flag in flags]
        result = affray("serve", write(SKIRMISH), "--save", "a.jsonl", *flags)
    assert (result.status != 0, saying in result.err, Path("a.jsonl").exists()) == (True, True, False), result.err


def test_someone_with_the_code_is_sent_nothing_but_a_token_until_the_gm_lets_them_in(gm):
    with PageWire(web_of(gm).join_link, name="Zoë B", hero="kira") as page:
        token = page.first["token"]
        gm.do("say hello")
        page.call("log", 0, 9), page.call("send", "next", 1)
        assert set(page.received) == {json.dumps({"is": "waiting", "token": token}, separators=(",", ":"))}
        assert gm.view.asking == ("Zoë B asks to play kira",)
        assert gm.seat.browsers().let_in(web_of(gm).requests[0].number, "Kira") == "guest zoe-b: plays Kira"
        assert page.hear() is None
    with PageWire(link_with(gm, token)) as page:
        assert (page.view["own"], len(token) >= 32, gm.view.asking) == (["Kira"], True, ())


def test_the_code_may_be_typed_loosely_and_a_wrong_code_or_token_gets_nothing(gm):
    web = web_of(gm)
    with PageWire(web.url, code=f" {web.spaced_code.lower()} ") as page:
        assert page.first["is"] == "waiting"
    for hello in ({"code": "WRONGONE"}, {"code": "-"}, {"token": "x" * 32}, {"token": web.code}, {"token": "é"}, {}):
        with PageWire(web.url, **hello) as page:
            assert (page.first["is"], page.first["no_seat"], page.hear()) == ("goodbye", True, None)
    assert len(web_of(gm).requests) == 1


def test_asking_under_another_guests_name_never_leads_to_their_seat(gm):
    own_link = invite("sam", "Kira")
    with PageWire(web_of(gm).join_link, name="Sam") as page:
        warnings = gm.seat.send("seat guest ann spectator", gm.view.number).warnings
        assert (page.call("log", 0, 0)["is"], "answer its request" in warnings[0]) == ("waiting", True)
        assert gm.seat.browsers().let_in(web_of(gm).requests[0].number, "spectator") == "guest sam2: spectator"
    with PageWire(own_link) as page:
        assert page.view["own"] == ["Kira"]


def test_a_seat_can_be_handed_to_a_new_phone_which_ends_the_old_link(gm):
    old_link = invite("sam", "Kira")
    with PageWire(old_link) as old, PageWire(web_of(gm).join_link, name="Sam") as new:
        gm.seat.browsers().hand_over(web_of(gm).requests[0].number, "guest sam")
        assert old.hear("goodbye")["no_seat"]
    with PageWire(old_link) as old, PageWire(link_with(gm, new.first["token"])) as page:
        assert (old.first["is"], page.view["own"]) == ("goodbye", ["Kira"])


def test_someone_who_is_turned_away_is_told(gm):
    with PageWire(web_of(gm).join_link, name="Eve") as page:
        number = web_of(gm).requests[0].number
        gm.seat.browsers().turn_away(number)
        assert "did not let you in" in page.hear()["reason"]
    with pytest.raises(Refused, match="no longer asking"):
        gm.seat.browsers().let_in(number, "Kira")


def test_there_is_no_gms_seat_or_call_on_the_web(gm):
    assert "cannot be a GM" in affray("invite", "sam", "--web", "--seat", "gm").err
    assert web_of(gm).guests == ()
    with PageWire(invite("sam", "Kira"), as_="gm", guest="root") as page:
        assert page.view["role"] == "player"
        for name in ("attendance", "link_for", "continue_from", "handover", "timeline", "__class__"):
            assert "has no call" in page.call(name)["reason"]
        for line in ("party", "add from fight.toml", "then fight.toml", "seat guest sam gm"):
            assert "Only the GM" in page.send(line)["reason"]
    with Wire(guest="sam") as terminal:
        assert "Only the GM" in terminal.call("link_for", "guest sam")["reason"]


def test_a_link_with_no_seat_waits_for_one(gm):
    link = invite("sam")
    assert (invite("sam"), gm.seat.attendance().invited) == (link, ("guest sam",))
    with PageWire(link) as page:
        assert (page.first["is"], gm.seat.attendance().waiting) == ("waiting", ("guest sam",))
        assert gm.seat.send("seat guest sam kira", gm.view.number).warnings == []
        assert page.hear() is None
    with PageWire(link) as page:
        assert page.view["own"] == ["Kira"]


@pytest.mark.parametrize("how", ["unseat", "--revoke"])
def test_revoking_closes_the_page_at_once_and_a_later_seat_of_that_name_has_another_token(gm, how):
    link = invite("sam", "Kira")
    with PageWire(link) as page:
        if how == "unseat":
            gm.do("unseat guest sam")
        else:
            assert "Ended 1 link" in affray("invite", "sam", "--revoke").out
        assert (page.hear("goodbye")["no_seat"], page.hear()) == (True, None)
    assert invite("sam", "Kira") != link
    with PageWire(link) as page:
        assert page.first["is"] == "goodbye"


def test_a_link_survives_a_restart_unless_it_was_revoked_meanwhile():
    process = serve(web=0)
    sam, ann, bob = (invite(name, "Kira") for name in ("sam", "ann", "bob"))
    kill(process)
    assert affray("invite", "ann", "--revoke").status == 0
    assert affray("run", "a.jsonl", "--script", "-", stdin="unseat guest bob").status == 0
    serve(None, web=urlsplit(sam).port)
    assert [PageWire(link).first["is"] for link in (sam, ann, bob)] == ["update", "goodbye", "goodbye"]
    assert json.loads(affray("invite", "--list", "--web", "--json").out) == {"links": [{"name": "sam", "link": sam}]}


def test_the_gms_screen_restarts_the_web_but_serve_needs_to_be_asked():
    process, link = serve(web=0), invite("sam", "Kira")
    with ConnectedSeat() as gm:
        kill(process)
        until(gm.seat.stopped_host_save)
        LocalCatalog().restart_host(gm.seat)
        assert PageWire(link).view["own"] == ["Kira"]
    affray("serve", "--stop")
    assert "cannot come back until" in affray("serve", "a.jsonl").out
    assert not is_listening(link)


def test_a_restart_that_finds_its_port_taken_still_hosts_the_table_and_says_so():
    process, link = serve(web=0), invite("sam", "Kira")
    with ConnectedSeat() as gm:
        kill(process)
        until(gm.seat.stopped_host_save)
        with socket.create_server(("127.0.0.1", urlsplit(link).port)):
            LocalCatalog().restart_host(gm.seat)
        assert "Browsers cannot come back" in until(lambda: gm.view.notice)


def test_closing_ends_the_code_and_keeps_the_seats(gm):
    link, code = invite("sam", "Kira"), web_of(gm).code
    with PageWire(link) as page:
        gm.seat.browsers().close_web()
        assert page.hear("goodbye")["no_seat"] is False
    gm.seat.browsers().open_web("", "")
    assert (web_of(gm).code != code, PageWire(link).view["own"]) == (True, ["Kira"])


def test_a_token_is_only_in_one_private_file(gm):
    link = invite("sam", "Kira")
    token = link.partition("#s=")[2]
    with PageWire(invite("ann", "spectator")) as other, PageWire(link) as own:
        own.send("say hello"), other.call("retelling", True, True)
        exports = [affray("export", "a.jsonl", "--format", kind, "--as", "gm") for kind in ("md", "html", "json")]
        assert [one.status for one in exports] == [0, 0, 0]
        assert token not in "".join((*other.received, *own.received, *(one.out for one in exports)))
    (holder,) = [path for path in Path().rglob("*") if path.is_file() and token.encode() in path.read_bytes()]
    assert holder.resolve().is_relative_to(os.environ["AFFRAY_DATA"])
    assert WINDOWS or stat.S_IMODE(holder.stat().st_mode) == 0o600


def test_a_damaged_list_of_links_stops_only_the_web():
    process = serve(web=0)
    kill(process)
    next(Path(os.environ["AFFRAY_DATA"], "web").iterdir()).write_text("{")
    assert "delete it" in affray("serve", "a.jsonl", "--web", "0").err
    serve(None)
    with ConnectedSeat() as gm:
        assert gm.do("seat guest sam kira").seat.attendance().holders[1].seat == "plays Kira"
        assert gm.seat.browsers().revoke_link("guest sam") is False


def serve_a_party():
    """Ghost is dead, Spy is hidden, and only Mother Sedge is there to be played."""
    names = ("Ghost", "Spy", "Kira", "Pip", "Mother Sedge")
    serve(LISTED + "".join(changed(KIRA, f'name = "{name}"') for name in names), web=0)
    invite("sam", "Kira"), invite("sam2", "Pip")
    with ConnectedSeat() as gm:
        gm.do("kill ghost; hide spy")


@pytest.mark.parametrize(
    ("asking", "marked"),
    [
        ({"name": "Ann", "hero": "sedge"}, "Plays Mother Sedge"),
        ({"name": "Ann"}, "Plays Mother Sedge"),
        ({"name": "Ann", "hero": "Kira"}, "Spectator"),
        ({"name": "Ann", "hero": "Ghost"}, "Spectator"),
        ({"name": "Sam", "hero": "pip"}, "Spectator"),
        ({"name": "Sam"}, "Plays Mother Sedge"),
        ({"watches": True}, "Spectator"),
    ],
)
async def test_enter_takes_the_likeliest_answer_to_a_request_and_never_a_taken_seat_or_a_dead_hero(asking, marked):
    serve_a_party()
    with ConnectedSeat() as table, PageWire(table.seat.attendance().web.join_link, **asking):
        until(lambda: table.view.asking)
        async with playing(table) as gm:
            await gm.press("T", "enter")
            assert f"▸ 1 {marked}" in gm.text


async def test_a_returning_guest_is_the_second_answer():
    serve_a_party()
    with ConnectedSeat() as table, PageWire(web_of(table).join_link, name="Sam", hero="pip"):
        until(lambda: table.view.asking)
        async with playing(table) as gm:
            await gm.press("T", "enter")
            assert "2 Is guest sam2, who plays Pip" in gm.text


@pytest.mark.parametrize(("name", "plays"), [("ann", "Mother Sedge"), ("sam2", "Pip")])
async def test_enter_gives_a_typed_guest_a_free_hero_or_leaves_them_their_own(name, plays):
    serve_a_party()
    with ConnectedSeat() as table:
        async with playing(table) as gm:
            await gm.burst("T", "1" if WINDOWS else "2", *name, "enter", "enter")
            assert f"guest {name}: plays {plays}" in gm.text


def test_names_in_any_script_stay_apart(gm):
    names = ("Оля", "Дима", "Мая", "Маия", "小明", "सीता", "सती", "Σοφία Π", "Zoë", "محمد", "Łukasz", "🐉", "🐺")
    guests = []
    for name in names:
        with PageWire(web_of(gm).join_link, name=name):
            (request,) = web_of(gm).requests
            assert request.namesakes == ()
            guests.append(gm.seat.browsers().let_in(request.number, "spectator").partition(":")[0])
    expected = "оля дима мая маия 小明 सीता सती σοφία-π zoe محمد łukasz player player2"
    assert guests == [f"guest {name}" for name in expected.split()]
    assert PageWire(invite("ОЛЯ", "Kira")).view["own"] == ["Kira"]
    assert gm.seat.send("unseat guest Дима", gm.view.number).message == "guest дима has no seat now"
