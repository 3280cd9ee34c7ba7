"""Drives the page in the machine's own Chromium."""

import os
import re
import shutil
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect

from affray.battlefield import grid

# The headless shell has the same engine, and opens a page in half the time, since it draws no window around it.
_USUAL_CHROMIUM = shutil.which("chromium-headless-shell") or "chromium"
CHROMIUM = shutil.which(os.environ.get("AFFRAY_CHROMIUM", _USUAL_CHROMIUM))
PHONE = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True, "device_scale_factor": 2}
LAPTOP = {"viewport": {"width": 1280, "height": 720}}
TELEVISION = {"viewport": {"width": 1920, "height": 1080}}

expect.set_options(timeout=30_000)


class Visitor:
    """Someone with a browser of their own. Every error, and every request to another host, is kept in `faults`."""

    def __init__(self, browser, link, device):
        self.context = browser.new_context(**device)
        self.faults, self.frames, self.taps = [], [], 0
        self.open(link)

    def open(self, link):
        def check_request(request):
            if urlsplit(request.url).netloc != urlsplit(link).netloc:
                self.faults.append(request.url)

        def check_console(message):
            # A lost connection is logged too, and the tests lose some on purpose.
            if message.type == "error" and not re.search("WebSocket connection|ERR_CONNECTION", message.text):
                self.faults.append(message.text)

        self.page = page = self.context.new_page()
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", check_console)
        page.on("request", check_request)
        page.on("websocket", lambda opened: opened.on("framereceived", lambda frame: self.frames.append(frame)))
        page.goto(link)

    def sees(self, words, where="body"):
        expect(self.page.locator(where)).to_contain_text(words, use_inner_text=True, ignore_case=True)

    def button(self, name):
        return self.page.locator("button:visible").filter(has_text=name).first

    def wait_until_ready(self):
        expect(self.page.locator("#table")).to_have_attribute("data-ready", "true")

    def tap(self, *names):
        """Tap the buttons that hold these words, looking first among the choices."""
        for name in names:
            if self.page.locator("#table").is_visible():
                self.wait_until_ready()
            among_choices = self.page.locator("#choices button").filter(has_text=name)
            is_in_a_dialog = self.page.locator("dialog[open]").count()
            if is_in_a_dialog:
                self.page.locator("dialog[open] button").filter(has_text=name).first.click()
            else:
                (among_choices.first if among_choices.count() else self.button(name)).click()
            self.taps += 1

    def tap_square(self, square):
        self.wait_until_ready()
        picture = self.page.locator("#ground svg")
        left, top, width, _ = map(float, picture.get_attribute("viewBox").split())
        scale, (x, y) = picture.bounding_box()["width"] / width, grid.point(square)
        picture.click(position={"x": (10 * x + 5 - left) * scale, "y": (10 * y + 5 - top) * scale})
        self.taps += 1

    def ask(self, name, hero=""):
        self.page.get_by_label("Your name").fill(name)
        self.page.get_by_label("Your hero").fill(hero)
        self.tap("Ask to play")
        self.sees("The GM can see that you are here")

    def shoot(self, name):
        """With $AFFRAY_SHOTS set to a folder, save a picture there, light and dark."""
        for scheme in ("dark", "light") if "AFFRAY_SHOTS" in os.environ else ():
            self.page.emulate_media(color_scheme=scheme)
            self.page.screenshot(path=Path(os.environ["AFFRAY_SHOTS"], f"{name}-{scheme}.png"))
