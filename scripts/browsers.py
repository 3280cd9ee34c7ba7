"""Plays the page's main path in Firefox and in WebKit, through WebDriver. CONTRIBUTING.md says what it needs."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.webkitgtk.service import Service as WebKitService

sys.path.insert(0, str(Path(__file__).parent.parent))

from tests.support.effects import scene
from tests.support.fights import affray
from tests.support.hosts import ConnectedSeat, serve, until


def firefox():
    options = webdriver.FirefoxOptions()
    options.add_argument("-headless")
    options.binary_location = os.environ.get("AFFRAY_FIREFOX") or shutil.which("firefox")
    # Firefox would otherwise call its makers as it starts.
    options.set_preference("network.dns.forceResolve", "127.0.0.1")
    options.set_preference("network.proxy.type", 0)
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))


def webkit():
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), WebKitService(shutil.which("WebKitWebDriver")))


def main_path(browser, name: str) -> None:
    """Ask for a seat, roll in a group, reload, talk, move, end the turn, read the recap and play the replay."""

    def sees(words, where="body"):
        until(lambda: words in browser.execute_script("return document.querySelector(arguments[0]).innerText", where))

    def tap(words):
        buttons = lambda: browser.find_elements(By.XPATH, f"//button[contains(., '{words}')]")  # noqa: E731
        is_ready = lambda one: one.is_displayed() and one.get_attribute("aria-disabled") != "true"  # noqa: E731
        until(lambda: next(filter(is_ready, buttons()), None)).click()

    def type_into(field, words):
        until(lambda: browser.find_element(By.NAME, field).is_displayed())
        browser.find_element(By.NAME, field).send_keys(words)

    serve(scene(), save=f"{name}.jsonl", dice="heroes", web=0)
    with ConnectedSeat(name=name) as gm:
        browser.set_window_size(500, 800)
        browser.get(gm.seat.attendance().web.join_link)
        type_into("player", "Sam")
        tap("Ask to play")
        gm.seat.browsers().let_in(until(lambda: gm.seat.attendance().web.requests)[0].number, "Bram")
        gm.do("party: check dex dc 10")
        tap("Roll 1d20")
        sees("Bram", "#answered")
        browser.refresh()
        sees("Bram", "#answered")
        gm.do("roll; next")
        tap("Talk")
        type_into("words", "Follow me")
        tap("Send")
        sees("Follow me", "#latest")
        tap("Move")
        until(lambda: browser.find_elements(By.CSS_SELECTOR, "#choices option[value=b3]"))[0].click()
        tap("Go to b3")
        tap("End turn")
        until(lambda: gm.view.turn == "Wolf 1")
        assert gm.view.combatants[1].at == "b3"
        if "AFFRAY_SHOTS" in os.environ:
            browser.save_screenshot(f"{os.environ['AFFRAY_SHOTS']}/{name}.png")
        gm.do("kill foes; end")
        tap("Recap")
        sees("Bram says, “Follow me.”", "#story")
    replay = Path(f"{name}.html").absolute()
    replay.write_text(affray("export", f"{name}.jsonl", "--format", "replay").out, "utf-8")
    browser.get(replay.as_uri())
    sees("0 of", "#status")
    tap("Play")
    sees("Follow me", "#stage")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ |= dict.fromkeys(("AFFRAY_SAVES", "AFFRAY_DATA", "AFFRAY_TABLES"), folder)
        for start in (firefox, webkit):
            with start() as browser:
                try:
                    main_path(browser, start.__name__)
                finally:
                    assert affray("serve", "--stop").status == 0
                print(f"{start.__name__} {browser.capabilities['browserVersion']}: the main path works")


if __name__ == "__main__":
    main()
