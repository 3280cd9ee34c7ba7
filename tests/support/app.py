"""Drives the app by keys and mouse, through Textual's Pilot."""

import asyncio
import contextlib

import pytest
from msgspec.structs import replace
from textual import events
from textual.geometry import Size
from textual.keys import _character_to_key

from affray import Refused
from affray.base.paths import bundled_encounters
from affray.frontend.catalog import LocalCatalog
from affray.history import records
from affray.seats.local import STALE, LocalSeat
from affray.seats.player import PlayerSeat
from affray_tui.app import AffrayApp
from affray_tui.drawing.theme import Theme
from tests.support.fights import Fight


def bundled_fight(name, script="", **options):
    """Start a bundled encounter with the app rolling, and play the script."""
    return Fight("", bundled_encounters()[name].read_text(encoding="utf-8"), dice="auto", **options).do(script)


def key(name):
    return [events.Key(_character_to_key(name), name) if len(name) == 1 else events.Key(name, None)]


def click(x, y):
    return [kind(None, x, y, 0, 0, 1, False, False, False) for kind in (events.MouseDown, events.MouseUp)]


def drag(start, end):
    moves = ((events.MouseDown, start), (events.MouseUp, end))
    return [kind(None, *at, 0, 0, 1, False, False, False) for kind, at in moves]


def wheel(x, y, by):
    return [(events.MouseScrollDown if by > 0 else events.MouseScrollUp)(None, x, y, 0, 0, 0, False, False, False)]


def paste(text):
    return [events.Paste(text)]


def resize(width, height):
    return [events.Resize(Size(width, height), Size(width, height))]


class User:
    """Someone at the keyboard, who presses keys and reads the screen."""

    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    async def press(self, *keys):
        """Press each key once the one before it has been painted. Pilot's own `press` sleeps 90 ms a key."""
        for one in keys:
            await self.burst(one)

    async def burst(self, *inputs):
        """Queue everything at once, as one write to a terminal does, so that nothing is painted in between.

        Each input is a key, or a list of messages such as `click` returns.
        """
        for one in inputs:
            for message in key(one) if isinstance(one, str) else one:
                self.app.post_message(message)
        await self.settle()

    async def settle(self):
        """Wait until the app has taken all its input and has painted the result."""
        for _ in range(3):
            done = asyncio.Event()
            if not self.app.call_later(done.set):
                return
            while self.app.is_running and (not done.is_set() or self.app.input_queue.is_busy):
                await asyncio.sleep(0.001 if done.is_set() else 0)
        await self.pilot.pause(0)

    def find(self, words):
        """Return the column and the row at which the words first appear."""
        assert words in self.text, f"no {words!r} in:\n{self.text}"
        y = next(y for y, line in enumerate(self.lines) if words in line)
        return self.lines[y].index(words), y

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
        await self.burst(click(self.lines[y].index(words), y))


class SharedGmSeat(LocalSeat):
    """The GM's seat at a table where the test also plays. Calling `changed` tells the app, as a host would."""

    def watch(self, changed):
        self.changed = changed

    def leave(self):
        self.drop_forecast()


class SharedPlayerSeat(PlayerSeat):
    """A player's seat, by default the first combatant's, with the methods that a host would add to it."""

    def __init__(self, table, own=(0,)):
        super().__init__(table, records.Player("sam", own))

    def view(self):
        return replace(super().view(), number=self.history.length)

    def send(self, line, seen):
        if seen != self.history.length:
            raise Refused(STALE)
        return self.play(line)

    def watch(self, changed):
        self.changed = changed

    def connection_problem(self):
        return ""

    def notice(self):
        return ""

    def stopped_host_save(self):
        return None

    def end_reason(self):
        return ""

    def leave(self):
        """The test closes the table itself."""


@contextlib.asynccontextmanager
async def playing(fight=None, size=(80, 24)):
    """Run the app on a `Fight`, a seat or a replay. With none of those, it opens the home screen."""
    app = AffrayApp(LocalCatalog(), getattr(fight, "seat", fight), theme=Theme("truecolor"))
    async with app.run_test(size=size) as pilot:
        user = User(pilot)
        await user.settle()
        yield user
