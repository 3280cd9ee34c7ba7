"""The page, in a real browser at a phone's size, against a real host."""

from importlib import resources
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from affray.base.paths import bundled_encounters
from tests.support.browser import LAPTOP, TELEVISION
from tests.support.encounters import FATED_HEROES
from tests.support.evening import GAMES, gate
from tests.support.fights import KIRA, LISTED, SKIRMISH, affray
from tests.support.hosts import ConnectedSeat, serve, until
from tests.support.web import Relay, invite, kill

BURST = """
[[combatant.special]]
name = "Flash"
area = "burst 1"
range = 5
do = "condition target dazzled"
"""
ON_A_MAP = (
    f'map = """\n........\n..~~#...\n....#._.\n====....\n"""\n{LISTED}{KIRA}at = "a1"\n{BURST}'
    '[[combatant]]\nname = "Rat"\ncount = 2\nat = ["e1", "f1"]\n'
)


@pytest.fixture
def table(visit):
    """Host an encounter, and return the GM's seat and the phone of the player of `hero`."""
    seats = []

    def start(encounter=SKIRMISH, hero="Kira", dice="auto"):
        serve(encounter, dice=dice, web=0)
        seats.append(ConnectedSeat())
        phone = visit(invite("sam", hero))
        phone.wait_until_ready()
        return seats[-1], phone

    yield start
    for seat in seats:
        seat.seat.leave()


def log_of(gm):
    return "\n".join(line.text for entry in gm.seat.log(0, gm.view.log_length) for line in entry.lines)


def is_whole_on_screen(page, selector):
    boxes = [one.bounding_box() for one in page.locator(selector).all()]
    size = page.viewport_size
    return bool(boxes) and all(
        min(box["x"], box["y"]) >= 0
        and box["x"] + box["width"] <= size["width"] + 1
        and box["y"] + box["height"] <= size["height"] + 1
        for box in boxes
    )


def test_a_player_scans_the_code_asks_and_plays_until_the_seat_is_taken_away(visit):
    serve(web=0)
    with ConnectedSeat() as gm:
        phone = visit(gm.seat.attendance().web.join_link)
        phone.shoot("join")
        phone.ask("Sam", "Kira")
        phone.shoot("waiting")
        phone.page.reload()
        phone.sees("Waiting for the GM")
        gm.seat.browsers().let_in(1, "Kira")
        phone.sees("Your turn")
        assert "#" not in phone.page.url
        gm.do("unseat guest sam")
        phone.sees("The GM has taken your seat away")
        phone.shoot("revoked")
        assert "Brute" not in phone.page.content()


def test_a_television_types_the_code_and_a_wrong_one_can_be_fixed(visit):
    serve(bundled_encounters()["salt-crypt"].read_text(encoding="utf-8"), dice="auto", web=0)
    with ConnectedSeat() as gm:
        web = gm.seat.attendance().web
        television = visit(web.url, TELEVISION)
        for code, words in (("WRONG", "not this table's code"), (web.spaced_code.lower(), "The GM can see")):
            television.page.get_by_label("The table's code").fill(code)
            television.tap("Only watch")
            television.sees(words)
        assert gm.view.asking == ("A screen asks to watch",)
        gm.seat.browsers().let_in(1, "spectator")
        gm.do("auto *" + "; autopilot" * 9)
        television.sees(f"{gm.view.turn}'s turn", "#prompt")
        television.shoot("television")
        page = television.page
        assert is_whole_on_screen(page, "#ground svg, #order [aria-current]")
        assert is_whole_on_screen(page, "#log li:visible >> nth=-1")
        assert page.locator("#dock button:visible").count() == 0
        assert (
            float(page.locator("#order strong").first.evaluate("one => parseFloat(getComputedStyle(one).fontSize)"))
            > 30
        )


@pytest.mark.parametrize("name", ["old-bridge", "skyport", "pawnshop", "toll-house"])
def test_an_attack_is_at_most_four_taps_in_every_game(table, name):
    text = bundled_encounters()[name].read_text(encoding="utf-8")
    hero = next(block for block in text.split("[[combatant]]")[1:] if "hero = true" in block).split('"')[1]
    gm, phone = table(text, hero)
    gm.do(f'dice heroes; auto foes on; set turn "{hero}"')
    if any(one.verb == "draw" and one.offered for one in gm.view.shortcuts):
        gm.do(f'"{hero}": draw')
    phone.sees("Your turn")
    phone.shoot(f"turn-{name}")
    phone.tap("Attack")
    phone.wait_until_ready()
    while gm.view.waiting == hero:
        phone.shoot(f"attack-{name}-{phone.taps}")
        phone.page.locator("#choices :is(.marked, [value=roll])").click()
        phone.taps += 1
        phone.wait_until_ready()
    assert (gm.view.step, phone.taps <= 4) == ("prep", True), log_of(gm)
    phone.tap("Sheet")
    phone.shoot(f"sheet-{name}")
    assert phone.page.locator("#sheet").evaluate("one => one.scrollWidth <= one.clientWidth")
    phone.tap("Log")
    phone.shoot(f"log-{name}")
    expect(phone.page.locator("#log .working").last).to_be_visible()


def test_a_defense_shows_its_odds_signals_and_is_one_tap(table):
    gm, phone = table()
    phone.tap("End turn")
    phone.page.evaluate("() => { navigator.vibrate = () => { window.buzzes = (window.buzzes ?? 0) + 1; }; }")
    gm.do("dice typed; attack kira blunt; roll 1; dice auto")
    phone.sees("Your answer")
    for option in gm.view.question.options:
        phone.sees(option.warning or option.label, "#choices")
    phone.sees(gm.seat.advice(["parry"]).figures["parry"][0].value, "#choices [value=parry] .odds")
    phone.shoot("defense")
    assert is_whole_on_screen(phone.page, "#choices .answer")
    assert (phone.page.evaluate("window.buzzes"), phone.page.title().startswith("Your answer!")) == (1, True)
    phone.tap("Parry")
    until(lambda: "Kira parries" in log_of(gm))


def test_a_player_types_real_dice_and_asks_the_gm_to_take_them_back(table):
    gm, phone = table(gate("destiny").replace("veteran = true", "veteran = true\nbody = 3"), "Asha", dice="heroes")
    phone.tap("Attack")
    while not gm.view.question.dice:
        phone.tap(gm.view.question.options[0].label)
    phone.wait_until_ready()
    boxes = phone.page.locator(".dice input")
    boxes.first.click()
    phone.page.keyboard.type("11" + "9" * (boxes.count() - 1))
    phone.tap("Use my dice")
    phone.sees("11", "#message")
    phone.shoot("dice")
    boxes.first.fill("10")
    phone.tap("Use my dice")
    until(lambda: "(10, 9" in log_of(gm))
    phone.tap("Undo")
    phone.sees("you have asked the GM", "#take-back")
    phone.shoot("take-back")
    assert ("attacks" in log_of(gm), gm.view.take_back.startswith("guest sam asks")) == (True, True)
    gm.do("allow")
    expect(phone.page.locator("#take-back")).to_be_empty()
    assert "attacks" not in log_of(gm)
    phone.tap("Attack", "Cancel")
    phone.sees("Your turn")
    assert gm.view.question is None


def test_a_phone_with_two_heroes_has_a_button_for_each_ones_fate_in_camp(table):
    gm, phone = table(FATED_HEROES, "Ada, Bo")
    gm.do("camp")
    phone.sees("Camp", "#round")
    phone.tap("Bo's Fate")
    phone.sees("Bo spends Fate")
    phone.shoot("two-heroes")
    assert "Ada spends" not in log_of(gm)


def test_the_page_works_in_a_browser_of_early_2022_which_has_no_dvh_or_findlast(table):
    def without_the_unit(route):
        sheet = resources.files("affray.web").joinpath("page", route.request.url.rpartition("/")[2])
        route.fulfill(body=sheet.read_text().replace("dvh", "unknown"), content_type="text/css")

    def heights():
        phone.wait_until_ready()
        return phone.page.evaluate("[document.body.offsetHeight, getComputedStyle(dock).maxHeight]")

    _, phone = table(ON_A_MAP)
    with_the_unit = heights()
    phone.page.route("**/*.css", without_the_unit)
    phone.page.add_init_script("delete Array.prototype.findLast")
    phone.page.reload()
    assert heights() == with_the_unit
    phone.tap_square("e1")
    phone.sees("Rat 1", "#sheet")


def test_a_tap_on_the_map_moves_and_aims(table):
    gm, phone = table(ON_A_MAP)
    phone.tap_square("b2")
    phone.sees("Go to b2")
    phone.tap_square("e2")
    phone.sees("e2 is out of reach")
    phone.tap_square("c2")
    phone.shoot("move")
    phone.tap_square("c2")
    until(lambda: gm.view.combatants[0].at == "c2")
    phone.tap("Special", "Flash")
    phone.tap_square("d1")
    phone.sees("catches Rat 1", ".confirm")
    # Of the nine squares, three are off the map and one is a wall.
    until(lambda: phone.page.locator("#ground .covered").get_attribute("d").count("M") == 5)
    phone.shoot("aim")
    phone.tap("Aim at d1")
    phone.wait_until_ready()
    assert [bool(one.conditions) for one in gm.view.combatants] == [False, True, False]


def test_a_double_tap_plays_once(table):
    gm, phone = table(SKIRMISH, "Kira,Brute")
    box = phone.button("End turn").bounding_box()
    # The second tap comes as soon as the first one's view is on screen, which is when it would be played.
    phone.page.evaluate(
        """([x, y]) => new Promise((done) => {
            const tap = () => document.elementFromPoint(x, y).click();
            new MutationObserver((_, observer) => { observer.disconnect(); setTimeout(() => done(tap()), 50); })
                .observe(document.getElementById("prompt"), { childList: true });
            tap(), tap();
        })""",
        [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2],
    )
    phone.wait_until_ready()
    assert (gm.view.turn, gm.view.question) == ("Brute", None)


@pytest.mark.parametrize("rules", GAMES)
def test_a_player_uses_an_item_in_camp_and_follows_into_the_next_fight(table, rules):
    gm, phone = table(gate(rules), "Asha")
    gm.do("damage asha 1" if rules != "grit" else "damage asha 1 grit").do("kill wolf; camp")
    phone.sees("Camp", "#round")
    phone.shoot(f"camp-{rules}")
    phone.tap("Special", "potion")
    until(lambda: "1 potion" in str(gm.view.combatants[0].items))
    gm.do("then")
    phone.sees("Hall", "#title")
    expect(phone.page.locator("#ground [data-name=Asha]")).to_be_visible()


def test_talk_whispers_and_names_stay_text(table, visit):
    markup = "<img src=x onerror=alert(1)><b>"
    gm, phone = table(gate("destiny").replace("Wolf", markup).replace("Gate", markup), "Asha")
    bram, watcher = visit(invite("bo", "Bram")), visit(invite("tv", "spectator"), LAPTOP)
    for to, words in (("Only Bram", "psst"), ("Everyone", markup)):
        phone.tap("Talk")
        phone.page.get_by_label("To", exact=False).first.select_option(label=to)
        phone.page.get_by_label("Words").fill(words)
        # What is being typed outlasts a new view.
        gm.do(f"say meanwhile {to}")
        phone.sees(f"meanwhile {to}", "#latest")
        phone.shoot("talk")
        phone.tap("Send")
        bram.sees(words, "#latest")
    watcher.sees(f"Asha says: {markup}")
    watcher.shoot("television-no-map")
    assert "psst" not in "".join(watcher.frames)
    assert watcher.page.locator("#table img, #table b").count() == 0


def test_any_other_command_is_under_more_with_its_completions(table):
    _, phone = table(gate("destiny"), "Asha")
    phone.tap("More")
    phone.sees("loot pile", "#more")
    phone.shoot("more")
    phone.tap("drop", "key")
    phone.shoot("command")
    phone.tap("Play")
    phone.sees("Loot: key", "#shared")
    phone.tap("More", "Type a command")
    phone.page.keyboard.type("kill wolf")
    phone.tap("Play")
    phone.sees("Only the GM can use", "#command")
    phone.page.fill("#command input", "attack wulf ")
    phone.sees("Not understood: wulf", "#command")
    phone.tap("attack Wolf")
    phone.sees("Read as: attack Wolf", "#command")


def test_the_log_goes_back_to_the_start_and_follows_an_undo(table):
    gm, phone = table()
    gm.do("; ".join(f"say line {number}." for number in range(30)))
    phone.tap("Log")
    phone.sees("line 29.")
    phone.tap("Show earlier")
    phone.sees("line 0.")
    gm.do("undo")
    expect(phone.page.locator("#log")).not_to_contain_text("line 29.")
    assert phone.page.locator("#log li", has_text="line ").count() == 29


def test_a_page_that_loses_its_network_comes_back_at_the_same_question(visit):
    serve(dice="auto", web=0)
    with ConnectedSeat() as gm, Relay(invite("sam", "Kira")) as relay:
        phone, port = visit(relay.link), urlsplit(gm.seat.attendance().web.url).port
        phone.sees("Your turn")
        phone.tap("Attack")
        phone.wait_until_ready()
        relay.is_silent = True
        phone.tap("Brute")
        phone.sees("may not have been played")
        phone.sees("The host is not answering")
        phone.shoot("lost")
        relay.is_silent = False
        phone.wait_until_ready()
        phone.sees(gm.view.question.title, "#prompt")
        assert "Whom" in gm.view.question.title
        affray("serve", "--stop")
        phone.sees("The GM has closed the table")
        phone.shoot("closed")
        serve(None, web=port)
        phone.sees("Whom does Kira attack?")


def test_a_laptop_plays_by_keyboard_and_a_screen_reader_is_told(visit):
    def tab_to(words):
        laptop.wait_until_ready()
        for _ in range(30):
            keys.press("Tab")
            if words in laptop.page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.textContent"):
                return
        pytest.fail(f"Tab never reaches {words}")

    serve(ON_A_MAP, dice="auto", web=0)
    laptop = visit(invite("sam", "Kira"), LAPTOP)
    keys = laptop.page.keyboard
    tab_to("The map")
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", "Enter"):
        keys.press(key)
    laptop.sees("Go to d1")
    laptop.shoot("laptop")
    laptop.wait_until_ready()
    keys.press("Enter")
    tab_to("Attack")
    keys.press("Enter")
    expect(laptop.page.locator("#prompt")).to_be_focused()
    tab_to("Rat 1")
    laptop.shoot("laptop-attack")
    spoken = laptop.page.get_by_role("log")
    expect(spoken).to_contain_text("to d1")
    expect(spoken).to_contain_text("Your answer. Whom")


def test_a_defense_can_be_changed_until_its_dice_are_rolled(table):
    gm, phone = table(dice="typed")
    gm.do("next; attack kira blunt; roll 6")
    phone.sees("Your answer")
    phone.tap("Dodge", "Back", "Parry")
    phone.sees("parries", "#prompt")


def test_a_large_phone_on_its_side_keeps_a_whole_map_clear_of_its_notch(table):
    _, phone = table(ON_A_MAP)
    page = phone.page
    page.set_viewport_size({"width": 932, "height": 340})
    notch = {"insets": {"left": 59, "right": 59}}
    phone.context.new_cdp_session(page).send("Emulation.setSafeAreaInsetsOverride", notch)
    expect(page.locator("#tabs")).to_be_visible()
    expect(page.locator("#ground svg")).to_be_in_viewport(ratio=0.99)
    box = page.locator("#table").bounding_box()
    assert (box["x"], box["x"] + box["width"]) == (59, 932 - 59)


def test_the_log_stays_at_its_end_when_a_question_takes_its_room(table):
    gm, phone = table(dice="typed")
    gm.do("; ".join(f"say line {number}." for number in range(30)) + "; next; attack kira blunt")
    phone.tap("Log")
    phone.sees("line 29.")
    phone.wait_until_ready()
    gm.do("roll 1")
    phone.sees("Your answer")
    phone.wait_until_ready()
    expect(phone.page.locator("#log li").last).to_be_in_viewport()


def test_a_page_opens_no_socket_until_a_lost_host_is_back(visit):
    host = serve(web=0)
    link = invite("sam", "Kira")
    phone, sockets = visit(link), []
    phone.wait_until_ready()
    phone.page.on("websocket", lambda opened: sockets.append(opened))
    kill(host)
    phone.sees("The host is not answering")
    phone.page.wait_for_timeout(1000)
    assert sockets == []
    serve(None, web=urlsplit(link).port)
    phone.wait_until_ready()


def test_a_tap_keeps_the_screen_on_where_only_a_tap_may(table):
    _, phone = table()
    phone.page.add_init_script(
        """navigator.wakeLock.request = async () => {
            if (window.event?.type !== "click") throw new DOMException("", "NotAllowedError");
            window.locks = (window.locks ?? 0) + 1;
            return new EventTarget();
        };"""
    )
    phone.page.reload()
    phone.wait_until_ready()
    phone.tap("Log", "Order")
    assert phone.page.evaluate("window.locks") == 1
