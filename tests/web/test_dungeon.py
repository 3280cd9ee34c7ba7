"""A dungeon on a phone and a television."""

from affray.base.paths import bundled_encounters
from tests.support.browser import TELEVISION
from tests.support.hosts import ConnectedSeat, serve, until
from tests.support.web import invite

CELLARS = bundled_encounters()["wax-cellars"].read_text(encoding="utf-8")


def touch(session, kind, *points):
    session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y} for x, y in points]})


def test_a_player_explores_opens_and_searches_by_tapping_and_is_sent_nothing_unseen(visit):
    serve(CELLARS, dice="auto", web=0)
    phone, television = visit(invite("sam", "Wren")), visit(invite("tv", "spectator"), TELEVISION)
    with ConnectedSeat() as gm:
        phone.sees("smells of honey", "#read-aloud")
        phone.tap_square("f10")
        phone.shoot("explore")
        phone.tap("Go to f10", "Open g10", "Search")
        phone.sees("finds nothing", "#latest")
        assert (gm.view.combatants[1].at, gm.view.map[9][6]) == ("f10", "/")
        assert not any(
            word in frame for one in (phone, television) for frame in one.frames for word in ("Dipper", "vats")
        )
        phone.tap_square("i10")
        phone.tap("Lead all")
        phone.sees("Four vats", "#read-aloud")
        until(lambda: television.page.locator("#ground .token").count() == 6)
        phone.shoot("dungeon")
        television.shoot("dungeon-television")
        assert not any(
            word in frame for frame in phone.frames for word in ("Moth", "Dipping Hall", "brass", "Tallyman")
        )


def test_the_map_is_pinched_and_panned_with_fingers(visit):
    serve(CELLARS, dice="auto", web=0)
    phone = visit(invite("sam", "Wren"))
    phone.wait_until_ready()
    picture, frame = phone.page.locator("#ground svg"), phone.page.locator("#ground")
    session, width = phone.context.new_cdp_session(phone.page), picture.bounding_box()["width"]
    touch(session, "touchStart", (150, 200), (210, 200))
    for apart in range(40, 70, 10):
        touch(session, "touchMove", (180 - apart, 200), (180 + apart, 200))
    touch(session, "touchEnd")
    until(lambda: picture.bounding_box()["width"] > 1.4 * width)
    left = frame.evaluate("one => one.scrollLeft")
    touch(session, "touchStart", (300, 200))
    for x in range(280, 100, -20):
        touch(session, "touchMove", (x, 200))
    touch(session, "touchEnd")
    until(lambda: frame.evaluate("one => one.scrollLeft") > left + 50)
    assert phone.page.evaluate("visualViewport.scale") == 1
