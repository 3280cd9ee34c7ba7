"""Bursts of random keys, clicks, pastes, escape sequences and resizes, for every screen of the app."""

import contextlib
import os
import random
import string
import time
import tomllib
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from msgspec.structs import replace
from textual import events

from affray import AffrayError, Refused
from affray.base.errors import Overrulable
from affray.base.paths import bundled_encounters
from affray.encounter.document import Document
from affray.frontend.builder.builder import Builder
from affray.frontend.start import Building
from affray.seats.protocol import Browsers
from affray.views.attendance import SeatRequest, WebTable
from affray_tui.app.application import TableChanged
from affray_tui.terminal.input_parser import InputParser
from tests.support.app import SharedGmSeat, SharedPlayerSeat, click, key, paste, playing, resize, wheel
from tests.support.fights import Fight, write
from tests.support.random_fights import random_line
from tests.support.terminal import Terminal

MOVING_KEYS = [
    *("up", "down", "left", "right", "pageup", "pagedown", "home", "end", "tab", "shift+tab"),
    *("shift+up", "shift+down", "shift+left", "shift+right", "shift+home", "ctrl+end", "ctrl+pagedown"),
]
# There is no slash, since a random file name must stay inside the test's folder.
OTHER_KEYS = [
    *string.ascii_letters,
    *"aaacdfhimmnnnoprsuuuvwxz?:!+-=,.[]#~*\"'\\  0112349é巨<>@^|",
    *("enter",) * 20,
    *("backspace", "delete", "escape", "ctrl+right", "alt+d", "f1", "f6", "f7"),
    *(f"ctrl+{letter}" for letter in "acdefgjkprsuvwxyz"),
]
PASTES = [
    *("", " ", "\n", "next", "undo\n", "note a\nnext\r\nundo", "巨人 e\u0301 👩\u200d🚀", "\x1b[2J", "x" * 300, "1 2"),
    *("[b]{", "combatant = 1\n", "-1", "9" * 30),
]
WRONG_VALUES = [
    "1",
    "-1",
    "1.5",
    "true",
    '""',
    '"x"',
    '"zz99"',
    "[]",
    "[1]",
    "[[]]",
    "[{}]",
    "{}",
    "{ a = 1 }",
    "2020-01-01",
]
COMMANDS = [(), ("run", "fight.toml"), ("edit", "fight.toml")]
_STAT_BLOCK = "Imp\nArmor Class 12\nHit Points 5\nSpeed 30 ft.\nSTR DEX CON INT WIS CHA\n8 14 10 10 10 10"
ENCOUNTERS = list(bundled_encounters())


class Way(NamedTuple):
    """The keys that open a screen, for a `gm`, a `player`, someone at `home`, or a builder of `mistakes`."""

    start: str
    screen: str
    keys: str | tuple[str, ...]

    def inputs(self):
        return [paste(_STAT_BLOCK)] if self.screen == "PasteScreen" else self.keys

    def __str__(self):
        return f"{self.start}-{self.screen}-{''.join(self.keys)}"


_FOR_PLAYERS = [
    *(("FightScreen", ""), ("FightScreen", "a"), ("HelpScreen", "?"), ("PaletteScreen", "/"), ("RecapScreen", "P")),
    *(("ReplayScreen", "R"), ("ReplayScreen", "R/"), ("MenuScreen", "Rf"), ("MenuScreen", "Rc"), ("HeroScreen", "M")),
]
_FOR_THE_GM = [
    *(("HelpScreen", "R?"), ("AmendScreen", (*":amend 0", "enter")), ("SeatsScreen", "T"), ("MapScreen", "#")),
    *(("FightScreen", "+"), ("FightScreen", "F"), ("NextFightScreen", "N"), ("OfferScreen", "M")),
    *(("PhonesScreen", "T"), ("PasteScreen", "")),
]
_FROM_HOME = [
    *(("HomeScreen", ""), ("HomeScreen", "o"), ("MenuScreen", ("enter",)), ("BuilderScreen", "n")),
    *(("BuilderScreen", "e"), ("BuilderScreen", "eh"), ("BuilderScreen", "ee"), ("BuilderScreen", "er")),
    *(("PickerScreen", "eb"), ("PickerScreen", "ep"), ("MapScreen", "em"), ("TextScreen", "ev"), ("TuneScreen", "et")),
    *(("TuneScreen", "ethf"), ("BuilderHelpScreen", "e?"), ("AskText", "eea"), ("AskChoice", "eFx")),
]
WAYS = [
    *(Way("player", *one) for one in _FOR_PLAYERS),
    *(Way("gm", *one) for one in (*_FOR_PLAYERS, *_FOR_THE_GM)),
    *(Way("home", *one) for one in _FROM_HOME),
    *(Way("mistakes", "BuilderScreen", keys) for keys in ("", ("down", "enter"), "e", "c")),
    Way("mistakes", "MapScreen", "m"),
    Way("gm", "WholeForecastScreen", "F4"),
]


def random_size(rng):
    widths, heights = rng.choice([((1, 20), (1, 8)), ((20, 79), (5, 30)), ((80, 80), (24, 24)), ((100, 220), (1, 60))])
    return rng.randint(*widths), rng.randint(*heights)


def odd_sequence(rng):
    """Return an escape sequence of the usual shape, with any numbers in it."""
    numbers = ["", "0", "1", "2", "3", "5", "13", "33", "48", "49", "97", "127", "55296", "57399", "1114112", "9" * 12]
    parts = (":".join(rng.choices(numbers, k=rng.choice([1, 1, 2, 3]))) for _ in range(rng.randint(1, 5)))
    return f"\x1b[{rng.choice(['', '', '', '<', '?', '48;'])}{';'.join(parts) or 1}{rng.choice('uuuu~~AHRMmtcIO')}"


def random_burst(rng, size, another_plays):
    """Return the inputs, and the size of the terminal after them."""
    inputs, weights = [], {"move": 5, "key": 9, "click": 4, "wheel": 2, "paste": 1, "resize": 1, "odd": 1, "another": 2}
    for kind in rng.choices(list(weights), list(weights.values()), k=rng.randint(2, 24)):
        # Most of what can be clicked is at the left of the bottom rows.
        x = rng.randrange(rng.choice([size[0], min(size[0], 20)]))
        y = size[1] - 1 - rng.randrange(rng.choice([size[1], min(size[1], 8)]))
        if kind in ("move", "key"):
            inputs.append(key(rng.choice(MOVING_KEYS if kind == "move" else OTHER_KEYS)))
        elif kind == "click":
            inputs.append(click(x, y))
        elif kind == "wheel":
            inputs.append(wheel(x, y, rng.choice([-1, 1])))
        elif kind == "paste":
            inputs.append(paste(rng.choice(PASTES)))
        elif kind == "resize":
            size = random_size(rng)
            inputs.append(resize(*size))
        elif kind == "odd":
            inputs.append(list(InputParser().feed(odd_sequence(rng))))
        elif another_plays:
            inputs.append(another_plays())
    return inputs, size


class _Table:
    """A bundled fight, in which someone else plays random lines while the app is open."""

    def __init__(self, text, way, rng):
        self._rng = rng
        self._fight = fight = Fight("", text, dice="auto", seed=rng.randrange(100))
        for _ in range(rng.choice([0, 4, 12])):
            self._play_a_line()
        # An open question could take the keys that open a screen for its own answers.
        while fight.question:
            try:
                fight.table.do(fight.seat.view().question.suggested)
            except Overrulable:
                fight.table.do("cancel")
        if way.screen == "OfferScreen":
            SharedPlayerSeat(fight.table).play('propose { name = "Zed" }')
        self.seat = SharedGmSeat(fight.table) if way.start == "gm" else SharedPlayerSeat(fight.table)
        if way.screen == "PhonesScreen":
            self.seat = _AskedForASeat(fight.table)

    def _play_a_line(self):
        with contextlib.suppress(AffrayError):
            self._fight.table.do("undo" if self._rng.random() < 0.25 else random_line(self._fight.seat, self._rng))

    def another_plays(self):
        # The app is told of the move at once, or only after the rest of the burst.
        told = TableChanged() if self._rng.random() < 0.6 else events.Callback(lambda: self.seat.changed())
        return [events.Callback(self._play_a_line), told]


class _AskedForASeat(SharedGmSeat):
    """`T` takes this GM straight to the screen for phones, with no host and no open port."""

    def view(self):
        return replace(super().view(), asking=("Sam",))

    def attendance(self):
        request = SeatRequest(1, "Sam", "", False, "127.0.0.1", ())
        return replace(super().attendance(), web=WebTable("http://127.0.0.1:8000/", "ABCDEFGH", True, (request,), ()))

    def browsers(self):
        refusing = mock.Mock(side_effect=Refused("There is no host"))
        return mock.Mock(Browsers, networks=list, close_web=refusing, let_in=refusing, turn_away=refusing)


def with_mistakes(text, rng):
    """Return valid TOML in which some keys, or whole parts, have values of the wrong kind."""
    document = Document(text)
    for _ in range(rng.randint(1, 6)):
        path = (rng.choice(["combatant"] * 8 + [*document.get(()), "event", "condition", "then", "map", "party_at"]),)
        while (inner := document.get(path)) and isinstance(inner, dict | list) and rng.random() < 0.85:
            path += (rng.choice(list(inner) if isinstance(inner, dict) else range(len(inner))),)
        with contextlib.suppress(AffrayError):
            document = document.with_value(path, tomllib.loads(f"value = {rng.choice(WRONG_VALUES)}")["value"])
    return document.text


def _confined():
    """With no folder for its socket, sharing the table fails and leaves no host running. `~` stays in this folder."""
    return {"AFFRAY_TABLES": "/dev/null/tables", "HOME": str(Path("home").absolute())}


@contextlib.asynccontextmanager
async def at_screen(way, rng):
    """Yield a user at that screen, and what makes another seat play. If the app crashed, leaving raises the error."""
    with mock.patch.dict(os.environ, _confined()):
        name = "lime-kiln" if way.screen == "PasteScreen" else rng.choice(ENCOUNTERS)
        text = bundled_encounters()[name].read_text(encoding="utf-8")
        table = _Table(text, way, rng) if way.start in ("gm", "player") else None
        start = table and table.seat
        if way.start == "mistakes":
            start = Building(Builder.open(str(write(with_mistakes(text, rng)))))
        elif way.start == "home":
            write(text)
        async with playing(start) as user:
            # The bursts press and click Quit, which would end them early.
            user.app.exit = lambda: None
            await user.burst(*way.inputs())
            yield user, table and table.another_plays
        if user.app.seat:
            user.app.seat.leave()


async def send_bursts(way, seed, bursts):
    """Open a screen and send it bursts, with nothing painted within each. Return the screens that took a burst."""
    rng, seen = random.Random(f"{way} {seed}"), []
    async with at_screen(way, rng) as (user, another_plays):
        size = random_size(rng)
        await user.burst(resize(*size))
        for _ in range(bursts):
            seen.append(type(user.app.screen).__name__)
            inputs, size = random_burst(rng, size, another_plays)
            await user.burst(*inputs)
            if user.app.crash:
                raise user.app.crash
            # Random keys soon leave a screen, so go back to it if they have.
            if len(user.app.screen_stack) == 2:
                await user.burst("ctrl+c", *way.inputs())
    return seen


def send_bytes(arguments, seed, bursts):
    """Send the real command keys, sequences, stray bytes and resizes through a terminal, and return its status."""
    rng = random.Random(f"{arguments} {seed}")
    write(bundled_encounters()[rng.choice(ENCOUNTERS)].read_bytes())
    keys = [one for one in OTHER_KEYS if len(one) == 1] + [*"\r\r\r\r\t\x7f\x07\x1a", "\x1b[5~", "\x1b[6~", "\x1b[B"]
    with Terminal(*arguments, env=_confined()) as terminal:
        terminal.wait_for("help" if arguments else "Affray")
        for _ in range(bursts):
            terminal.resize(*random_size(rng))
            odd = (odd_sequence(rng).encode(), odd_sequence(rng).encode(), bytes([rng.choice(b"\0\x1b\x9b\xc3\xff")]))
            burst = b"".join(rng.sample([*odd, *map(str.encode, rng.choices(keys, k=15))], 18))
            # A random key may have quit the app, which closes the terminal.
            with contextlib.suppress(OSError):
                terminal.send(burst)
                deadline = time.monotonic() + 0.1
                while time.monotonic() < deadline:
                    terminal.read_raw(0.02)
        with contextlib.suppress(OSError):
            terminal.send("\x11")
        return terminal.wait_for_exit()
