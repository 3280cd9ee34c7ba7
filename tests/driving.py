"""The app, driven by keys and mouse through Textual's Pilot."""

import contextlib

import pytest

from affray.lobby import LocalLobby
from affray_tui.app import AffrayApp
from affray_tui.drawing.look import Look


class Player:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    async def press(self, *keys):
        await self.pilot.press(*keys)
        await self.pilot.pause()

    async def type(self, text):
        await self.press(*text)

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    async def wait_for(self, words):
        for _ in range(600):
            if words in self.text:
                return
            await self.pilot.pause(0.05)
        pytest.fail(f"never saw {words!r} in:\n{self.text}")

    async def click(self, words, last=False):
        rows = [y for y, line in enumerate(self.lines) if words in line]
        assert rows, f"no {words!r} in:\n{self.text}"
        y = rows[-1 if last else 0]
        await self.pilot.click(offset=(self.lines[y].index(words), y))
        await self.pilot.pause()


@contextlib.asynccontextmanager
async def playing(fight=None, size=(80, 24)):
    """On a `Fight`, a seat, a replay, or else the home screen."""
    app = AffrayApp(LocalLobby(), getattr(fight, "seat", fight), look=Look("truecolor"))
    async with app.run_test(size=size) as pilot:
        await pilot.pause()
        yield Player(pilot)
