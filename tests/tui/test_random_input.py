"""Bursts of random input, sent to every screen at random sizes with nothing painted in between.

`AFFRAY_FUZZ=50` plays fifty times as many seeds.
"""

import contextlib
import os
import random

import pytest
from textual import events

from affray import AffrayError
from affray.base.errors import Overrulable
from affray.base.paths import bundled_encounters
from affray_tui.app.application import TableChanged
from tests.project.test_properties import random_line
from tests.support.app import SharedGmSeat, SharedPlayerSeat, click, key, paste, playing, resize, wheel
from tests.support.fights import Fight, write

SCALE = int(os.environ.get("AFFRAY_FUZZ", "1"))
BURSTS_PER_SCREEN = 3
MOVING_KEYS = [
    *("up", "down", "left", "right", "pageup", "pagedown", "home", "end", "tab", "shift+tab"),
    *("shift+up", "shift+down", "shift+left", "shift+right"),
]
# There is no slash, since a random file name must stay inside the test's folder.
OTHER_KEYS = [
    *"aaacdfhimnnnopsuuuvwxzACEHRBTU?:!+-=,.[]gkKN 0112349é巨",
    *("enter",) * 12,
    *("backspace", "delete", "escape", "ctrl+c", "ctrl+f", "ctrl+r", "ctrl+u", "ctrl+w", "ctrl+right", "alt+d", "f1"),
    *("ctrl+p", "ctrl+z", "ctrl+y", "ctrl+s", "#", "~", "*", "b", "t"),
]
PASTES = [
    "",
    " ",
    "\n",
    "next",
    "undo\n",
    "note a\nnext\r\nundo",
    "巨人 e\u0301 👩\u200d🚀",
    "\x1b[2J",
    "x" * 300,
    "1 2",
]

# The keys that open each screen from the first one. A menu is the replay's list of combatants, or its recap.
PLAYER_SCREENS = [
    ("FightScreen", ""),
    ("FightScreen", "a"),
    ("HelpScreen", "?"),
    ("PaletteScreen", "/"),
    ("ReplayScreen", "R"),
    ("ReplayScreen", "R/"),
    ("MenuScreen", "Rf"),
    ("MenuScreen", "Rc"),
]
GM_SCREENS = [*PLAYER_SCREENS, ("HelpScreen", "R?"), ("AmendScreen", [*":amend 0", "enter"]), ("SeatsScreen", "T")]
GM_SCREENS += [("MapScreen", "#"), ("FightScreen", "+"), ("HeroScreen", "M")]
HOME_SCREENS = [
    *(("HomeScreen", ""), ("HomeScreen", "o"), ("BuilderScreen", "n"), ("BuilderScreen", "e"), ("BuilderScreen", "eh")),
    *(("PickerScreen", "eb"), ("MapScreen", "em"), ("TextScreen", "ev"), ("TuneScreen", "et"), ("BuilderScreen", "ee")),
]


def random_size(rng):
    widths, heights = rng.choice([((1, 20), (1, 8)), ((20, 79), (5, 30)), ((80, 80), (24, 24)), ((100, 220), (20, 60))])
    return rng.randint(*widths), rng.randint(*heights)


def random_burst(rng, size, another_plays):
    """Return the inputs, and the size of the terminal after them."""
    inputs = []
    for _ in range(rng.randint(2, 24)):
        # Most of what can be clicked is at the left of the bottom rows.
        x = rng.randrange(rng.choice([size[0], min(size[0], 20)]))
        y = size[1] - 1 - rng.randrange(rng.choice([size[1], min(size[1], 8)]))
        kind = rng.choices(["move", "key", "click", "wheel", "paste", "resize", "another"], [5, 8, 4, 2, 1, 1, 2])[0]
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
        elif another_plays:
            inputs.append(another_plays())
    return inputs, size


async def send_bursts(rng, screens, open_seat=lambda: None, another_plays=None):
    """Open each screen in turn and send it bursts. If the app crashed, leaving `playing` raises the error."""
    for name, keys in screens:
        size = random_size(rng)
        async with playing(open_seat(), size) as user:
            # The bursts press and click Quit, which would end them early.
            user.app.exit = lambda: None
            await user.burst(*keys)
            assert type(user.app.screen).__name__ == name, f"{keys} did not reach {name}"
            for _ in range(BURSTS_PER_SCREEN):
                inputs, size = random_burst(rng, size, another_plays)
                await user.burst(*inputs)
                assert user.app.crash is None
                # Random keys soon leave a screen, so go back to it if they have.
                if len(user.app.screen_stack) == 2:
                    await user.burst("ctrl+c", *keys)
        if user.app.seat:
            user.app.seat.leave()


@pytest.fixture(autouse=True)
def no_host(monkeypatch):
    """Random keys may share the table. With no folder for its socket, sharing fails and leaves no host running."""
    monkeypatch.setenv("AFFRAY_TABLES", "/dev/null/tables")


@pytest.mark.parametrize("seed", range(SCALE))
@pytest.mark.parametrize(
    ("encounter", "role"),
    [
        *(("old-bridge", "gm"), ("phantom-train", "gm"), ("thresher-barn", "gm")),
        *(("sunken-bell", "player"), ("pawnshop", "player"), ("skyport", "player")),
    ],
)
async def test_no_burst_of_input_breaks_a_fights_screens(encounter, role, seed):
    rng = random.Random(f"{encounter} {seed}")
    if seed % 2:
        role = "player" if role == "gm" else "gm"
    fight = Fight("", bundled_encounters()[encounter].read_text(encoding="utf-8"), dice="auto", seed=seed)
    seats, played = [], []

    def play_a_line():
        with contextlib.suppress(AffrayError):
            line = "undo" if rng.random() < 0.25 else random_line(fight.seat, rng)
            fight.table.do(line)
            played.append(line)

    def open_seat():
        for _ in range(4):
            play_a_line()
        # An open question could take the keys that open a screen for its own answers.
        while fight.question:
            try:
                fight.table.do(fight.seat.view().question.suggested)
            except Overrulable:
                fight.table.do("cancel")
        seats.append(SharedGmSeat(fight.table) if role == "gm" else SharedPlayerSeat(fight.table))
        return seats[-1]

    def another_plays():
        # The app is told of the move at once, or only after the rest of the burst.
        notification = [TableChanged()] if rng.random() < 0.6 else [events.Callback(lambda: seats[-1].changed())]
        return [events.Callback(play_a_line), *notification]

    await send_bursts(rng, GM_SCREENS if role == "gm" else PLAYER_SCREENS, open_seat, another_plays)
    assert len(played) >= 10


@pytest.mark.parametrize("seed", range(SCALE))
@pytest.mark.parametrize("screen", HOME_SCREENS, ids=lambda screen: screen[1])
async def test_no_burst_of_input_breaks_the_home_screen_or_the_builder(screen, seed):
    write(list(bundled_encounters().values())[(2 + seed) % len(bundled_encounters())].read_bytes())
    await send_bursts(random.Random(f"{screen} {seed}"), [screen])
