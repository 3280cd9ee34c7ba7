"""Three phones and a television in the bundled dungeon, and what a phone does between a player's taps."""

from urllib.parse import urlsplit

from playwright.sync_api import expect

from affray.base.paths import bundled_encounters
from tests.support.browser import PHONE, TELEVISION
from tests.support.effects import scene
from tests.support.fights import LISTED, affray
from tests.support.hosts import ConnectedSeat, serve, until
from tests.support.web import invite, kill

CELLARS = bundled_encounters()["wax-cellars"].read_text(encoding="utf-8")
HEROES = ("Brannock", "Wren", "Odo")


def test_three_pages_and_a_television_play_from_joining_to_the_recap_through_a_killed_host(visit):
    host = serve(CELLARS, dice="heroes", web=0)
    links = [invite(name.lower(), name) for name in HEROES]
    brannock, wren, odo = phones = [visit(link) for link in links]
    television = visit(invite("tv", "spectator"), TELEVISION)
    with ConnectedSeat() as gm:
        gm.do("brannock, wren, odo: check dex dc 10")
        for phone in phones:
            phone.sees("Your answer")
        odo.page.get_by_label("The face of the d20").fill("20")
        odo.tap("Use my dice")
        odo.sees("20", "#answered")
        television.sees("waiting for Brannock and Wren", "#prompt")
        odo.shoot("gather")
    kill(host)
    serve(None, web=urlsplit(links[0]).port)
    wren.page.reload()
    wren.tap("Roll 1d20")
    brannock.tap("Roll 1d20")
    with ConnectedSeat() as gm:
        until(lambda: not gm.view.waiting)
        assert gm.view.log_length == 2 and "Odo" in gm.seat.log(1, 2)[0].lines[2].text
        television.sees("20", "#stage")
        wren.tap("Talk")
        wren.page.get_by_label("Words").fill("After you")
        wren.tap("Send")
        gm.do("march i10")
        for phone in phones:
            phone.sees("Your answer")
        gm.do("roll all; dice auto")
        while not gm.view.standing:
            gm.do(gm.view.question.suggested if gm.view.question else "autopilot")
        until(lambda: television.page.locator("#ground .blow").count())
        television.shoot("television")
        gm.do("end")
    television.sees("Wren says, “After you.”", "#recap")
    television.sees("comes 1 time in", "#recap")
    television.shoot("television-recap")
    brannock.tap("Recap")
    brannock.sees("The party found 2 rooms", "#story")
    brannock.shoot("recap")


def test_nothing_moves_under_a_finger(visit):
    serve(scene(), dice="auto", web=0)
    phone = visit(invite("sam", "Asha"))
    phone.wait_until_ready()
    picture, end = phone.page.locator("#ground svg"), phone.page.locator("#end-turn")
    map_place, end_place = picture.bounding_box(), end.bounding_box()
    phone.shoot("turn")
    phone.tap_square("a3")
    phone.sees("Go to a3")
    phone.shoot("move")
    assert picture.bounding_box() == map_place
    phone.tap_square("a3")
    phone.sees("to a3", "#undo")
    phone.tap("End turn")
    expect(end).to_be_hidden()
    under = phone.page.evaluate(
        "([x, y]) => document.elementFromPoint(x + 9, y + 9).id", [end_place["x"], end_place["y"]]
    )
    assert (under, picture.bounding_box()) == ("tools", map_place)


def test_a_newcomer_waits_cancels_talks_and_makes_a_hero_whom_the_gm_accepts(visit):
    serve(web=0)
    with ConnectedSeat() as gm:
        phone = visit(gm.seat.attendance().web.join_link)
        phone.page.reload()
        phone.ask("Sam")
        phone.tap("Cancel")
        phone.sees("You have stopped waiting")
        assert not gm.view.asking
        phone.ask("Sam")
        gm.seat.browsers().let_in(gm.seat.attendance().web.requests[0].number, "nobody")
        phone.sees("You have no hero in this fight")
        phone.shoot("no-hero")
        phone.tap("Talk")
        phone.page.get_by_label("Words").fill('Hi"; kill all')
        phone.tap("Send")
        phone.sees("sam says: Hi'; kill all", "#latest")
        phone.tap("Make a hero", "At random")
        phone.page.locator("#hero").get_by_label("Name", exact=True).fill("Zed")
        phone.shoot("hero-form")
        phone.tap("Offer")
        phone.sees("The GM has yet to answer about Zed")
        assert gm.view.offers[0].warnings == ()
        gm.do("accept")
        phone.sees("you", "#order")


def test_the_gm_sees_who_waits_with_a_link(visit):
    serve(web=0)
    phone = visit(invite("sam"))
    with ConnectedSeat() as gm:
        until(lambda: gm.view.asking == ("guest sam has opened their link, and has no seat",))
        phone.tap("Cancel")
        until(lambda: not gm.view.asking)
        phone.tap("Try again")
        until(lambda: gm.view.asking)


def test_prep_is_a_form_and_help_is_understood(visit):
    serve(web=0)
    phone = visit(invite("sam", "Kira"))
    phone.tap("More", "Type a command")
    phone.page.get_by_label("Command", exact=True).fill("?")
    phone.tap("Play")
    phone.sees("Everything else is listed here")
    phone.tap("Close", "Prep")
    phone.page.get_by_label("What do you do?").fill("lights a torch")
    phone.shoot("prep")
    phone.tap("Play")
    phone.sees("lights a torch", "#latest")


def test_with_no_wake_lock_a_tap_starts_a_film(visit):
    serve(web=0)
    phone = visit(invite("sam", "Kira"))
    phone.page.add_init_script("delete Navigator.prototype.wakeLock")
    phone.page.reload()
    phone.tap("Tap to keep the screen on")
    until(lambda: phone.page.evaluate("document.querySelector('video')?.currentTime > 0"))


def test_a_television_shows_every_line_in_turn_and_all_the_living(visit):
    crowd = '[[combatant]]\nname = "Ana"\nhero = true\n[[combatant]]\nname = "Rat"\ncount = 26\n'
    serve(LISTED + crowd, web=0)
    television = visit(invite("tv", "spectator"), TELEVISION)
    television.sees("Rat 26")
    with ConnectedSeat() as gm:
        gm.do("say The roof comes down; kill rat1, rat2, rat3, rat4, rat5, rat6")
    television.sees("The roof comes down", "#stage")
    television.sees("Rat 6", "#stage")
    rows = television.page.locator("#order li:visible")
    assert rows.count() == 21
    for row in rows.all():
        expect(row).to_be_in_viewport(ratio=0.95)
    television.shoot("television-crowd")


def test_an_exported_replay_plays_from_a_file_with_no_server(visit, tmp_path):
    script = "party: check dex dc 10\nmarch i10\n" + "autopilot\n" * 4 + "say Onward\n" * 3
    assert affray("run", "wax-cellars", "--seed", 1, "--save", "a.jsonl", "--script", "-", stdin=script).status == 0
    (page := tmp_path / "replay.html").write_text(affray("export", "a.jsonl", "--format", "replay").out, "utf-8")
    for device, name in ((TELEVISION, "replay"), (PHONE, "replay-phone")):
        watcher = visit(page.as_uri(), device)
        watcher.sees("0 of ", "#status")
        watcher.page.get_by_role("button", name="Play").click()
        watcher.sees("Four vats", "#stage")
        watcher.page.locator("#scrub").fill("6")
        watcher.page.keyboard.press("ArrowRight")
        watcher.sees("7 of ", "#status")
        assert watcher.page.locator("#ground .token").count() >= 3
        watcher.shoot(name)
        watcher.page.get_by_role("button", name="Story").click()
        watcher.page.locator("#story .answer").last.click()
        expect(watcher.page.locator("#status")).not_to_have_text("7 of ")


def test_with_text_twice_as_large_the_tabs_hold_and_a_turn_has_its_buttons(visit):
    serve(scene(), dice="auto", web=0)
    phone = visit(invite("sam", "Asha"))
    phone.wait_until_ready()
    phone.page.evaluate("document.documentElement.style.fontSize = '200%'")
    phone.shoot("large-text")
    for name in ("Attack", "End turn", "Order"):
        expect(phone.button(name)).to_be_in_viewport(ratio=0.9)
    assert phone.page.locator("#ground").bounding_box()["height"] > 150
    assert phone.button("Order").evaluate("one => one.scrollWidth <= one.clientWidth")
