"""An exported replay of 10,000 actions: its size, and how long it takes to write, to open and to scrub."""

import random
import time
from pathlib import Path

from benchmarks.fights import long_save, spread
from playwright.sync_api import sync_playwright

from tests.support.browser import CHROMIUM, TELEVISION
from tests.support.fights import affray

ACTIONS = 10_000
SCRUB = """at => {
    const began = performance.now(), bar = document.getElementById("scrub");
    bar.value = at;
    bar.dispatchEvent(new Event("input"));
    document.body.offsetHeight;
    return (performance.now() - began) / 1000;
}"""


def main() -> None:
    save, file = long_save(ACTIONS), Path("replay.html").absolute()
    began = time.perf_counter()
    file.write_text(affray("export", save, "--format", "replay").out, "utf-8")
    print(f"{file.stat().st_size:,} bytes, written in {time.perf_counter() - began:.1f} s")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        page, began = browser.new_page(**TELEVISION), time.perf_counter()
        page.goto(file.as_uri())
        page.get_by_text("0 of ").wait_for()
        print(f"It opens in {time.perf_counter() - began:.1f} s")
        print(f"A scrub: {spread([page.evaluate(SCRUB, random.randrange(ACTIONS)) for _ in range(200)])}")
